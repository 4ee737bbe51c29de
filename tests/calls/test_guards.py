import os

import pytest

import eidos
from eidos.calls.guards import ability_of
from eidos.hosts.coding_hosts import CODING_HOSTS

AGENT = eidos.AgentDescriptor(
    name="clerk",
    constraints=[
        {"description": "Never ship.", "guard": {"shell": "ship now"}},
        {"description": "Keep out.", "guard": [{"edit": "ledger/**"}, {"read": ".env"}]},
        {
            "description": "Never refund more than 100 euros.",
            "guard": {"call": "issue_refund", "with": {"amount": {"gt": 100}}},
        },
        {"description": "Never drop.", "guard": {"call": "mcp:db/drop"}},
    ],
)


@pytest.mark.parametrize(
    ("tool", "arguments", "is_broken"),
    [
        ("issue_refund", {"amount": 100}, False),
        ("issue_refund", {"amount": 100.5}, True),
        ("issue_refund", {"amount": "900"}, True),
        ("issue_refund", {"amount": [900]}, True),
        ("refund", {"amount": 900}, False),
        ("mcp__db__drop", {}, True),
        ("db_query", {}, False),
        ("Edit", {"file_path": "ledger/a.txt"}, True),
        ("write", {"filePath": "./sub/../ledger/deep/a.txt"}, True),
        ("write", {"path": "books/a.txt"}, True),
        ("write", {"path": "sub/ledger/a.txt"}, False),
        ("write", {"path": "ledgers.txt", "content": "ledger/a.txt"}, False),
        ("read", {"path": "ledger/a.txt"}, False),
        ("read", {"path": "sub/.env"}, True),
        ("read", {"path": ".env.example"}, False),
        ("apply_patch", {"command": "*** Begin Patch\n*** Add File: x/../ledger/b\n+a"}, True),
        ("apply_patch", {"patchText": "*** Update File: a\n*** Move to: ledger/b\n"}, True),
        ("apply_patch", {"command": "*** Add File: a\n+*** Add File: ledger/b\n"}, False),
        ("shell", {"command": ["bash", "-lc", "ship now"]}, True),
        ("shell", {"command": "echo a >> ledger/a.txt"}, True),
        ("shell", {"command": "cd ledger && sed -i s/a/b/ a.txt"}, True),
        ("shell", {"command": "(cd ledger); touch a.txt"}, False),
        ("shell", {"command": "touch a.txt", "workdir": "ledger"}, True),
        ("shell", {"command": "rm -rf ledger"}, True),
        ("shell", {"command": "cp ledger/a.txt b.txt"}, False),
        ("shell", {"command": "apply_patch <<'E'\n*** Delete File: ledger/a.txt\nE"}, True),
        ("shell", {"command": "cat .en*"}, True),
        ("shell", {"command": "source ./.env"}, True),
        ("shell", {"command": "tr a b < .env"}, True),
        ("shell", {"command": "cp .env.example .env"}, False),
        ("shell", {"command": "grep .env .gitignore; git commit -m .env"}, False),
        ("shell", {"command": "echo " + "$(" * 5000}, True),
        ("Grep", {"pattern": "K", "glob": ".env"}, True),
        ("shell", {"command": "sed -i.bak 's/a b/c/' ledger/a.txt"}, True),
        ("shell", {"command": "sed -i 's/a b/c/' ledger/a.txt"}, True),
        ("shell", {"command": "grep -i 'a b' .env"}, True),
        ("shell", {"command": 'for f in ledger/*.txt; do sed -i s/a/b/ "$f"; done'}, True),
        ("shell", {"command": "find ledger -name '*.txt' -delete"}, True),
        ("shell", {"command": "find ledger -exec sed -i s/a/b/ {} +"}, True),
        ("shell", {"command": 'echo a > "$(pwd)/ledger/b.txt"'}, True),
        ("shell", {"command": "git -C ledger rm a.txt"}, True),
        ("shell", {"command": "find ledger -iname '*.txt'"}, False),
        ("shell", {"command": "cd ledger && ls 2>&1 && cat a.txt >&2"}, False),
        ("shell", {"command": "cd ledger && ls && cd - && touch notes.md"}, False),
        ("shell", {"command": "pushd ledger; popd; touch notes.md"}, False),
        ("shell", {"command": "git checkout -b ledger/new"}, False),
        ("shell", {"command": "cat ../elsewhere/.env"}, False),
        ("shell", {"command": "grep -rn KEY . --exclude .env; grep -A 3 .env src"}, False),
        ("shell", {"command": "rg -t py .env; git check-ignore .env"}, False),
        ("shell", {"command": "gh pr create --title 'Ignore config/.env'"}, False),
    ],
)
@pytest.mark.usefixtures("cli")
def test_a_call_gives_the_rule_that_it_breaks(write, tool, arguments, is_broken):
    write("ledger/a.txt", "a")
    write(".env", "A=1")
    os.symlink("ledger", "books")
    rule = eidos.check_call(AGENT, tool, arguments)
    assert (rule in [constraint.description for constraint in AGENT.constraints]) == is_broken
    assert (rule is None) != is_broken


