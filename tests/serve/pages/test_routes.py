import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from servers import TEAM, Server

import eidos
from eidos.fleet import Fleet

TOKEN = "t" * 20
HOSTILE = "\"'></textarea></pre></title><img id=planted src=x onerror=document.title=1>{{7*7}}&lt;"
HOSTILE_PAGE = f"/agents/{quote(HOSTILE, safe='')}"
PAGES = ["/", "/route", HOSTILE_PAGE, f"{HOSTILE_PAGE}/revisions/1", f"{HOSTILE_PAGE}/revisions/2"]
PAGES += ["/agents/release-reviewer", f"{HOSTILE_PAGE}{'x' * 100}"]

# The lowest contrast between any text and what lies behind it.
CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((value) => value / 255)
    .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4))
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (node) => getComputedStyle(node).backgroundColor === "rgba(0, 0, 0, 0)"
    ? behind(node.parentElement) : getComputedStyle(node).backgroundColor;
  return Math.min(...[...document.body.querySelectorAll("*")]
    .filter((node) => [...node.childNodes].some((one) => one.nodeType === 3 && one.data.trim()))
    .map((node) => light(getComputedStyle(node).color) / light(behind(node)))
    .map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


def hostile_agent():
    """Every field that takes free text holds markup."""
    kept = {"tenant", "tools", "axis_vocabularies", "hosts", "variables", "accept_widening"}

    def filled(record):
        fields = record.model_json_schema()["properties"]
        texts = (name for name in fields if '"string"' in str(fields[name]).replace("'", '"'))
        return {name: HOSTILE for name in texts if name not in kept and "enum" not in fields[name]}

    capability = filled(eidos.AgentCapability) | {"epistemic_domains": {f"{HOSTILE}2": 0.5}}
    return eidos.AgentDescriptor.model_validate(
        filled(eidos.AgentDescriptor)
        | {
            "capabilities": [capability],
            "disposition": filled(eidos.AgentDisposition),
            "goals": [{"name": HOSTILE, "description": HOSTILE, "visibility": "public"}],
            "constraints": [{"name": HOSTILE, "description": "W" * 300}],
            "variables": ["topic"],
            "hosts": {HOSTILE: {HOSTILE: HOSTILE}},
        }
    )


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home, agent = tmp_path_factory.mktemp("pages"), hostile_agent()
    (home / "tokens.yaml").write_text(f"tokens: [{{token: {TOKEN}, scope: write}}]")
    with Fleet(home / "fleet.db") as fleet:
        fleet.register([*eidos.load_all(TEAM), agent], tenant=HOSTILE)
        fleet.register(agent.replace(briefing=f"{HOSTILE} again", slot=None), tenant=HOSTILE)
    flags = ["--tokens", home / "tokens.yaml", "--tenant", HOSTILE, "--words-only"]
    with Server("--store", home / "fleet.db", *flags) as server, server.connect(TOKEN) as client:
        entry = {"reason": HOSTILE, "seconds": 3600}
        client.put("/v1/agents/docs-writer/state", json=entry).raise_for_status()
        yield server


@pytest.fixture
def visit(browser, server):
    """Opens a signed-in tab. Afterwards it must have asked only its server, and met no fault."""
    contexts, urls, faults = [], [], []

    def open_tab(**options):
        login = {"username": "", "password": TOKEN}
        contexts.append(browser.new_context(base_url=server.url, http_credentials=login, **options))
        tab = contexts[-1].new_page()
        tab.on("request", lambda request: urls.append(request.url))
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda message: faults.append(message.text))
        return tab

    yield open_tab
    for context in contexts:
        context.close()
    assert [url for url in urls if not url.startswith(server.url)] == []
    assert [fault for fault in faults if not re.search("status of (404|422)", str(fault))] == []


def test_the_catalogue_shows_health_and_is_searched_without_a_script(visit):
    tab = visit(java_script_enabled=False)
    tab.goto("/")
    expect(tab.get_by_role("status")).to_contain_text("4 agents · 3 ready · 1 degraded")
    tab.get_by_role("searchbox").fill("CHANGELOG users")
    tab.keyboard.press("Enter")
    expect(tab.locator(".card")).to_have_text([re.compile(r"Docs writer\s+Degraded")])
    tab.get_by_role("link", name="Docs writer").click()
    tab.get_by_label("A2A card", exact=True).check()
    expect(tab.locator("pre:visible")).to_contain_text('"supportedInterfaces"')


