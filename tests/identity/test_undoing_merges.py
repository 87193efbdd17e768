from itertools import permutations

import pytest

from tests.client import SCORE, body, codes, lines, ok, refused, standings
from tests.harness import adjusted_metrics
from tests.identity.state import everything, merge, result, undo

PERCENT = {"name": "Accuracy", "unit": "PERCENT"}
FRACTION = {"name": "acc", "unit": "FRACTION"}
# Multiplied by 100 and divided again, this reads back as another number.
AWKWARD = 0.6675734494015234


def history(api, id):
    return [change["action"] for change in ok(api.get(f"/results/{id}/history"))["items"]]


def test_a_methods_merge_is_previewed_made_and_undone(api):
    api.benchmark()
    moved = api.result("Alder 7B", 1)
    api.result("Birch", 2)
    ok(api.patch("/methods/alder-7b", json={"aliases": ["alder-seven"]}))
    before = everything(api)

    preview = ok(api.post("/methods/alder-7b/merge?dry_run=true", json={"into": "birch"}))
    assert (preview["results"], preview["merge_id"]) == (2, None)
    assert (everything(api), ok(api.get("/merges"))["items"]) == (before, [])

    id = ok(api.post("/methods/alder-7b/merge", json={"into": "birch"}))["merge_id"]
    assert ok(api.post("/methods/alder-7b/merge", json={"into": "birch"}))["merge_id"] is None
    assert "merge_id" not in ok(api.get("/methods/birch"))
    assert ok(api.post(f"/merges/{id}/undo?dry_run=true"))["restored"] == 1
    assert standings(api.board()) == [[(1, "Birch", 2), (2, "Birch", 1)]]

    assert (undo(api, id)["restored"], undo(api, id)["restored"]) == (1, 0)
    assert everything(api) == before
    assert (history(api, moved), result(api, moved)["version"]) == (["created", "merged", "unmerged"], 3)
    assert [hit["id"] for hit in ok(api.get("/search?q=seven"))["items"]] == ["alder-7b"]
    assert [(m["id"], m["undone_by"]) for m in ok(api.get("/merges"))["items"]] == [(id, "curator")]
    refused(api.post("/merges/merge-0/undo"), 404, "merge-0")


def test_results_that_arrive_in_between_go_to_the_method_that_they_named(api):
    api.benchmark()
    corrected = api.result("Alder", 1)
    api.result("Birch", 2)
    id = merge(api, "method", "Alder", "Birch")
    api.result("alder", 3), api.result("Birch", 4)
    ok(api.patch(f"/results/{corrected}", json={"values": {"Score": 5}, "reason": "Misread."}))
    undo(api, id)
    assert standings(api.board()) == [[(1, "Alder", 5), (2, "Birch", 4), (3, "alder", 3), (4, "Birch", 2)]]
    assert ok(api.get("/methods/alder"))["results"] == 2


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (1, 2, 0), (2, 1, 0)])
def test_a_chain_of_method_merges_is_undone_in_any_order(api, order):
    api.benchmark()
    for score, name in enumerate("ABCD"):
        api.result(name, score)
    before = everything(api)
    ids = [merge(api, "method", name, into) for name, into in ("AB", "BC", "CD")]
    undo(api, ids[order[0]])
    expected = {0: "DDDA", 1: "DDBB", 2: "DCCC"}[order[0]]
    assert "".join(method for _, method, _ in standings(api.board())[0]) == expected
    undo(api, ids[order[1]]), undo(api, ids[order[2]])
    assert everything(api) == before


def test_a_method_taken_out_of_a_chain_and_merged_anew_does_not_follow_the_old_chain(api):
    api.benchmark()
    for score, name in enumerate("ABC"):
        api.result(name, score)
    first, second = merge(api, "method", "A", "B"), merge(api, "method", "B", "C")
    undo(api, first), merge(api, "method", "A", "C"), undo(api, second)
    assert standings(api.board()) == [[(1, "C", 2), (2, "B", 1), (3, "C", 0)]]


