"""`SKILL.md`: the Agent Skills specification, and what each host adds to it."""

import re
import unicodedata

from eidos.hosts.header import text_of
from eidos.hosts.source import SourceFile
from eidos.phrasing import quoted
from eidos.problems import Code
from eidos.syntax.nodes import Node

FILE_NAME = "SKILL.md"
_LONGEST = {"name": 64, "description": 1024, "compatibility": 500}
_CLAUDE_LISTING = 1536
_NO_ARGUMENT = re.compile(r"\$(?<!\\\$)(?:[0-3][,.]\d+|(?<=print \$)[0-3]\b)")
_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


def check_skill(source: SourceFile, header: Node, *, is_claudes: bool) -> None:
    """Note a skill's faults. Claude Code needs no name, and in a plugin not its folder's."""
    _check_shape(source, header)
    *_, home, shelf, _, _ = ("", "", *source.path.absolute().parts)
    # One that lies elsewhere gets its folder when it is installed.
    _check_name(
        source, header, must_match=shelf == "skills" and (home == ".claude" or not is_claudes)
    )
    if is_claudes:
        _check_claudes(source, header)
    elif source.page.header and text_of(header, "name") is None:
        detail = f"is missing, and a skill needs it. Add `name: {_folder(source)}`."
        source.warn(Code.MISSING_HOST_KEY, detail, header, "name")


def check_arguments(source: SourceFile) -> None:
    """Note the first amount or field of awk that Claude Code would replace with an argument."""
    body = source.body
    if match := _NO_ARGUMENT.search(body.text):
        detail = f"Claude Code replaces {match[0][:2]} with an argument. Write \\{match[0]}."
        source.warn_at(Code.TEMPLATE_VARIABLE, detail, body.place(*match.span()))


def _check_claudes(source: SourceFile, header: Node) -> None:
    if text_of(header, "agent") and "context" not in header.entries:
        detail = "does nothing without `context: fork`. Add that, or remove this key."
        source.warn(Code.BAD_HOST_VALUE, detail, header, "agent")
    flags = (text_of(header, key) for key in ("disable-model-invocation", "user-invocable"))
    if [str(flag).lower() for flag in flags] == ["true", "false"]:
        detail = "and disable-model-invocation leave nobody who can call this skill. Remove one."
        source.warn(Code.BAD_HOST_VALUE, detail, header, "user-invocable")
    size = sum(len(str(text_of(header, key) or "")) for key in ("description", "when_to_use"))
    if size > _CLAUDE_LISTING and text_of(header, "when_to_use"):
        detail = (
            f"and description have {size:,} characters, and Claude Code shows the model only "
            f"the first {_CLAUDE_LISTING:,}. Shorten them."
        )
        source.warn(Code.BAD_HOST_VALUE, detail, header, "when_to_use")


def _check_shape(source: SourceFile, header: Node) -> None:
    if source.path.name != FILE_NAME:
        detail = f"Hosts look for {FILE_NAME}, in that case, and miss this file. Rename it."
        source.warn(Code.BAD_HOST_NAME, detail, header)
    if text_of(header, "description") is None:
        where = "Add it." if source.page.header else "Add it and name, between two lines of ---."
        detail = f"is missing, and a model picks a skill by it; some hosts skip this one. {where}"
        source.warn(Code.MISSING_HOST_KEY, detail, header, "description")
    for key, longest in _LONGEST.items():
        value = text_of(header, key)
        if isinstance(value, list | dict):
            source.warn(Code.WRONG_TYPE, "must be text. Write it in quotes.", header, key)
        elif value and len(value) > longest:
            detail = f"has {len(value):,} characters; a skill's may have {longest:,}. Shorten it."
            source.warn(Code.BAD_HOST_VALUE, detail, header, key)
    if not isinstance(text_of(header, "metadata"), dict | None):
        source.warn(Code.WRONG_TYPE, "must be a mapping. Write `key: value`.", header, "metadata")


def _check_name(source: SourceFile, header: Node, *, must_match: bool) -> None:
    folder = _folder(source)
    name = text_of(header, "name")
    if not isinstance(name, str):
        return
    name = unicodedata.normalize("NFKC", name)
    # The name of a repository's own folder is up to whoever clones it.
    must_match = must_match and not source.tree.kind(source.path.parent / ".git")
    if not _is_legal(name):
        legal = folder if _is_legal(folder) else "-".join(re.findall(r"[^\W_]+", name.lower()))
        also = ", and give the folder that name" if must_match and legal != folder else ""
        detail = (
            f"is {quoted(name)}; a skill's name has only lower-case letters, digits and single "
            f"hyphens, and some hosts skip any other. Write {quoted(legal or 'my-skill')}{also}."
        )
    elif must_match and name != folder:
        detail = (
            f"is {quoted(name)}, but the folder is {quoted(folder)}, and some hosts skip a skill "
            "whose two names differ. Rename one of them."
        )
    else:
        return
    source.warn(Code.BAD_HOST_NAME, detail, header, "name")


def _is_legal(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and name == name.lower()


def _folder(source: SourceFile) -> str:
    return unicodedata.normalize("NFKC", source.path.absolute().parent.name)
