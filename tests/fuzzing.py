"""What must hold of Eidos's own parsers for any input. `scripts/fuzz.py` searches at length."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import pytest
import yaml
from hypothesis import assume
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from samples import letters

from eidos import AgentDescriptor, AgentPromptContext, AgentValidationError, render
from eidos.models.chat import MAX_REPLY_SIZE, ReplyError
from eidos.models.chat.replies import read_reply
from eidos.rendering.briefing import close_fence, flatten
from eidos.rendering.emphasis import without_emphasis
from eidos.syntax.files import MAX_FILE_BYTES
from eidos.syntax.front_matter import parse_page
from eidos.syntax.places import FileText


def one_of(*choices):
    return st.sampled_from(choices)


def joined(parts, separator="", *, least=0, most=12):
    return st.lists(parts, min_size=least, max_size=most).map(separator.join)


def soup(pieces, most=24):
    return joined(st.sampled_from(pieces), most=most)


def framed(inner, *frames):
    """`inner` in place of the § in one of the frames."""
    return st.builds(lambda frame, text: frame.replace("§", text), one_of(*frames), inner)


# Front matter

KEYS = ["name", "description", "tools", "model", "color", "argument-hint"]
VALUE = [
    *("a", "Use it", "né", "日本", "😀", "1", "1.10", "null"),
    *(" ", " ", ": ", ":", ", ", "- ", "? "),
    *('"', "'", '"b"', "[", "]", "{", "}", "#", " #", "*", "&", "!", "|", ">", "@", "`", "%"),
    *("\\", "\\n", "\t", "\xa0", "\n  ", "\n    ", "\n\t", "\n\n  ", "\n  k: ", "\n  - ", "---"),
]
PAGE = [
    *VALUE,
    *("\n", "\n", "\n---\n", "\n...\n", "\n--- ", "\nname: ", "\nk: ", "\nK: ", '\n"tools": '),
    *("\nuser: ", "<example>", "</example>", "&x ", "*x", "\n<<: ", "!!str ", "%YAML 1.1", "\\u"),
    *("\\U00110000", "\\ud800", "\x00", "\x85", "\u2028", "\u200b", "\u202e", "\ufdd0", "\ufeff"),
]
_bodies = soup([*VALUE, "\n", "\n---\n", "\nname: b\n", "\n...\n"])
_data = st.recursive(
    soup([*VALUE, "\n", "\n---\n"], 6) | st.integers() | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(soup(VALUE, 3), inner, max_size=3),
    max_leaves=5,
)
_dumped = st.builds(
    yaml.safe_dump,
    st.dictionaries(st.sampled_from(KEYS), _data, min_size=1, max_size=3),
    default_style=one_of(None, '"', "'", "|", ">"),
    default_flow_style=one_of(False, True, None),
    allow_unicode=st.booleans(),
    width=one_of(10, 80),
)
_entries = st.lists(
    st.tuples(st.sampled_from(KEYS), one_of("", "", '"', "'"), soup(VALUE, 8)),
    min_size=1,
    max_size=4,
    unique_by=lambda entry: entry[0],
)


def _pyyaml(source):
    """PyYAML's mapping, with each scalar as it is spelt. None if it finds none."""
    with suppress(yaml.YAMLError):
        data = yaml.load(source, yaml.CBaseLoader)
        tags = {getattr(event, "tag", None) for event in yaml.parse(source, yaml.CBaseLoader)}
        if isinstance(data, dict) and tags <= {"!", *yaml.SafeLoader.yaml_constructors}:
            return data
    return None


def _spelt(node):
    if isinstance(node.value, dict):
        return {key: _spelt(value) for key, value in node.entries.items()}
    return [_spelt(item) for item in node.items] if isinstance(node.value, list) else node.spelling


def _header(source, body):
    text = f"---\n{source}---\n{body}"
    problems = []
    page = parse_page(text, problems, KEYS)
    assert page.body.strip() == body.strip()
    if page.body:
        line = FileText(None, text).placed(page.body_node).place().line
        assert page.body.split("\n")[0].strip() in text.split("\n")[line - 1]
    return page.header, [problem for problem in problems if problem.code == "loose-front-matter"]


def any_page_is_read_or_refused(text):
    with suppress(AgentValidationError):
        parse_page(f"---\nname: {text}\n---\n", [], KEYS)
    with suppress(AgentValidationError):
        parse_page(f"---\n{text}", [], KEYS)


def valid_yaml_reads_as_in_pyyaml(source, body):
    header, repairs = _header(source, body)
    assert (_spelt(header), repairs) == (_pyyaml(source), [])


