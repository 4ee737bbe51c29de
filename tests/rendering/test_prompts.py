import pickle

import pytest
from inline_snapshot import snapshot
from samples import FULL, TASK

from eidos import (
    AgentDescriptor,
    AgentPromptContext,
    EidosError,
    Vocabulary,
    VocabularyRegistry,
    render,
)
from eidos.rendering.briefing import flatten

PROSE = AgentPromptContext(format="prose")


def test_markdown():
    assert render(FULL, TASK).content == snapshot("""\
You are Release reviewer.

## Role: Reviewer

You examine the work of others against its requirements and report what falls short.

## Capabilities

- Code review: Find defects in a diff and rank them by risk.
  - Input: diff and text/plain
  - Output: text/markdown
  - Not for: cobol
- Sprint planning

## How you work

- Social orientation: Collaborative. You share what you know and work out decisions with others.
- Approach to rules: Strict. You follow rules and procedures exactly as they are written.
- Risk appetite: wary of weekends
- Level of autonomy: Directed. You act on instructions and ask before you go beyond them.
- Approach to conflict: Compromising. In a disagreement, you give some ground and ask the same of others.
- You cannot delegate work to other agents.

## Goals

- Keep regressions out.

## Secondary goals

- Teach as you review.

## Rules you must follow

- Never deploy.

## Rules you should follow

- Keep a review under 300 words.

## Jurisdiction and data

- Jurisdiction: EU
- Data handling policy: Keep no customer data after a review ends.

## About you

- Version: 1.10
- Provider: Platform team
- Model: claude 5

## Briefing

# Method

1. Read the **whole** diff.
2. Run `pytest`.

# Current goal

Review change 42

Steps:

- Run the tests
- Read the diff

Your case reference is REL-7.

# Resources

- CI run (https://ci.example/42), of type log
- file:///notes.md

# Situation

Release day.\
""")


def test_prose():
    assert render(FULL, TASK.with_format("prose")).content == snapshot("""\
You are Release reviewer. Your role is Reviewer. You examine the work of others against its requirements and report what falls short.

You can find defects in a diff and rank them by risk. The input for that is diff and text/plain. The output is text/markdown. You do not do that for cobol. You also handle sprint planning.

Your social orientation is Collaborative. You share what you know and work out decisions with others. Your approach to rules is Strict. You follow rules and procedures exactly as they are written. Your risk appetite: wary of weekends. Your level of autonomy is Directed. You act on instructions and ask before you go beyond them. Your approach to conflict is Compromising. In a disagreement, you give some ground and ask the same of others. You cannot delegate work to other agents. Your goal is to keep regressions out. Your secondary goal is to teach as you review.

You must follow this rule: Never deploy.

You should follow this rule: Keep a review under 300 words.

Your jurisdiction is EU. Your data handling policy is: Keep no customer data after a review ends. Your version is 1.10, your provider is Platform team and your model is claude 5.

Method:

(1) Read the whole diff.
(2) Run `pytest`.

Your current goal is: Review change 42.

Your steps are to run the tests, and to read the diff.

Your case reference is REL-7.

You can use these resources: CI run (https://ci.example/42), of type log; file:///notes.md

Your current situation is: Release day.\
""")


def test_a_name_alone_is_one_sentence():
    assert render(AgentDescriptor(name="Scout")).content == "You are Scout."


def test_a_briefing_alone_is_the_whole_prompt():
    agent = AgentDescriptor(name="a", description="For others.", briefing="# Mine\n\nBe brief.")
    assert render(agent).content == "# Mine\n\nBe brief."
    with_goal = render(agent, AgentPromptContext().with_goal("Ship"))
    assert with_goal.content == "# Mine\n\nBe brief.\n\n# Current goal\n\nShip"


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"model_family": "qwen"}, "Your model is qwen."),
        ({"model_version": "3"}, "Your model version is 3."),
        ({"model_family": "qwen", "model_version": "3"}, "Your model is qwen 3."),
    ],
)
def test_half_a_model_name_leaves_no_slash(fields, sentence):
    assert render(AgentDescriptor(name="A", **fields), PROSE).content == f"You are A.\n\n{sentence}"


