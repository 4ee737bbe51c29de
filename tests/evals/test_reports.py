import json
import shutil
from xml.etree import ElementTree

import pytest
from judges import AGENT, Judge, case
from scripted import Scripted

import eidos
from eidos.evals import evaluate

MARKUP = "You run <img src=x onerror=alert(1)> & </pre><script>alert(2)</script> daily."
FAULTY = eidos.render(AGENT).content.replace("Never guess a depth.", MARKUP)


@pytest.fixture
def run(tmp_path):
    card = json.loads(eidos.render(AGENT, eidos.AgentPromptContext(format="a2a-card")).content)
    card["skills"].append({"id": "juggling"})
    cases = [
        case(name="good", original="You look up high water to keep boats off the mud."),
        case(name='<b>"bad"</b>', prompt=FAULTY),
        case(format="a2a-card", prompt=json.dumps(card)),
    ]
    model = Scripted(goals="You aim to keep boats off the mud.")
    return evaluate(cases, out=tmp_path / "run", model=model)


@pytest.fixture
def page(browser, run, tmp_path):
    alone = shutil.copy(run.folder / "report.html", tmp_path / "alone.html")
    with browser.new_page() as page:
        events = []
        for event in ("request", "console", "dialog", "pageerror"):
            page.on(event, lambda what: events.append(getattr(what, "url", what)))
        page.goto(alone.as_uri())
        yield page
        assert events == [alone.as_uri()]


def test_the_page_charts_each_format_by_its_own_dimensions(page, run):
    assert page.inner_text("h1") == "Failed: 2 of 3 cases failed."
    assert page.locator("#a2a-card .scores tbody th").all_inner_texts() == [
        "completeness",
        "factual_fidelity",
        "mean",
    ]
    assert "unscored" in page.inner_text("#markdown [data-measure=tone]")
    row = page.locator("#markdown [data-measure=factual_fidelity]")
    bar, track = (row.locator(part).bounding_box()["width"] for part in (".bar", ".track"))
    mean = run.to_dict()["formats"]["markdown"]["dimensions"]["factual_fidelity"]
    assert bar / track == pytest.approx(mean / 5, abs=0.01)
    assert "structural" in page.inner_text("#markdown .enrichment")


def test_the_page_marks_what_is_missing_and_unsupported_and_keeps_text_as_text(page):
    bad, card = page.locator(".case.failed").all()
    assert bad.locator("pre").text_content() == FAULTY
    assert bad.locator("mark.unsupported").inner_text() == MARKUP
    assert "Never guess a depth." in bad.locator("mark.missing").inner_text()
    assert '<b>"bad"</b>' in bad.locator("summary").inner_text()
    assert card.locator("mark.unsupported").inner_text() == '"juggling"'
    assert page.locator("img, script").count() == 0


def test_a_passed_case_opens_on_a_click_and_can_be_hidden(page):
    good = page.locator(".case.passed")
    assert not good.locator(".original").is_visible()
    good.locator("summary").click()
    assert "You aim to" in good.locator(".judged").inner_text()
    assert "- Keep boats off the mud." in good.locator(".structural").inner_text()
    page.get_by_label("Only those that failed").check()
    assert not good.is_visible()


def test_the_page_fits_a_phone_and_follows_a_dark_theme(page):
    colour = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(colour)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate(colour) != light
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_junit_tells_failures_from_errors_whatever_the_text_holds(tmp_path):
    replies = iter([True, True, False])
    judge = Judge(lambda reply: reply if next(replies) else "\x1b[2J <no>")
    cases = [case(), case(name="a<b", prompt="\x00 ]]>"), case(format="prose")]
    run = evaluate(cases, out=tmp_path, judge=judge, concurrency=1)
    root = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert root.find("testsuite[@name='markdown']/testcase[failure]").get("name") == "a<b/markdown"
    assert "holds no JSON" in root.find("testsuite[@name='prose']//error").text
    assert "\x1b" not in str(run)
    assert json.loads((tmp_path / "report.json").read_text("utf-8")) == run.to_dict()