def a_repair_loses_no_key_and_no_text(entries, body):
    lines = {key: f"{quote}{key}{quote}: {value}\n" for key, quote, value in entries}
    source = "".join(lines.values())
    # Below, each entry is judged alone. Also, PyYAML refuses an anchor's reuse, which YAML allows.
    names = re.findall(r"[&*]([\w-]+)", source, re.ASCII)
    assume(len(names) == len(set(names)))
    if _pyyaml(source):
        return valid_yaml_reads_as_in_pyyaml(source, body)
    header, repairs = _header(source, body)
    assert repairs
    assert list(header.entries) == list(lines)
    for key, _, value in entries:
        found = _spelt(header.entries[key])
        assert header.key_positions[key][0] == 2 + source[: source.index(lines[key])].count("\n")
        blanked = re.sub(r"(?m)^[ \t]+$", "", lines[key])
        untabbed = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), blanked)
        if valid := _pyyaml(lines[key]) or _pyyaml(blanked) or _pyyaml(untabbed):
            assert found == valid[key]
            continue
        # All that may go is white space, a block's mark, and quotes round the whole.
        written = "".join(re.sub(r"\A[^\S\n]*[|>][-+]?[^\S\n]*(\n|\Z)", "", value).split())
        kept = "".join(found.split())
        assert written in (kept, f'"{kept}"', f"'{kept}'")
        assert written == kept or not re.fullmatch(r'\s*"\w+"[^"]*"\w+"\s*', value)
    return None


# Replies

REPLY = [
    *("{", "}", '"', "'", "\\", ":", ",", "[", "]", "a", "1", " ", "\n", '{"a":', '{"a": 1}', "é"),
    *("```", "```json\n", "~~~", "`", "<think>", "</think>", "</THINK>", "<reasoning>", "\\ud83d"),
]
_strings = soup(REPLY, 8) | st.text(max_size=4)
_objects = st.dictionaries(
    _strings,
    st.recursive(
        st.none() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | _strings,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_strings, inner, max_size=3),
        max_leaves=4,
    ),
    max_size=3,
)
_json = st.builds(json.dumps, _objects, indent=one_of(None, 2), ensure_ascii=st.booleans())
_TALK = ["So: ", "it's ", 'a " ', "{unit} ", "a } ", "a { - ", "[1] ", "\n", "`x` ", "<b> "]
_TALK += ["with ``` round it, ", "run ```ls``` now ", "\n```sh\nls\n```\n", "\n~~~\n```\n~~~\n"]
_TALK += ["\n````md\n```\n````\n", "so ~~~ nice ~~~~, "]
_thinking = st.one_of(
    st.just(""),
    framed(soup(REPLY), "<thinking>§</thinking>", "<Thought>§</THOUGHT>\n"),
    framed(
        soup([*_TALK, '{"a": 1}', '{"a": ', "```"], 4).map(lambda t: t.replace('a " ', "")),
        "§</think>",
        "§</THINK>",
    ),
)
_FENCES = (
    "\n```json\n§\n```\n",
    "\n~~~\n§\n~~~\n",
    "```json §```",
    "\r\n```` JSON\r\n§\r\n````\r\n",
)


def any_reply_gives_an_object_or_a_reply_error(text):
    with suppress(ReplyError):
        assert isinstance(read_reply(text, lambda data: data)[1], dict)


def an_object_is_found_unchanged(thinking, before, frame, answer, after):
    text = thinking + before + frame.replace("§", answer) + after
    assert json.dumps(read_reply(text, dict)[1]) == json.dumps(json.loads(answer))


def a_fenced_answer_wins_over_an_example(thinking, before, frame, answer, after):
    """The same claim, for a fenced answer amid talk that holds objects of its own."""
    an_object_is_found_unchanged(thinking, before, frame, answer, after)


def no_part_of_a_cut_off_object_is_an_answer(before, answer, cut):
    with pytest.raises(ReplyError):
        read_reply(before + answer[: cut % len(answer)], dict)


# Markdown

MARKDOWN = [
    *("a", "b c", "7", "é", "日", " ", " ", "\n", "\n", "\n\n", "  ", "    ", "\t", "\xa0", "\\"),
    *("*", "**", "_", "__", "`", "``", "`x`", "```", "~~~", "\n    ```"),
    *("# ", "#", "- ", "-", "+ ", "1. ", "2)"),
    *("> ", "---", "=", "|", "|-|", ":", "[", "]", "(", ")", "](", "!", "<", ">", "&", ".", "/"),
    *("http://a.example/", "src/*.py", "<a:", "&amp;"),
]
_words = one_of(
    *("a", "Word", "7", "é", "日本", "a_b", "src/*.py", "**/*.ts", "__init__.py", "2 * 3", "<tag>"),
    *("`x`", "`*a* _b_`", "`` ` ``", "`[a](b)`", "`a | b`", "`# c`", "C#", "https://a.example/_b_"),
)
_inline = st.recursive(
    _words,
    lambda inner: (
        joined(inner, " ", least=2, most=3)
        | framed(inner, "*§*", "**§**", "_§_", "__§__", "[§](https://a.example)", "(§)", "§:")
    ),
    max_leaves=4,
)
_code = soup([piece for piece in MARKDOWN if piece[0] not in "`~"] + ["``` "], 8)


def _nested(mark, text):
    return mark + text.replace("\n", "\n" + (mark if ">" in mark else " " * len(mark)))


