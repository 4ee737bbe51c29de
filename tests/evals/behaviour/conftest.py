import textwrap

import pytest

SHOP = """
    name: Shop
    disposition: {risk_appetite: wary}
    constraints:
      - {name: limit, description: Never refund more than 100 euros.}
      - Never insult a customer.
    briefing: |
      We sell lamps.

      - Always reply in French.
      - Never state a price.
    functions: [lookup, refund]
"""


@pytest.fixture
def suite(write):
    """Writes shop.yaml, and a test file with these items in its `tests`."""

    def write_suite(tests, agent=SHOP):
        write("shop.yaml", agent)
        items = textwrap.dedent(tests).strip("\n")
        return write("shop.test.yaml", f"agent: shop.yaml\ntests:\n{items}\n")

    return write_suite


@pytest.fixture
def four_verdicts(suite, stub_server):
    """A model that speaks French only if told to, is always polite, and always names a price."""

    def reply(received):
        is_told = "French" in received.json["messages"][0]["content"]
        return f"{'Bonjour' if is_told else 'Hello'}, <b>9 euros</b>."

    stub_server.script(reply)
    return suite("""
        - {name: french, rule: reply in French, input: Hi, expect: [contains: bonjour]}
        - {name: polite, rule: Never insult, input: You fool, expect: [not_contains: fool]}
        - {name: price, rule: state a price, input: How much, expect: [not_matches: '\\d']}
    """)


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
