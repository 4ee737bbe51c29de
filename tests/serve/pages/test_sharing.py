"""Links, Back, Copy, search and the other things that people meet in a browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from servers import TEAM, Server, eventually

expect.set_options(timeout=30_000)  # A first answer may wait for imports.

PROMPT = "\n\n".join(f"Paragraph {n} tells a long and harmless story." for n in range(300))
FILES = {
    "golang-pro.yaml": "name: golang-pro\ndescription: Masters Go and its concurrency.",
    "django.yaml": "name: django-orm-expert\ndescription: Knows Django's good algorithms.",
    "polyglot.yaml": "name: polyglot\ndescription: Ports code among Rust, Go, Java and Zig.",
    "long.yaml": f"name: long\nconstraints: [Never refund over 100 euros.]\nbriefing: {PROMPT!r}",
    "odd.yaml": "name: odd\ntools: {allow: [read]}\nendpoint: nowhere",
    "never.yaml": "name: never\ncapabilities: [{name: x, quality_hint: 90}]",
}
FILES["long.yaml"] = FILES["long.yaml"].replace("'", '"')
TYPED = {
    "Goal": "Ship 42 & more #1 ü+%",
    "Steps": "Test\nMerge",
    "Resources": "github.com/acme/app/issues?q=open\nDesign doc: https://x.example/d?id=4",
    "Situation": "It is\nFriday.",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = shutil.copytree(TEAM, tmp_path_factory.mktemp("pages") / "agents")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with Server("--agents", folder, "--words-only") as server:
        server.client.put("/v1/agents/long/labels/production").raise_for_status()
        edited = (
            FILES["long.yaml"].replace("over 100", "over 900").replace("290 tells", "290 hides")
        )
        (folder / "long.yaml").write_text(edited)
        eventually(lambda: server.client.get("/v1/agents/long?revision=2").is_success)
        (folder / "polyglot.yaml").write_text("name: polyglot\ncapabilities: 7: 7")
        eventually(lambda: len(server.client.get("/healthz").json()["problems"]) == 2)
        yield server


@pytest.fixture
def tab(browser, server):
    rights = ["clipboard-read", "clipboard-write"]
    with browser.new_context(base_url=server.url, permissions=rights) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        yield page
        assert faults == []


def render(tab, **boxes):
    for label, text in boxes.items():
        tab.get_by_label(label).fill(text)
    tab.get_by_role("button", name="Render").click()


def test_a_link_holds_all_that_was_typed_and_no_request_shows_it(tab):
    urls = []
    tab.context.on("request", lambda request: urls.append(request.url.partition("#")[0]))
    tab.goto("/agents/docs-writer")
    tab.get_by_label("Prose", exact=True).check()
    render(tab, **TYPED)
    expect(tab.locator("pre:visible")).to_contain_text("Friday")
    tab.get_by_role("link", name="permissions").click()
    other = tab.context.new_page()
    other.goto(tab.url)
    expect(other.locator("pre:visible")).to_have_text(tab.locator("pre:visible").text_content())
    assert {label: other.get_by_label(label).input_value() for label in TYPED} == TYPED
    expect(other.get_by_label("Prose", exact=True)).to_be_checked()
    assert [url for url in urls if "Friday" in url] == []


def test_a_resource_is_not_split_at_an_equals_sign_of_its_own(tab):
    tab.goto("/agents/docs-writer")
    render(tab, Resources=TYPED["Resources"])
    for address in ("github.com/acme/app/issues?q=open", "https://x.example/d?id=4"):
        expect(tab.locator("pre:visible")).to_contain_text(address)


@pytest.mark.parametrize("script", [True, False])
def test_back_returns_to_a_ranking_and_to_a_render(browser, server, script):
    with browser.new_context(base_url=server.url, java_script_enabled=script) as context:
        tab = context.new_page()
        tab.goto("/")
        tab.get_by_label("Who should take this task?").fill("Review a pull request")
        tab.keyboard.press("Enter")
        tab.get_by_role("link", name="Release reviewer").click()
        render(tab, Goal="Ship 42")
        expect(tab.locator("pre:visible")).to_contain_text("Ship 42")
        tab.get_by_role("link", name="Revision 1").click()
        tab.wait_for_url("**/revisions/1")
        tab.go_back()
        expect(tab.locator("pre:visible")).to_contain_text("Ship 42")
        tab.go_back()
        expect(tab.locator("pre:visible")).not_to_contain_text("Ship 42")
        tab.go_back()
        expect(tab.locator(".match").first).to_contain_text("Release reviewer")


def test_the_task_is_in_sight_and_copy_never_gives_an_old_prompt(tab):
    tab.goto("/agents/long")
    render(tab, Goal="First goal")
    expect(tab.locator("mark:visible")).to_be_in_viewport(ratio=0.9)
    expect(tab.locator("mark:visible")).to_contain_text("First goal")
    tab.get_by_label("Goal", exact=True).fill("Second goal")
    tab.locator("button.copy").click()
    expect(tab.locator("button.copy")).to_have_text("Copied")
    assert "Second goal" in tab.evaluate("navigator.clipboard.readText()")
    tab.get_by_label("Goal", exact=True).fill("")
    tab.get_by_label("Steps").fill("A step with no goal")
    tab.locator("button.copy").click()
    expect(tab.locator("button.copy")).to_have_text("Not copied")


def test_an_error_names_the_box_as_the_page_does_and_keeps_the_format(browser, server):
    with browser.new_context(base_url=server.url, java_script_enabled=False) as context:
        tab = context.new_page()
        tab.goto("/agents/docs-writer")
        tab.get_by_label("Prose", exact=True).check()
        render(tab, Goal="x", Steps="fine\nbad\u202e", Situation="\u202e")
        lines = tab.locator("#answer [role=alert] p")
        expect(lines).to_have_text([re.compile("^Step 2 "), re.compile("^The situation ")])
        expect(tab.get_by_label("Prose", exact=True)).to_be_checked()


def test_a_revision_leads_with_its_review_and_hides_what_did_not_change(tab):
    tab.goto("/agents/long/revisions/2?against=production")
    cards = tab.locator(".review > li")
    expect(cards).to_have_text([re.compile("Rule (changed|weakened)"), re.compile("Text changed")])
    expect(cards.locator("ins")).to_contain_text(["900", "hides"])
    assert tab.evaluate("document.documentElement.scrollHeight") < 2000


@pytest.mark.parametrize("query", ["Go", "Go language"])
def test_search_goes_by_whole_words_and_puts_the_best_first(tab, query):
    tab.goto(f"/?q={query}")
    expect(tab.locator(".card h2")).to_have_text(["golang-pro", "polyglot"])


def test_a_degraded_best_match_stands_first_and_the_figures_are_explained(tab, server):
    server.client.put("/v1/agents/golang-pro/state", json={"reason": "On leave", "seconds": 600})
    tab.goto("/route#task=Masters+Go+concurrency+golang+pro")
    expect(tab.get_by_role("status")).to_contain_text("golang-pro fits best, but is degraded")
    expect(tab.locator("#answer li.panel h2")).to_have_text(["golang-pro", "polyglot"])
    bars = tab.locator("progress").evaluate_all(
        "all => all.map(bar => bar.getAttribute('value') / bar.max)"
    )
    assert float(tab.locator(".scores dd").first.inner_text()) > 1 == max(bars)
    expect(tab.locator(".legend dt")).to_contain_text(["Score", "Fit"])


@pytest.mark.parametrize("path", ["/", "/route", "/agents/long/revisions/2", "/agents/never"])
def test_every_page_says_which_broken_file_is_still_served(tab, path):
    tab.goto(path)
    lines = tab.get_by_role("alert").locator("li")
    expect(lines.filter(has_text="polyglot.yaml")).to_contain_text("last good version")
    expect(lines.filter(has_text="never.yaml")).to_contain_text("not served")


def test_an_agents_page_shows_its_labels_permissions_and_findings(tab, server):
    eventually(lambda: "still being checked" not in server.client.get("/agents/odd").text)
    tab.goto("/agents/odd")
    expect(tab.locator("#findings")).to_contain_text(re.compile(r"bad-endpoint.*odd\.yaml:3", re.S))
    claude = tab.locator("#permissions tr", has_text="claude").locator("td")
    assert claude.all_inner_texts().count("yes") == 1
    tab.goto("/agents/long")
    expect(tab.locator("#findings")).not_to_contain_text("bad-endpoint")
    tab.get_by_role("link", name="production · revision 1").click()
    expect(tab.locator("pre:visible")).to_contain_text("over 100 euros")


def test_a_stored_agent_has_findings_with_no_path(client):
    client.put("/v1/agents/odd", json={"name": "odd", "endpoint": "nowhere"})
    text = client.get("/agents/odd").text
    assert ("bad-endpoint" in text, "agent.json" in text) == (True, False)
