import json
import re

from hypothesis import given
from markdown_it import MarkdownIt
from samples import assert_valid_card, contexts, descriptors, letters, texts

from eidos import AgentPromptContext, render
from eidos.rendering.briefing import flatten
from eidos.rendering.facts import Audience, facts
from eidos.rendering.markdown import HEADINGS

PARSER = MarkdownIt("commonmark").enable("table")
CARD = AgentPromptContext(format="a2a-card")
STRUCTURE = {"heading_open", "bullet_list_open", "ordered_list_open", "blockquote_open", "hr"}
STRUCTURE |= {"table_open", "em_open", "strong_open"}


def structure_in(text):
    tokens = PARSER.parse(text)
    return {part.type for token in tokens for part in (token, *(token.children or ()))} & STRUCTURE


def leaves(data):
    children = list(data.values()) if isinstance(data, dict) else data
    if isinstance(children, list) and children:
        return [leaf for child in children for leaf in leaves(child)]
    return [data]


@given(descriptors, contexts)
def test_every_prompt_fact_is_in_both_prompts(agent, context):
    for format in ("markdown", "prose"):
        content = letters(render(agent, context.with_format(format)).content)
        for fact in facts(agent, context, audience=Audience.PROMPT):
            # A property, such as `Version: 2`, has the value without the sentence around it.
            said = fact.text if fact.text != fact.sentence else re.split(" is:? |: ", fact.text)[-1]
            assert letters(said).lower() in content.lower()


@given(descriptors, contexts)
def test_fact_ids_are_unique(agent, context):
    ids = [fact.id for fact in facts(agent, context)]
    assert len(set(ids)) == len(ids)


@given(descriptors, contexts)
def test_prose_has_no_markdown_structure(agent, context):
    assert not structure_in(render(agent, context.with_format("prose")).content)


@given(descriptors, contexts)
def test_no_value_forges_or_swallows_a_section(agent, context):
    agent = agent.replace(briefing=None, slot_vocabulary=None, disposition_vocabulary=None)
    tokens = PARSER.parse(render(agent, context).content)
    headings = [tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open"]
    sections = (fact.section for fact in facts(agent, context, audience=Audience.PROMPT))
    assert headings == list(dict.fromkeys(HEADINGS[s] for s in sections if s in HEADINGS))


@given(descriptors, contexts)
def test_no_none_leaks(agent, context):
    for format in ("markdown", "prose", "a2a-card"):
        assert "None" not in render(agent, context.with_format(format)).content


@given(descriptors, contexts)
def test_the_context_only_ever_follows_the_fixed_part(agent, context):
    for format in ("markdown", "prose"):
        fixed = render(agent, AgentPromptContext(format=format)).content
        assert render(agent, context.with_format(format)).content.startswith(fixed)


@given(descriptors, contexts)
def test_nothing_private_reaches_a_card(agent, context):
    def public(items):
        return [item for item in items if item.visibility == "public"]

    bare = agent.replace(
        goals=public(agent.goals), constraints=public(agent.constraints), briefing=None
    )
    assert render(agent, context.with_format("a2a-card")).content == render(bare, CARD).content


@given(descriptors)
def test_a_card_with_an_endpoint_passes_the_sdk_and_has_no_empty_value(agent):
    card = json.loads(render(agent.replace(endpoint="https://a.example"), CARD).content)
    assert_valid_card(card)
    assert not [leaf for leaf in leaves(card) if leaf in (None, "", [], {})]


@given(texts)
def test_flattening_keeps_every_letter_in_order_and_all_code(text):
    def code(markdown):
        tokens = MarkdownIt("commonmark", {"html": False}).disable("reference").parse(markdown)
        return [t.content.strip() for t in tokens if t.type in ("fence", "code_block")]

    flat = flatten(text)
    assert letters(flat) == letters(text)
    assert all(letters(block) in letters("".join(code(flat))) for block in code(text))
