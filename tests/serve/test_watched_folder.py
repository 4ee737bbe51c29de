import json
import shutil

import pytest
from servers import eventually, serving

from eidos.errors import AgentValidationError
from eidos.fleet import Fleet
from eidos.project.manifest import Entry, write_manifest
from eidos.serve import watched_folder
from eidos.serve.http.access import AccessPolicy, Token
from eidos.serve.service import Service


@pytest.fixture
def served(tmp_path, write, monkeypatch):
    """Starts to serve the folder `agents`, which holds `a.yaml`."""
    monkeypatch.chdir(tmp_path)
    write("agents/a.yaml", "{id: a, name: One}")

    def start(access=None):
        fleet = Fleet(":memory:", embedder=None)
        files = watched_folder.Folder(fleet, [tmp_path / "agents"], host=None, tenant="default")
        return serving(Service(fleet, folder=files), access)

    return start


def name_of(client, agent_id):
    return client.get(f"/agents/{agent_id}/.well-known/agent-card.json").json().get("name")


def problems(client, **options):
    return client.get("/healthz", **options).json()["problems"]


def test_edits_additions_and_deletions_are_served(served, write):
    with served() as client:
        assert name_of(client, "a") == "One"
        path = write("agents/a.yaml", "{id: a, name: Two}")
        eventually(lambda: name_of(client, "a") == "Two")
        assert len(client.get("/v1/agents/a/revisions").json()["revisions"]) == 2
        write("agents/deeper/b.yaml", "{id: b, name: B, slot: s}")
        path.unlink()
        eventually(lambda: (name_of(client, "a"), name_of(client, "b")) == (None, "B"))


@pytest.mark.parametrize(
    "edit",
    [
        *("{id: a, name: [", "{id: a, name: Two, slto: x}", "", "x: 1", "# include"),
        *(f"{{id: a, name: Two, include: {name}}}" for name in ("a.yaml", "..", "[{}]", "no.md")),
    ],
)
def test_a_broken_edit_keeps_the_last_good_version_and_hides_no_other(served, write, caplog, edit):
    with served() as client:
        write("agents/a.yaml", edit)
        write("agents/b.yaml", "{id: b, name: B}")
        eventually(lambda: name_of(client, "b") and problems(client))
        assert name_of(client, "a") == "One"
        assert problems(client)[0]["path"].endswith("a.yaml")
        assert "a.yaml" in client.get("/").text
        eventually(lambda: "a.yaml" in caplog.text)
        write("agents/a.yaml", "{id: a, name: Mended}")
        eventually(lambda: name_of(client, "a") == "Mended" and not problems(client))


def test_a_copy_does_not_displace_its_original_but_a_rename_does(served, write, tmp_path):
    with served() as client:
        write("agents/0.yaml", "{id: a, name: Copy}")
        assert eventually(lambda: problems(client))[0]["code"] == "duplicate-id"
        assert name_of(client, "a") == "One"
        (tmp_path / "agents/a.yaml").unlink()
        eventually(lambda: name_of(client, "a") == "Copy" and not problems(client))


def test_a_folder_that_vanishes_takes_no_agent_with_it(served, tmp_path):
    with served() as client:
        (tmp_path / "agents").rename(tmp_path / "elsewhere")
        assert eventually(lambda: problems(client))[0]["code"] == "unreadable"
        assert name_of(client, "a") == "One"


@pytest.mark.parametrize("way", ["link", "remade"])
def test_a_folder_that_is_replaced_is_followed(served, write, tmp_path, way):
    agents = tmp_path / "agents"
    with served() as client:
        for name in ("Two", "Three"):
            write(f"{name}/a.yaml", f"{{id: a, name: {name}}}")
            shutil.move(agents, tmp_path / f"before-{name}")
            if way == "link":
                agents.symlink_to(tmp_path / name)
            else:
                shutil.copytree(tmp_path / name, agents)
            eventually(lambda name=name: name_of(client, "a") == name, 15)
        write("agents/a.yaml", "{id: a, name: Edited}")
        eventually(lambda: name_of(client, "a") == "Edited", 15)


def test_a_start_needs_one_good_file_or_no_bad_one(served, write, tmp_path):
    write("agents/b.yaml", "name: [")
    with served() as client:
        assert (name_of(client, "a"), len(problems(client))) == ("One", 1)
    (tmp_path / "agents/a.yaml").unlink()
    with pytest.raises(AgentValidationError, match=r"b\.yaml"):
        served()
    shutil.rmtree(tmp_path / "agents")
    (tmp_path / "agents").mkdir()
    with served() as client:
        assert client.get("/v1/agents").json()["agents"] == []


def test_a_files_errors_are_shown_to_its_own_tenant_alone(served, write):
    write("agents/b.yaml", "{id: b, name: B, tenant: acme}")
    tokens = [Token(token="d" * 20), Token(token="a" * 20, tenant="acme")]
    default, acme = ({"Authorization": f"Bearer {one.token}"} for one in tokens)
    with served(AccessPolicy(tokens)) as client:
        write("agents/b.yaml", "{id: b, name: B, tenant: acme, slto: x}")
        eventually(lambda: problems(client, headers=acme))
        assert problems(client, headers=default) == []
        write("agents/a.yaml", "name: [")
        eventually(lambda: problems(client, headers=default))
        assert problems(client) == []


