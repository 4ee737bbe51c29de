"""What can be wrong with an input: a stable code, a place, and a message that holds the fix."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, Self

from eidos.phrasing import printable

Keys = tuple[str | int, ...]
"""The way to a value inside nested data, such as `("capabilities", 1, "name")`."""

Severity = Literal["error", "warning"]


class Code(StrEnum):
    """The kinds of problem. A code keeps its meaning in every release."""

    summary: str

    def __new__(cls, value: str, summary: str = "") -> Self:
        """Make a member from its code and its summary."""
        member = str.__new__(cls, value)
        member._value_ = value
        member.summary = summary
        return member

    @classmethod
    def of_rule(cls, rule_id: str) -> "Code":
        """The code with this id. A lint rule's own is made here, so its file alone defines it."""
        if rule_id not in cls._value2member_map_:
            member = str.__new__(cls, rule_id)
            member._name_, member._value_ = rule_id.upper().replace("-", "_"), rule_id
            member.summary = ""
            cls._value2member_map_[rule_id] = member
        return cls(rule_id)

    def __reduce_ex__(self, protocol: object) -> tuple[object, tuple[str]]:
        return Code.of_rule, (self.value,)

    UNREADABLE = "unreadable", "The file is missing, or cannot be opened."
    EMPTY_FILE = "empty-file", "The file holds nothing."
    BINARY_FILE = "binary-file", "The file is not text."
    TOO_LARGE = "too-large", "The file is over 16 MiB, or its aliases expand past the limit."
    TOO_DEEP = "too-deep", "Values are nested more than 50 levels deep."
    ENCODING = "encoding", "The file is not Unicode, and was read as Windows-1252."
    SYNTAX = "syntax", "The file does not parse."
    LOOSE_FRONT_MATTER = "loose-front-matter", "The front matter is not valid YAML as written."
    CUT_BY_COMMENT = "cut-by-comment", "A `#` inside unquoted text starts a comment in YAML."
    HIDDEN_CHARACTER = "hidden-character", "The text holds a character that a reader cannot see."
    DUPLICATE_KEY = "duplicate-key", "A mapping has the same key twice."
    UNKNOWN_KEY = "unknown-key", "The format has no such key; it may be misspelt."
    MISSING_FIELD = "missing-field", "A required field is absent."
    WRONG_TYPE = "wrong-type", "A value is of the wrong kind, such as a list in place of text."
    INVALID_VALUE = "invalid-value", "A value is not one that the field allows."
    BLANK = "blank", "A text is empty or only white space."
    TOO_LONG = "too-long", "A text or a list is over its limit."
    OUT_OF_RANGE = "out-of-range", "A number is outside its range, or not finite."
    DUPLICATE_NAME = "duplicate-name", "Two items of one list have the same name."
    DUPLICATE_ID = "duplicate-id", "Two agents of one tenant have the same id."
    CONTRADICTION = "contradiction", "Two values cannot both hold."
    NEWER_SCHEMA = "newer-schema", "The file was written for a later release of Eidos."
    UNKNOWN_TOOL = "unknown-tool", "A tool name is not one that the format knows."
    UNKNOWN_VOCABULARY = "unknown-vocabulary", "No vocabulary with this URI is loaded."
    UNKNOWN_TERM = "unknown-term", "The vocabulary has no such term."
    BAD_ENDPOINT = "bad-endpoint", "The endpoint is no address that a client can call."
    GUESSED_FORMAT = "guessed-format", "The file fits several formats, and one was guessed."
    HOST_RULE = "host-rule", "The file breaks a rule or a limit of its own host."
    NO_AGENTS = "no-agents", "No agent was found where one was expected."
    BAD_INCLUDE = "bad-include", "An included file is missing, or the includes make a cycle."
    NOT_CARRIED = "not-carried", "Part of the file has no place in a descriptor."
    NOT_IMPORTED = (
        "not-imported",
        "A host's file and its descriptor differ, and neither was changed.",
    )
    NO_DESCRIPTOR = "no-descriptor", "A host's folder has an agent that no descriptor gives."
    SIMILAR_DESCRIPTION = "similar-description", "A dispatcher could not tell two agents apart."
    UNKNOWN_AGENT = "unknown-agent", "An agent refers to another that does not exist."
    UNKNOWN_HOST = "unknown-host", "A key of `hosts`, or a tool's prefix, is not a host."
    UNTENDED_HOST = "untended-host", "A host has built files, and the settings leave it out."
    LARGE_PROMPT = "large-prompt", "The prompt is so long that it costs on every call."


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
    rule: str = ""
    """The rule that found it. That is the code, unless the code covers several rules."""
    replacement: str | None = None
    """The text that mends it when put in its place, where that cannot change a meaning."""

    def __post_init__(self) -> None:
        if not self.rule:
            object.__setattr__(self, "rule", str(self.code))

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


def errors_in(problems: Iterable[Problem]) -> list[Problem]:
    """The problems that are more than warnings."""
    return [problem for problem in problems if problem.severity == "error"]