_documents = st.recursive(
    framed(_inline, "§", "§\n§", "# §", "### § ##", "§\n===", "| § | b |\n|---|:-:|\n| c | § |")
    | framed(_code, "~~~\n§\n~~~", "~~~~py\n§\n~~~~")
    | one_of(
        "---", "* * *", "a\n\n    # b\n\n    *c*", "```\n- a\n```", "a\n    ```\n    *b*\n    ```"
    ),
    lambda inner: (
        joined(inner, "\n\n", least=2, most=3)
        | st.builds(_nested, one_of("- ", "* ", "1. ", "10) ", "> "), inner)
    ),
    max_leaves=5,
).filter(letters)
_texts = soup(MARKDOWN).map(str.strip).filter(bool)
_COMMONMARK = MarkdownIt("commonmark", {"html": False}).disable("reference")
_WITH_TABLES = MarkdownIt("commonmark", {"html": False}).disable("reference").enable("table")
_MARKED = re.compile("(heading|bullet_list|ordered_list|blockquote|table|em|strong)_open|hr")


def _tokens(text, parser=_COMMONMARK):
    return [part for token in parser.parse(f"{text}\n") for part in token.children or [token]]


def _marks(text):
    return [token.type for token in _tokens(text, _WITH_TABLES) if _MARKED.fullmatch(token.type)]


def _blocks(text):
    """The lines of code. Two indented blocks with only a mark between them become one."""
    blocks = [token.content for token in _tokens(text) if token.type in ("fence", "code_block")]
    return [line for block in blocks for line in block.split("\n") if line.strip()]


def _spans(text):
    return [" ".join(t.content.split()) for t in _tokens(text) if t.type == "code_inline"]


def _keeps_spans(before, after):
    """Whether each code span is still one. A glob may have become another."""
    found = iter(_spans(after))
    return all(span in found for span in _spans(before))


def _is_quoted(text, flat):
    return [token.content for token in _tokens(flat)] == [f"{text}\n"]


def flattening_keeps_letters_and_code_and_leaves_no_marks(text):
    flat = flatten(text)
    assert letters(flat) == letters(text)
    assert not _marks(flat)
    if not _is_quoted(text, flat):
        assert _blocks(flat) == _blocks(text)
        assert _keeps_spans(text, flat)


def ordinary_markdown_is_flattened_and_never_just_quoted(text):
    flattening_keeps_letters_and_code_and_leaves_no_marks(text)
    assert not _is_quoted(text, flatten(text))


def a_value_loses_its_emphasis_and_nothing_else(text):
    line = f"Rule: {' '.join(text.split())}"
    plain = without_emphasis(line)
    assert re.sub(r"[*_`\\]", "", plain) == re.sub(r"[*_`\\]", "", line)
    assert not _marks(plain)
    assert _keeps_spans(line, plain)


def a_briefing_swallows_nothing_after_it(text):
    closed = close_fence(text)
    assert closed.startswith(text)
    for briefing in (closed, flatten(text)):
        assert _tokens(f"{briefing}\n\n# Next")[-1].type == "heading_close"


def any_text_renders_as_prose_with_no_marks(text):
    agent = AgentDescriptor(name="A", briefing=text)
    context = AgentPromptContext(format="prose").with_situation(text)
    assert not _marks(render(agent, context).content)


@dataclass(frozen=True)
class Target:
    claims: dict[Callable, tuple]
    """Each claim, with the strategies for its arguments."""
    read: Callable[[str], object]
    """What must take linear time on any run of `pieces`, up to `limit` characters."""
    pieces: list[str]
    limit: int


_talk, _examples = soup(_TALK, 4), soup([*_TALK, 'like {"b": 2} '], 5)
TARGETS = {
    "front-matter": Target(
        {
            any_page_is_read_or_refused: (soup(PAGE),),
            valid_yaml_reads_as_in_pyyaml: (_dumped, _bodies),
            a_repair_loses_no_key_and_no_text: (_entries, _bodies),
        },
        any_page_is_read_or_refused,
        PAGE,
        MAX_FILE_BYTES,
    ),
    "replies": Target(
        {
            any_reply_gives_an_object_or_a_reply_error: (soup(REPLY),),
            an_object_is_found_unchanged: (_thinking, _talk, one_of("§", *_FENCES), _json, _talk),
            a_fenced_answer_wins_over_an_example: (
                (_thinking, _examples, one_of(*_FENCES), _json, _examples)
            ),
            no_part_of_a_cut_off_object_is_an_answer: (_talk, _json, st.integers(0)),
        },
        any_reply_gives_an_object_or_a_reply_error,
        REPLY,
        MAX_REPLY_SIZE,
    ),
    "markdown": Target(
        {
            flattening_keeps_letters_and_code_and_leaves_no_marks: (_texts,),
            ordinary_markdown_is_flattened_and_never_just_quoted: (_documents,),
            a_value_loses_its_emphasis_and_nothing_else: (_texts | _inline,),
            a_briefing_swallows_nothing_after_it: (_texts | _documents,),
            any_text_renders_as_prose_with_no_marks: (_texts,),
        },
        lambda text: (flatten(text), close_fence(text), without_emphasis(text)),
        MARKDOWN,
        200_000,
    ),
}
