import pytest

from eidos import AgentValidationError
from eidos.syntax.front_matter import parse_page
from eidos.syntax.lines import Lines


def read(header):
    """The header's values, and the lines that it was repaired on."""
    problems = []
    entries = parse_page(f"---\n{header}\n---\nBody.", problems, ["tools"]).header.entries
    assert {problem.code for problem in problems} <= {"loose-front-matter"}
    return {key: node.value for key, node in entries.items()}, [one.line for one in problems]


@pytest.mark.parametrize("key", ['"tools"', "'tools'"])
def test_a_quoted_key_ends_a_loose_value(key):
    assert read(f"description: a: b\n{key}: Read") == (
        {"description": "a: b", "tools": "Read"},
        [2],
    )


def test_an_alias_keeps_its_anchor_across_a_repair():
    values, repaired = read("model: &small haiku\ndescription: a: b\nfallback: *small")
    assert (values["fallback"], repaired) == ("haiku", [3])


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('"a" or "b"', '"a" or "b"'),
        ('"日"や"本"', '"日"や"本"'),
        ("'日'や'本'", "'日'や'本'"),
        ("'It's a 'b' word'", "It's a 'b' word"),
    ],
)
def test_outer_quotes_go_only_if_they_are_a_pair(written, value):
    assert read(f"description: {written}") == ({"description": value}, [2])


@pytest.mark.parametrize("header", ["name: a\n\t\ncolor: red", "\tname: a\n\tcolor: red"])
def test_a_tab_in_the_margin_is_never_mended_in_silence(header):
    assert read(header) == ({"name": "a", "color": "red"}, [2])


def test_dots_in_a_loose_value_do_not_turn_the_keys_after_it_into_body():
    values, _ = read("description: a: b\n...\nand so on\ntools: Read")
    assert values == {"description": "a: b\n...\nand so on", "tools": "Read"}


@pytest.mark.parametrize(
    ("rest", "body"), [("---\nBody.", "Body."), ("Note: a\n\n---\nb", "Note: a\n\n---\nb")]
)
def test_dots_end_a_header_with_or_without_dashes(rest, body):
    assert parse_page(f"---\nname: a\n...\n{rest}", [], ["tools"]).body == body


def test_a_second_document_is_never_dropped():
    with pytest.raises(AgentValidationError, match="must be lines of `key: value`"):
        read("{name: a}\n--- {tools: Read}")


def test_json_in_a_loose_value_gives_no_keys():
    said = 'Use when: they post {\n"model": "gpt-4",\n"name": "bob"\n}'
    text = f'---\nname: api\ndescription: {said}\n"tools": Read\n---\nBody'
    page = parse_page(text, [], {"name", "description", "model", "tools"})
    assert page.header.data == {"name": "api", "description": said, "tools": "Read"}


def test_dots_end_a_header_before_a_body_that_only_seems_to_have_a_key():
    page = parse_page("---\nname: a\n...\nModel: gpt\n\n---\nEnd", [], {"name", "model"})
    assert (page.header.data, page.body) == ({"name": "a"}, "Model: gpt\n\n---\nEnd")


def test_a_brace_that_is_never_closed_hides_no_key():
    page = parse_page('---\ndescription: Use when: {\n"tools": Read\n---\nBody', [], {"tools"})
    assert page.header.data == {"description": "Use when: {", "tools": "Read"}


def test_a_block_reads_the_same_beside_a_repair():
    block = "description: |\n  a\n    \n  b"
    assert read(f"name: a: b\n{block}") == ({"name": "a: b", **read(block)[0]}, [2])


@pytest.mark.parametrize(
    ("header", "fixes"),
    [
        ("description: Use when: asked\ntools: Read", 1),
        ('description: Use when: asked\n<example>\nuser: "Hi"\n</example>\ntools: Read', 1),
        ("description:Use it\nmodel: a", 1),
        ("description:\nUse it\nmodel: a", 1),
        ("  name: a: b\n  argument-hint: [a] [b]", 2),
        ("name: a\ntools: Read: Grep", 0),
    ],
)
def test_the_fix_of_a_loose_text_is_valid_yaml_that_reads_the_same(header, fixes):
    text, problems = f"---\n{header}\n---\nHelp.\n", []
    before = parse_page(text, problems).header.data
    mendable = [problem for problem in problems if problem.replacement]
    assert len(mendable) == fixes
    for problem in reversed(mendable):
        start, end = (Lines(text).starts[line - 1] + at - 1 for line, at in problem.replaced)
        text = text[:start] + problem.replacement + text[end:]
    left = []
    assert parse_page(text, left).header.data == before
    assert len(left) == len(problems) - fixes


def test_a_fault_in_an_indented_header_has_the_column_of_its_file():
    problems = []
    parse_page("---\n\tname: a\n\tname: b\n---\nBody", problems)
    assert [(p.line, p.column) for p in problems if p.code == "duplicate-key"] == [(3, 2)]
