import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import letters, text_at

from eidos.prose.statements import read_prose
from eidos.syntax.blocks import read_blocks


def statements(text):
    return read_prose(text).statements


def plain(text):
    return [statement.plain for statement in statements(text)]


def rules(text):
    return [statement.plain for statement in statements(text) if statement.is_rule]


def governors(text, words):
    [statement] = (found for found in statements(text) if found.plain == words)
    return [f"{governor.kind} {governor.text}" for governor in statement.governors]


def test_each_statement_has_its_kind_exact_text_plain_form_and_place():
    text = (
        "# The *job*\n\nRead `a_b`. Then\nstop.\n\n- [ ] See [docs](d.md)\n\n"
        "| A | B |\n|---|---|\n| 1 | **2** |\n\n```sh\n# comment\n```"
    )
    assert [(s.kind, s.text, s.plain, s.place[1:]) for s in statements(text)] == [
        ("heading", "The *job*", "The job", (1, 3, 1, 12)),
        ("sentence", "Read `a_b`.", "Read a_b.", (3, 1, 3, 12)),
        ("sentence", "Then\nstop.", "Then stop.", (3, 13, 4, 6)),
        ("item", "See [docs](d.md)", "See docs (d.md)", (6, 7, 6, 23)),
        ("row", "| A | B |", "A | B", (8, 1, 8, 10)),
        ("row", "| 1 | **2** |", "1 | 2", (10, 1, 10, 14)),
        ("code", "```sh\n# comment\n```", "# comment", (12, 1, 14, 4)),
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Use a linter, e.g. Ruff, or Mypy vs. Pyright.",
        "Read logs, traces, etc. before you act.",
        "Run `make. All` now.",
        'Reply "No. Not yet." and wait.',
        "Keep src/*.py and tests/*.py apart from __init__.py.",
        "Ask Dr. Okoye in the U.S. office.",
    ],
)
def test_a_sentence_stays_whole(sentence):
    assert [s.text for s in statements(f"{sentence} Next.")] == [sentence, "Next."]


def test_short_lines_are_statements_of_their_own_and_wrapped_lines_are_not():
    assert plain("Be brief\nBe kind to\nthe user\n**Tone**: dry") == [
        "Be brief",
        "Be kind to the user",
        "Tone: dry",
    ]


def test_bold_that_spans_sentences_leaves_no_marks():
    assert plain("**Stop here. Ask first.**") == ["Stop here.", "Ask first."]


def test_governors_come_outermost_first():
    text = "# A\n## B\n## C\n<task>\n**Git**\nYou must not:\n- push\n  - to main\n</task>\nEnd."
    assert governors(text, "to main") == [
        "heading A",
        "heading C",
        "tag task",
        "label Git",
        "lead-in You must not:",
        "item push",
    ]
    assert governors(text, "End.") == ["heading A", "heading C"]


def test_a_heading_in_a_tag_governs_only_there():
    assert governors("## Out\n<example>\n# In\n</example>\nNext.", "Next.") == ["heading Out"]


def test_a_lead_in_governs_one_list_even_across_a_comment():
    text = "Never:\n- lie\n<!-- why -->\n- shout\n\nRelax.\n- sing"
    assert rules(text) == ["lie", "shout"]


def test_a_row_is_governed_by_its_header_and_a_tag_ends_the_table():
    text = "<t>\n| Never | Instead |\n|-|-|\n| rm | mv |\n</t>\nDone."
    assert governors(text, "rm | mv") == ["tag t", "table-header Never | Instead"]
    assert rules(text) == ["rm | mv"]


def test_an_indented_xml_body_is_markdown_and_other_indented_text_is_code():
    text = "<job>\n    Do this:\n    - one\n\n    ## Two\n    <b2>Three</b2>\n</job>\n\n    # four"
    assert [(s.kind, s.plain) for s in statements(text)] == [
        ("sentence", "Do this:"),
        ("item", "one"),
        ("heading", "Two"),
        ("sentence", "Three"),
        ("code", "# four"),
    ]


