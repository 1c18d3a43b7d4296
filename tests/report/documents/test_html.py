import shutil
from html.parser import HTMLParser

import pytest
from playwright.sync_api import sync_playwright

from symcheck.report.documents import write_report
from symcheck.report.jupyter import result_html, verdict_html

QUIET = """--disable-gpu --disable-quic --disable-background-networking --disable-component-update
--disable-sync"""


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(attributes)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def browser(programs):
    programs("chromium")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET.split())


@pytest.fixture
def opened(browser, tmp_path):
    page = browser.new_page(viewport={"width": 900, "height": 900}, offline=True)
    page.set_default_timeout(60_000)
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def open_report(*results):
        write_report(results, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    assert set(requests) == {(tmp_path / "report.html").as_uri()}
    page.close()


def numbers(page):
    return page.locator(".number:visible").all_inner_texts()


def test_steps_are_in_order_and_coloured_by_verdict(opened, derivation):
    page = opened(derivation)
    assert numbers(page) == [f"({number})" for number in range(1, 10)]
    colours = {
        page.locator(f".step.{kind}").first.evaluate("s => getComputedStyle(s).borderLeftColor")
        for kind in ("proved", "tested", "refuted", "doubtful", "unchecked")
    }
    assert len(colours) == 5
    assert page.get_by_text("the left side is").locator("visible=true").count() == 1


def test_evidence_is_shown_on_demand(opened, derivation):
    page = opened(derivation)
    proof = page.get_by_text("both sides expand alike")
    assert not proof.is_visible()
    page.locator("#step-3").get_by_label("Evidence").click()
    assert proof.is_visible()


def test_the_filter_leaves_findings_or_unchecked_steps(opened, derivation):
    page = opened(derivation)
    page.get_by_label("Findings").check()
    assert numbers(page) == ["(6)", "(7)", "(8)"]
    page.get_by_label("Unchecked").check()
    assert numbers(page) == ["(9)"]


def test_many_files_open_on_an_overview(opened, derivation, clean):
    page = opened(derivation, clean)
    assert numbers(page) == []
    page.get_by_role("link", name="clean.md").click()
    assert numbers(page) == ["(2.1)"]
    page.get_by_label("Findings").check()
    assert page.get_by_text("Nothing to show").is_visible()
    page.get_by_role("link", name="All files").click()
    assert numbers(page) == ["(1.6)", "(1.7)", "(1.8)"]
    page.get_by_label("Everything").check()
    page.get_by_role("link", name="(1.6)").click()
    assert len(numbers(page)) == 9


@pytest.mark.parametrize("width", [380, 900])
def test_a_long_formula_breaks_and_nothing_widens_the_page(opened, derivation, width):
    page = opened(derivation)
    page.set_viewport_size({"width": width, "height": 900})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#step-4 .formula").evaluate("f => f.scrollWidth <= f.clientWidth")


def test_a_browser_shows_users_markup_as_text(opened, hostile):
    page = opened(*hostile)
    assert page.locator("script, img, [onerror], [onmouseover]").count() == 0
    assert page.get_by_text("<script>document.title='owned'</script>").count()


def test_users_text_adds_no_element_or_attribute(hostile, derivation, allowed_page, tmp_path):
    write_report([*hostile, derivation], tmp_path / "report.html")
    markup = (tmp_path / "report.html").read_text()
    page = Page(markup + "".join(map(result_html, hostile)))
    assert page.tags <= allowed_page.tags
    assert {name for name, _ in page.attributes} <= {name for name, _ in allowed_page.attributes}
    assert all(value.startswith("#") for name, value in page.attributes if name == "href")
    assert not any("fixed" in value for name, value in page.attributes if name == "style")


@pytest.fixture
def allowed_page(every_formula, derivation, harmless, tmp_path):
    write_report([every_formula, derivation, harmless], tmp_path / "allowed.html")
    page = Page((tmp_path / "allowed.html").read_text())
    assert not page.tags & {"script", "img", "link", "iframe"}
    return page


def test_jupyter_typesets_a_verdict_with_its_counterexample(derivation):
    page = Page(verdict_html(derivation.steps[6].verdict, "$(a - b)^2 = a^2 + b^2$"))
    assert {"math", "msup", "mtable"} <= page.tags
    assert "refuted" in page.text
    assert "the left side is 17" in page.text


def test_jupyter_shows_a_derivation_and_claims_no_ids(derivation):
    page = Page(result_html(derivation))
    assert "by (2); needs" in page.text
    assert "id" not in dict(page.attributes)
