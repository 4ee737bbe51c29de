import pytest


def rules_and_lines(cli, *paths):
    return [(p["rule"], p["line"]) for p in cli("check", *(paths or ["."]), "--json").json]


def claude(write, keys):
    write(".claude/agents/a.md", f"---\nname: a\ndescription: D\n{keys}\n---\nBody.")


@pytest.mark.parametrize(
    "keys",
    [
        "effort: huge # eidos: ignore bad-host-value\n\n\ncolor: teal",
        "effort: huge  #eidos:ignore host-rule -- our fork has it\n\n\ncolor: teal",
        "# eidos: ignore bad-host-value\n# It is new.\neffort: huge\ncolor: teal",
        "effort: # eidos: ignore bad-host-value\n\n  huge\ncolor: teal",
    ],
)
def test_a_comment_silences_its_own_key_and_not_the_next(cli, write, keys):
    claude(write, keys)
    assert rules_and_lines(cli) == [("bad-host-value", 7)]


def test_a_comment_silences_only_the_rules_that_it_names(cli, write):
    claude(write, "tools: Raed # eidos: ignore blank-tools, unknown-tool")
    (problem,) = cli("check", ".", "--json").json
    assert (problem["rule"], problem["line"], problem["column"]) == ("unused-ignore", 4, 13)
    assert "no blank-tools warning" in problem["message"]


def test_a_comment_works_in_a_header_that_is_not_valid_yaml(cli, write):
    write(
        ".claude/agents/a.md",
        "---\nname: a\ndescription: Use it: often\neffort: huge # eidos: ignore host-rule\n---\nB",
    )
    assert rules_and_lines(cli) == [("loose-front-matter", 3)]


def test_a_comment_on_a_list_covers_its_items_and_one_on_an_item_only_that(cli, write):
    items = ' - "mpc:a"{}\n - "mpc:b"\n'
    write("a.yaml", "name: a\ntools:\n deny: # eidos: ignore unknown-host\n" + items.format(""))
    write("b.yaml", "name: b\ntools:\n deny:\n" + items.format(" # eidos: ignore unknown-host"))
    assert rules_and_lines(cli) == [("unknown-host", 5)]


def test_comments_work_in_toml_and_json(cli, write):
    write(
        ".codex/agents/a.toml",
        'name = "a"\ndescription = "D"\ndeveloper_instructions = "B"\n'
        'sandbox_mode = "odd" # eidos: ignore bad-host-value',
    )
    write("b.json", '{"name": "b",\n// eidos: ignore bad-endpoint\n"endpoint": "x"}')
    assert rules_and_lines(cli) == []


def test_text_that_looks_like_a_comment_is_not_one(cli, write):
    write("a.yaml", "name: a\nbriefing: |\n  Write this:\n  # eidos: ignore bad-endpoint\n")
    assert rules_and_lines(cli) == []


def test_an_error_cannot_be_silenced(cli, write):
    write("a.yaml", "name: a\nslott: x # eidos: ignore unknown-key")
    assert rules_and_lines(cli) == [("unknown-key", 2)]


@pytest.mark.parametrize(
    ("words", "said"), [("", "names no rule"), ("bad-endpiont", "Did you mean 'bad-endpoint'?")]
)
def test_a_comment_with_no_known_rule_is_reported(cli, write, words, said):
    write("a.yaml", f"name: a\nendpoint: x # eidos: ignore {words}")
    result = cli("check", ".", "--json").json
    assert [problem["rule"] for problem in result] == ["bad-endpoint", "unused-ignore"]
    assert said in result[1]["message"]


def test_a_comment_is_not_called_unused_when_its_rule_needs_files_that_were_not_read(cli, write):
    claude(write, "tools: Agent(elsewhere) # eidos: ignore unknown-agent")
    assert rules_and_lines(cli) == rules_and_lines(cli, ".claude/agents/a.md") == []


def body_findings(cli, write, body):
    write(".gemini/agents/a.md", f"---\nname: a\ndescription: Finds\n---\n{body}")
    return [(p["rule"], p["line"], p["column"]) for p in cli("check", ".gemini", "--json").json]


def test_a_comment_in_the_prompt_silences_the_next_statement_only(cli, write):
    body = "<!-- eidos: ignore template-variable -->\nUse ${a}. Use ${b}.\n"
    assert body_findings(cli, write, body) == [("template-variable", 6, 15)]


def test_an_unused_comment_in_the_prompt_is_reported_and_one_in_code_is_text(cli, write):
    comment = "<!-- eidos: ignore template-variable -->"
    body = f"Go.\n\n{comment}\nStop.\n\n```\n{comment}\n```\n"
    assert body_findings(cli, write, body) == [("unused-ignore", 7, 1)]


GEMINI = "---\nname: a\ndescription: D\n---\n"
IGNORE = "<!-- eidos: ignore template-variable, it is filled by our wrapper -->\n"


def test_a_comment_covers_a_whole_list_item_and_no_later_use(cli, write):
    write(
        ".gemini/agents/a.md", f"{GEMINI}{IGNORE}- Look. Start in ${{HOME}}.\n- End in ${{HOME}}."
    )
    assert rules_and_lines(cli) == [("template-variable", 7)]


def test_a_comment_in_a_prompt_still_works_after_import(cli, write):
    write(".gemini/agents/a.md", f"{GEMINI}{IGNORE}Start in ${{HOME}}.")
    assert cli("import", ".").status == 0
    assert cli("check", "--json").json == []


def test_a_comment_may_follow_the_mark_of_a_block(cli, write):
    write("a.yaml", "name: a\nendpoint: >-  # eidos: ignore bad-endpoint\n  not-a-url\n")
    write("b.yaml", "name: b\nendpoint: >-\n  not-a-url\n")
    assert rules_and_lines(cli) == [("bad-endpoint", 2)]
