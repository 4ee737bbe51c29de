"""What a review asks of git. It only reads objects, so no hook, filter or diff driver runs."""

import os
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from eidos.errors import EidosError
from eidos.phrasing import brief, did_you_mean, quoted

LINK = "120000"

_TIMEOUT = 120
_TRAILER = re.compile(r"(?im)^Eidos-Accept:(.*)$")
_DEEPEN = (
    "This clone is shallow. Run `git fetch --unshallow`, or in GitHub Actions give "
    "actions/checkout `fetch-depth: 0`."
)


class Git:
    """The repository that a folder is in."""

    def __init__(self, folder: Path) -> None:
        self.root = folder
        done = self._run("rev-parse", "--show-toplevel")
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()
            if "not a git repository" not in said:
                raise EidosError(f"git cannot read {folder}: {brief(said, 500)}")
            raise EidosError(
                f"{os.path.abspath(folder)} is not in a git repository. Run this in one, or "
                "compare two folders with `eidos diff OLD NEW`."
            )
        self.root = Path(os.fsdecode(done.stdout.rstrip(b"\r\n")))

    def merge_base(self, ref: str) -> str:
        """The last commit that the checked-out branch shares with `ref`."""
        is_name = ref and not ref.startswith("-") and "\0" not in ref
        commit = is_name and self._said("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")
        if commit and (base := self._said("merge-base", commit, "HEAD")):
            return base
        is_shallow = self._said("rev-parse", "--is-shallow-repository") == "true"
        if commit:
            fix = _DEEPEN if is_shallow else "Name the branch that this one was made from."
            raise EidosError(f"{quoted(ref)} and HEAD have no commit in common. {fix}")
        names = self._said("for-each-ref", "--format=%(refname:short)").split()
        fix = did_you_mean(ref, names, "Name a branch, tag or commit, or `git fetch` it first.")
        if f"origin/{ref}" in names:
            fix = f"Did you mean {quoted(f'origin/{ref}')}?"
        elif is_shallow:
            fix = _DEEPEN
        elif not self._said("rev-parse", "--verify", "--quiet", "HEAD"):
            fix = "The repository has no commit yet. Make one first."
        raise EidosError(f"git knows no commit {quoted(ref)}. {fix}")

    def tree(self, commit: str) -> dict[str, tuple[str, str]]:
        """The mode and the object of each file of a commit, by path."""
        rows = (row.partition("\t") for row in self._listed("ls-tree", "-r", "-z", commit))
        entries = ((path, about.split()) for about, _, path in rows)
        return {path: (mode, blob) for path, (mode, kind, blob) in entries if kind == "blob"}

    def working_files(self) -> list[str]:
        """The paths that are tracked, or new and not ignored. Some may have been deleted."""
        return self._listed("ls-files", "-z", "--cached", "--others", "--exclude-standard")

    def left_out(self) -> set[str]:
        """The tracked paths that a sparse checkout does not put on disk."""
        return {row[2:] for row in self._listed("ls-files", "-z", "-t") if row[0] == "S"}

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """The content of each of these objects."""
        names = list(dict.fromkeys(names))
        asked = "".join(f"{name}\n" for name in names).encode()
        output = self._output("cat-file", "--batch", given=asked) if names else b""
        found, at = {}, 0
        for name in names:
            start = output.index(b"\n", at) + 1
            size = output[at:start].split()[-1]
            if not size.isdigit():
                raise EidosError(f"This clone lacks the object {name}. Run `git fetch --refetch`.")
            found[name], at = output[start : start + int(size)], start + int(size) + 1
        return found

    def accepted_keys(self, base: str) -> set[str]:
        """The keys in the `Eidos-Accept` trailers of the commits since `base`."""
        log = self._said("log", "--no-show-signature", "--format=%B", f"{base}..HEAD", "--")
        return {key for line in _TRAILER.findall(log) for key in re.findall(r"\w+", line.lower())}

    def _said(self, *arguments: str) -> str:
        done = self._run(*arguments)
        return "" if done.returncode else done.stdout.decode(errors="replace").strip()

    def _listed(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._output(*arguments)).split("\0")[:-1]

    def _output(self, *arguments: str, given: bytes = b"") -> bytes:
        done = self._run(*arguments, given=given)
        if done.returncode:
            said = brief(done.stderr.decode(errors="replace"), 500)
            raise EidosError(f"`git {arguments[0]}` failed: {said}")
        return done.stdout

    def _run(self, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        # A file system monitor is a program that the repository's own settings may name.
        command = ["git", "-c", "core.fsmonitor=false", "-C", str(self.root), *arguments]
        quiet = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
        try:
            return subprocess.run(
                command,
                input=given,
                capture_output=True,
                timeout=_TIMEOUT,
                env=os.environ | quiet,
                check=False,
            )
        except FileNotFoundError:
            raise EidosError(
                "A review needs git, which is not on the PATH. Install it, or compare two folders "
                "with `eidos diff OLD NEW`."
            ) from None
        except subprocess.TimeoutExpired:
            raise EidosError(f"`git {arguments[0]}` took over {_TIMEOUT} s. Try again.") from None
