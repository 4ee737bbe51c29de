"""Running git. It is only asked to read, so no hook, filter or diff driver runs."""

import os
import subprocess
from pathlib import Path
from subprocess import PIPE, Popen

from eidos.errors import EidosError

TIMEOUT = 120
# A hook sets these for its own repository, which need not be the one that is read.
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_QUIET = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}


def start_git(root: Path, *arguments: str) -> subprocess.Popen[bytes]:
    """Start git in the repository at `root`. Without git, this raises `FileNotFoundError`."""
    # A file system monitor is a program that the repository's own settings may name.
    command = ["git", "-c", "core.fsmonitor=false", "--literal-pathspecs", "-C", str(root)]
    kept = {key: value for key, value in os.environ.items() if key not in _OF_ANOTHER_REPOSITORY}
    environment = kept | _QUIET | {"GIT_CEILING_DIRECTORIES": str(root.parent)}
    return Popen([*command, *arguments], stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment)


def run_git(root: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    """Run git to its end."""
    with start_git(root, *arguments) as git:
        try:
            output, errors = git.communicate(timeout=TIMEOUT)
        except subprocess.TimeoutExpired:
            raise EidosError(f"`git {arguments[0]}` took over {TIMEOUT} s. Try again.") from None
        finally:
            git.kill()
    return subprocess.CompletedProcess(arguments, git.returncode, output, errors)
