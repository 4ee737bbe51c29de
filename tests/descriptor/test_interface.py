"""Functions, examples, the output schema, metadata, and raw text in a context."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import eidos
from eidos import AgentDescriptor, AgentPromptContext, AgentValidationError, render
from eidos.descriptor.context import typed_context

CLERK = """
    name: Clerk
    briefing: Count stock.
    functions:
      - ping
      - name: count
        parameters: {type: object, properties: {bin: {type: integer, minimum: 1}}}
    examples:
      - {input: "Bin 4?", output: {count: 12}}
    output_schema: {type: object, maxProperties: 1}
    metadata: {owner: stores, tier: 2}
"""


def test_a_file_keeps_the_numbers_in_its_schemas(write):
    agent = eidos.load(write("clerk.yaml", CLERK))
    assert agent.functions[0].parameters == {"type": "object", "properties": {}}
    assert agent.functions[1].parameters["properties"]["bin"]["minimum"] == 1
    assert agent.metadata == {"owner": "stores", "tier": 2}
    assert AgentDescriptor.model_validate(agent.to_dict()) == agent
    assert hash(pickle.loads(pickle.dumps(agent))) == hash(agent)


@pytest.mark.parametrize("format", ["markdown", "prose"])
def test_examples_and_schema_are_in_the_prompt_and_functions_are_not(write, format):
    agent = eidos.load(write("clerk.yaml", CLERK))
    prompt = render(agent, AgentPromptContext(format=format)).content
    assert prompt.startswith("Count stock.")
    assert 'Example input: Bin 4?\n\nExample output: {"count": 12}' in prompt
    assert '{"type": "object", "maxProperties": 1}' in prompt
    assert "ping" not in prompt
    assert "stores" not in prompt
    assert eidos.verify(agent, prompt).complete
    assert not eidos.verify(agent, prompt.replace("12", "13")).complete


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"functions": ["look up"]}, "functions[0].name"),
        ({"functions": ["a", "a"]}, "functions[1].name"),
        ({"functions": [{"name": "a", "parameters": {"id": "x"}}]}, "functions[0].parameters"),
        ({"output_schema": {"type": "text"}}, "output_schema.type"),
        ({"output_schema": {"$ref": "other.json"}}, "output_schema.$ref"),
        ({"examples": [{"input": "Hi"}]}, "examples[0].output"),
    ],
)
def test_a_fault_names_its_place(fields, place):
    with pytest.raises(AgentValidationError) as caught:
        AgentDescriptor(name="A", **fields)
    assert [problem.field for problem in caught.value.problems] == [place]


def test_a_descriptor_without_them_keeps_its_released_fingerprint():
    assert AgentDescriptor(name="A", constraints=["Never lie."]).fingerprint == (
        "0677c1c75a032637e191ff1322fa2e98fb965019a4bb9d1aa954874ac946834c"
    )


def test_a_free_text_axis_is_a_sentence():
    agent = AgentDescriptor(name="A", disposition={"rule_following": "follows runbooks exactly"})
    assert "- Approach to rules: follows runbooks exactly" in render(agent).content


def test_rules_in_prose_do_not_run_together():
    agent = AgentDescriptor(name="A", constraints=["Never lie. Ask first.", "Be brief"])
    prompt = render(agent, AgentPromptContext(format="prose")).content
    assert prompt.endswith("these rules:\n(1) Never lie. Ask first.\n(2) Be brief.")


def test_a_log_is_taken_only_on_request():
    log = "\x1b[31mERROR\x1b[0m disk\u200b full\r\nretrying\x00\n"
    with pytest.raises(AgentValidationError):
        AgentPromptContext().with_situation(log)
    context = AgentPromptContext().with_situation(log, raw=True).with_goal(log, raw=True)
    assert context.situational_context == context.goal.description == "ERROR disk full\nretrying"


@given(st.text(st.characters() | st.sampled_from("\x1b[m\r\u200d\ufe0f\U000e0041\ud800")))
def test_no_raw_text_is_refused(text):
    assert AgentPromptContext().with_situation(f"Log: {text}", raw=True).situational_context


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("github.com/acme/app/issues?q=open", None),
        ("Design doc: https://x.example/d?id=4", None),
        ("Open issues=https://x.example/d?id=4", "Open issues"),
    ],
)
def test_a_resource_is_split_only_at_its_label(text, label):
    (resource,) = typed_context(resources=[text]).resources
    assert (resource.label, resource.uri) == (label, text.removeprefix(f"{label}="))


@pytest.mark.parametrize(
    "uri",
    [
        "/data/date=2024-01-01/a.parquet",
        "data/region=eu/a.parquet",
        "./region=eu/a.parquet",
        "~/My data/region=eu",
        "year=2024/month=01/a.parquet",
        r"C:\My data\region=eu\a.parquet",
        r"\\server\share\region=eu",
        r"data\region=eu\a.parquet",
        "s3://bucket/My data/region=eu/",
        "https://a.example/login?next=https://b.example/",
        "a.example/login?next=/home",
        "urn:table:region=eu",
    ],
)
def test_an_equals_sign_in_a_path_or_url_parts_nothing(uri):
    bare, labelled = typed_context(resources=[uri, f"Sales={uri}"]).resources
    assert (bare.label, bare.uri, labelled.label, labelled.uri) == (None, uri, "Sales", uri)