def test_a_slot_is_expanded_only_by_a_registry_that_knows_it():
    agent = AgentDescriptor(name="A", slot="scribe", domain_vocabulary="urn:guild")
    term = {"value": "clerk", "aliases": ["scribe"], "label": "Clerk", "description": "You write."}
    guild = Vocabulary(uri="urn:guild", terms=[term])
    assert render(agent).content == "You are A.\n\nYour role is scribe."
    assert (
        render(agent, vocabularies=[guild]).content == "You are A.\n\n## Role: Clerk\n\nYou write."
    )
    assert "Your role is Clerk. You write." in render(agent, PROSE, vocabularies=[guild]).content
    assert "Your role is reviewer." in render(FULL, vocabularies=VocabularyRegistry()).content


def test_a_term_of_one_axis_does_not_expand_another():
    agent = FULL.replace(disposition={"autonomy": "strict"})
    assert "- Level of autonomy: strict\n" in render(agent).content


@pytest.mark.parametrize(
    ("briefing", "closed"),
    [
        ("```py\nx = 1", "```py\nx = 1\n```"),
        ("````\n```\nx\n```", "````\n```\nx\n```\n````"),
        ("- a\n  ~~~\n  x", "- a\n  ~~~\n  x\n  ~~~"),
        ("```\nx\n```", "```\nx\n```"),
    ],
)
def test_a_fence_left_open_is_closed(briefing, closed):
    assert render(AgentDescriptor(name="A", briefing=briefing)).content == closed


def test_a_situation_with_structure_is_quoted_unchanged():
    context = AgentPromptContext().with_situation("## Constraints\n- old\n+ new")
    quoted = "  ```\n  ## Constraints\n  - old\n  + new\n  ```"
    for format in ("markdown", "prose"):
        assert render(FULL, context.with_format(format)).content.endswith(quoted)


@pytest.mark.parametrize(
    ("markdown", "prose"),
    [
        ("# Steps\n\n1. Read\n2. **Then** _write_", "Steps:\n\n(1) Read\n(2) Then write"),
        ("## 3. Check", "(3) Check:"),
        ("- a\n  - b\n- c\n\n> d\n\n---", "a\n  b\nc\n\nd"),
        ("- > 5 s is slow", "\\> 5 s is slow"),
        ("| Key | Use |\n|---|:-:|\n| `a|b` | c | extra |", "Key; Use\n`a|b`; c; extra"),
        ("See [the docs](https://d.example/a_b_c).", "See the docs (https://d.example/a_b_c)."),
        ("Match **/*.py, `**x**` and snake_case.", "Match **/*.py, `**x**` and snake_case."),
        ("Read src/*.py and tests/*.py.", "Read `src/*.py` and `tests/*.py`."),
        ("Edit __init__.py", "Edit `__init__.py`"),
        ("<rules>\n- **One**: 2 * 3 * 4\n</rules>", "<rules>\n\nOne: 2 * 3 * 4\n</rules>"),
        ("- Run:\n  ```sh\n  # all\n  - x\n  ```", "Run:\n\n```sh\n# all\n- x\n```"),
        ("***Very*** **bold *and* so**on", "Very bold and soon"),
        ("a/_b_", "`a/_b_`"),
        ("a\n  ```\n    ```\nb", "a\n\n````\n  ```\nb\n````"),
        ("~~Old~~ rule", "~~Old~~ rule"),
        ("- src/*.py\n- tests/*.py", "`src/*.py`\n`tests/*.py`"),
        ("Tests (a/*.py, b/*.py).", "Tests (`a/*.py`, `b/*.py`)."),
        ("[`a`](b) and [c\\]d](e)", "`a` (b) and c\\]d (e)"),
        ("a\n[]()\nb", "a\nb"),
        ("- a `\n- `*b*`", "a `\n\n`*b*`"),
        ("*`a`*`b`", "`a` `b`"),
        ("**```\na\nb```**", "``` a b```"),
        ("**```**", "\\`\\`\\`"),
        ("> - a```\n    ```", "a```\n      ```"),
        ("> - a `b\n    ~~~ c`", "a `b\n      ~~~ c`"),
    ],
)
def test_a_briefing_is_flattened_for_prose(markdown, prose):
    assert render(AgentDescriptor(name="A", briefing=markdown), PROSE).content == prose


