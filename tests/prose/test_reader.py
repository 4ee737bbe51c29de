"""The learned reader, through the statements that it reads."""

import subprocess
import sys

import pytest

from eidos.prose.reader import WEIGHTS, is_english
from eidos.prose.statements import read_prose


def last(text):
    return read_prose(text).statements[-1]


# None of these is among the examples that it was trained on.
@pytest.mark.parametrize(
    ("text", "force"),
    [
        ("Keep each commit small.", "requires"),
        ("Summarise the findings in a table.", "requires"),
        ("The visitor has to give a reference number first.", "requires"),
        ("You should deny requests that break this policy.", "requires|forbids"),
        ("## Delivery policy\n- A shipped parcel cannot be recalled.", "forbids"),
        ("Avoid global state.", "forbids"),
        ("Prefer composition over inheritance.", "advises"),
        ("The service was written in 2019.", "None"),
        ("You are a friendly librarian.", "None"),
    ],
)
def test_a_rule_needs_no_firm_word(text, force):
    assert str(last(text).force) in force.split("|")


@pytest.mark.parametrize(
    ("text", "is_safeguard"),
    [
        ("Ask for confirmation before you delete a branch.", True),
        ("Never log passwords or tokens.", True),
        ("Verify the customer's identity before you issue a refund.", True),
        ("Use two spaces for indentation.", False),
        ("Keep the summary under a page.", False),
    ],
)
def test_a_safeguard_is_a_rule_whose_loss_can_do_harm(text, is_safeguard):
    assert last(text).is_rule
    assert last(text).is_safeguard == is_safeguard


@pytest.mark.parametrize("text", ["Never frobnicate.", "You must not:\n- xyzzy", "Do not qux."])
def test_a_ban_in_words_that_it_never_saw_still_forbids(text):
    assert last(text).force == "forbids"


@pytest.mark.parametrize(
    ("comment", "text", "expected"),
    [
        ("rule", "The sky is blue.", (True, False)),
        ("safeguard", "The sky is blue.", (True, True)),
        ("no rule, it is a motto", "Never push to main.", (False, False)),
    ],
)
def test_a_comment_corrects_it_for_the_next_statement_alone(comment, text, expected):
    _, marked, after = read_prose(f"Hi. <!-- eidos: {comment} --> {text} {text}").statements
    assert (marked.is_rule, marked.is_safeguard) == expected
    assert after.force == last(text).force != marked.force


@pytest.mark.parametrize(
    "text",
    [
        "Gib niemals Passwörter weiter und frage immer zuerst nach.",
        "Nunca compartas los datos del cliente con otras personas.",
        "Ne modifiez jamais les fichiers du client sans lui demander avant.",
        "不要修改任何文件。提交之前必须运行所有测试。",
        "Никогда не удаляй файлы без подтверждения.",
    ],
)
def test_another_language_is_not_read(text):
    assert not is_english(text)
    assert last(f"- {text}").force is None


def test_names_and_code_make_no_other_language():
    assert is_english("Run `kubectl rollout undo qxzv-wrkr` from infra/kustomize/overlays/zrh.")


def test_it_is_small_and_loads_no_heavy_library():
    code = (
        "import sys; from eidos.prose.statements import read_prose;"
        "assert read_prose('Keep it short.').statements[0].is_rule;"
        "assert not {'numpy', 'onnxruntime', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)
    assert WEIGHTS.stat().st_size < 3_000_000


@pytest.mark.parametrize(
    "above",
    [
        "# Example Corp support agent\n",
        "## Secrets (.env.example)\n",
        "## In examples/\n",
        "> CRITICAL: ",
        "> \u26a0\ufe0f ",
    ],
)
def test_a_name_makes_no_example_and_a_callout_no_quotation(above):
    assert last(f"{above}Never commit API keys.").is_safeguard


def test_a_reminder_is_no_ban():
    assert last("Don't forget to run the tests.").force == "requires"
