"""What the formats share whose files name other files."""

import os
import re
from pathlib import Path

from eidos.hosts.host import MARKDOWN

TEXT = (*MARKDOWN, ".txt")


def beside(path: Path, name: object) -> Path:
    """The path that the file at `path` means by a name."""
    # With two slashes first, Windows would sign in to whatever machine the file names.
    plain = re.sub("^/+", "/", str(name).replace("\\", "/")).replace("\0", "\ufffd")
    return Path(os.path.normpath(path.parent / plain))
