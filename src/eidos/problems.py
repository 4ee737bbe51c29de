"""What can be wrong with an input: a stable code, a place, and a message that holds the fix."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from eidos.phrasing import did_you_mean, printable

Keys = tuple[str | int, ...]
"""The way to a value inside nested data, such as `("capabilities", 1, "name")`."""

Severity = Literal["error", "warning"]

Position = tuple[int, int]
"""A line and a column, both counted from 1."""

THE_MARK = ((0, 0), (0, 0))
"""The place of a byte-order mark, which stands before the first line."""


class Code(StrEnum):
    """The id of each rule that a problem can break. It keeps its meaning in every release."""

    BAD_ENDPOINT = "bad-endpoint"
    BAD_HOST_NAME = "bad-host-name"
    BAD_HOST_VALUE = "bad-host-value"
    BAD_INCLUDE = "bad-include"
    BINARY_FILE = "binary-file"
    BLANK = "blank"
    BLANK_TOOLS = "blank-tools"
    BODY_OVER_LIMIT = "body-over-limit"
    BYTE_ORDER_MARK = "byte-order-mark"
    CONTRADICTION = "contradiction"
    CUT_BY_COMMENT = "cut-by-comment"
    DEAD_RESTRICTION = "dead-restriction"
    DESCRIPTION_BUDGET = "description-budget"
    DUPLICATE_ID = "duplicate-id"
    DUPLICATE_KEY = "duplicate-key"
    DUPLICATE_NAME = "duplicate-name"
    EMPTY_FILE = "empty-file"
    ENCODING = "encoding"
    EXCESS_TOOL = "excess-tool"
    GUESSED_FORMAT = "guessed-format"
    HIDDEN_CHARACTER = "hidden-character"
    INVALID_VALUE = "invalid-value"
    LARGE_PROMPT = "large-prompt"
    LOOSE_FRONT_MATTER = "loose-front-matter"
    MISSING_FIELD = "missing-field"
    MISSING_FILE = "missing-file"
    MISSING_HOST_KEY = "missing-host-key"
    NEEDS_TOOL = "needs-tool"
    NEVER_LOADED = "never-loaded"
    NEWER_SCHEMA = "newer-schema"
    NO_AGENTS = "no-agents"
    NO_DESCRIPTOR = "no-descriptor"
    NOT_CARRIED = "not-carried"
    NOT_ENGLISH = "not-english"
    NOT_IMPORTED = "not-imported"
    ORPHAN_GUARD = "orphan-guard"
    OUT_OF_RANGE = "out-of-range"
    OUTSIDE_PROJECT = "outside-project"
    REJECTED_KEYS = "rejected-keys"
    SECRET = "secret"
    SHADOWED_AGENT = "shadowed-agent"
    SIMILAR_DESCRIPTION = "similar-description"
    SNAKE_CASE_KEY = "snake-case-key"
    STALE_COMMAND = "stale-command"
    SYNTAX = "syntax"
    TEMPLATE_VARIABLE = "template-variable"
    TOO_DEEP = "too-deep"
    TOO_LARGE = "too-large"
    TOO_LONG = "too-long"
    UNCLOSED_FENCE = "unclosed-fence"
    UNKNOWN_AGENT = "unknown-agent"
    UNKNOWN_HOST = "unknown-host"
    UNKNOWN_KEY = "unknown-key"
    UNKNOWN_MODEL = "unknown-model"
    UNKNOWN_SKILL = "unknown-skill"
    UNKNOWN_TERM = "unknown-term"
    UNKNOWN_TOOL = "unknown-tool"
    UNKNOWN_VOCABULARY = "unknown-vocabulary"
    UNREAD_KEYS = "unread-keys"
    UNREADABLE = "unreadable"
    UNSAFE_PERMISSION = "unsafe-permission"
    UNTENDED_HOST = "untended-host"
    UNUSED_IGNORE = "unused-ignore"
    WRONG_TYPE = "wrong-type"


_OF_HOSTS = [
    Code.BAD_HOST_NAME,
    Code.BAD_HOST_VALUE,
    Code.BLANK_TOOLS,
    Code.BODY_OVER_LIMIT,
    Code.BYTE_ORDER_MARK,
    Code.MISSING_HOST_KEY,
    Code.SNAKE_CASE_KEY,
    Code.TEMPLATE_VARIABLE,
    Code.UNREAD_KEYS,
]


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing that is wrong. Lines and columns count from 1, and are None outside a file."""

    code: Code
    detail: str
    keys: Keys = ()
    severity: Severity = "error"
    path: str | None = None
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    """Just past the last character."""
    replacement: str | None = None
    """The text that mends it when put in its place, where that cannot change a meaning."""
    replaced: tuple[Position, Position] | None = None
    """The start and end of what `replacement` takes the place of, if that is not its own place."""

    @property
    def rule(self) -> str:
        """The id of the rule that found it."""
        return self.code.value

    @property
    def end(self) -> tuple[int | None, int | None]:
        """Where it ends. If only its start is known, it covers one character."""
        if self.end_line or not self.column:
            return self.end_line, self.end_column
        return self.line, self.column + 1

    @property
    def field(self) -> str:
        """The field's path as a person writes it: `capabilities[1].quality_hint`."""
        steps = (f"[{key}]" if isinstance(key, int) else f".{key[:80]}" for key in self.keys)
        return printable("".join(steps).removeprefix("."))

    @property
    def message(self) -> str:
        """What is wrong and how to mend it."""
        return f"{self.field} {self.detail}" if self.keys else self.detail

    def to_dict(self) -> dict[str, object]:
        """The problem as `eidos check --json` prints it."""
        return {
            "path": self.path,
            "line": self.line,
            "column": self.column,
            "end_line": self.end[0],
            "end_column": self.end[1],
            "severity": self.severity,
            "code": self.code.value,
            "rule": self.rule,
            "message": self.message,
        }

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line, self.column) if part)
        text = f"{self.severity}[{self.code}] {self.message}"
        return printable(f"{place}: {text}" if place else text)


def codes_named(name: str) -> list[Code]:
    """Give the codes that settings or a comment mean by a name. An unknown name gives none."""
    if name == "host-rule":  # Version 1 of the settings had one name for these.
        return _OF_HOSTS
    return [code for code in Code if code == name]


def suggest_rule(name: str) -> str:
    """Say what to do about an id that no rule has."""
    return did_you_mean(name, [code.value for code in Code], "`eidos rule` lists them.")


def errors_in(problems: Iterable[Problem]) -> list[Problem]:
    """The problems that are more than warnings."""
    return [problem for problem in problems if problem.severity == "error"]