def test_a_method_that_took_the_merged_name_gives_it_back(api):
    api.benchmark()
    api.result("Alder", 1), api.result("Birch", 2)
    id = merge(api, "method", "Alder", "Birch")
    ok(api.patch("/methods/birch", json={"name": "Alder"}))
    undo(api, id)
    rows = api.board()["groups"][0]["results"]
    assert [(row["method"], row["method_slug"]) for row in rows] == [("Birch", "birch"), ("Alder", "alder")]


def test_merging_a_fraction_into_a_percentage_converts_now_and_later(api):
    api.benchmark(metrics=[FRACTION, {"name": "Cost"}, PERCENT], primary_metric="acc")
    spread = {"stderr": 0.012, "examples": 500, "low": 0.64, "high": 0.69, "level": 0.95}
    early = api.result("A", values={"acc": AWKWARD, "Cost": 3}, uncertainty={"acc": spread})
    api.result("B", values={"Accuracy": 70})
    api.result("Both", values={"acc": 0.5, "Accuracy": 50})
    before = everything(api)

    answer = ok(api.post("/benchmarks/bench/merge-metrics", json={"metric": "acc", "into": "Accuracy"}))
    assert result(api, early)["values"] == {"Accuracy": pytest.approx(66.75734494015234), "Cost": 3}
    assert result(api, early)["uncertainty"] == {"Accuracy": spread | {"stderr": 1.2, "low": 64, "high": 69}}
    undo(api, answer["merge_id"])
    assert everything(api) == before

    id = merge(api, "metric", "acc", "Accuracy")
    late = api.result("C", values={"acc": 0.8}, uncertainty={"acc": {"stderr": 0.01}})
    stated = api.result("D", values={"acc": 90}, units={"acc": "PERCENT"})
    ok(api.patch(f"/results/{early}", json={"values": {"Accuracy": 66}, "reason": "Rounded."}))
    assert standings(api.board()) == [[(1, "D", 90), (2, "C", 80), (3, "B", 70), (4, "A", 66), (5, "Both", 50)]]
    undo(api, id)
    assert standings(api.board()) == [[(1, "D", 0.9), (2, "C", 0.8), (3, "A", 0.66), (4, "Both", 0.5)]]
    assert standings(api.board(metric="Accuracy")) == [[(1, "B", 70), (2, "Both", 50)]]
    assert (result(api, late)["uncertainty"], result(api, stated)["reported_metrics"]) == (
        {"acc": {"stderr": 0.01}},
        {},
    )


def test_a_converting_merge_is_not_undone_after_a_change_of_unit(api):
    api.benchmark(metrics=[FRACTION, PERCENT])
    api.result("A", values={"acc": 0.5})
    id = merge(api, "metric", "acc", "Accuracy")
    ok(api.patch("/benchmarks/bench/metrics/Accuracy", json={"unit": "SCALAR"}))
    refused(api.post(f"/merges/{id}/undo"), 409, "Set it to PERCENT")
    assert ok(api.get(f"/merges/{id}"))["undone_at"] is None


@pytest.mark.parametrize("pairs", [("ac", "bc", "dc"), ("ab", "bc", "cd")], ids=["star", "chain"])
def test_merges_of_metrics_are_undone_in_any_order(api, pairs):
    units = {"a": "FRACTION", "b": "PERCENT", "c": "FRACTION", "d": "PERCENT"}
    metrics = [
        {"name": name, "unit": unit, "direction": "higher" if name == "a" else None} for name, unit in units.items()
    ]
    api.benchmark(metrics=metrics, primary_metric="a")
    for name, value in {"a": 0.1, "b": 20, "c": 0.3, "d": 40}.items():
        api.result(name.upper(), values={name: value})
    api.result("All", values={"d": 50, "c": 0.5, "b": 50, "a": 0.5})
    before = everything(api)
    for order in permutations(range(3)):
        ids = [merge(api, "metric", name, into) for name, into in pairs]
        for index in order:
            undo(api, ids[index])
        assert everything(api) == before, order


