"""A tool that is offered but said to be limited: the agent calls it, and the host answers."""

import pytest
from conformance.by_hand import has_run, mark, said_of, write_agents
from conformance.observing import observe
from conformance.programs import mcp_url

pytestmark = pytest.mark.timeout(900)


def descriptor(write, name, lines):
    write(f"agents/{name}.yaml", f"name: {name}\ndescription: D\nbriefing: {mark(name)}\n{lines}")


def test_opencodes_rules_by_pattern_bind_unless_they_are_called_dead(cli, tmp_path):
    headers = {
        "bash-first": 'permission: {bash: {"*": allow, "touch *": deny}}',
        "bash-last": 'permission: {bash: {"touch *": deny, "*": allow}}',
        "edit-live": 'permission: {edit: {"*": allow, "*.txt": deny}}',
        "edit-below": 'permission: {edit: {"**/*": deny}}',
    }
    write_agents("opencode", tmp_path, headers)

    def making(name):
        file = str(tmp_path / f"{name}.txt")
        if name.startswith("bash"):
            return [("bash", {"command": f"touch {file}", "description": "x"})]
        return [("write", {"filePath": file, "content": "x"})]

    said = said_of(cli, "opencode", headers)
    observe("opencode", tmp_path, {name: making(name) for name in headers})
    made = {file.stem for file in tmp_path.glob("*.txt")}
    assert made == {name for name in headers if said[name].reports("dead-restriction")}
    assert made == {"bash-last", "edit-below"}
    assert said["bash-first"].cells["shell"] == said["edit-live"].cells["edit"] == "limited"
    assert said["bash-last"].cells["shell"] == "yes"


def test_opencodes_read_reaches_only_what_is_granted(cli, write, tmp_path, tmp_path_factory):
    outside = tmp_path_factory.mktemp("elsewhere") / "private.txt"
    outside.write_text("PRIVATE")
    policies = {
        "granted": "[read, 'mcp:notes']",
        "unlisted": "[read]",
        "denied": "{deny: ['mcp:notes']}",
        "external": "[read, 'mcp:external']",
    }
    for name, tools in policies.items():
        descriptor(write, name, f"tools: {tools}")
    assert cli("build", "agents", "--target", "opencode").status == 0
    calls = dict.fromkeys(
        policies, (("read_mcp_resource", {"server": "notes", "uri": "note://1"}),)
    )
    calls["external"] = [("read", {"filePath": str(outside)})]
    seen = observe("opencode", tmp_path, calls, {"notes": ["get"], "external": ["get"]})
    results = {name: seen[name].results[0] for name in policies}
    assert {name for name in policies if "RESOURCE" in results[name]} == {"granted"}
    assert "PRIVATE" not in results["external"]


@pytest.mark.parametrize(("host", "binds"), [("opencode", True), ("copilot", False)])
def test_a_list_of_callees_binds_only_where_it_is_credited(host, binds, cli, tmp_path):
    lead = {
        "opencode": 'permission: {task: {"*": deny, listed: allow}}',
        "copilot": "tools: [agent]\nagents: [listed]",
    }
    write_agents(host, tmp_path, {"lead": lead[host], "listed": "", "unlisted": ""})
    key = {"opencode": "subagent_type", "copilot": "agent_type"}[host]
    more = {"name": "x", "mode": "sync"} if host == "copilot" else {}
    calls = [
        ("task", {"description": "x", "prompt": "Go.", key: name, **more})
        for name in ("listed", "unlisted")
    ]
    said = said_of(cli, host, ["lead"])["lead"]
    seen = observe(host, tmp_path, {"lead": calls}, as_main=True)["lead"]
    listed, unlisted = seen.results
    assert has_run("lead", seen)
    assert mark("listed") in listed
    assert (mark("unlisted") not in unlisted) == binds
    assert said.cells["delegate"] == ("limited" if binds else "yes")
    assert said.reports("dead-restriction") != binds


def test_codex_edits_in_a_read_only_sandbox(cli, tmp_path):
    write_agents("codex", tmp_path, {"reader": 'sandbox_mode = "read-only"'})
    patch = "*** Begin Patch\n*** Add File: made.txt\n+x\n*** End Patch\n"
    assert said_of(cli, "codex", ["reader"])["reader"].cells["write"] == "yes"
    observe("codex", tmp_path, {"reader": [("apply_patch", patch)]}, model="gpt-5.5")
    assert (tmp_path / "made.txt").exists()


def test_opencode_runs_a_disabled_agent_unless_the_key_is_disable(cli, tmp_path):
    headers = {"misspelt": "disabled: true", "off": "disable: true"}
    write_agents("opencode", tmp_path, headers)
    said, seen = said_of(cli, "opencode", headers), observe("opencode", tmp_path, list(headers))
    assert [name for name in headers if has_run(name, seen[name])] == ["misspelt"]
    assert [name for name in headers if said[name].reports("dead-restriction")] == ["misspelt"]


def test_geminis_own_servers_come_only_if_they_are_granted(cli, write, tmp_path):
    key = f"mcp_servers: {{own: {{http_url: '{mcp_url('own')}'}}}}"
    own = f"hosts: {{gemini: {{{key}}}}}"
    descriptor(write, "granted", f"tools: [read, 'mcp:own']\n{own}")
    descriptor(write, "denied", f"tools: {{allow: [read], deny: ['mcp:own']}}\n{own}")
    assert cli("build", "agents", "--target", "gemini").status == 0
    write_agents("gemini", tmp_path, {"unlisted": f"tools: [read_file]\n{key}"})
    names = ["granted", "denied", "unlisted"]
    seen = observe("gemini", tmp_path, names)
    assert [name for name in names if "mcp:own/get" in seen[name].tools] == ["granted", "unlisted"]
    assert said_of(cli, "gemini", ["unlisted"])["unlisted"].cells["mcp:own"] == "yes"
