"""Running git. It is only asked to read, so no hook, filter or diff driver runs."""

import os
import subprocess
from pathlib import Path

from eidos.errors import EidosError

_TIMEOUT = 120
# A hook sets these for its own repository, which need not be the one that is read.
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_QUIET = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}


def run_git(root: Path, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    """Run git in the repository at `root`. Without git, this raises `FileNotFoundError`."""
    # A file system monitor is a program that the repository's own settings may name.
    command = ["git", "-c", "core.fsmonitor=false", "--literal-pathspecs", "-C", str(root)]
    kept = {key: value for key, value in os.environ.items() if key not in _OF_ANOTHER_REPOSITORY}
    try:
        return subprocess.run(
            [*command, *arguments],
            input=given,
            capture_output=True,
            timeout=_TIMEOUT,
            env=kept | _QUIET | {"GIT_CEILING_DIRECTORIES": str(root.parent)},
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise EidosError(f"`git {arguments[0]}` took over {_TIMEOUT} s. Try again.") from None
