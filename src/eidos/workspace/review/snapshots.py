"""The files that a change bears on, copied out as they were and as they are.

Both sides are then read by the usual readers. Nothing else is opened by them, so the cost follows
the size of the change, and no file outside the repository can be reached.
"""

import hashlib
import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from eidos.project.scanning import MANIFEST, SUFFIXES
from eidos.syntax.files import MAX_FILE_BYTES
from eidos.workspace.review.git import LINK, Git

_ENDINGS = (*SUFFIXES, ".mdc", ".txt", ".cursorrules", ".windsurfrules", ".clinerules")
_SETTINGS = ("eidos.toml", "pyproject.toml")
_CONTEXT = (*_SETTINGS, MANIFEST, ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json")
_NAMES_FILES = re.compile(rb"""include["']?\s*[:=]|\{file:|(?:^|\s)@[\w.~/-]+\.(?:md|txt)\b""")
_FILE_NAME = re.compile(rb"""[^/\\\s"',:=@\[\]{}]{1,255}+""")


@dataclass(frozen=True)
class Tree:
    """One side of a change."""

    blobs: dict[str, str]
    """The object of each file that may hold an agent or a document, by path."""
    real: dict[str, str]
    """For a path that leads through a link, the path that it leads to."""
    read: Callable[[Collection[str]], dict[str, bytes]]

    def contents(self, paths: Iterable[str]) -> dict[str, bytes]:
        """The content of those of these files that exist."""
        present = [path for path in paths if path in self.blobs]
        found = self.read([self.blobs[path] for path in present])
        return {path: found[self.blobs[path]] for path in present}


def trees(git: Git, base: str) -> tuple[Tree, Tree]:
    """A commit and the working tree."""
    entries = git.tree(base)
    targets = git.blobs(blob for mode, blob in entries.values() if mode == LINK)
    old_links = {p: os.fsdecode(targets[b]) for p, (mode, b) in entries.items() if mode == LINK}
    old = {p: blob for p, (mode, blob) in entries.items() if mode != LINK and _is_text(p)}
    algorithm = "sha1" if len(base) == 40 else "sha256"
    new, links, contents = {}, {}, {}
    absent = []
    for path in git.working_files():
        whole = os.path.join(git.root, path)
        if os.path.islink(whole):
            links[path] = os.readlink(whole)
        elif not _is_text(path):
            continue
        elif (content := _content(whole, git.root)) is None:
            absent.append(path)
        else:
            blob = _object_name(content, algorithm)
            if blob != old.get(path) and b"\r\n" in content:  # As git may have checked it out.
                unix = _object_name(content.replace(b"\r\n", b"\n"), algorithm)
                blob = unix if unix == old.get(path) else blob
            new[path], contents[blob] = blob, content
    if absent:
        new |= {path: old[path] for path in git.left_out().intersection(absent, old)}

    def read(blobs: Collection[str]) -> dict[str, bytes]:
        lacking = git.blobs(blob for blob in blobs if blob not in contents)
        return lacking | {blob: contents[blob] for blob in blobs if blob in contents}

    return _linked(old, old_links, read), _linked(new, links, read)


def affected(old: Tree, new: Tree) -> set[str]:
    """The files that differ, those that include one of them, and the skills that hold one."""
    changed = {p for p in old.blobs.keys() | new.blobs if old.blobs.get(p) != new.blobs.get(p)}
    if not changed:
        return changed
    naming = _names_in(new.contents(new.blobs))
    found = changed | {skill for path in changed for skill in _skills_above(path, new)}
    while changed:
        names = set(map(_name_of, changed))
        changed = {path for path, named in naming.items() if named & names} - found
        found |= changed
    for tree in (old, new):
        settings = tree.contents(p for p in found if posixpath.basename(p) in _SETTINGS)
        for path, content in settings.items():
            if path.endswith("eidos.toml") or b"tool.eidos" in content:
                home = path.removesuffix(posixpath.basename(path))
                found |= {other for other in tree.blobs if other.startswith(home)}
    return found


def copy_out(tree: Tree, paths: Collection[str], folder: Path) -> None:
    """Write these files under a folder, with all that they name and what sets their context."""
    homes = {""} | {path[: at + 1] for path in paths for at, c in enumerate(path) if c == "/"}
    by_name: dict[str, list[str]] = {}
    for path in tree.blobs:
        by_name.setdefault(_name_of(path), []).append(path)
    waiting = {*paths, *(home + name for home in homes for name in _CONTEXT)}
    waiting |= {
        path for path in tree.blobs if any(skill in paths for skill in _skills_above(path, tree))
    }
    done: set[str] = set()
    (folder / ".git").mkdir(parents=True)
    while waiting:
        contents = tree.contents(waiting)
        for path, content in contents.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        done |= waiting
        names = (name for named in _names_in(contents).values() for name in named)
        waiting = {path for name in names for path in by_name.get(name, ())} - done
    # Whether `commands/` holds commands depends on the folders beside it.
    signs = (re.match(r"((?:.*/)?)(?:agents|skills|\.\w+-plugin)/", path) for path in tree.blobs)
    for sign in {sign[0] for sign in signs if sign and sign[1] in homes}:
        (folder / sign).mkdir(parents=True, exist_ok=True)


def _skills_above(path: str, tree: Tree) -> list[str]:
    """The skills that may send their reader to this file."""
    skills = (f"{path[:at]}/SKILL.md" for at, char in enumerate(path) if char == "/")
    return [
        skill for skill in ("SKILL.md", *skills) if path.endswith(".md") and skill in tree.blobs
    ]


def _is_text(path: str) -> bool:
    is_plain = not {"..", ".git", ""} & set(path.replace("\\", "/").split("/"))
    return path.lower().endswith(_ENDINGS) and is_plain


def _content(path: str, root: Path) -> bytes | None:
    """A regular file's bytes. Of one that is too large, enough for its reader to refuse it."""
    if not os.path.isfile(path) or not _is_inside(os.path.dirname(path), root):
        return None
    try:
        with open(path, "rb") as file:
            return file.read(min(os.path.getsize(path), MAX_FILE_BYTES) + 1)
    except OSError:
        return None


def _is_inside(folder: str, root: Path) -> bool:
    while len(folder) > len(str(root)):
        if os.path.islink(folder):
            return False
        folder = os.path.dirname(folder)
    return True


def _object_name(content: bytes, algorithm: str) -> str:
    data = b"blob %d\0%b" % (len(content), content)
    return hashlib.new(algorithm, data, usedforsecurity=False).hexdigest()


def _linked(
    blobs: dict[str, str],
    links: dict[str, str],
    read: Callable[[Collection[str]], dict[str, bytes]],
) -> Tree:
    """The tree with what each link leads to, if that is in it, under the link's path too."""
    real = {}
    for link, written in links.items():
        target = posixpath.normpath(posixpath.join(posixpath.dirname(link), written))
        if target in blobs and _is_text(link):
            real[link] = target
        else:
            within = (path for path in blobs if path.startswith(f"{target}/"))
            real |= {link + path.removeprefix(target): path for path in within}
    real = {path: target for path, target in real.items() if _is_text(path)}
    return Tree(blobs | {path: blobs[target] for path, target in real.items()}, real, read)


def _names_in(contents: dict[str, bytes]) -> dict[str, set[str]]:
    """For each file that may include others, every file name in it."""
    found = {}
    for path, content in contents.items():
        content = content.replace(b"\0", b"")  # UTF-16
        is_data = not path.lower().endswith((".md", ".txt"))
        may_name = (is_data and b"include" in content) or b"{file:" in content or b"@" in content
        if may_name and _NAMES_FILES.search(content):
            names = (os.fsdecode(name).rstrip(".)`") for name in _FILE_NAME.findall(content))
            found[path] = {name for name in names if name.lower().endswith(_ENDINGS)}
    return found


def _name_of(path: str) -> str:
    """A file's name as `_names_in` finds it: `rules.md` for `house rules.md`."""
    return os.fsdecode(_FILE_NAME.findall(os.fsencode(path))[-1])