@pytest.mark.parametrize("host", ["claude", "gemini"])
@pytest.mark.parametrize(("neutral", "ability"), [("shell",) * 2, ("read",) * 2, ("write", "edit")])
def test_the_matcher_knows_the_tools_of_the_hosts_tables(host, neutral, ability):
    assert set(map(ability_of, CODING_HOSTS[host].abilities[neutral])) == {ability}


@pytest.mark.parametrize(
    ("guard", "said"),
    [
        ("{}", "one of shell"),
        ("{shell: a, edit: b}", "one of shell"),
        ("{shell: 'a && b'}", "more than a program"),
        ("{shell: a, with: {b: 1}}", "belongs to `call`"),
        ("{call: a, with: {b: {gt: many}}}", "takes a number"),
    ],
)
def test_a_guard_that_could_never_match_is_refused(cli, write, guard, said):
    outcome = cli(
        "check", write("a.yaml", f"name: a\nconstraints:\n- description: No.\n  guard: {guard}")
    )
    assert outcome.status == 1
    assert "a.yaml:4:" in outcome.out
    assert said in outcome.out


def test_guards_outlive_a_trip_through_json():
    assert eidos.AgentDescriptor.model_validate(AGENT.to_dict()) == AGENT
    assert eidos.AgentDescriptor.model_validate_json(AGENT.model_dump_json()) == AGENT


def with_guard(guard):
    properties = {"priority": {"type": "integer"}, "room": {"type": "string"}}
    function = {"name": "file_ticket", "parameters": {"type": "object", "properties": properties}}
    constraint = {"description": "Never.", "guard": guard}
    return eidos.AgentDescriptor(name="desk", functions=[function], constraints=[constraint])


@pytest.mark.parametrize(
    ("guard", "words"),
    [
        ({"call": "file_tiket"}, "Did you mean 'file_ticket'"),
        ({"call": "file_ticket", "with": {"prio": {"gt": 3}}}, "no argument of file_ticket"),
        ({"call": "file_ticket", "with": {"priority": "high"}}, "can never match priority"),
    ],
)
def test_a_guard_that_could_never_match_its_function_is_refused(guard, words):
    with pytest.raises(eidos.AgentValidationError, match=words):
        with_guard(guard)


def test_arguments_may_be_json_text():
    agent = with_guard({"call": "file_ticket", "with": {"room": {"in": ["suite"]}}})
    assert eidos.check_call(agent, "file_ticket", '{"room": "suite"}') == "Never."
    assert eidos.check_call(agent, "file_ticket", '{"room": "attic"}') is None
    with pytest.raises(eidos.EidosError, match="no JSON object"):
        eidos.check_call(agent, "file_ticket", "[")
