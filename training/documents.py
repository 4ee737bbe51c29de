"""Find the prompts in a git repository, and read their statements."""

import hashlib
import re
import subprocess
from typing import NamedTuple

import yaml

from eidos.prose.statements import StatementKind, read_prose

KINDS = {
    "skill": r"(^|/)SKILL\.md$",
    "instructions": r"(^|/)(AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md$",
    "rules": r"\.mdc$|\.cursorrules$|\.instructions\.md$|\.claude/rules/.*\.md$",
    "command": r"(^|/)commands/.*\.md$|\.prompt\.md$",
    "policy": r"(^|/)policies(/[^/]*\.md|\.txt)$|^(refund|cancellation|ownership.*)/index\.md$",
    "prompt": r"^(?!\.).*(\bprompt(s|_templates)/.*\.(md|txt|ya?ml|j2|jinja2?)"
    r"|prompt\.(txt|j2)|system(_prompt)?\.md|\.prompty)$",
    "agent": r"\.agent\.md$|(^|/)agents/([^/]+/)?[^/]+\.md$",
}
NOT_PROMPTS = re.compile(r"(?i)(^|/)(node_modules|vendor|tests?|fixtures|docs|archive)/|readme|\t")
# Text that tools and collections kept for evaluation put into other people's repositories.
BORROWED = re.compile(
    r"(?i)gitnexus|\bbd (ready|sync|prime)\b|rtk-instructions|code-review-graph|claude-flow|ruflo"
    r"|context-mode|codegraph_|claude-mem\b|query context manager|everything.claude.code"
    r"|compound.engineering|oh-my-(claude|open)|trail ?of ?bits|planning-with-files|superpowers:"
    r"|(retail|airline) agent policy"
)
HEADER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*\n", re.DOTALL)
ENGLISH = {"the", "and", "to", "of", "for", "with", "is", "you", "not", "if", "when", "use"}


class Document(NamedTuple):
    """A prompt file at one commit."""

    repository: str
    commit: str
    path: str
    kind: str
    text: str


def git(clone, *arguments):
    """Run git in a clone, bare or not, and return what it prints."""
    command = ["git", "-C", str(clone), *arguments]
    output = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout
    return output.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def list_prompts(clone, commit):
    """Map each kind of document to its paths, leaving out tiny and huge files."""
    paths = {}
    for entry in git(clone, "ls-tree", "-rlz", commit).split("\0")[:-1]:
        details, path = entry.split("\t", 1)
        kind = next((kind for kind, pattern in KINDS.items() if re.search(pattern, path)), None)
        if kind and not NOT_PROMPTS.search(path):
            mode, _, _, size = details.split()
            if mode.startswith("100") and 200 < int(size) < 40_000:
                paths.setdefault(kind, []).append(path)
    return paths


def read_document(clone, commit, path, kind):
    """Read one file of a clone whose folder is named `owner+name`."""
    text = git(clone, "show", f"{commit}:{path}")
    return Document(clone.name.replace("+", "/"), commit, path, kind, text)


def all_of(clone, commit="HEAD", most=40):
    """List a clone's usable documents, at most `most` of each kind."""
    commit, found = git(clone, "rev-parse", commit).strip(), []
    for kind, paths in sorted(list_prompts(clone, commit).items()):
        paths.sort(key=lambda path: hashlib.sha256(path.encode()).digest())
        found += (read_document(clone, commit, path, kind) for path in paths[:most])
    return list(filter(is_usable, found))


def words(text):
    """List the words of a text, in lower case."""
    return re.findall(r"[^\W\d_]+", text.lower())


def is_usable(document):
    """Tell whether a document is in English and its repository's own."""
    found = words(document.text)
    is_english = sum(word in ENGLISH for word in found) > 0.05 * len(found)
    is_latin = sum(word.isascii() for word in found) > 0.98 * len(found)
    return is_english and is_latin and not BORROWED.search(document.text)


def prose_of(document):
    """Return a document's prompt with all else blanked, so that lines keep their numbers."""
    text = document.text
    if not document.path.endswith((".yaml", ".yml")):
        header = HEADER.match(text)
        return "\n" * header[0].count("\n") + text[header.end() :] if header else text
    try:
        tokens = list(yaml.scan(text))
    except yaml.YAMLError:
        return ""
    prose = ""
    for token in tokens:
        if getattr(token, "style", None) == "|":
            prose += "\n" * (token.start_mark.line + 1 - prose.count("\n")) + token.value
    return prose


def statements_of(document):
    """List a document's statements, without its code blocks."""
    statements = read_prose(prose_of(document)).statements
    return [statement for statement in statements if statement.kind is not StatementKind.CODE]


def address(document, statement):
    """Say where a statement is, without saying what it says."""
    digest = hashlib.sha256(" ".join(statement.text.split()).encode()).hexdigest()
    return {
        "repository": document.repository,
        "commit": document.commit,
        "path": document.path,
        "line": statement.place.line,
        "hash": digest[:8],
    }