def prompt_of(client, agent_id):
    return client.post(f"/v1/agents/{agent_id}/render").json()["content"]


@pytest.mark.parametrize("name", ["../shared/tone.md", "tone.txt", ".hidden/tone.md", "tone.md"])
def test_an_included_file_is_followed_wherever_it_lies(served, write, name):
    write("agents/a.yaml", "{id: a, name: One, include: ../rules.yaml}")
    write("rules.yaml", f"{{constraints: [Be brief.], include: agents/{name}}}")
    tone = write(f"agents/{name}", "Be kind.")
    with served() as client:
        write(f"agents/{name}", "Be stern.")
        eventually(lambda: "Be stern." in prompt_of(client, "a"))
        tone.unlink()
        assert eventually(lambda: problems(client))[0]["code"] == "bad-include"
        assert "Be stern." in prompt_of(client, "a")
        write(f"agents/{name}", "Be plain.")
        eventually(lambda: "Be plain." in prompt_of(client, "a") and not problems(client))


def test_a_broken_file_that_many_include_is_one_error(served, write, caplog):
    for name in "ab":
        write(f"agents/{name}.yaml", f"{{id: {name}, name: N, include: rules.yaml}}")
    write("agents/rules.yaml", "constraints: [Be brief.]")
    with served() as client:
        write("agents/rules.yaml", "constraints: [{description: Be brief., severity: firm}]")
        eventually(lambda: "firm" in caplog.text)
        assert (len(problems(client)), caplog.text.count("firm")) == (1, 1)
        assert "Be brief." in prompt_of(client, "b")


def test_a_built_copy_stops_being_an_agent_once_the_manifest_says_so(served, write, tmp_path):
    write("agents/.claude/agents/copy.md", "---\nname: copy\ndescription: A copy.\n---\nHelp.")
    entry = Entry(
        "agents/.claude/agents/copy.md", "claude", "a", "copy", "agents/a.yaml", True, "", ""
    )
    with served() as client:
        assert name_of(client, "copy")
        write_manifest(tmp_path, [entry])
        eventually(lambda: name_of(client, "copy") is None)
        assert (name_of(client, "a"), problems(client)) == ("One", [])


@pytest.mark.parametrize(
    ("name", "edit", "told"),
    [
        ("rules.yaml", "constraints: [{description: x, severity: plan}]", {"acme": True}),
        ("new.yaml", "{name: N, tenant: acme, slot: s, plan: x}", {"default": False}),
        ("a.yaml", "{name: N, tenant: acme, slot: s, plan: x}", {"default": False}),
        (
            "both.yaml",
            "agents: [{name: C}, {name: D, tenant: acme, slot: s, plan: x}]",
            {"default": False, "acme": False},
        ),
    ],
    ids=["included", "new", "moved", "shared"],
)
def test_an_error_never_quotes_one_tenants_text_to_another(served, write, caplog, name, edit, told):
    write("agents/b.yaml", "{id: b, name: B, tenant: acme, include: rules.yaml}")
    write("agents/rules.yaml", "constraints: [Be brief.]")
    write("agents/both.yaml", "agents: [{name: C}, {name: D, tenant: acme}]")
    tokens = [Token(token=tenant * 5, tenant=tenant) for tenant in ("default", "acme")]
    with served(AccessPolicy(tokens)) as client:
        write(f"agents/{name}", edit)
        eventually(lambda: "plan" in caplog.text)
        for one in tokens:
            shown = problems(client, headers={"Authorization": f"Bearer {one.token}"})
            assert bool(shown) == (one.tenant in told)
            assert ("plan" in json.dumps(shown)) == told.get(one.tenant, False)


def test_agents_from_files_are_changed_only_there_but_can_be_degraded(served):
    with served() as client:
        assert client.put("/v1/agents/a", json={"name": "A"}).status_code == 409
        assert client.delete("/v1/agents/a").status_code == 409
        client.put("/v1/agents/a/state", json={"reason": "busy", "seconds": 60})
        assert client.get("/v1/agents/a/probe").json()["status"] == "degraded"


def test_a_secret_in_a_file_is_neither_served_nor_logged(served, write, caplog):
    keys = "{env: {API_KEY: hunter2hunter2}, args: [--token, hunter2hunter2]}"
    write("agents/a.yaml", f"{{id: a, name: A, hosts: {{claude: {keys}}}}}")
    with served() as client:
        own = client.get("/v1/agents/a").json()["hosts"]["claude"]
    assert own == {"env": {"API_KEY": "***"}, "args": ["--token", "***"]}
    assert "hosts.claude.env.API_KEY" in caplog.text
    assert "hunter2" not in caplog.text
