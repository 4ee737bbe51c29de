import pytest
from pydantic import BaseModel

from eidos.models.chat import MAX_REPLY_SIZE, ReplyError
from eidos.models.chat.replies import read_reply


class Score(BaseModel):
    score: int


def score(text):
    return read_reply(text, Score.model_validate)[0].score


@pytest.mark.parametrize("name", ["reply-fenced.txt", "reply-thinking.txt"])
def test_a_fenced_reply_and_one_after_thinking_both_score_four(cases, ask, name):
    text = (cases / "judge-not-json" / name).read_text()
    assert ask(lambda _: text, parse=Score.model_validate).value.score == 4


def test_prose_is_an_error_and_no_score(cases, failure):
    error = failure(lambda _: (cases / "judge-not-json/reply-prose.txt").read_text())
    assert isinstance(error, ReplyError)
    assert 'holds no JSON: "I read all 3 paragraphs' in str(error)


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff{\r\n  "score": 4\r\n}\r\n',
        'Fill in {unit}, a { or a "quote: {"score": 4} Done }',
        'I guess {"score": 1}.</think>{"score": 4}',
        'I guess {"score": </think>{"score": 4}',
        'I guess {"score": </THINK>{"score": 4}',
        'With ``` round it, not {"score": 1}:\n```json\n{"score": 4}\n```',
        '~~~\n```\n~~~\nNot {"score": 1} but\n```\n{"score": 4}\n```',
        '````md\n```\n````\nNot {"score": 1} but\n```\n{"score": 4}\n```',
        'Run ```ls``` for {"score": 1}\n```\n{"score": 4}\n```',
        '```json {"score": 4}```with ``` round it, not {"score": 1}',
        '<THINKING>```json\n{"score": 1}\n```</THINKING>{"score": 4}',
        'Not {"score": 1} but\n~~~\n{"score": 4}\n~~~',
        'It opens with {"a": \n```json\n{"score": 4}\n```',
        '```json\n{"score": 4}',
        'The form is {"score": <n>}, so {"score": 4}',
        'Given {"text": "hi"}: {"score": 4}',
        '{"score": 4} I repeat: {"score":4}',
        '{"score": 4, "why": "a </think>, a <think>, a ``` and a \\" }"}',
        '{"score": 4, "why": "two\nlines"}',
    ],
)
def test_the_answer_is_found_among_other_text(text):
    assert score(text) == 4


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "is empty"),
        ("I can't help with that.", "holds no JSON"),
        ("4", "holds no JSON"),
        ('<think>Perhaps {"score": 1}', "cut off while thinking"),
        ('<think>{"score": 1}</think>', "holds no JSON"),
        ('{"draft": {"score": 1}, "why": "bec', "cut off"),
        ('Like {"score": 1}, mine is {"score": 4, "wh', "cut off"),
        ('{"a": 1,, "draft": {"score": 1}}', "not valid JSON"),
        ('{draft: {"score": 1}}', "not valid JSON"),
        ('{"score": 1} or {"score": 4}', "2 answers that differ"),
        ('{"score": 1, "score": 4}', "two values"),
        ('{"score": NaN}', "not valid JSON"),
        ('{"score": 1e999}', "not valid JSON"),
        ('{"score": 4, "why": "\\ud83d"}', "not valid JSON"),
        ('{"score": "high"}', r"wrong shape \(.* score Input should be a valid integer"),
        ("{}", r"wrong shape \(.* score Field required"),
    ],
)
def test_anything_else_is_a_failure_that_says_why(text, reason):
    with pytest.raises(ReplyError, match=reason):
        score(text)


def test_a_plain_parser_that_misses_its_key_is_a_reply_error():
    with pytest.raises(ReplyError, match="KeyError: 'score'"):
        read_reply("{}", lambda data: data["score"])


@pytest.mark.parametrize(
    "piece", ["{", '{"', '{"a":', '{"a"}', "{ ", "{a", "`", "<think>", '{"\\', '{"a":```', "key="]
)
def test_a_megabyte_of_one_piece_is_refused(piece):
    """Quadratic work on these would run into the test timeout."""
    with pytest.raises(ReplyError):
        score(piece * (MAX_REPLY_SIZE // len(piece)))


def test_a_megabyte_of_mixed_fences_is_refused():
    with pytest.raises(ReplyError):
        score("~~~`" * (MAX_REPLY_SIZE // 4))


def test_deep_nesting_is_a_reply_error():
    with pytest.raises(ReplyError, match="not valid JSON"):
        score('{"a":' * 100_000 + "1" + "}" * 100_000)


def test_an_indented_fence_with_a_title_is_a_fence():
    text = 'See:\n  ```json title="x"\n{"a": 1}\n  ```\nand not {"b": 1}'
    assert read_reply(text, dict)[0] == {"a": 1}
