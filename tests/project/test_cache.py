"""A cached run of `check` gives what a fresh one does."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eidos.workspace import check

AGENT = "---\nname: {}\ndescription: Finds things.\ntools: {}\n---\n{}\n"
SKILL = "---\nname: map\ndescription: Maps.\n---\n{}\n"
TEXTS = {
    "CLAUDE.md": [
        "Read [it](docs/a.md).",
        "Use the `map` skill.",
        "Ask the `scout` agent to look.",
    ],
    "docs/a.md": ["A."],
    ".gitignore": ["docs/\n", "other\n"],
    ".claude/agents/scout.md": [
        AGENT.format("scout", "Read", "Run `git log` now."),
        AGENT.format("scout", "Bash", "Run `git log` now."),
        AGENT.format("seeker", "Read", "```json\n{}\n\nNever guess a line number."),
    ],
    ".claude/skills/map/SKILL.md": [SKILL.format("See [it](notes.md)."), SKILL.format("Map.")],
    ".claude/skills/map/notes.md": ["Notes."],
    "agents/a.yaml": ["name: a\ninclude: house.md\nbriefing: Always cite code.", "name: scout"],
    "agents/house.md": ["Never cite code.", "Be brief."],
}
EDITS = st.sampled_from([(path, text) for path in TEXTS for text in (*TEXTS[path], None)])


@settings(max_examples=40)
@given(st.booleans(), st.lists(st.lists(EDITS, min_size=1, max_size=4), min_size=2, max_size=6))
def test_a_cached_run_equals_a_fresh_one_after_any_edit(cli, tmp_path, has_git, rounds):
    os.chdir(tempfile.mkdtemp(dir=tmp_path))
    if has_git:
        subprocess.run(["git", "init", "-q"], check=True)
    for edits in rounds:
        for name, text in edits:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).unlink(missing_ok=True)
            if text:
                Path(name).write_text(text)
                os.utime(name, (1, 1))  # No time stamp gives an edit away.
        fresh = [problem.to_dict() for problem in check(".", root=".")]
        assert cli("check", ".", "--json").json == cli("check", ".", "--json").json == fresh


def test_a_second_run_loads_no_reader(cli, write):
    write("AGENTS.md", "Keep changes small.")
    script = "import sys; from eidos.cli.app import main; main(['check']); print(*sys.modules)"
    first, second = (subprocess.check_output([sys.executable, "-c", script]).split() for _ in "12")
    assert (b"pydantic" in first, b"pydantic" in second) == (True, False)


@pytest.mark.parametrize("damage", [b"", b"\xff" * 100])
def test_a_damaged_cache_is_a_miss(cli, write, damage):
    write("CLAUDE.md", "Read [it](docs/a.md).")
    before = cli("check").out
    (kept,) = Path(os.environ["EIDOS_CACHE_DIR"]).glob("checks/*")
    kept.write_bytes(kept.read_bytes()[:40] + damage)
    assert cli("check").out == before != ""


def test_the_cache_holds_no_secret_and_can_be_cleared(cli, write, tmp_path):
    token = "ghp_" + "u8Kq2Zr7Lm4Xv9Bn3Tc6Wd1Hs5Jf0GpYe7Ra"
    write("CLAUDE.md", f"Write the key to out/{token}.txt, and read [it](docs/{token}.md).")
    assert "secret" in cli("check").out
    (kept,) = Path(os.environ["EIDOS_CACHE_DIR"]).glob("checks/*")
    assert token.encode() not in kept.read_bytes()
    cli("cache", "clear")
    assert (kept.exists(), os.listdir(tmp_path)) == (False, ["CLAUDE.md"])