def test_one_command_merges_a_metric_wherever_both_are(api):
    for dataset, names in {"One": ["EM", "Accuracy"], "Two": ["Accuracy", "EM"], "Three": ["EM"]}.items():
        api.benchmark(dataset, [{"name": name} for name in names])
    request = {"kind": "metric", "name": "em", "into": "Accuracy"}
    only = ok(api.post("/merges?dry_run=true", json=request | {"benchmark": "Two"}))
    assert ([name["benchmark"] for name in only["names"]], only["id"]) == (["two"], None)
    assert [name["benchmark"] for name in ok(api.post("/merges", json=request))["names"]] == ["one", "two"]
    assert ok(api.post("/merges", json=request))["merged"] == 0
    refused(api.post("/merges", json=request | {"into": "Acuracy"}), 404, "'Accuracy'")


def test_fractions_without_a_unit_are_not_merged_with_percentages(api):
    api.benchmark(metrics=[{"name": "acc"}, PERCENT])
    api.result("A", values={"acc": 0.5}), api.result("B", values={"Accuracy": 60})
    for path, request in (
        ("/merges", {"kind": "metric", "name": "acc"}),
        ("/benchmarks/bench/merge-metrics", {"metric": "acc"}),
    ):
        refused(api.post(path, json=request | {"into": "Accuracy"}), 409, "likewise edit bench --unit acc=FRACTION")


def test_a_benchmarks_merge_is_undone_with_all_that_it_brought(api):
    declared = {"roles": {"lr": "note"}, "key_aliases": {"marker": "grader"}, "value_aliases": {"judge": {"g": "G1"}}}
    api.benchmark(
        metrics=adjusted_metrics(10), required_settings=["grader"], examples=50, description="Old.", **declared
    )
    api.benchmark(
        "Kept",
        [SCORE | {"aliases": ["Points"]}, {"name": "Characters", "unit": "COUNT"}],
        value_aliases={"judge": {"h": "H1"}},
    )
    moved = api.result("A", config={"lr": 1, "marker": "g"}, values={"Score": 70, "Characters": 2500})
    api.result("B", benchmark="kept", values={"Points": 2, "Characters": 3000})
    gone = api.result("C", 9)
    ok(api.post(f"/results/{gone}/retract", json={"reason": "Wrong."}))
    before = everything(api)
    id = ok(api.post("/benchmarks/bench/merge", json={"into": "kept"}))["merge_id"]
    assert result(api, moved)["reported_benchmark"] == "bench"
    undo(api, id)
    assert everything(api) == before
    assert history(api, moved) == ["created", "merged", "unmerged"]


def test_results_sent_to_a_merged_benchmark_are_converted_and_go_back_to_it(api):
    api.benchmark(metrics=[SCORE | {"unit": "FRACTION"}, {"name": "Cost"}])
    api.benchmark("Kept")
    api.result("A", 0.1), api.result("B", 20, benchmark="kept")
    id = merge(api, "benchmark", "Bench", "Kept")
    api.result("C", 0.3)
    api.result("D", benchmark="kept", values={"Score": 40, "Cost": 7})
    api.benchmark(metrics=[{"name": "Recall"}])
    api.result("E", values={"Recall": 5})
    ok(api.patch("/benchmarks/kept", json={"description": "Written in between."}))
    assert standings(api.board("kept")) == [[(1, "D", 40), (2, "C", 30), (3, "B", 20), (4, "A", 10)]]

    undo(api, id)
    assert standings(api.board()) == [[(1, "C", 0.3), (2, "A", 0.1)]]
    assert standings(api.board(metric="Recall")) == [[(1, "E", 5)]]
    assert standings(api.board("kept")) == [[(1, "D", 40), (2, "B", 20)]]
    kept = ok(api.get("/benchmarks/kept"))
    assert ([metric["name"] for metric in kept["metrics"]], kept["description"]) == (
        ["Score", "Cost"],
        "Written in between.",
    )
    assert "sent_units" not in kept["metrics"][0]


