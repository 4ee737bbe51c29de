import random

import pytest

from eidos import AgentDescriptor, AgentValidationError, Thresholds, Vocabulary, probe
from eidos.fleet import Fleet, match_capability

URI = "urn:eidos:vocab:capability"


def able(agent_id, *names, **details):
    capabilities = [{"name": name, "vocabulary": URI, **details} for name in names]
    return AgentDescriptor(id=agent_id, name=agent_id, capabilities=capabilities)


def ids(fleet, **filters):
    return [agent.id for agent in fleet.find(**filters).agents]


def test_capabilities_match_exact_then_broader_then_narrower(fleet):
    fleet.register(
        [
            able("a-narrower", "sast-review"),
            able("b-broader", "code-review"),
            able("c-exact", "security-code-review", "code-review"),
            able("d-sibling", "performance-code-review"),
            able("e-no-vocabulary", "code-review", vocabulary=None),
        ]
    )
    assert ids(fleet, capability="security-code-review") == ["c-exact", "b-broader", "a-narrower"]


def test_a_vocabulary_given_only_to_the_reader_is_matched_through():
    own = Vocabulary(
        uri="urn:x",
        terms=[{"value": "bake", "aliases": ["oven"]}, {"value": "rye", "parents": ["bake"]}],
    )
    agents = [able("baker", "Oven", vocabulary="urn:x")]
    assert ids(Fleet.from_agents(agents), capability="rye") == []
    assert ids(Fleet.from_agents(agents, vocabularies=[own]), capability="rye") == ["baker"]


def test_a_domain_puts_those_that_rate_it_first_and_drops_those_that_exclude_it(fleet):
    fleet.register(
        [
            able("a-silent", "testing"),
            able("b-excludes", "testing", excluded_domains=["Rust"]),
            able("c-rates", "testing", epistemic_domains={"rust": 0.9}),
        ]
    )
    assert ids(fleet, domain="RUST") == ["c-rates", "a-silent"]


@pytest.mark.parametrize("capability", [None, "testing"])
def test_an_agent_that_is_weak_in_the_domain_comes_last(capability):
    agents = [
        able("a-weak", "testing", epistemic_domains={"rust": 0.2}),
        able("b-silent", "testing"),
        able("c-rates", "testing", epistemic_domains={"rust": 0.3}),
    ]
    asked = {"capability": capability, "domain": "rust"}
    assert ids(Fleet.from_agents(agents), **asked) == ["c-rates", "b-silent", "a-weak"]
    strict = Fleet.from_agents(agents, thresholds=Thresholds(min_confidence=0.5))
    assert ids(strict, **asked) == ["b-silent", "a-weak", "c-rates"]


def test_pages_of_any_search_add_up_to_what_a_scan_finds(fleet):
    draw = random.Random(5)
    terms = ["code-review", "security-code-review", "sast-review", "testing", "analysis"]
    domains = [{}, {"excluded_domains": ["go"]}, {"epistemic_domains": {"go": 0.5}}]
    domains.append({"epistemic_domains": {"go": 0.1}})
    agents = [
        able(
            f"{draw.choice('aZé_-')}{number}",
            *draw.sample(terms, draw.randrange(3)),
            tags=[draw.choice("xy")],
            **draw.choice(domains),
        ).replace(slot=draw.choice("pq"))
        for number in range(120)
    ]
    fleet.register(agents)

    def place(agent, slot, capability, tag, domain):
        match = capability and match_capability(agent, capability)
        if (
            slot not in (None, agent.slot)
            or (tag and not any(tag in one.tags for one in agent.capabilities))
            or probe(agent, capability, domain=domain).status in ("unavailable", "excluded")
        ):
            return None
        rates = domain and any(one.confidence(domain) for one in agent.capabilities)
        is_weak = probe(agent, capability, domain=domain).status == "epistemically-weak"
        return match.rank if match else (), is_weak, not rates, agent.id

    choices = {"slot": "p", "capability": "security-code-review", "tag": "x", "domain": "go"}
    for mask in range(16):
        filters = {k: v if mask >> n & 1 else None for n, (k, v) in enumerate(choices.items())}
        wanted = [one[-1] for one in sorted(filter(None, (place(a, **filters) for a in agents)))]
        pages = [fleet.find(**filters, limit=4)]
        while pages[-1].next:
            pages.append(fleet.find(**filters, limit=4, after=pages[-1].next))
        assert [agent.id for page in pages for agent in page.agents] == wanted != []
        assert len(pages) == -(-len(wanted) // 4)


def test_a_page_is_not_shifted_by_a_removal_before_it():
    fleet = Fleet.from_agents(able(name) for name in "abcd")
    first = fleet.find(limit=2)
    fleet.remove("a")
    assert ids(fleet, after=first.next) == ["c", "d"]


def test_without_a_limit_all_are_found():
    assert len(ids(Fleet.from_agents(able(f"a{number}") for number in range(1100)))) == 1100


@pytest.mark.parametrize(
    "paging", [{"limit": 0}, {"limit": 10**30}, {"after": "é"}, {"after": "abc"}]
)
def test_a_bad_limit_or_cursor_is_refused(paging):
    with pytest.raises(AgentValidationError, match=next(iter(paging))):
        Fleet.from_agents([]).find(**paging)
