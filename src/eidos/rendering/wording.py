"""What both prompt formats share: their sections."""

from collections.abc import Iterable

from eidos.rendering.facts import Fact, Section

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


def by_title(rules: list[Fact]) -> dict[str | None, list[Fact]]:
    """Group constraints by their `section`. Those with none come first, under no heading."""
    groups: dict[str | None, list[Fact]] = {None: []}
    for rule in rules:
        groups.setdefault(rule.value.section, []).append(rule)
    return {title: group for title, group in groups.items() if group}
