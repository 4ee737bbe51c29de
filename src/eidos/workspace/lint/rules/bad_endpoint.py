"""The endpoint is no address that a client can call.

A card gives the endpoint to other agents. It must be a URL or host:port, and not the address that
a server listens on to take calls from anywhere, such as 0.0.0.0.
"""

import re

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import (
    Vocabularies,
)
from eidos.phrasing import quoted
from eidos.rendering.card_shape import is_endpoint
from eidos.workspace.lint.rule import Findings, Rule

_WILDCARD = re.compile(r"(?:[\w+.-]+://)?(?:0\.0\.0\.0|\[[0:]+\]|\*)(?:[:/]|$)")


def check(agent: AgentDescriptor, vocabularies: Vocabularies) -> Findings:
    """Report an endpoint that is no address."""
    if agent.endpoint and not is_endpoint(agent.endpoint):
        detail = f"is {quoted(agent.endpoint)}, which is not a URL. Start it with https://."
        yield RULE.problem(detail, "endpoint")
    elif agent.endpoint and _WILDCARD.match(agent.endpoint):
        detail = (
            f"is {quoted(agent.endpoint)}, where a server listens; no client can call that. "
            "Write the name by which clients reach the server."
        )
        yield RULE.problem(detail, "endpoint")


RULE: Rule = Rule(
    id="bad-endpoint",
    explanation=__doc__,
    bad={"scout.yaml": "name: scout\nendpoint: scout.example/a2a\n"},
    good={"scout.yaml": "name: scout\nendpoint: https://scout.example/a2a\n"},
    check_descriptor=check,
)
