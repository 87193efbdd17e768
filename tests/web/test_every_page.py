"""What holds for every page, checked by following every link of a registry full of awkward text."""

from xml.etree import ElementTree

import pytest

from app.config import Config
from app.domain.boards.caveats import NOT_EXHAUSTIVE
from app.main import create_app
from tests.client import SCORE, Api, ok
from tests.web.reading import Page, crawl, sign_in

pytestmark = pytest.mark.xdist_group("every_page")

ROOT = "/lab/results"
MARKUP = """<x-y z="1">'&amp;{{7*7}}]]></svg>"""
LIMIT = "It does not show fitness for use."
SCORED = ("/sota/", "/results", "/runs/", "/methods/", "/papers/", "/compare", "/curate/boards/")


def fill(api):
    other = f"Cost {MARKUP}"
    metrics = [SCORE | {"name": MARKUP}, {"name": other, "direction": "lower"}]
    api.benchmark(MARKUP, metrics, slug="bench", task=MARKUP, description=MARKUP, does_not_mean=LIMIT, licence=MARKUP)
    ok(api.post("/papers", json={"id": "p", "title": MARKUP, "authors": [MARKUP], "doi": MARKUP}))
    told = {"config": {MARKUP: MARKUP, "grader": MARKUP}, "evaluator": MARKUP, "notes": MARKUP, "locator": MARKUP}
    told |= {"paper_id": "p", "origin_paper_id": "p", "source_url": "https://example.org/\"onclick='x'"}
    for id, method, score, date in (("a", MARKUP, 60, "2020"), ("b", f"B {MARKUP}", 70, "2021")):
        api.result(method, id=id, values={MARKUP: score, other: score}, date=date, **told)
    ok(api.patch("/results/a", json={"reason": MARKUP, "config": {"comment": MARKUP}}))
    ok(api.post("/results/a/suggestions", json={"reason": MARKUP, "contact": MARKUP, "config": {MARKUP: "x"}}))
    study = {"benchmark": "bench", "grader": MARKUP, "scope": MARKUP, "statistic": MARKUP, "value": 0.5}
    ok(api.post("/studies", json=study))
    for id, met in (("r", True), ("s", False)):
        run = {"id": id, "benchmark": "bench", "method": MARKUP, "expected_examples": 2, "evaluation": "a/b?"}
        ok(api.post("/runs", json=run | told | {"rubric": MARKUP}))
        criteria = [{"id": MARKUP, "points": 1, "met": met, "tags": [MARKUP]}]
        examples = [{"example_id": n + MARKUP, "criteria": criteria, "response_sha256": "5f" * 32} for n in "12"]
        ok(api.post(f"/runs/{id}/examples", json={"examples": examples}))
        yield ok(api.post(f"/runs/{id}/complete"))["result_id"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The answers by kind. One database will do, since no template knows which it is."""
    config = Config(database_url=f"sqlite:///{tmp_path_factory.mktemp('site')}/likewise.db", root_path=ROOT)
    with Api(create_app(config)) as api:
        api.headers.update(api.signed("curator"))
        first, second = fill(api)
        sign_in(api)
        starts = ("/", "/results", "/search?q=x-y", f"/compare?a={first}&b={second}", "/compare?a=a&b=b")
        answers = crawl(api, *(ROOT + start for start in (*starts, "/sota/bench/place?value=1")))
    pages = [Page(api, answer, 200) for answer in answers if answer.headers["content-type"].startswith("text/html")]
    return pages, [
        answer for answer in answers if answer.url.path.startswith(f"{ROOT}/sota") and answer.url.path.endswith(".svg")
    ]


def test_the_links_reach_every_view(site):
    pages, charts = site
    paths = {answer.url.path.removeprefix(ROOT) for answer in (*charts, *(page.response for page in pages))}
    views = (".svg", "/progress.svg", "/frontier.svg", "/head-to-head.svg", "/standings", "/frontier")
    assert {f"/sota/bench{view}" for view in views} <= paths
    assert {"/papers/p", "/runs/r", "/curate/corrections", "/curate/boards/bench", "/methodology"} <= paths


def test_text_stays_text_in_pages(site):
    for page in site[0]:
        for element in page.walk():
            assert element.tag not in ("x-y", "script", "style"), page.address
            assert not {"z", "style", "onclick"} & element.attributes.keys(), page.address
        assert "default-src 'none'" in page.response.headers["content-security-policy"]
    assert next(page for page in site[0] if page.address == f"{ROOT}/results/a").texts("h1") == [MARKUP]


def test_text_stays_text_in_charts(site):
    for chart in site[1]:
        drawing = ElementTree.fromstring(chart.content)
        assert {element.tag.partition("}")[2] for element in drawing.iter()} <= {
            "svg",
            "g",
            "title",
            "rect",
            "line",
            "path",
            "text",
            "tspan",
        }
        assert MARKUP in "".join(drawing.itertext())


def test_every_view_of_scores_carries_the_standing_caveats(site):
    pages, charts = site
    shown = [
        page
        for page in pages
        if page.address.removeprefix(ROOT).startswith(SCORED) and page.all("table") + page.all("ol")
    ]
    assert len(shown) > 20
    for answer in (*charts, *(page.response for page in shown)):
        assert LIMIT in answer.text, answer.url
        assert NOT_EXHAUSTIVE in answer.text, answer.url


def test_every_address_is_under_the_root_path_and_nothing_loads_from_elsewhere(site):
    for page in site[0]:
        for element in page.walk():
            for name in {"href", "src", "action", "formaction"} & element.attributes.keys():
                allowed = (f"{ROOT}/", "#", "https://") if element.tag == "a" else f"{ROOT}/"
                assert element[name].startswith(allowed), (page.address, element[name])


def test_every_page_has_one_title_unique_ids_and_named_fields(site):
    for page in site[0]:
        assert len(page.all("h1")) == 1, page.address
        ids = [element["id"] for element in page.walk() if "id" in element.attributes]
        assert len(ids) == len(set(ids)), page.address
        labelled = [field for label in page.all("label") for field in label.walk()]
        for field in (*page.all("input"), *page.all("select"), *page.all("textarea")):
            assert field in labelled or "aria-label" in field.attributes or field["type"] == "hidden", page.address
