"""What holds for every page when the results are real, many and untidy."""

import re
from itertools import islice

import pytest

from app.config import Config
from app.main import create_app
from tests.client import Api
from tests.samples import needs_samples
from tests.web.reading import BROWSER, Element, Page, sign_in
from tests.web.walk import fill, walk

pytestmark = [needs_samples, pytest.mark.xdist_group("real_pages")]

API_WORDING = re.compile(
    r"\b(?:query|body|values|config|uncertainty)\.[A-Za-z]|\b(?:GET|POST|PATCH) /|LIKEWISE_|(?<![\w-])--[a-z]|`"
    r"|\b[a-z]+_(?:slug|id|variant|from|to|by|size|contains)\b|Input should|\b[a-z_]+=(?:true|flat)\b"
)
UNSEPARATED = re.compile(r"(?<![\w.,/-])(?!19\d\d\b|20\d\d\b)[1-9]\d{3,}(?![\w-])")
# Gives each number whose characters are not all on one line.
BROKEN_NUMBERS = r"""() => {
  const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode()); ) {
    for (const found of node.data.matchAll(/(?<=^|[\s(])[-−+]?\d[\d,]*(\.\d+)?(e[-+]\d+)?%?(?=$|[\s),;]|\.\s|\.$)/g)) {
      const range = new Range();
      range.setStart(node, found.index);
      range.setEnd(node, found.index + found[0].length);
      const lines = new Set([...range.getClientRects()].filter(box => box.width).map(box => box.top));
      if (lines.size > 1) broken.push(found[0]);
    }
  }
  return broken;
}"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    with Api(create_app(Config(database_url=f"sqlite:///{tmp_path_factory.mktemp('real')}/likewise.db"))) as api:
        api.headers.update(api.signed("curator"))
        starts = fill(api)
        sign_in(api)
        yield walk(api, starts)


def prose(element):
    """A page's own words. Settings are shown as they were reported, and code is for typing."""
    if element.tag in ("bdi", "code", "pre", "option", "svg") or "fact" in element.attributes.get("class", ""):
        return " "
    return " ".join(prose(child) if isinstance(child, Element) else child for child in element.children)


def faults(pages, pattern):
    texts = {page.address: " ".join(prose(page).split()) for page in pages}
    return "\n".join(
        f"{address}: {text[max(found.start() - 40, 0) : found.end() + 30]}"
        for address, text in texts.items()
        for found in islice(pattern.finditer(text), 3)
    )


def test_the_walk_reaches_the_pages_of_readers_and_curators(pages):
    paths = {page.response.url.path for page in pages}
    assert {"/sota/piqa", "/runs/r/examples", "/disputes", "/curate/imports", "/curate/corrections"} <= paths


def test_no_page_uses_the_words_of_the_api(pages):
    assert not (found := faults(pages, API_WORDING)), found


def test_thousands_are_separated(pages):
    assert not (found := faults(pages, UNSEPARATED)), found


def test_a_page_past_the_end_is_the_last_page(pages):
    paged = [page for page in pages if page.all(".pager") and "page=" not in page.address]
    assert len(paged) > 3
    for page in paged:
        beyond = page.api.get(page.response.url.copy_merge_params({"page": 9999}), headers=BROWSER)
        assert re.search(r"Page ([\d,]+) of \1\b", Page(page.api, beyond, 200).texts(".pager")[0]), page.address


def test_a_bad_parameter_is_explained_in_the_pages_words_with_a_way_back(pages):
    refused, tried = [], set()
    for page in pages:
        forms = (form for form in page.all("form") if form.attributes.get("method") != "post")
        names = {field["name"] for form in forms for field in form.walk() if "name" in field.attributes}
        for name in sorted((names - {"q"}) | set(page.response.url.params)):
            if (case := (page.response.url.path.rpartition("/")[2], name)) in tried:
                continue
            tried.add(case)
            headers = BROWSER | {"Referer": str(page.response.url)}
            answer = page.api.get(page.response.url.copy_set_param(name, "no such:thing"), headers=headers)
            assert answer.status_code < 500, answer.url
            if answer.status_code >= 400:
                refused.append(shown := Page(page.api, answer, answer.status_code))
                assert len(shown.all("form")) > 2 or shown.href("Go back") == page.address, answer.url
    assert len(refused) > 10
    assert not (found := faults(refused, API_WORDING)), found


def test_every_page_fits_a_phone_and_breaks_no_number(pages, browser):
    api, found = pages[0].api, []
    style = "".join(api.get(link["href"]).text for link in pages[0].all("link") if link["rel"] == "stylesheet")
    tab = browser.new_page(viewport={"width": 375, "height": 700})
    for page in pages:
        tab.set_content(re.sub(r"<link [^>]*>", "", page.response.text).replace("</head>", f"<style>{style}</style>"))
        width, broken = tab.evaluate("document.documentElement.scrollWidth"), tab.evaluate(BROKEN_NUMBERS)
        if width > 375 or broken:
            found.append(f"{page.address}: {width} px wide, breaks {broken[:3]}")
    assert not found, "\n".join(found)
