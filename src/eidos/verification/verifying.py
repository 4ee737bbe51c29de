"""`verify`: does a text state an agent's facts, and no others?"""

import json
import re
from dataclasses import dataclass, field

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import EidosError
from eidos.json_data import json_data, json_keys
from eidos.models.blocking import blocking
from eidos.models.chat import DEFAULT_TIMEOUT
from eidos.prose.checkers import Checker
from eidos.rendering.card_shape import Json
from eidos.rendering.facts import Audience, Fact, Section, context_facts, facts
from eidos.rendering.prompt import NO_CONTEXT, RenderedPrompt, checked_context, rendered
from eidos.rendering.variables import filled
from eidos.syntax.characters import scrub
from eidos.syntax.markdown import without_eidos_comments
from eidos.verification import cards
from eidos.verification.checker_specs import CheckerSpec, checker_for
from eidos.verification.comparison import compare
from eidos.verification.own_wording import as_worded_in, without_own_wording

MAX_TEXT = 2_000_000

_COMMENT = re.compile(r"(?s)<!--\s*eidos:.*?(?:-->|\Z)")


@json_keys("complete", "faithful", "missing", "unsupported", "checker")
@dataclass(frozen=True)
class Verification:
    """What a text lacks and what it adds."""

    missing_facts: tuple[Fact, ...] = field(repr=False)
    unsupported: tuple[str, ...]
    """The sentences that do not follow from the facts, as the text has them."""
    checker: str

    @property
    def missing(self) -> tuple[str, ...]:
        """The ids of the facts that the text does not state."""
        return tuple(fact.id for fact in self.missing_facts)

    @property
    def complete(self) -> bool:
        """Whether every fact is stated."""
        return not self.missing_facts

    @property
    def faithful(self) -> bool:
        """Whether every sentence follows from the facts."""
        return not self.unsupported

    def to_dict(self) -> dict[str, object]:
        """The result as `eidos verify --json` prints it."""
        return json_data(self)

    def __bool__(self) -> bool:
        return self.complete and self.faithful

    def __repr__(self) -> str:
        return f"Verification({self.to_dict()})"


async def averify(
    agent: AgentDescriptor,
    text: str | RenderedPrompt,
    context: AgentPromptContext | None = None,
    *,
    checker: CheckerSpec = "words",
    strict: bool = False,
    vocabularies: Vocabularies = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Verification:
    """Check a prompt or a card against an agent's facts, and those of the context if given.

    `checker` is `words`, `nli`, `nli:NAME_OR_FOLDER` or a chat model, which has `timeout` seconds
    a call. A checker that fails raises an error; it never gives a verdict.

    `strict` asks for all that a render says: the version, provider and model too, and a vocabulary
    term's description where its label would otherwise do.
    """
    if isinstance(text, RenderedPrompt):
        context = context or text.context
        text = text.content
    if len(text) > MAX_TEXT:
        raise EidosError(f"The text has {len(text):,} characters. Verify at most {MAX_TEXT:,}.")
    checker, context = checker_for(checker, timeout), checked_context(agent, context)
    declared, agent = json.dumps(agent.to_dict()), filled(agent, context)
    task = context_facts(context)
    text, hidden = scrub(text.replace("\r\n", "\n"))
    unsupported = [f"Line {p.line}: {p.detail}" for p in hidden if p.severity == "error"]
    card = cards.as_card(text)
    is_broken = (
        text.lstrip().startswith("{")
        and '"name"' in text
        and not (agent.briefing or "").startswith("{")
    )
    if card is not None or is_broken or context.format is RenderFormat.A2A_CARD:
        missing, added = await _card(agent, card or {}, checker, vocabularies)
        if card is None:
            added = ["The text is not a card in valid JSON."]
    else:
        told = (*facts(agent, audience=Audience.PROMPT, vocabularies=vocabularies), *task)
        rest, unmatched = without_own_wording(text, told)
        # A model reads a comment too, so only the descriptor's own are passed over.
        comments = _COMMENT.findall(rest)
        if comments and all(json.dumps(found)[1:-1] in declared for found in comments):
            rest, unmatched = without_own_wording(without_eidos_comments(rest), unmatched)
        told = tuple(as_worded_in(rest, fact) if fact in unmatched else fact for fact in told)
        required = (fact for fact in unmatched if strict or fact.required)
        # A prompt need not have the agent's description, nor a lone briefing its name, but may.
        own = (f for f in facts(agent) if f.id in ("name", "description") and f not in told)
        missing, added = await compare(rest, required, [*told, *own], checker, strict=strict)
    once = {fact.id: fact for fact in missing}
    return Verification(tuple(once.values()), (*unsupported, *added), checker.name)


verify = blocking(averify)


async def _card(
    agent: AgentDescriptor, card: Json, checker: Checker, vocabularies: Vocabularies
) -> tuple[list[Fact], list[str]]:
    """Find what a card lacks, and what it adds."""
    context = NO_CONTEXT.with_format(RenderFormat.A2A_CARD)
    expected = json.loads(rendered(agent, context, vocabularies).content)
    public = list(facts(agent, audience=Audience.CARD, vocabularies=vocabularies))
    by_id, skills = {fact.id: fact for fact in public}, cards.skills_of(card)
    own_skills = cards.skills_of(expected)
    missing = cards.lost_params(card, expected, public)
    added = list(cards.differences(card, expected))
    texts = {key for key, value in card.items() if isinstance(value, str) and value.strip()}
    missing += (by_id[key] for key in ("name", "description") if key in by_id and key not in texts)
    for capability in agent.capabilities:
        written = skills.get(capability.name, {}).get("description")
        if not cards.says_more(written, capability.name, capability.title):
            missing.append(by_id[f"capability:{capability.name}"])
        elif written != own_skills.get(capability.name, {}).get("description"):
            allowed = cards.skill_facts(capability, vocabularies)
            declared = [fact for fact in allowed if fact.field == "description"]
            lost, extra = await compare(str(written), declared, [public[0], *allowed], checker)
            missing, added = missing + lost, added + extra

    # With no capabilities, the agent's own description is that of its one skill.
    own = [card.get("description")]
    if not agent.capabilities:
        own.append(skills.get(agent.id, {}).get("description"))
        if not cards.says_more(own[-1], agent.name):
            wanted = "A description that says more than the name."
            missing.append(Fact("description", Section.IDENTITY, "description", None, wanted, ""))
    for written in own:
        if isinstance(written, str) and written != expected["description"]:
            added += (await compare(written, (), public, checker))[1]
    return missing, added