def test_a_task_is_rendered_and_copied_by_keyboard_alone(visit):
    tab = visit(permissions=["clipboard-read", "clipboard-write"])

    def tab_to(selector):
        for _ in range(30):
            tab.keyboard.press("Tab")
            if tab.evaluate("one => document.activeElement.matches(one)", selector):
                return
        pytest.fail(f"The keyboard does not reach {selector}.")

    tab.goto("/")
    tab_to("[href='/agents/release-reviewer']")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    typed = {"goal": "Review 42", "resources": "CI=https://ci.example", "situation": "One.\nTwo."}
    for name, text in typed.items():
        tab_to(f"#{name}")
        tab.keyboard.type(text)
    tab_to("button.primary")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    agent = eidos.load(TEAM / "release-reviewer.yaml")
    context = eidos.AgentPromptContext(goal="Review 42", situational_context="One.\nTwo.")
    context = context.with_resource("https://ci.example", "CI")
    tab_to("[name=format]")
    for format in ("markdown", "prose", "a2a-card"):
        expected = eidos.render(agent, context.with_format(format)).content
        assert tab.locator("pre:visible").text_content() == expected
        tab_to("button.copy")
        tab.keyboard.press("Enter")
        for _ in range(300):  # Copy asks the server first, and wait_for_function awaits no promise.
            if tab.evaluate("navigator.clipboard.readText()") == expected:
                break
            tab.wait_for_timeout(50)
        assert tab.evaluate("navigator.clipboard.readText()") == expected
        tab.keyboard.press("Shift+Tab")
        tab.keyboard.press("ArrowRight")


def test_a_fault_in_the_form_is_shown_and_loses_nothing_typed(visit):
    tab = visit()
    tab.goto("/agents/release-reviewer")
    tab.get_by_label("Steps").fill("\nRun the tests")
    tab.get_by_role("button", name="Render").click()
    expect(tab.get_by_role("alert")).to_contain_text("goal is needed")
    expect(tab.get_by_label("Steps")).to_have_value("\nRun the tests")


def test_a_routed_task_says_why_and_who_was_left_out(visit):
    tab = visit()
    tab.goto("/")
    tab.get_by_label("Who should take this task?").fill("Review the change and its release notes")
    tab.keyboard.press("Enter")
    expect(tab.locator(".match").first).to_contain_text(
        re.compile("Release reviewer.*review", re.S)
    )
    expect(tab.locator(".left-out")).to_contain_text("docs-writer")


def test_a_revision_shows_the_words_that_changed(visit):
    tab = visit()
    tab.goto(HOSTILE_PAGE)
    tab.get_by_role("link", name="Revision 2").click()
    expect(tab.locator(".fields ins")).to_have_text(["again"])
    expect(tab.locator(".fields del")).to_have_text([HOSTILE])


def test_hostile_text_stays_text_even_with_no_content_policy(visit):
    tab = visit(bypass_csp=True)

    def is_only_text():
        assert HOSTILE[2:40] in tab.locator("body").inner_text()
        assert tab.locator("#planted").count() == 0
        assert tab.title().endswith("· Eidos")

    for path in [*PAGES, f"/?q={quote(HOSTILE)}"]:
        tab.goto(path)
        is_only_text()
    for path, boxes in {HOSTILE_PAGE: "textarea", "/route": "input"}.items():
        tab.goto(path)
        for box in tab.locator(boxes).all():
            box.fill(HOSTILE)
        with tab.expect_navigation():
            tab.locator("button.primary").click()
        assert {box.input_value() for box in tab.locator(boxes).all()} == {HOSTILE}
        is_only_text()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_small_phone_and_can_be_read(visit, scheme):
    tab = visit(viewport={"width": 320, "height": 600}, color_scheme=scheme)
    for path in PAGES:
        tab.goto(path)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 320, path
        assert tab.evaluate(CONTRAST) >= 4.5, path
        boxes = tab.locator("input, textarea")
        assert boxes.evaluate_all("all => all.every(one => one.labels.length || one.ariaLabel)")
    red = tab.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) < 128) == (scheme == "dark")


def test_a_variable_has_a_box_and_a_value_that_does_not_fit_is_kept(client, fleet):
    fleet.register(eidos.AgentDescriptor(id="a", name="Expert on {goal}", variables=["goal"]))
    assert 'name="var_goal"' in client.get("/agents/a").text
    assert "You are Expert on tides." in client.post("/agents/a", data={"var_goal": "tides"}).text
    refused = client.post("/agents/a", data={"var_goal": "one\ntwo"})
    assert (refused.status_code, "one\ntwo</textarea>" in refused.text) == (422, True)


def test_a_form_of_endless_fields_is_refused_unread(client):
    for path in ("/route", "/agents/docs-writer"):
        assert client.post(path, content="a=1&" * 500_000).status_code == 413


def test_a_long_catalogue_is_paged_with_its_search(client, fleet):
    agents = (eidos.AgentDescriptor(name=f"A{n}", slot=["odd", "even"][n % 2]) for n in range(200))
    fleet.register(agents)
    path, names = ["/?q=odd"], []
    while path:
        text = client.get(path[0].replace("&amp;", "&")).text
        names += re.findall(r">A(\d+)</a>", text)
        path = re.findall(r'rel="next" href="(.*?)"', text)
    assert sorted(map(int, names)) == list(range(0, 200, 2))
