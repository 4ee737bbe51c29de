"""Descriptors that many tests share: one with every field set, and generated ones."""

import re

from hypothesis import strategies as st

from eidos import AgentDescriptor, AgentPromptContext

FULL = AgentDescriptor(
    id="release-reviewer",
    name="Release reviewer",
    description="Reviews a change before it ships.",
    tenant="platform",
    version="1.10",
    provider="Platform team",
    model_family="claude",
    model_version="5",
    weights_fingerprint="sha256:0f1e",
    slot="reviewer",
    slot_vocabulary="urn:eidos:vocab:slot",
    disposition_vocabulary="urn:eidos:vocab:disposition",
    axis_vocabularies={"conflict_mode": "urn:eidos:vocab:conflict-mode"},
    domain_vocabulary="urn:eidos:vocab:belbin",
    capabilities=[
        {
            "name": "code-review",
            "title": "Code review",
            "description": "Find defects in a diff and rank them by risk.",
            "vocabulary": "urn:eidos:vocab:capability",
            "quality_hint": 0.9,
            "latency_hint_ms": 4000,
            "cost_hint": "low",
            "input_types": ["diff", "text/plain"],
            "output_types": ["text/markdown"],
            "tags": ["review"],
            "examples": ["Review change 42."],
            "epistemic_domains": {"python": 0.95, "rust": 0.2},
            "excluded_domains": ["cobol"],
        },
        "sprint-planning",
    ],
    disposition={
        "social_orientation": "collaborative",
        "rule_following": "strict",
        "risk_appetite": "wary of weekends",
        "autonomy": "directed",
        "conflict_mode": "compromising",
        "can_delegate": False,
    },
    goals=[
        {"name": "quality", "description": "Keep regressions out.", "visibility": "public"},
        {"description": "Teach as you review.", "priority": "secondary"},
    ],
    constraints=[
        {"name": "no-deploys", "description": "Never deploy.", "visibility": "public"},
        {"description": "Keep a review under 300 words.", "severity": "soft"},
    ],
    jurisdiction="EU",
    data_handling_policy="Keep no customer data after a review ends.",
    tools={"allow": ["read", "search"], "deny": ["shell"]},
    accept_widening={"copilot": ["web-search"]},
    endpoint="https://agents.example/reviewer",
    briefing="# Method\n\n1. Read the **whole** diff.\n2. Run `pytest`.",
    hosts={"claude": {"color": "blue"}},
)

TASK = (
    AgentPromptContext()
    .with_goal("Review change 42", sub_goals=["Run the tests", "Read the diff"], case_ref="REL-7")
    .with_resource("https://ci.example/42", label="CI run", type="log")
    .with_resource("file:///notes.md")
    .with_situation("Release day.")
)

_WORDS = ["alpha", "beta", "Gamma 7", "naïve", "日本語", "שלום", "it's", "a_b", "x", "3.14"]
_MARKS = [
    *("## Constraints", "#", "-", "*", "+", "1.", "2)", ">", "---", "===", "```", "~~~", "`", "|"),
    *("**bold**", "*it*", "_it_", "__init__.py", "src/*.py", "**/*.ts", "**", "_", "\\", ":"),
    *("[a](https://b.example)", "[a]:", "[a]", "<div>", "<!--", "| a | b |", "|-|-|", "{x}"),
]


def _joined(separators):
    piece = st.tuples(st.sampled_from(_WORDS + _MARKS), st.sampled_from(separators))
    return st.lists(piece, min_size=1, max_size=8).map(lambda p: "".join(map("".join, p)).strip())


lines = _joined([" ", " ", ""])
texts = _joined([" ", " ", "", "\n", "\n\n", "\n  ", "\n    ", "\n\t"])
_some_lines = st.lists(lines, max_size=2)
_visibility = st.sampled_from(["public", "private"])


def _record(required, **optional):
    return st.fixed_dictionaries(required, optional=optional)


_capabilities = _record(
    {"name": lines},
    title=lines,
    description=texts,
    quality_hint=st.floats(0, 1),
    latency_hint_ms=st.integers(0, 10**6),
    cost_hint=lines,
    input_types=_some_lines,
    output_types=_some_lines,
    tags=_some_lines,
    examples=st.lists(texts, max_size=2),
    epistemic_domains=st.dictionaries(st.sampled_from(["go", "c"]), st.floats(0, 1)),
    excluded_domains=_some_lines,
)
_axis = lines | st.sampled_from(["strict", "bold", "directed", "competing"])

descriptors = _record(
    {"name": lines},
    description=texts,
    version=lines,
    provider=lines,
    model_family=lines,
    model_version=lines,
    slot=lines | st.just("reviewer"),
    slot_vocabulary=st.just("urn:eidos:vocab:slot"),
    disposition_vocabulary=st.just("urn:eidos:vocab:disposition"),
    capabilities=st.lists(_capabilities, max_size=3, unique_by=lambda one: one["name"]),
    disposition=_record(
        {}, rule_following=_axis, autonomy=_axis, conflict_mode=_axis, can_delegate=st.booleans()
    ),
    goals=st.lists(
        _record(
            {"description": texts},
            priority=st.sampled_from(["primary", "secondary"]),
            visibility=_visibility,
        ),
        max_size=3,
    ),
    constraints=st.lists(
        _record(
            {"description": texts},
            severity=st.sampled_from(["hard", "soft"]),
            visibility=_visibility,
        ),
        max_size=3,
    ),
    jurisdiction=lines,
    data_handling_policy=lines,
    endpoint=st.just("https://agents.example/a"),
    briefing=texts,
).map(AgentDescriptor.model_validate)

contexts = _record(
    {},
    goal=_record({"description": texts}, sub_goals=st.lists(texts, max_size=2), case_ref=lines),
    resources=st.lists(_record({"uri": lines}, label=lines), max_size=2),
    situational_context=texts,
).map(AgentPromptContext.model_validate)


def letters(text):
    """A text's letters and digits, which no format may lose or reorder."""
    return re.sub(r"[\W_]+", "", text)


def assert_valid_card(card):
    """The official SDK's strict check."""
    from a2a.types import AgentCard
    from a2a.utils.proto_utils import validate_proto_required_fields
    from google.protobuf.json_format import ParseDict

    validate_proto_required_fields(ParseDict(card, AgentCard()))


def text_at(text, place):
    """What a file's text has at a place, or at a problem."""
    lines = text.split("\n")[place.line - 1 : place.end_line]
    lines[-1] = lines[-1][: place.end_column - 1]
    return "\n".join(lines)[place.column - 1 :]
