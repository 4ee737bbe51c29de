"""`SKILL.md`: the Agent Skills specification, and what each host adds to it."""

import re
import unicodedata
from dataclasses import replace

from eidos.hosts.claude import names as claude
from eidos.hosts.documents.format import BOOLEAN, DocumentFormat, DocumentKind
from eidos.hosts.header import header_of, text_of
from eidos.hosts.source import SourceFile
from eidos.hosts.tool_checks import check_tool_names
from eidos.phrasing import quoted
from eidos.problems import Code

FILE_NAME = "SKILL.md"
SPECIFIED_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")

_CLAUDE_KEYS = (
    *("when_to_use", "argument-hint", "arguments", "disable-model-invocation", "user-invocable"),
    *("disallowed-tools", "model", "effort", "context", "agent", "background", "hooks", "paths"),
    "shell",
)
_LONGEST = {"name": 64, "description": 1024, "compatibility": 500}
_CLAUDE_LISTING = 1536
_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


def _check_specified(source: SourceFile, format: DocumentFormat) -> None:
    _check_shape(source)
    _check_name(source, must_match=True)
    if source.page.header and text_of(source.page.header, "name") is None:
        detail = f"is missing, and a skill needs it. Add `name: {_folder(source)}`."
        source.warn(Code.MISSING_HOST_KEY, detail, source.page.header, "name")


def _check_claudes(source: SourceFile, format: DocumentFormat) -> None:
    """Claude Code needs no name, and a plugin's skill may take one that is not its folder's."""
    _check_shape(source)
    check_tool_lists(source, format)
    _check_name(source, must_match=source.path.absolute().parts[-4:-2] == (".claude", "skills"))
    header = header_of(source)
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
            f"and description have {size:,} characters, and {format.product} shows the model only "
            f"the first {_CLAUDE_LISTING:,}. Shorten them."
        )
        source.warn(Code.BAD_HOST_VALUE, detail, header, "when_to_use")


def check_tool_lists(source: SourceFile, format: DocumentFormat) -> None:
    """Note the names in a Claude Code skill's or command's lists that are no tools."""
    for key in ("allowed-tools", "disallowed-tools"):
        check_tool_names(source, claude.NAMES, key)


def _check_shape(source: SourceFile) -> None:
    header = header_of(source)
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


def _check_name(source: SourceFile, *, must_match: bool) -> None:
    header, folder = header_of(source), _folder(source)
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


PORTABLE = DocumentFormat(
    DocumentKind.SKILL,
    product="any host",
    keys=(*SPECIFIED_KEYS, *_CLAUDE_KEYS),
    mistaken={"tools": "allowed-tools"},
    choices={"disable-model-invocation": BOOLEAN, "user-invocable": BOOLEAN},
    check=_check_specified,
)
CLAUDE = replace(
    PORTABLE,
    host="claude",
    product="Claude Code",
    choices={
        **PORTABLE.choices,
        "background": BOOLEAN,
        "context": ("fork",),
        "effort": ("low", "medium", "high", "xhigh", "max"),
        "shell": ("bash", "powershell"),
    },
    loose_keys=("argument-hint",),
    has_imports=True,
    check=_check_claudes,
)
COPILOT = replace(PORTABLE, host="copilot", product="Copilot")
