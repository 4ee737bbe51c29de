"""Agent files as people write them, and what Eidos says of each."""

from dataclasses import dataclass
from pathlib import Path

_FILES = {
    "opencode": (".opencode/agents/{}.md", "---\ndescription: D\n{1}\n---\n{2}\n"),
    "copilot": (".github/agents/{}.agent.md", "---\ndescription: D\n{1}\n---\n{2}\n"),
    "claude": (".claude/agents/{}.md", "---\nname: {0}\ndescription: D\n{1}\n---\n{2}\n"),
    "gemini": (".gemini/agents/{}.md", "---\nname: {0}\ndescription: D\n{1}\n---\n{2}\n"),
    "codex": (
        ".codex/agents/{}.toml",
        'name = "{0}"\ndescription = "D"\ndeveloper_instructions = "{2}"\n{1}\n',
    ),
}


def mark(name):
    return f"MARK-{name}."


def write_agents(host, project, headers):
    """One file for each name, with those further lines in its header."""
    path, text = _FILES[host]
    for name, header in headers.items():
        file = project / path.format(name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text.format(name, header, mark(name)))


def has_run(name, seen):
    return mark(name) in (seen.prompt or "")


@dataclass
class Said:
    cells: dict[str, str]
    """Its row of `eidos permissions` for its own host."""
    findings: list[dict]

    def reports(self, *rules):
        return any(finding["rule"] in rules for finding in self.findings)

    @property
    def fails(self):
        return any(finding["severity"] == "error" for finding in self.findings)


def said_of(cli, host, names):
    findings = cli("check", ".", "--json").json
    rows = cli("permissions", ".", "--target", host, "--json").json
    cells = {row["agent_id"]: row["tools"] for row in rows if row["target"] == host}
    return {
        name: Said(
            cells.get(name, {}),
            [found for found in findings if Path(found["path"]).name.split(".")[0] == name],
        )
        for name in names
    }