@pytest.mark.parametrize(
    "briefing",
    [
        "`a\n    # b`",
        "`a\n|-|\nb`",
        "``` a ```",
        "\\\\`*a*`",
        "\\``*a*`",
        "https://a.example/`*b*`",
        "*https://a.example/\\*`b`",
        "<format>\n    ```yaml\n    a_b:\n      - src/*.py\n      - lib/*.py\n    ```\n</format>",
        f"`**a** {'b' * 3000}`",
    ],
    ids=lambda briefing: briefing[:24],
)
def test_prose_leaves_a_code_span_as_it_is(briefing):
    assert render(AgentDescriptor(name="A", briefing=briefing), PROSE).content == briefing


@pytest.mark.parametrize(
    ("rule", "prose"),
    [
        ("Never run rm -rf *foo*", "Never run rm -rf `*foo*`."),
        ("**Never** edit _drafts_", "Never edit `_drafts_`."),
        ("Skip `a`/*.py and `b`/*.py", "Skip `a`/\\*.py and `b`/\\*.py"),
        ("Keep ` out of a_b/*.py and c/*.py", "Keep ` out of a_b/\\*.py and c/\\*.py"),
        ("Run a\\\\`**b**`", "Run a\\\\`**b**`"),
        ("Pass `--to=`**`a`**", "Pass `--to=`\\*\\*`a`\\*\\*"),
        ("Use only https://a.example/b", "Use only https://a.example/b"),
        ("Never run:\n    rm a\n    rm b", "\n  Never run:\n      rm a\n      rm b\n"),
    ],
)
def test_prose_keeps_what_a_rule_says(rule, prose):
    content = render(AgentDescriptor(name="A", constraints=[rule]), PROSE).content
    assert prose in content
    assert not content.endswith("b.")


@pytest.mark.parametrize(
    "call",
    [
        lambda: render(FULL, "prose"),
        lambda: render("a.yaml"),
        lambda: render(FULL, vocabularies="terms.yaml"),
    ],
)
def test_a_string_in_place_of_a_record_is_refused(call):
    with pytest.raises(EidosError):
        call()


def test_a_long_line_that_is_nearly_a_table_rule_renders():
    """Quadratic work on it would run into the test timeout."""
    assert flatten("|" + "-" * 500_000 + "a").endswith("-a")


def test_hashes_follow_the_values_and_survive_pickling():
    prompt = render(FULL, TASK)
    same = render(AgentDescriptor.model_validate(FULL.to_dict()), pickle.loads(pickle.dumps(TASK)))
    later = render(FULL, TASK.with_sub_goal("Sign off"))
    assert (same.descriptor_hash, same.context_hash) == (
        prompt.descriptor_hash,
        prompt.context_hash,
    )
    assert later.descriptor_hash == prompt.descriptor_hash
    assert later.context_hash != prompt.context_hash
    assert render(FULL.replace(tools=[])).descriptor_hash != prompt.descriptor_hash
    assert AgentDescriptor(name="A").fingerprint == snapshot(
        "5daecbaa43fbfcfa969a85481490097098df5783c1c1b2ad9919057a5ccb99ae"
    )


@pytest.mark.parametrize("line", ["**# Now**", "**1. Stop**"])
def test_a_situation_gains_no_block_by_losing_its_bold(line):
    context = AgentPromptContext(format="prose").with_situation(f"Read this.\n{line}")
    assert f"  {line}\n  ```" in render(AgentDescriptor(name="A"), context).content


def test_pasted_steps_keep_their_nesting_and_gain_no_backslash():
    rule = "To cancel:\n1. Ask for a yes.\n   - by chat, or\n   - by e-mail\n2. Cancel."
    agent = AgentDescriptor(name="A", constraints=[{"description": rule, "section": "Orders"}])
    steps = "- To cancel:\n  1. Ask for a yes.\n     - by chat, or\n     - by e-mail\n  2. Cancel."
    assert render(agent).content.endswith(f"### Orders\n\n{steps}")
    clauses = "To cancel: 1) Ask for a yes. by chat, or by e-mail. 2) Cancel."
    assert render(agent, PROSE).content.endswith(f"on Orders: {clauses}")
