"""The report in a real browser, which opens only the files that these tests write."""

import base64
import shutil
from xml.etree import ElementTree

import pytest

from awkward import BASKETS, ITEMS


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("there is no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        yield started
        started.close()


@pytest.fixture
def visit(browser):
    """Open a file. Whatever the test does next, it must cause no message and no request."""
    page, events, opened = browser.new_page(offline=True), [], []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: events.append(request.url))

    def open_file(path):
        opened.append(path.as_uri())
        page.goto(opened[-1])
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        return page

    yield open_file
    page.close()
    assert events == opened


def listing(page, title):
    return page.locator(".listing", has=page.get_by_role("table", name=title, exact=True))


def column(table, place):
    return table.locator(f"tbody td:nth-child({place})").all_inner_texts()


def test_a_table_sorts_searches_and_turns_pages(ws, tmp_path, visit):
    demo = ws.demo(out=tmp_path / "demo.html")
    page = visit(demo.report)
    assert page.locator("body > :first-child").inner_text().startswith("For the data's owner only")
    rules = listing(page, "Rules")
    lifts = [f"{x:.2f}" for (x,) in demo.mining.rules.select("lift").order("lift desc").fetchall()]

    rules.get_by_role("button", name="Lift").click()
    assert column(rules, 6) == lifts[:12]
    rules.get_by_role("button", name="Next").click()
    assert column(rules, 6) == lifts[12:24]
    rules.get_by_role("button", name="Lift").click()
    assert column(rules, 6) == lifts[::-1][:12]

    rules.get_by_role("searchbox").fill("DIAPERS beer")
    both = demo.mining.rules.filter("list_has_all(antecedent || consequent, ['beer', 'diapers'])")
    assert column(rules, 6) == [f"{x:.2f}" for (x,) in sorted(both.select("lift").fetchall())]
    rules.get_by_role("searchbox").fill("no such item")
    assert (column(rules, 1), rules.get_by_role("status").inner_text()) == ([], "No row matches.")

    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


@pytest.mark.filterwarnings("error")
def test_awkward_items_stay_text(ws, tmp_path, visit):
    name = "</title><i>"
    ws.mine(BASKETS, min_count=2, min_confidence=1, name=name)
    page = visit(ws.report(name, out=tmp_path / "awkward.html"))
    assert page.locator("h1").inner_text() == name
    assert page.locator("script").count() == 1
    rules = listing(page, "Rules")
    for item in ITEMS:
        rules.get_by_role("searchbox").fill(item)
        assert item in column(rules, 1)
    # Matplotlib would draw outlines, and boxes for letters that its font lacks.
    graph = base64.b64decode(page.locator("img").last.get_attribute("src").partition(",")[2])
    assert set(ITEMS) <= {each.text for each in ElementTree.fromstring(graph).findall(".//{*}text")}
