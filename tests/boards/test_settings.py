"""How a board reads, spells and reports its results' settings."""

import random

import pytest

from app.domain.boards.hints import best_to_ignore
from app.domain.boards.row_labels import label_rows
from app.domain.entries import Entry
from app.domain.groups import Member, Split, form_groups
from app.domain.settings import Rules
from tests.client import body, ok
from tests.conftest import renew


def methods(board):
    return [[row["method"] for row in group["results"]] for group in board["groups"]]


@pytest.mark.parametrize("order", [1, -1])
def test_a_marked_note_holds_on_its_own_results_only(api, order):
    api.benchmark()
    linked = [
        body(n, config={"Retriever": f"https://example.org/{n}"}, id=n, note_settings=["Retriever"]) for n in "AB"
    ]
    for result in [*linked, body("C", config={"retriever": "BM25"}), body("D", config={"retriever": "oracle"})][
        ::order
    ]:
        ok(api.post("/results", json=result))
    board = api.board()
    assert methods(board) == [["A", "B"], ["C"], ["D"]]
    assert [(setting["key"], setting["role"]) for setting in board["settings"]] == [("retriever", "condition")]
    assert methods(api.board(where="retriever:https://example.org/B")) == [["B"]]
    exported = api.get("/sota/bench.md").text
    ok(api.patch("/benchmarks/bench", json={"roles": {"Retriever": "condition"}}))
    assert len(api.board()["groups"]) == 4
    ok(renew(api).upload(exported))
    assert methods(api.board()) == methods(board)


def test_a_later_result_respells_nothing(api):
    api.benchmark()
    api.result("A", 1, {"backbone": "Big", "Judge Model": "g"}, id="z")
    api.result("B", 2, {"BACKBONE": "bIG", "grader": "G"}, id="0")
    board = api.board()
    assert [group["conditions"] for group in board["groups"]] == [{"backbone": "Big", "Judge Model": "g"}]
    assert board["grouped_by"] == ["backbone", "Judge Model"]


def test_an_answer_does_not_grow_with_groups_times_settings(api):
    api.benchmark()
    results = [body(f"M{n}", n, {f"k{n} {key}": 1 for key in range(50)}) for n in range(10)]
    ok(api.post("/results/batch", json={"results": results}))
    assert {len(group["not_recorded"]) for group in api.board()["groups"]} == {200}
    header, *rows = api.get("/sota/bench.csv").text.splitlines()
    assert header.count('"k') == 200
    assert sum(row.count('"1"') - 2 + row.count('"": 1') for row in rows) == 500 + 1  # M1's value is 1 too.


@pytest.mark.parametrize("seed", range(30))
def test_the_best_key_to_ignore_is_the_one_that_trying_each_finds(seed):
    chance = random.Random(seed)
    split = Split(tuple("abc"), tuple(chance.sample("abc", chance.randrange(3))), chance.random() < 0.2)
    members = [
        Member(
            Entry(str(n), "M", "m", {}, evaluator=chance.choice("XY")),
            {key: chance.choice("12") for key in "abc" if chance.random() < 0.7},
        )
        for n in range(8)
    ]
    groups = form_groups("", members, split, split)
    left, key = min((len(form_groups("", members, split.without(key), split)), key) for key in "abc")
    assert best_to_ignore(groups, split) == ((key, left) if left < len(groups) else None)


def row(method, config=None, **fields):
    return Entry("", method, method.lower(), {}, config or {}, **fields)


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        (
            [row("A", {"checkpoint": 1, "shots": 5}), row("A", {"checkpoint": 2, "shots": 5})],
            ["checkpoint: 1", "checkpoint: 2"],
        ),
        ([row("A", {"variant": "x", "shots": 0}), row("B", {"shots": 5})], ["shots: 0; variant: x", "shots: 5"]),
        ([row("A 7B", {"parameters": "7B"}), row("A 9B", {"parameters": "9B"})], ["", ""]),
        ([row("A", {"seed": 1}, evaluator="X"), row("B", {"seed": 2}, evaluator="Y")], ["", ""]),
        ([row("A", {"seed": 1}, evaluator="X"), row("A", {"seed": 2})], ["X", "source unknown"]),
        ([row("A", date="2024"), row("A", date="2025")], ["2024", "2025"]),
        ([row("A", {"id": "x" * 20, "seed": 1}), row("A", {"id": "y" * 20, "seed": 2})], ["seed: 1", "seed: 2"]),
        ([row("A", {"log": f"https://example.org/{n}"}, note_settings=("log",)) for n in (1, 2)], ["", ""]),
    ],
)
def test_a_row_is_labelled_with_what_tells_it_apart(rows, labels):
    assert list(map(str, label_rows(Rules(), rows))) == labels
