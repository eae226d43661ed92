"""What a reader does with the default book on a phone, from disk and from a server."""

import re
from importlib.metadata import version
from pathlib import Path

import nbformat
import pytest
import yaml
from playwright.sync_api import expect

import helpers
from helpers.paths import ROOT
from tests import browser

pytestmark = [pytest.mark.book, pytest.mark.xdist_group("site")]


@pytest.fixture(scope="module", params=["file", "http"])
def home(request, default_book):
    with browser.served(default_book / "html") as address:
        yield address if request.param == "http" else f"{(default_book / 'html').as_uri()}/"


@pytest.fixture
def tab(home):
    with browser.phone(home) as (tab, faults):
        yield tab
    assert faults == []


def test_every_page_is_sound_on_a_server_too(default_book):
    with browser.served(default_book / "html") as address:
        assert browser.inspect_site(default_book / "html", home=address)[0] == []


def test_the_front_page_leads_to_a_citation_with_the_version(tab, home):
    tab.goto(home + "index.html")
    assert [tab.locator(f"article {part}").count() for part in ("li", "figure", "table")] == [4, 1, 0]
    assert tab.locator("article a.term").all_inner_texts() == ["consistency"]  # the one word that needs the glossary
    tab.get_by_role("link", name="How to cite").click()
    expect(tab.locator("blockquote")).to_contain_text(f"Version {version('frepbook')}")
    expect(tab.locator("article pre")).to_contain_text("@misc{frepbook")
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == version("frepbook")
    tab.goto(home + "book/bibliography.html")
    assert tab.locator("article a[href^='https://doi.org/']").count() >= 10


def test_a_chapter_downloads_as_a_notebook_that_says_how_to_run_it(tab, home):
    tab.goto(home + "notebooks/ranking.html")
    tab.get_by_label("Download this page").tap()
    with tab.expect_download() as download:
        tab.locator(".btn-download-source-button").tap()
    notebook = nbformat.read(download.value.path(), 4)
    assert download.value.suggested_filename == "ranking.ipynb" and "make lab" in notebook.cells[1].source
    assert "Kisler and Reichel (2013) divide" in notebook.cells[0].source


def test_no_notebook_shows_markup_that_jupyter_does_not_know(default_book):
    for path in (default_book / "notebooks").iterdir():
        cells = nbformat.read(path, 4).cells
        shown = [cell.source for cell in cells if cell.cell_type == "markdown"]
        shown += [str(output.get("data")) for cell in cells for output in cell.get("outputs", [])]
        assert not re.findall(r"\{(?:ref|cite|figure|table|grid).{30}|\)=\n|:::", "\n".join(shown)), path


def test_a_tap_opens_a_figure_and_its_pdf_is_there(tab, home, default_book):
    tab.goto(home + "notebooks/pca.html")
    expect(tab.locator("#fig-maps .scroll-hint")).to_be_visible()
    assert tab.locator("a[download='maps.pdf']").get_attribute("href") == "../figures/maps.pdf"
    assert (default_book / "html" / "figures" / "maps.pdf").read_bytes().startswith(b"%PDF")
    tab.locator("#fig-maps .figure-frame").tap()
    tab.wait_for_url("**/maps.png")


def test_a_table_downloads_and_says_that_it_scrolls_only_where_it_does(tab, home):
    tab.goto(home + "notebooks/uncertainty.html")
    hint = tab.locator(".scroll-hint:has(+ div > #tab-tests)")
    expect(hint).to_be_visible()
    with tab.expect_download() as download:
        tab.locator("a[download='tests.csv']").tap()
    assert "consistency,wrong partners,95% of rotations,p,corrected p" in Path(download.value.path()).read_text()
    tab.set_viewport_size({"width": 1400, "height": 900})
    expect(hint).to_be_hidden()


def test_search_quotes_prose(tab, home):
    tab.goto(home + "search.html?q=whitening")
    expect(tab.locator("#search-results")).to_contain_text("Search finished")
    quotes = tab.locator("ul.search li > p").all_inner_texts()
    assert len(quotes) == tab.locator("ul.search li").count() > 2
    assert sum("whiten" in quote.lower() for quote in quotes) > 2
    assert not re.findall(r"Show the code|Contents|import |np\.|page\.say| = \[", " ".join(quotes))


def test_terms_lead_to_the_glossary(tab, home):
    tab.goto(home + "notebooks/classification.html")
    tab.locator("a.term", has_text="SVM").tap()
    expect(tab.locator("dt:target + dd")).to_contain_text("Support vector machine")
    assert {"SVD", "PCA", "MFCC", "C4.5", "ROC", "p-value"} < {
        term.strip("#") for term in tab.locator("dt").all_text_contents()
    }


def test_the_api_has_types_and_links(tab, home):
    tab.goto(home + "book/api.html")
    assert all(tab.locator(f"[id='helpers.{name}']").count() for name in helpers.__all__)
    expect(tab.locator("[id='helpers.alignment'] + dd")).to_contain_text("contrasts (DataFrame | None): Pairs as")
    assert tab.locator("article a[href*='manual/']").count() > 5
    named = re.findall(r'(?:chapter|See|page)\s+"', tab.locator("article").inner_text())
    assert tab.locator("article a.page").count() == len(named) > 5


@pytest.mark.parametrize("control, outlined", [(".sd-card a", ".sd-card"), (".dropdown-toggle", ".dropdown-toggle")])
def test_the_keyboards_focus_shows(tab, home, control, outlined):
    tab.goto(home + "index.html")
    outline = "node => getComputedStyle(node).outlineStyle"
    assert tab.locator(outlined).first.evaluate(outline) == "none"
    for _ in range(80):
        tab.keyboard.press("Tab")
        if tab.evaluate("selector => document.activeElement.matches(selector)", control):
            break
    assert tab.locator(outlined).first.evaluate(outline) == "solid"
