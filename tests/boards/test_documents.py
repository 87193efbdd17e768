"""Boards as Markdown and CSV."""

import csv
import io

import pytest
from markdown_it import MarkdownIt

from tests.client import INSTRUCTION, MEDICAL, REWARD, ok
from tests.conftest import renew

HOSTILE = ["=1+1", "@SUM(A1)", "-2+3", "<script>x</script>", "a | b", "`c` *d* [e](f)", "# h", "1. i", "&amp; \\"]


def essence(board):
    return [
        (group["id"], group["comparability"], [row | {"submitted_by": None} for row in group["results"]])
        for group in board["groups"]
    ], board["metric"]


@pytest.fixture
def hostile(api):
    api.benchmark(description="\n\n".join(HOSTILE))
    for text in HOSTILE:
        api.result(text, -1, {text: text}, evaluator=text, notes=f"two\nlines {text}")
    return api


def assert_read_back(api, slug, **parameters):
    before = api.board(slug)
    pages = range(1, api.board(slug, **parameters)["page"]["pages"] + 1)
    texts = [api.get(f"/sota/{slug}.md", params={"page": page, **parameters}).text for page in pages]
    renew(api)
    for number, text in enumerate(texts, start=1):
        assert f"Page {number} of {len(texts)}." in text
        assert ok(api.upload(text), 201)["skipped"] == []
    assert essence(api.board(slug)) == essence(before)


@pytest.mark.parametrize("slug", [INSTRUCTION, REWARD, MEDICAL, "healthbench", "healthbench-professional"])
def test_a_markdown_board_imports_as_the_same_board(demo, slug):
    assert_read_back(demo, slug, page_size=7)


def test_users_text_stays_text_in_markdown_and_survives_the_trip(hostile):
    html = MarkdownIt("commonmark").enable("table").render(hostile.get("/sota/bench.md").text)
    assert not any(markup in html for markup in ("<script", "<em>", "<code>c", 'href="f"', "<ol>"))
    assert html.count("<h1>") == 1
    assert_read_back(hostile, "bench")


def test_users_text_never_becomes_a_formula(hostile):
    rows = list(csv.reader(io.StringIO(hostile.get("/sota/bench.csv").text)))
    assert {cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))} == {"-1"}
    assert "'=1+1" in [row[rows[0].index("method")] for row in rows]


def test_csv_gives_the_rows_as_displayed(demo):
    query = {"ignore": "Pipeline Category", "top": 2}
    rows = csv.DictReader(io.StringIO(demo.get(f"/sota/{REWARD}.csv", params=query).text))
    assert [(row["group"], row["rank"], row["method"], float(row["value"])) for row in rows] == [
        (group["id"], str(row["rank"]), row["method"], row["value"])
        for group in demo.board(REWARD, **query)["groups"]
        for row in group["results"]
    ]


def test_the_index_is_paged_and_links_every_board(demo):
    first, second = (demo.get("/llms.txt", params={"page": page, "page_size": 4}).text for page in (1, 2))
    assert ("Page 1 of 2." in first, first.count(".md?metric="), second.count(".md?metric=")) == (True, 4, 3)
