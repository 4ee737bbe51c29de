"""What the commands of a line start, through wrappers and shells, and which files they touch."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from eidos.calls.shell import ASSIGNMENT, Command, commands_in

# Each runs the command that follows its own options.
_WRAPPER = re.compile(
    r"(?:[!{]|if|then|elif|else|do|while|until|time|coproc|env|sudo|doas|nohup|nice|setsid|stdbuf"
    r"|exec|builtin|command(?! -[vV])|xargs|watch|timeout|npx|bunx|uvx|function \S+"
    r"|(?:uv|poetry|pipx) run|(?:npm|pnpm|yarn|bundle|mise) (?:exec|dlx)|python[\d.]* -m)(?= )"
)
# The options that take a value, for the programs whose options are known.
_VALUED = {
    "git": "-C -c --git-dir --work-tree --namespace -m --message --grep -b -B",
    "grep": "-A -B -C -m --exclude --exclude-dir",
    "rg": "-A -B -C -m -t -T",
    "env": "-u -C --unset --chdir",
    "sudo": "-u -g --user",
    "xargs": "-I -n -P -L -d -a",
    "timeout": "-s -k",
    "nice": "-n",
    "watch": "-n",
    "exec": "-a",
    "uv": "--with --project --directory --python --group --extra",
}
_SAME_OPTIONS = {"--force": "-f", "--recursive": "-r", "-R": "-r"}
_SAME_WORDS = {
    "git": {("commit", "-n"): "--no-verify"},
    **{name: {("i", "i"): "install"} for name in ("npm", "pnpm", "bun")},
}
"""By program: a sub-command and a word beside it, with the word that means the same."""
_SHELL = re.compile(r"(?:ba|z|da|k|fi)?sh")
_IN_PLACE = re.compile(r"-p?i|--in-place")
_CHANGES_ALL = ("rm", "rmdir", "unlink", "mv", "touch", "tee", "truncate", "mkdir", "chmod")
_CHANGES_LAST = ("cp", "ln", "install", "rsync")
_OPENS_NONE = ("echo", "printf", "ls", "test", "[", "[[", "stat", "find", "for", "cd")
_STARTS_WITH_A_SCRIPT = ("grep", "rg", "sed", "awk", "jq")


def started(line: str) -> Iterator[tuple[list[str], Command]]:
    """Give the words of every program that a line starts, each with the command that holds it."""
    for command in commands_in(line):
        words = command.words
        for _ in range(100):
            path, *rest = _from_first(words, "", is_wrapped=False) or [""]
            program = os.path.basename(path)
            words = [program, *rest]
            yield words, command
            if script := _script(program, rest, command):
                for inner, holder in started(script):
                    holder.folders = command.folders + holder.folders
                    yield inner, holder
            if wrapper := _WRAPPER.match(" ".join(words[:3])):
                words = _from_first(rest[wrapper[0].count(" ") :], program, is_wrapped=True)
            elif actions := [n for n, word in enumerate(words) if word in ("-exec", "-execdir")]:
                words = words[actions[0] + 1 :]
            else:
                break
        else:
            raise RecursionError


def runs(line: str, pattern: str) -> bool:
    """Tell whether a line starts a program with a pattern's first arguments and all its options."""
    return any(is_started(words, pattern) for words, _ in started(line))


def is_started(words: list[str], pattern: str) -> bool:
    """Test one program's words against a pattern such as `git push --force`."""
    name, *wanted = pattern.split()
    programs = words[0], re.sub(r"(?<=pip|hon)3[\d.]*$", "", words[0])
    if not any(fnmatchcase(program, os.path.basename(name)) for program in programs):
        return False
    options, operands = _split(words)
    wanted_options, wanted_operands = _split([words[0], *wanted])
    expected = [word for word, _ in wanted_operands]
    for word, may_be_a_value in operands:
        if expected and any(fnmatchcase(form, expected[0]) for form in (word, word.rstrip("/"))):
            del expected[0]
        elif not may_be_a_value:
            break
    return not expected and wanted_options <= options


def files_of(words: list[str], command: Command) -> Iterator[tuple[str, str]]:
    """Give `read` or `edit` with each word of a program that may name a file."""
    for operator, word in command.redirects:
        if not (operator.endswith("&") and word.isdigit()):
            yield "edit" if ">" in operator else "read", word
    program, (options, operands) = words[0], _split(words)
    # An option's value with a space in it is a title or a message.
    kept = (word for word, may_be_a_value in operands if not (may_be_a_value and " " in word))
    names = [word.rpartition("=")[2].lstrip("@") for word in kept]
    if program == "git" and names[:1] in (["check-ignore"], ["ls-files"], ["status"]):
        return
    if program == "git" and names[:1] in (["rm"], ["mv"], ["restore"], ["checkout"]):
        folder = words[words.index("-C") + 1] if "-C" in words[:-1] else ""
        program, names = "rm", [os.path.join(folder, name) for name in names[1:]]
    is_in_place = program in ("sed", "perl") and any(map(_IN_PLACE.match, options))
    if program == "find" and {"-delete", "-i", *_CHANGES_ALL} & set(words):
        program, names = "rm", names[:1]
    if program in _STARTS_WITH_A_SCRIPT and len(names) == len(operands):
        del names[:1]
    if program in _CHANGES_LAST and names:
        yield "edit", names.pop()
    if program in _CHANGES_ALL or is_in_place:
        yield from (("edit", name) for name in names)
    elif program not in _OPENS_NONE:
        yield from (("read", name) for name in names)


def _from_first(words: list[str], program: str, *, is_wrapped: bool) -> list[str]:
    """Drop what stands before a program: assignments, and a wrapper's options and duration."""
    valued = _VALUED.get(program, "").split()
    for index, word in enumerate(words):
        is_a_value = index and words[index - 1] in valued
        is_wrappers = is_a_value or word.startswith("-") or word[:1].isdigit()
        if not (ASSIGNMENT.match(word) or (is_wrapped and is_wrappers)):
            return words[index:]
    return []


def _script(program: str, arguments: list[str], command: Command) -> str:
    """Find the text that a shell is given to run."""
    if program == "eval":
        return " ".join(arguments)
    if not _SHELL.fullmatch(program):
        return ""
    for index, word in enumerate(arguments):
        if re.fullmatch(r"-[a-z]*c[a-z]*", word):
            return next((rest for rest in arguments[index:] if not rest.startswith("-")), "")
    # A script's file is started like any program.
    return " ".join(word for word in arguments if not word.startswith("-")) or command.input


def _split(words: list[str]) -> tuple[set[str], list[tuple[str, bool]]]:
    """Part the options from the other words, each of which may or may not be an option's value."""
    valued = _VALUED.get(words[0], "").split()
    options: list[str] = []
    operands, last = [], ""
    for word in words[1:]:
        if last in valued:
            last = ""
        elif word.startswith("-") and len(word) > 1 and "--" not in options[-1:]:
            letters = [f"-{letter}" for letter in word[1:]]
            options += letters if word[1:].isalpha() else [word.partition("=")[0]]
            last = "" if "=" in word else options[-1]
        else:
            operands.append((word, bool(last) and not valued))
            last = ""
    for (command, word), same in _SAME_WORDS.get(words[0], {}).items():
        if any(operand == command for operand, _ in operands[:2]):
            options = [same if option == word else option for option in options]
            operands = [(same if operand == word else operand, may) for operand, may in operands]
    return {_SAME_OPTIONS.get(option, option) for option in options}, operands
