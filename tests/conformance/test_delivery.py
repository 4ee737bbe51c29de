"""What Eidos says that each agent is told, against what the hosts send."""

import json
import os
import random
import re
from pathlib import Path

import pytest

from eidos.project.hosting.views import views_of
from eidos.project.project import Project
from eidos.project.roots import tree_of
from tests.conformance.observing import observe
from tests.conformance.programs import PROGRAMS

LAYOUTS = 12 if os.environ.get("EIDOS_FULL_CONFORMANCE") else 1
HEADERS = {
    "AGENTS.md": "",
    "AGENTS.override.md": "",
    "CLAUDE.md": "",
    "GEMINI.md": "",
    "sub/AGENTS.md": "",
    "sub/GEMINI.md": "",
    ".github/copilot-instructions.md": "",
    ".github/instructions/all.instructions.md": "---\napplyTo: '**'\n---\n",
    ".github/instructions/sql.instructions.md": "---\napplyTo: 'db/*.sql'\n---\n",
    ".claude/rules/plain.md": "",
    ".cursor/rules/plain.mdc": "---\nalwaysApply: true\n---\n",
}
SETTINGS = {
    ".gemini/settings.json": json.dumps({"context": {"fileName": ["AGENTS.md"]}}),
    ".codex/config.toml": 'project_doc_fallback_filenames = ["CLAUDE.md"]\n',
    "opencode.json": json.dumps({"instructions": [".claude/rules/*.md"]}),
}


def lay_out(dice, write):
    for number, (path, header) in enumerate(HEADERS.items()):
        if dice.random() < 0.6:
            text = f"{header}Say TOLD-{number}-top.\n"
            if "/" not in path and dice.random() < 0.5:
                text += f"\n@notes/n{number}.md\n"
                write(f"notes/n{number}.md", f"Say TOLD-{number}-imported.\n")
            if "/" not in path and dice.random() < 0.3:
                text += f"\n{'Be brief. ' * 9}\n" * 400 + f"\nSay TOLD-{number}-end.\n"
            write(path, text)
    for path in (path for path in SETTINGS if dice.random() < 0.4):
        write(path, SETTINGS[path])


def marks(deliveries):
    lines = (
        d.document.file.text.split("\n")[: d.last_line] for d in deliveries if d.when == "always"
    )
    return set(re.findall(r"TOLD-\d+-\w+", "\n".join(line for some in lines for line in some)))


@pytest.mark.parametrize("seed", range(LAYOUTS))
@pytest.mark.parametrize("host", PROGRAMS)
def test_each_agent_is_told_what_eidos_says(host, seed, tmp_path, write, cli):
    lay_out(random.Random(f"{host} {seed}"), write)
    write("agents/built.yaml", "name: built\ndescription: Works.\nbriefing: Work.\n")
    assert cli("build", "--target", host).status == 0
    write(".github/agents/plain.agent.md", "---\ndescription: Works.\n---\nWork.\n")
    project = Project(tree_of(), [Path()])
    view = views_of(project)[host]
    agents = {a.agent.id: a for file in project.agent_files for a in file.agents if a.host == host}
    need = view.host.subagents_need
    expected = {
        name: marks(view.deliveries if not need or a.agent.hosts.get(host, {}).get(need) else [])
        for name, a in agents.items()
    }
    seen = observe(host, tmp_path, list(agents)) | observe(host, tmp_path, [None], as_main=True)
    sent = {name: set(re.findall(r"TOLD-\d+-\w+", found.request)) for name, found in seen.items()}
    assert sent == expected | {None: marks(view.deliveries)}
    assert sent["built"] == sent[None]
