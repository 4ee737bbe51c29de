import jsonschema
import pytest
import yaml
from inline_snapshot import snapshot
from samples import FULL


@pytest.fixture
def team(write):
    write(
        "team/a.yaml",
        """
        name: A
        descripton: Reviews.
        capabilities:
          - name: review
            quality_hint: 90
        """,
    )
    write(
        "team/b c.yaml",
        """
        name: B
        slot: reveiwer
        slot_vocabulary: urn:eidos:vocab:slot
        disposition: {autonomy: wild, conflict_mode: avoiding}
        disposition_vocabulary: urn:eidos:vocab:disposition
        capabilities: [{name: x, vocabulary: "urn:shop"}]
        endpoint: agents
        """,
    )
    write("team/d.yaml", "name: b")


def test_every_problem_of_every_file_comes_in_one_pass(cli, team):
    result = cli("check", "team")
    assert result.status == 1
    assert result.out == snapshot("""\
team/a.yaml:2:1: error[unknown-key] descripton is not a known key. Did you mean 'description'?
team/a.yaml:5:19: error[out-of-range] capabilities[0].quality_hint is 90; it must be between 0 and 1. Did you mean 0.9?
team/b c.yaml:2:7: warning[unknown-term] slot is 'reveiwer', which is not among its terms in urn:eidos:vocab:slot. Did you mean 'reviewer'?
team/b c.yaml:4:25: warning[unknown-term] disposition.autonomy is 'wild', which is not among its terms in urn:eidos:vocab:disposition. Use one of: directed, semi-autonomous, autonomous.
team/b c.yaml:6:38: warning[unknown-vocabulary] capabilities[0].vocabulary is 'urn:shop', and no such vocabulary is loaded. Pass its file with --vocabulary.
team/b c.yaml:7:11: warning[bad-endpoint] endpoint is 'agents', which is not a URL. Start it with https://.
team/d.yaml:1:7: error[duplicate-id] name gives the id 'b', as does team/b c.yaml:1. Rename one of them.
""")


def test_json(cli, team):
    assert cli("check", "team", "--json").json[0] == snapshot(
        {
            "path": "team/a.yaml",
            "line": 2,
            "column": 1,
            "end_line": 2,
            "end_column": 11,
            "severity": "error",
            "code": "unknown-key",
            "rule": "unknown-key",
            "message": "descripton is not a known key. Did you mean 'description'?",
        }
    )


def test_sarif_has_what_code_scanning_requires(cli, team):
    (run,) = cli("check", "team", "--sarif").json["runs"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    assert run["results"][2] == snapshot(
        {
            "ruleId": "unknown-term",
            "level": "warning",
            "message": {
                "text": "slot is 'reveiwer', which is not among its terms in urn:eidos:vocab:slot. Did you mean 'reviewer'?"
            },
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": "team/b%20c.yaml"},
                        "region": {"startLine": 2, "startColumn": 7, "endLine": 2, "endColumn": 15},
                    }
                }
            ],
            "partialFingerprints": {"primaryLocationLineHash": "3a9e228451b119d5:1"},
        }
    )
    assert all(rules[result["ruleId"]]["help"]["text"] for result in run["results"])


def test_warnings_fail_only_a_strict_check(cli, team):
    assert cli("check", "team/b c.yaml").status == 0
    assert cli("check", "team/b c.yaml", "--strict").status == 1
    assert cli("check", "team/d.yaml", "--strict").status == 0


def test_a_users_vocabulary_is_known_once_it_is_passed(cli, write):
    write("a.yaml", "name: a\nslot: clerk\nslot_vocabulary: urn:shop")
    write("shop.yaml", "uri: urn:shop\nterms: [clerk]")
    assert [p["code"] for p in cli("check", "a.yaml", "--json").json] == ["unknown-vocabulary"]
    assert cli("check", "a.yaml", "--json", "--vocabulary", "shop.yaml").json == []


def test_an_id_may_repeat_across_tenants_and_hosts(cli, write):
    write("t.yaml", "agents: [{name: t, tenant: x}, {name: t, tenant: y}]")
    for folder in (".claude", ".github"):
        write(f"{folder}/agents/a.md", "---\nname: a\ndescription: d\n---\n")
    assert cli("check", ".", "--json").json == []


def test_init_writes_an_example_that_passes_check_and_its_own_schema(cli, tmp_path):
    assert cli("init", "new").status == 0
    assert cli("check", "new", "--strict").status == 0
    example = tmp_path / "new/agents/release-reviewer.yaml"
    schema = example.parent / example.read_text().partition("$schema=")[2].split()[0]
    jsonschema.validate(yaml.safe_load(example.read_text()), yaml.safe_load(schema.read_text()))
    example.write_text("name: Mine")
    assert (cli("init", "new").status, example.read_text()) == (1, "name: Mine")


def test_the_schema_takes_what_load_takes(cli):
    schema = cli("schema").json
    jsonschema.Draft202012Validator.check_schema(schema)
    is_valid = jsonschema.Draft202012Validator(schema).is_valid
    short = {"name": "a", "version": 1.1, "capabilities": ["x"], "goals": None, "tools": ["read"]}
    assert is_valid(FULL.to_dict())
    assert is_valid({"schema_version": 1, "agents": [short]})
    for wrong in ({}, {"name": "a", "slott": "x"}, {"agents": [{"name": "a", "goals": [{}]}]}):
        assert not is_valid(wrong)
