"""One figure with many quotes, and many figures for one contestant."""

import csv
import io

import pytest

from tests.client import SCORE, ok, refused, standings
from tests.web.reading import visit


@pytest.fixture
def quoted(api):
    api.benchmark()
    api.result("Alder", 85.0, {"shots": 5, "parameters": "72B"}, evaluator="X", locator="Table 1")
    api.result("Alder", 85.0, {"shots": 5}, paper_id="p")
    api.result("Alder", 86.1, {"shots": 5}, source_url="https://example.org/z")
    api.result("Birch", 85.0, {"shots": 5}, evaluator="X")
    api.result("Cedar", 70, {"shots": 5}, evaluator="X")
    api.result("Cedar", 70, {"shots": 0}, evaluator="Y")
    return api


def listed(api, **query):
    items = ok(api.get("/disagreements", params=query))["items"]
    return [(item["benchmark"], item["method"], [quote["value"] for quote in item["figures"]]) for item in items]


def test_equal_figures_of_one_contestant_take_one_rank(quoted):
    board = quoted.board(distinct=True)
    assert sorted(standings(board)[0]) == [(1, "Alder", 86.1), (2, "Alder", 85), (2, "Birch", 85), (4, "Cedar", 70)]
    assert (board["groups"][0]["size"], board["page"]["total"]) == (4, 5)
    row = next(row for row in board["groups"][0]["results"] if (row["method"], row["value"]) == ("Alder", 85))
    assert [(quote["source"], quote["locator"]) for quote in row["sources"]] == [("X", "Table 1"), ("p", None)]
    assert standings(quoted.board())[0][-1] == (5, "Cedar", 70)
    rows = csv.DictReader(io.StringIO(quoted.get("/sota/bench.csv?distinct=true").text))
    assert "X; p" in [row["sources"] for row in rows]


def test_equal_figures_under_other_conditions_or_checkpoints_stay_apart(quoted):
    for step in (1, 2):
        quoted.result("Dogwood", 9, {"shots": 5, "checkpoint": step})
    (flat,) = standings(quoted.board(distinct=True, view="flat"))
    assert flat[3:] == [(4, "Cedar", 70), (4, "Cedar", 70), (6, "Dogwood", 9), (6, "Dogwood", 9)]


def test_a_disagreement_gives_figures_and_sources(quoted):
    (item,) = ok(quoted.get("/disagreements"))["items"]
    assert (item["metric"], item["method"], item["conditions"], item["spread"]) == ("Score", "Alder", {"shots": 5}, 1.1)
    assert [(quote["value"], quote["source"]) for quote in item["figures"]] == [
        (85, "X"),
        (85, "p"),
        (86.1, "https://example.org/z"),
    ]
    assert item["group_id"] == quoted.board()["groups"][0]["id"]
    (caveat,) = (caveat["message"] for caveat in quoted.board()["caveats"] if caveat["code"] == "sources_disagree")
    assert "Alder (85.0 from X and p, 86.1 from https://example.org/z)" in caveat
    page = visit(quoted, "/disagreements")
    assert page.texts(".value") == ["85.0", "85.0", "86.1"]
    assert "1.1 apart" in page.text
    assert "No method is called" in page.submit("Filter", {"method": "Aldr"}, status=404).text


@pytest.mark.parametrize(
    ("first", "second", "found"),
    [
        ({"source_url": "https://a.example"}, {"source_url": "https://b.example"}, True),
        ({"evaluator": "X", "config": {"seed": 1}}, {"evaluator": "Y", "config": {"seed": 2}}, True),
        ({"evaluator": "X", "paper_id": "p"}, {"evaluator": "x", "paper_id": "q"}, False),
        ({"evaluator": "X", "config": {"shots": 5}}, {"evaluator": "Y"}, False),
        ({"evaluator": "X", "config": {"checkpoint": 1}}, {"evaluator": "Y", "config": {"checkpoint": 2}}, False),
        ({"evaluator": "X"}, {}, False),
    ],
)
def test_only_known_sources_on_one_contestant_in_one_group_disagree(api, first, second, found):
    api.benchmark()
    api.result("A", 1, **first)
    api.result("A", 2, **second)
    assert listed(api) == [("bench", "A", [1, 2])] * found


def test_the_list_follows_every_write_and_can_be_narrowed(quoted):
    assert listed(quoted) == [("bench", "Alder", [85, 85, 86.1])]
    quoted.benchmark("Another quiz", [SCORE, {"name": "Params"}])
    ids = [
        quoted.result("Birch", benchmark="another-quiz", values={"Score": score, "Params": score}, evaluator=name)
        for name, score in (("X", 2), ("Y", 1))
    ]
    other = ("another-quiz", "Birch", [1, 2])
    assert listed(quoted) == [other, ("bench", "Alder", [85, 85, 86.1])]
    assert listed(quoted, benchmark="Another quiz") == listed(quoted, method="birch") == [other]
    assert listed(quoted, page_size=1) == [other]
    refused(quoted.get("/disagreements?benchmark=bensch"), 404, "Bench")
    ok(quoted.post(f"/results/{ids[0]}/retract", json={"reason": "Wrong"}))
    assert len(listed(quoted)) == 1
