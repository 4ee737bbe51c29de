import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

AGENT = "---\nname: {0}\ndescription: Does {0} work.\n---\n{1}\n"
MANIFEST = Path(".eidos-manifest.json")

# Ends the process, with no clean-up, just before it puts its Nth file in place.
DYING = """
import os, sys
from eidos.cli.app import main
left = [int(sys.argv[1])]
def hook(event, arguments):
    if event == "os.rename" and "__pycache__" not in str(arguments[0]):
        left[0] -= 1
        if not left[0]:
            os._exit(9)
sys.addaudithook(hook)
main(sys.argv[2:])
"""


def killed(step, *words):
    done = subprocess.run([sys.executable, "-c", DYING, str(step), *words], timeout=120)
    assert done.returncode == 9


def descriptors(write, text, count=3):
    for number in range(count):
        write(f"agents/a{number}.yaml", f"name: a{number}\ndescription: D\nbriefing: {text}")


@pytest.mark.parametrize("step", [2, 4, 6])
def test_a_killed_import_that_is_run_again_takes_no_agent_to_a_new_host(cli, write, step):
    write(".claude/agents/a.md", AGENT.format("a", "One."))
    write(".claude/agents/b.md", AGENT.format("b", "One."))
    write(".gemini/agents/b.md", AGENT.format("b", "Two."))
    write("plugins/p/agents/c.md", AGENT.format("c", "One."))
    killed(step, "import")
    assert cli("import").status == 0
    assert sorted(path.stem for path in Path("agents").glob("*.yaml")) == [
        *("a", "b-claude", "b-gemini", "c")
    ]
    assert cli("build").err == "4 unchanged.\n"


@pytest.mark.parametrize("step", [3, 4])
def test_the_files_of_a_killed_build_are_still_its_own(cli, write, step):
    descriptors(write, "One.")
    killed(step, "build", "--target", "claude")
    descriptors(write, "Two.")
    Path(".claude/agents/a0.md").write_text(AGENT.format("a0", "Mine."))
    rows = cli("build", "--target", "claude", "--json").json
    assert [row["status"] for row in rows] == ["refused", "written", "written"]
    assert not Path(".eidos-manifest.pending").exists()


def test_two_builds_at_once_lose_no_entry(cli, write):
    descriptors(write, "One.", count=100)
    command = [sys.executable, "-m", "eidos", "build", "--json", "--target"]
    hosts = ["claude", "gemini", "opencode"]
    builds = [subprocess.Popen([*command, host], stdout=subprocess.DEVNULL) for host in hosts]
    assert [build.wait(timeout=120) for build in builds] == [0, 0, 0]
    assert len(json.loads(MANIFEST.read_text())["files"]) == 300


def test_a_manifest_may_be_larger_than_any_other_file(cli, write):
    descriptors(write, "One.")
    cli("build", "--target", "claude")
    MANIFEST.write_text(MANIFEST.read_text() + " " * 17 * 1024 * 1024)
    descriptors(write, "Two.")
    assert cli("build", "--target", "claude").err == "3 written.\n"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems take no such name.")
def test_names_that_are_not_utf_8_are_imported_and_built(cli, write):
    path = write(os.fsdecode(b"caf\xe9/agents/\xff.md"), AGENT.format("a", "One."))
    assert cli("import").status == 0
    Path("agents/a.yaml").unlink()
    write(os.fsdecode(b"agents/\xfe.yaml"), "name: a\ndescription: Does a work.\nbriefing: Two.")
    assert cli("build", "--json").json[0]["status"] == "written"
    assert (cli("build", "--check").status, path.read_text()) == (0, AGENT.format("a", "Two."))


def test_edits_of_many_agents_of_one_file_on_two_hosts_are_all_taken(cli, write):
    agents = "".join(f"- name: a{n}  # {n}\n  description: D\n  briefing: One.\n" for n in range(5))
    source = write("agents/all.yaml", f"agents:\n{agents}")
    cli("build", "--target", "claude", "gemini")
    for folder, old, new in ((".claude", "One.", "Two."), (".gemini", '"D"', '"E"')):
        for path in Path(folder).rglob("*.md"):
            path.write_text(path.read_text().replace(old, new))
    assert cli("import", "--update").err == "10 updated.\n"
    expected = agents.replace("One.", "|\n    Two.").replace(": D", ": E")
    assert source.read_text() == f"agents:\n{expected}"


def test_a_killed_import_is_redone_though_the_settings_share_a_rule(cli, write):
    write("eidos.toml", 'include = ["house.yaml"]')
    write("house.yaml", "constraints: [Never guess.]")
    write(".claude/agents/a.md", AGENT.format("a", "One."))
    killed(3, "import")
    assert (cli("import").err, cli("build").err) == ("1 unchanged.\n", "1 written.\n")
