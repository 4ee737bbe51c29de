"""What the pages say of labels, edits and the whole fleet, while a store changes under them."""

import os
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect
from servers import Server

from eidos import AgentDescriptor
from eidos.fleet import Fleet, Outcome

expect.set_options(timeout=30_000)

NAMED, UNNAMED = "n" * 20, "u" * 20
LONG_AGO = datetime(2020, 1, 2, tzinfo=UTC)
HOUR = timedelta(hours=1)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("releases")


@pytest.fixture(scope="module")
def store(home):
    with Fleet(home / "fleet.db") as fleet:
        yield fleet


@pytest.fixture(scope="module")
def server(store, home):
    tokens = f"[{{token: {NAMED}, scope: write, name: deploy}}, {{token: {UNNAMED}, scope: write}}]"
    (home / "tokens.yaml").write_text(f"tokens: {tokens}")
    with Server("--store", home / "fleet.db", "--tokens", home / "tokens.yaml") as server:
        yield server


@pytest.fixture
def tab(browser, server, request):
    """A signed-in tab. With EIDOS_TEST_SCREENSHOTS, a folder, its last sight is kept there."""
    with browser.new_context(
        base_url=server.url,
        http_credentials={"username": "", "password": NAMED},
        permissions=["clipboard-read", "clipboard-write"],
        viewport={"width": 1280, "height": 720},
    ) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        yield page
        if folder := os.environ.get("EIDOS_TEST_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{request.node.name[5:30]}.png", full_page=True)
        assert faults == []


def released(store, name, **second):
    """Register two revisions long ago, with `production` on the first."""
    agent = AgentDescriptor(name=name, briefing="The old words.")
    store.register(agent, now=LONG_AGO)
    store.label(name, "production", by="ada", now=LONG_AGO + 24 * HOUR)
    store.register(agent.replace(briefing="The new words.", **second), now=LONG_AGO)


def test_a_labels_moves_show_who_when_and_the_undos(tab, store, server):
    released(store, "mover")
    with server.connect(NAMED) as named, server.connect(UNNAMED) as unnamed:
        named.put("/v1/agents/mover/labels/production").raise_for_status()
        undone = unnamed.post("/v1/agents/mover/labels/production/undo").json()
    tab.goto("/agents/mover")
    moves = [r"back to 1, from 2\s+.undo.*by token 2", r"to 2, from 1.*by deploy", r"01-03.*by ada"]
    expect(tab.locator("#moves li")).to_have_text([re.compile(move, re.S) for move in moves])
    first = tab.locator("#revisions li").last
    expect(first).to_contain_text("made 2020-01-02")
    expect(first).to_contain_text(f"production since {undone['at'][:10]}")


@pytest.mark.parametrize(
    ("field", "old", "new"),
    [("constraints", "-r", "-R"), ("briefing", "-r", "-R"), ("constraints", "a,", "a;")],
)
def test_a_slight_edit_is_on_show_and_marked(tab, store, field, old, new):
    for word in (old, new):
        agent = AgentDescriptor(name="slight", **{field: f"Never run rm {word} on the archive."})
        (done,) = store.register(agent)
    tab.goto(f"/agents/slight/revisions/{done.revision}")
    expect(tab.locator("#edits del:visible").last).to_contain_text(old)
    expect(tab.locator("#edits ins:visible").last).to_contain_text(new)


@pytest.mark.parametrize("button", ["Render", "Copy"])
def test_after_a_move_the_prompt_comes_with_its_own_number_and_status(tab, store, button):
    name = button.lower()
    released(store, name, variables=["topic"], goals=["Cover {topic}."])
    tab.goto(f"/agents/{name}@production")
    store.label(name, "production")
    store.degrade(name, "On leave", HOUR)
    tab.get_by_role("button", name=button).click()
    expect(tab.locator("pre:visible")).to_contain_text("The new words")
    expect(tab.locator("#about .meta")).to_contain_text("revision 2")
    expect(tab.locator("#about .status")).to_have_text("Degraded")
    expect(tab.get_by_label("topic")).to_be_visible()
    if button == "Copy":
        expect(tab.locator("button.copy")).to_have_text("Copied")
        assert "The new words" in tab.evaluate("navigator.clipboard.readText()")