def test_merges_that_build_on_a_benchmarks_merge_are_undone_first(api):
    for dataset, metric in {"Bench": "EM", "Kept": "Accuracy", "Last": "Accuracy"}.items():
        api.result("A", benchmark=api.benchmark(dataset, [{"name": metric}]), values={metric: len(dataset)})
    before = everything(api)
    first, second = merge(api, "benchmark", "bench", "kept"), merge(api, "metric", "EM", "Accuracy")
    third = merge(api, "benchmark", "kept", "last")
    for id in (first, second):
        refused(api.post(f"/merges/{id}/undo"), 409, f"Undo {third} first")
    undo(api, third)
    assert api.get("/sota/bench", follow_redirects=False).headers["location"] == "/sota/kept"
    refused(api.post(f"/merges/{first}/undo"), 409, f"Undo {second} first")
    undo(api, second), undo(api, first)
    assert everything(api) == before


def test_two_benchmarks_merged_into_a_third_leave_in_either_order(api):
    for dataset, names in {"One": ["Score", "Cost"], "Two": ["Cost", "Recall"], "Kept": ["Score"]}.items():
        slug = api.benchmark(dataset, [{"name": name} for name in names])
        api.result("A", benchmark=slug, values=dict.fromkeys(names, 5))
    before = everything(api)
    for order in ((0, 1), (1, 0)):
        ids = [merge(api, "benchmark", name, "Kept") for name in ("One", "Two")]
        undo(api, ids[order[0]]), undo(api, ids[order[1]])
        assert everything(api) == before, order


def test_a_file_imported_again_doubles_nothing_after_a_merge_or_its_undoing(api):
    api.benchmark(metrics=[FRACTION]), api.benchmark("Kept", [PERCENT])
    api.result("Birch", benchmark="kept", values={"Accuracy": 70})
    content = lines(body("Alder", values={"acc": AWKWARD}))
    first = ok(api.upload(content, "a.jsonl"))["id"]
    ids = [
        merge(api, *names)
        for names in (("benchmark", "bench", "kept"), ("metric", "acc", "Accuracy"), ("method", "Alder", "Birch"))
    ]
    for id in (*reversed(ids), None):
        again = ok(api.upload(content, "a.jsonl"))
        assert (again["created"], again["unchanged"], codes(again["warnings"])) == (0, 1, [])
        if id:
            undo(api, id)
    assert ok(api.post(f"/imports/{first}/undo"))["retracted"] == 1


@pytest.mark.parametrize(
    ("verb", "path", "sent"),
    [
        ("POST", "/methods/alder/merge", {"into": "birch"}),
        ("POST", "/benchmarks/bench/merge", {"into": "kept"}),
        ("POST", "/benchmarks/bench/merge-metrics", {"metric": "Score", "into": "Accuracy"}),
        ("PATCH", "/benchmarks/bench/metrics/Score", {"name": "Points"}),
        ("PATCH", "/methods/alder", {"name": "Alder 7B"}),
    ],
)
def test_a_merge_or_a_renaming_is_in_a_results_history_and_changes_its_etag(api, verb, path, sent):
    api.benchmark(metrics=[SCORE, PERCENT]), api.benchmark("Kept")
    changed, untouched = api.result("Alder", 1), api.result("Birch", 2, benchmark="kept")
    tags = {id: api.get(f"/results/{id}").headers["etag"] for id in (changed, untouched)}
    ok(api.request(verb, path, json=sent))
    assert [api.get(f"/results/{id}").headers["etag"] == tag for id, tag in tags.items()] == [False, True]
    assert [len(history(api, id)) for id in tags] == [2, 1]
    correction = {"values": {"Accuracy": 3}, "reason": "Misread."}
    refused(api.patch(f"/results/{changed}", json=correction, headers={"If-Match": tags[changed]}), 412)


def test_a_correction_cannot_move_a_result_out_of_a_merged_method(api):
    api.benchmark()
    moved, _ = api.result("Alder", 1), api.result("Birch", 2)
    merge(api, "method", "Alder", "Birch")
    answer = api.patch(f"/results/{moved}", json={"method": "Alder", "reason": "Another model."})
    refused(answer, 409, "Birch")