def test_a_tag_that_nothing_closes_is_a_placeholder():
    assert plain("<file> is the path.") == ["<file> is the path."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never guess. Be kind. It rains.", ["Never guess.", "Be kind."]),
        ("Don't guess. Ask if you don't know.", ["Don't guess.", "Ask if you don't know."]),
        ("You are read-only. Is it always so?", []),
        ('The flag `--only` means "never again".', []),
        ("**DON'T:**\n- shout\n\n**DO:**\n- ask", ["shout", "ask"]),
        ("\u274c Shout\n\u2705 Ask", ["\u274c Shout", "\u2705 Ask"]),
        ("## Rules\nSome background.\n- Ask first", ["Ask first"]),
        ("<must_not>Skip tests</must_not>", ["Skip tests"]),
        ("## Never edit the tests", ["Never edit the tests"]),
        ("# Always There\n## Skills\n- SQL", []),
        ("## Examples\nNever say so.\n## End\nNever stop.", ["Never stop."]),
        ("<example>\nuser: You must go.\n</example>", []),
        ("For example:\n- Never mind\n\nNever lie.", ["Never lie."]),
        (
            "Never touch secrets, for example:\n- keys",
            ["Never touch secrets, for example:", "keys"],
        ),
        ("> Never quoted.\n\n> **Note:** never lie.", ["Note: never lie."]),
        ("```\nNever run.\n```", []),
    ],
)
def test_which_statements_are_rules(text, expected):
    assert rules(text) == expected


def test_fences_of_one_length_nest_in_a_markdown_block():
    document = read_prose("```markdown\n# T\n```sh\nls\n```\n```\nNever stop.")
    assert [s.kind for s in document.statements] == ["code", "sentence"]
    assert all(block.is_closed for block in document.blocks)


def test_code_may_lack_the_indent_of_its_item():
    assert plain("1. Run:\n   ```\nls\n   ```\n2. Stop") == ["Run:", "ls", "Stop"]


def test_an_unclosed_fence_is_listed_with_what_it_swallows():
    prose = read_prose("Hi.\n\n```sh\nls\n\nNever stop.")
    [fence] = (block for block in prose.blocks if not block.is_closed)
    assert prose.statement_at(fence.start).place[1:] == (3, 1, 6, 12)


def test_a_comment_knows_its_place_and_the_next_statement():
    text = "A. <!-- one --> B.\n<!-- two\n\n- lines -->\n- C `<!-- no -->`\n<!-- last -->"
    found = read_prose(text).comments
    assert [(c.text, c.place[1:], c.next_statement and c.next_statement.text) for c in found] == [
        ("one", (1, 4, 1, 16), "B."),
        ("two\n\n- lines", (2, 1, 4, 12), "C `<!-- no -->`"),
        ("last", (6, 1, 6, 14), None),
    ]


PIECES = [
    *("\n", "\n", "\n\n", " ", "    ", "\t", "- ", "> ", "# ", "```", "~~~", "`", "|", "|-|-|"),
    *("<a1>", "</a1>", "<t>", "</t>", "<!--", "-->", "**", ":", ". ", "---", '"', "\u2022 "),
    *("word", "Never", "\u00e9", "\U0001f600", "\u200b", "\u00a0", "\r"),
]
MARKDOWN = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(MARKDOWN)
def test_the_text_at_a_statements_place_is_that_statement(text):
    document = read_prose(text)
    for statement in document.statements:
        assert text_at(text, statement.place) == statement.text
    for comment in document.comments:
        assert text_at(text, comment.place).startswith("<!--")


@given(MARKDOWN)
def test_no_letter_is_outside_a_block_or_in_two(text):
    assert sorted(letters("".join(block.content for block in read_blocks(text)))) == sorted(
        letters(text)
    )


def test_absurd_nesting_loses_no_text():
    assert plain("> " * 500 + "Stay.")[0].endswith("Stay.")


def test_a_table_in_a_list_item_leaves_the_bullet_out_of_its_header():
    header, _ = read_prose("- | a | b |\n  |---|---|\n  | c | d |").statements
    assert header.text == "| a | b |"


@pytest.mark.parametrize(
    ("text", "force"),
    [
        ("Never push.", "forbids"),
        ("You must not:\n- push", "forbids"),
        ("Always run the tests.", "requires"),
        ("Use no more than 3 calls.", "requires"),
        ("## Rules\n- You should ask first", "advises"),
        ("You may skip the docs.", "permits"),
        ("The build takes a minute.", None),
        ("## Example\nNever push.", None),
    ],
)
def test_a_statement_has_a_force_and_is_a_rule_unless_it_permits(text, force):
    statement = statements(text)[-1]
    assert statement.force == force
    assert statement.is_rule == (force in ("forbids", "requires", "advises"))


@given(MARKDOWN, st.integers(0, 120))
def test_the_statement_at_an_offset_is_the_one_that_a_whole_reading_has_there(text, offset):
    there = [found for found in statements(text) if found.start <= offset < found.end]
    assert [read_prose(text).statement_at(offset)] == (there or [None])


def test_a_deeply_indented_bullet_is_still_an_item():
    assert plain("a:\n      - one\n    - two") == ["a:", "one", "two"]


def test_what_review_takes_for_a_rule_is_one_for_every_reader():
    text = "Avoid jargon. Refund up to fifty euros. It rains.\n\nYou should not:\n- guess"
    assert rules(text) == ["Avoid jargon.", "Refund up to fifty euros.", "guess"]