def test_a_stored_agent_is_not_called_clean_by_only_some_rules(tab, store):
    store.register(AgentDescriptor(name="clean", description="Reads tide tables."))
    tab.goto("/agents/clean")
    expect(tab.locator("#findings")).to_contain_text("Only the rules that need no repository ran")
    expect(tab.locator("#about")).not_to_contain_text("no findings")


def test_a_long_description_leaves_the_prompt_near_the_top_of_a_phone(tab, store):
    store.register(AgentDescriptor(name="wordy", description="Reads the tide tables. " * 170))
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto("/agents/wordy")
    top = tab.locator("pre:visible").bounding_box()["y"]
    assert top < 1.5 * 740
    tab.locator(".lead summary").click()
    assert (
        tab.locator("pre:visible").evaluate("pre => pre.getBoundingClientRect().y + scrollY")
        > 3 * top
    )
    tab.locator(".lead summary").click()


def test_following_a_label_keeps_the_task(tab, store):
    released(store, "follower")
    tab.goto("/agents/follower")
    tab.get_by_label("Goal", exact=True).fill("Chart the bay")
    tab.get_by_role("link", name="production · revision 1").click()
    expect(tab.locator("pre:visible")).to_contain_text(re.compile("old words.*the bay", re.S))
    tab.get_by_role("link", name="Show the latest").click()
    expect(tab.locator("pre:visible")).to_contain_text(re.compile("new words.*the bay", re.S))


def test_a_slow_render_shows_progress(tab, store):
    store.register(AgentDescriptor(name="slow"))
    tab.goto("/agents/slow")
    held = []
    tab.route("**/agents/slow", lambda route: held.append(route))
    tab.get_by_role("button", name="Render").click()
    expect(tab.locator("button.primary")).to_have_text("Rendering…")
    bar = tab.locator("#answer").evaluate("part => getComputedStyle(part, '::before').height")
    assert bar == "3px"
    while not held:
        tab.wait_for_timeout(10)
    held[0].continue_()
    expect(tab.locator("button.primary")).to_have_text("Render")


def test_the_catalogue_counts_the_whole_fleet_and_shows_labels(tab, store):
    store.register([AgentDescriptor(name=f"agent-{n:02}") for n in range(60)], sync=True)
    store.label("agent-00", "production")
    store.degrade("agent-58", "On leave", HOUR)
    store.record([Outcome(agent_id="agent-59", task="Sound", result="failure")] * 8)
    store.record(Outcome(agent_id="agent-57", task="Sound", result="failure"))
    store.state.record("never-registered", "Unknown", datetime.now(UTC) + HOUR)
    tab.goto("/")
    figures = "60 agents · 58 ready · 2 degraded · 48 on this page"
    expect(tab.get_by_role("status")).to_have_text(figures)
    tab.get_by_role("link", name="production · revision 1").click()
    tab.wait_for_url("**/agent-00@production")
    tab.go_back()


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/agents/kept/revisions/v2", "no revision or label .v2.+runs from 1 to 1"),
        ("/agents/kept/revisions/7", "does not exist.+runs from 1 to 1"),
        ("/agents/kept@7", "does not exist.+runs from 1 to 1"),
        ("/agents/gone", "removed on 2020-01-02"),
        ("/?skip=900", "past the end"),
        ("/?q=kept&skip=900", "past the end"),
    ],
)
def test_a_dead_end_says_what_is_wrong(tab, store, path, message):
    store.register([AgentDescriptor(name="kept"), AgentDescriptor(name="gone")])
    store.remove("gone", now=LONG_AGO)
    tab.goto(path)
    expect(tab.locator(".empty")).to_contain_text(re.compile(message))


@pytest.mark.parametrize("tools", [{"allow": ["read"]}, {"allow": ["shell"]}, {"deny": ["write"]}])
def test_the_permissions_fit_a_laptop(tab, store, tools):
    store.register(AgentDescriptor(name="limited", description="Reads.", tools=tools))
    tab.goto("/agents/limited")
    assert tab.locator(".scrolls").evaluate("part => part.scrollWidth <= part.clientWidth")
