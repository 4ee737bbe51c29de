import tomllib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from samples import texts

from eidos import AgentValidationError
from eidos.syntax.comments import comment_lines
from eidos.syntax.toml_text import parse_toml
from eidos.syntax.yaml_text import parse_yaml
from eidos.syntax.yaml_writing import write_yaml

TOML = '''\
name = "a # b"  # one
text = """
[not.a.table]
key = 1"""
list = [
  "x = 1",  # two
]

[servers."my.docs"]
  url = 'u'

[[skills.config]]
on = true
[[skills.config]]
on = false
'''


def test_toml_gives_the_standard_values_with_their_places():
    root = parse_toml(TOML, [])
    assert root.data == tomllib.loads(TOML)
    assert root.locate(("list",)) == (5, 8)
    assert root.locate(("servers", "my.docs", "url"), key=True) == (10, 3)
    assert root.locate(("skills", "config", 1, "on")) == (15, 6)


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ('a = 1\nb = "open\n', "syntax", 2),
        ("a = 1\na = 2\n", "syntax", 2),
        ('a = 1\nb = """open\n', "syntax", 2),
        ("= ]\n", "syntax", 1),
        ("a = " + "[" * 5000, "too-deep", 1),
        ("\n" + "a." * 100_000 + "a = 1", "too-deep", 2),
        ("a = 0x" + "f" * 9000, "out-of-range", 1),
    ],
    ids=range(7),
)
def test_bad_toml_is_refused_at_its_line(text, code, line):
    with pytest.raises(AgentValidationError) as caught:
        parse_toml(text, [])
    assert [(p.code, p.line) for p in caught.value.problems] == [(code, line)]


_words = st.sampled_from(
    ["no", "~", "1.10", "2024-01-01", "", " a", "a ", "a: b", "*", "<<", "a #b"]
)
_strings = texts | _words | texts.map(lambda text: f"  {text}  \n") | texts.map(lambda t: t * 30)
_data = st.recursive(
    _strings
    | st.booleans()
    | st.none()
    | st.integers(-9, 10**9)
    | st.sampled_from([0.5, 1e-5, 1e22]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_words, inner, max_size=3),
    max_leaves=8,
)


@given(_data, st.booleans())
def test_written_yaml_reads_back_in_both_versions(value, quote_all):
    text = write_yaml({"key": value, "last": 1}, quote_all=quote_all)
    assert yaml.safe_load(text) == parse_yaml(text, [])[0].data == {"key": value, "last": 1}


def test_a_merge_key_in_quotes_is_a_key_like_any_other():
    data = {"<<": {"a": 1}}
    assert parse_yaml(write_yaml(data), [])[0].data == data


def test_lines_that_end_in_spaces_stay_block_text():
    assert write_yaml({"a": "one  \ntwo\n"}) == "a: |\n  one  \n  two\n"


@pytest.mark.parametrize(
    ("suffix", "text", "lines"),
    [
        (".toml", TOML, [1, 6]),
        (".yaml", "# one\na: é#x  # two\nb: |\n  # text\nc: '#'\n", [1, 2]),
        (".md", "---\nname: a\n# one\n---\n# A heading\n", [3]),
        (".json", '{"url": "http://x",\n// one\n"a": 1}', [2]),
    ],
)
def test_comments_are_told_from_text(suffix, text, lines):
    assert comment_lines(text, suffix) == lines


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("- Never merge PR #42", [(1, 18)]),
        ("- Never use the # character", [(1, 17)]),
        ("- Start headings with #", [(1, 23)]),
        ("- Use ## headings", [(1, 7)]),
        ("- Post in\t#general", [(1, 11)]),
        ("- Never post in\n    #general or share keys", [(2, 5)]),
        ("- Be brief # note\n- Be kind  #note\n#- Be old", []),
        ("- name: A reader\n  #slot: guide\n  # note", []),
    ],
)
def test_a_sentence_that_a_comment_cuts_is_told_from_a_comment(text, places):
    problems = []
    parse_yaml(text, problems)
    assert [(problem.line, problem.column) for problem in problems] == places
