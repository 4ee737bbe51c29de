"""What both prompt formats share: their sections, and the phrases that open them."""

from collections.abc import Iterable

from eidos.rendering.facts import Fact, Section

OPENINGS: dict[Section, tuple[str, str]] = {
    Section.CAPABILITIES: ("Your capability is", "Your capabilities are"),
    Section.GOALS: ("Your goal is", "Your goals are"),
    Section.SECONDARY_GOALS: ("Your secondary goal is", "Your secondary goals are"),
    Section.CONSTRAINTS: ("You must follow this rule", "You must follow these rules"),
    Section.SOFT_CONSTRAINTS: ("You should follow this rule", "You should follow these rules"),
    Section.SUB_GOALS: ("Your sub-goal is", "Your sub-goals are"),
    Section.RESOURCES: ("You can use this resource", "You can use these resources"),
}
"""The sections that are lists, with their opening phrase for one item and for several."""

REWRITE = "rewrite"
"""The `field` of a fact that stands for a whole section, in a model's verified wording."""


def as_worded(group: list[Fact]) -> str:
    """The body of a section whose facts have the same wording in both formats."""
    return "\n\n".join([fact.text for fact in group])


def by_section(facts: Iterable[Fact]) -> dict[Section, list[Fact]]:
    """The facts of each section that has any, in order."""
    sections: dict[Section, list[Fact]] = {}
    for fact in facts:
        sections.setdefault(fact.section, []).append(fact)
    return sections
