"""Reads a command line as a shell does, and runs none of it."""

from __future__ import annotations

import re

UNKNOWN = "\0"
"""Stands for the output of a command, or the value of a variable that the line does not set."""
_TOKEN = re.compile(
    r"(?P<blank>[ \t\r]+|\\\n)|(?P<redirect>\d*(?:<<[<-]?|&?>[>|&]?|<[&>]?)(?!\())"
    r"|(?P<end>[;&|\n]|[()])|(?P<comment>#.*)"
)
_EXPANSION = r"(?P<run>\$\()|`(?P<old>(?:[^`\\]|\\.)*)`|\$(?P<name>\w+|\{\w+\})"
_BARE = re.compile(
    rf"(?s){_EXPANSION}|(?P<pipe>[<>]\()|\$'(?P<coded>(?:[^'\\]|\\.)*)'|'(?P<single>[^']*)'"
    r"|(?P<double>\$?\")|\\(?P<escaped>.)|[^\s;&|()<>'\"`$\\]+|[$\\'`]"
)
_QUOTED = re.compile(rf"(?s){_EXPANSION}|\\(?P<escaped>[$`\"\\\n])|[^\"`$\\]+|.")
ASSIGNMENT = re.compile(r"(?s)([A-Za-z_]\w*)\+?=(.*)")


class Command:
    """One simple command, with its quotes taken off."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.redirects: list[tuple[str, str]] = []
        """Each operator with its word."""
        self.input = ""
        """What the line itself feeds it."""
        self.folders: tuple[str, ...] = ()
        """The arguments of each `cd` before it."""


def commands_in(line: str) -> list[Command]:
    """List the commands of a line, with those in substitutions and here-documents."""
    reader = _Reader(line)
    reader.read_list()
    return reader.commands


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.commands: list[Command] = []
        self.variables: dict[str, str] = {}
        self.folders: tuple[str, ...] = ()

    def read_list(self, *, is_nested: bool = False) -> None:
        """Read to the end of the text, or of a subshell."""
        command, operator, folders = Command(), "", self.folders
        documents: list[tuple[Command, str, bool]] = []
        while self.at < len(self.text):
            start, token = self.at, _TOKEN.match(self.text, self.at)
            if not token:
                word = self._read_word()
                is_bare = not re.search(r"['\"\\]", self.text[start : self.at])
                if operator.endswith("<<<"):
                    command.input = word
                elif "<<" in operator:
                    documents.append((command, word, is_bare))
                elif operator:
                    command.redirects.append((operator, word))
                else:  # The value of a variable outside quotes is several words.
                    command.words += word.split() if is_bare and "=" not in word else [word]
                operator = ""
                continue
            self.at = token.end()
            operator = token["redirect"] or operator
            if token["end"]:
                command = self._end(command, token[0])
            if token[0] == "(":
                self.read_list(is_nested=True)
            elif token[0] == ")" and is_nested:
                break
            while token[0] == "\n" and documents:
                self._read_document(*documents.pop(0))
        self._end(command, "")
        self.folders = folders

    def _end(self, command: Command, separator: str) -> Command:
        """Finish a command, and begin the next."""
        command.folders, following = self.folders, Command()
        self.commands.append(command)
        first, *rest = command.words or [""]
        if first == "popd" or (first, rest) == ("cd", ["-"]):
            self.folders = self.folders[:-1]
        elif first == "for" and rest[1:2] == ["in"]:
            self.variables[rest[0]] = " ".join(rest[2:])[:1000]
        elif first in ("cd", "pushd"):
            self.folders = (*self.folders[-20:], *rest[-1:])
        assignments = [ASSIGNMENT.fullmatch(word) for word in command.words if word != "export"]
        if all(assignments):
            self.variables.update((found[1], found[2][:1000]) for found in assignments if found)
        if separator == "|" and first in ("echo", "printf"):
            following.input = " ".join(rest)
        return following

    def _read_word(self) -> str:
        parts, is_quoted = [], False
        while part := (_QUOTED if is_quoted else _BARE).match(self.text, self.at):
            self.at = part.end()
            if part.lastgroup == "double" or part[0] == '"':
                is_quoted = not is_quoted
            else:
                parts.append(self._value(part))
        if not parts and self.text[self.at - 1 : self.at] != '"':
            self.at += 1  # A kind of white space that parts no words.
        return "".join(parts)

    def _value(self, part: re.Match[str]) -> str:
        kind = part.lastgroup
        text = part[kind or 0]
        if kind in ("run", "pipe"):
            is_here = self.text.startswith("pwd)", self.at)
            self.read_list(is_nested=True)
            return "." if is_here else UNKNOWN
        if kind == "old":
            self.commands += commands_in(re.sub(r"\\([`$\\])", r"\1", text))
            return UNKNOWN
        if kind == "name":
            return self.variables.get(text.strip("{}"), "." if "PWD" in text else UNKNOWN)
        if kind == "coded":
            return text.encode().decode("unicode_escape", "replace")
        return "" if part[0] == "\\\n" else text

    def _read_document(self, command: Command, mark: str, is_expanded: bool) -> None:
        last = re.compile(rf"(?m)^\t*{re.escape(mark)}$|\Z").search(self.text, self.at)
        assert last
        command.input = self.text[self.at : last.start()]
        while is_expanded and (part := _QUOTED.match(self.text, self.at, last.start())):
            self.at = part.end()
            self._value(part)
        self.at = last.end()
