"""What a review asks of a repository's history."""

import os
import re
from pathlib import Path

from eidos.errors import EidosError
from eidos.phrasing import brief, did_you_mean, quoted
from eidos.tree.git import run_git

_WITHOUT_GIT = "or compare two folders with `eidos diff OLD NEW`."
_DEEPEN = (
    "This clone is shallow. Run `git fetch --unshallow`, or in GitHub Actions give "
    "actions/checkout `fetch-depth: 0`."
)


def merge_base(root: Path, ref: str) -> str:
    """Find the last commit that the checked-out branch shares with `ref`."""
    try:
        state = run_git(root, "rev-parse", "--is-shallow-repository")
    except FileNotFoundError:
        raise EidosError(f"A review needs git on the PATH. Install it, {_WITHOUT_GIT}") from None
    if b"not a git repository" in state.stderr:
        raise EidosError(f"{root} is not in a git repository. Run this in one, {_WITHOUT_GIT}")
    if state.returncode:
        raise EidosError(f"git cannot read {root}: {brief(os.fsdecode(state.stderr), 500)}")
    if "\0" not in ref and (base := _said(root, "merge-base", "--end-of-options", ref, "HEAD")):
        return base
    names = _said(root, "for-each-ref", "--format=%(refname:short)").split()
    fix = did_you_mean(ref, names, "Name the commit that this began at, or `git fetch` it first.")
    if f"origin/{ref}" in names:
        fix = f"Did you mean 'origin/{ref}'?"
    elif b"true" in state.stdout:
        fix = _DEEPEN
    raise EidosError(f"git knows no commit that {quoted(ref)} and HEAD have in common. {fix}")


def left_out(root: Path) -> set[str]:
    """List the tracked paths that a sparse checkout does not put on disk."""
    rows = _said(root, "ls-files", "-z", "-t").split("\0")
    return {row[2:] for row in rows if row.startswith("S") and not (root / row[2:]).exists()}


def accepted_keys(root: Path, base: str) -> list[str]:
    """List the keys in the `Eidos-Accept` trailers of the commits since `base`."""
    return keys_in(_said(root, "log", "--no-show-signature", "--format=%B", f"{base}..HEAD", "--"))


def keys_in(text: str) -> list[str]:
    """List the keys on a text's `Eidos-Accept` lines, which a squash merge may have indented."""
    return re.findall(r"\w+", " ".join(re.findall(r"(?m)^[ \t*]*eidos-accept:(.*)", text.lower())))


def _said(root: Path, *arguments: str) -> str:
    return os.fsdecode(run_git(root, *arguments).stdout).strip()
