from tests.client import SCORE, body, ok, refused, standings
from tests.harness import adjusted_metrics


def outcome(api, sent):
    return ok(api.post("/results", json=sent))["outcome"]


def test_an_alias_files_results_under_the_method_and_keeps_their_spelling(api):
    api.benchmark()
    api.result("GPT-4.1", 1)
    ok(api.patch("/methods/gpt-4-1", json={"aliases": ["gpt-4.1-2025-04-14"]}))
    result = ok(api.get(f"/results/{api.result('gpt-4.1-2025-04-14', 2)}"))
    assert (result["method"], result["reported_method"]) == ("GPT-4.1", "gpt-4.1-2025-04-14")
    assert [hit["id"] for hit in ok(api.get("/search?q=2025-04"))["items"]] == ["gpt-4-1"]
    api.result("Other")
    refused(api.patch("/methods/gpt-4-1", json={"aliases": ["other"]}), 409, "/methods/other/merge")


def test_a_renamed_method_shows_at_once_and_can_take_its_old_name_back(api):
    api.benchmark()
    api.result("old", 1)
    assert standings(api.board()) == [[(1, "old", 1)]]
    assert ok(api.patch("/methods/old", json={"name": "New"}))["aliases"] == ["old"]
    assert standings(api.board()) == [[(1, "New", 1)]]
    assert outcome(api, body("old", 1)) == "unchanged"
    assert ok(api.patch("/methods/old", json={"name": "OLD"}))["aliases"] == ["New"]
    assert standings(api.board()) == [[(1, "OLD", 1)]]


def test_merged_methods_redirect_even_through_two_merges(api):
    api.benchmark()
    for score, name in enumerate("ABC"):
        api.result(name, score)
    for source, target in ("ab", "bc", "bc"):
        merged = ok(api.post(f"/methods/{source}/merge", json={"into": target}))
    assert (merged["results"], merged["aliases"]) == (3, ["A", "B"])
    assert api.get("/methods/a", follow_redirects=False).headers["location"] == "/methods/c"
    assert [row["reported_method"] for row in api.board(method="A")["groups"][0]["results"]] == [None, "B", "A"]
    assert outcome(api, body("A", 0)) == "unchanged"
    assert [method["slug"] for method in ok(api.get("/methods"))["items"]] == ["c"]
    refused(api.post("/methods/c/merge", json={"into": "a"}), 422, "same method")


def test_aliases_of_keys_and_values_join_groups(api):
    api.benchmark()
    sent = body("A", 1, {"marker": "gpt-4.1-2025-04-14"})
    outcome(api, sent)
    api.result("B", 2, {"grader": "GPT-4.1"})
    aliases = {"key_aliases": {"marker": "grader"}, "value_aliases": {"judge": {"gpt-4.1-2025-04-14": "GPT-4.1"}}}
    ok(api.patch("/benchmarks/bench", json=aliases))
    (group,) = api.board()["groups"]
    assert (group["conditions"], group["results"][1]["config"]) == ({"grader": "GPT-4.1"}, sent["config"])
    assert outcome(api, sent) == "unchanged"


def test_two_metrics_of_one_unit_become_one(api):
    api.benchmark(metrics=[{"name": "acc", "unit": "PERCENT"}, {"name": "accuracy", "unit": "PERCENT"}, {"name": "x"}])
    sent = [
        body("A", values={"acc": 1}),
        body("B", values={"accuracy": 2}),
        body("C", values={"acc": 3, "accuracy": 3}),
    ]
    for one in sent:
        outcome(api, one)
    torn = api.result("D", values={"acc": 4, "accuracy": 5})
    merge = {"metric": "acc", "into": "accuracy"}
    refused(api.post("/benchmarks/bench/merge-metrics", json=merge | {"into": "x"}), 409, "one unit")
    refused(api.post("/benchmarks/bench/merge-metrics", json=merge), 409, torn)
    ok(api.patch(f"/results/{torn}", json={"values": {"acc": None}, "reason": "Stale."}))
    assert ok(api.post("/benchmarks/bench/merge-metrics", json=merge))["aliases"] == ["acc"]

    board = api.board(metric="acc")
    assert standings(board) == [[(1, "D", 5), (2, "C", 3), (3, "B", 2), (4, "A", 1)]]
    assert board["groups"][0]["results"][3]["reported_metrics"] == {"accuracy": "acc"}
    assert {outcome(api, one) for one in [*sent, body("D", values={"acc": 4, "accuracy": 5})]} == {"unchanged"}


def test_a_merged_benchmark_redirects_and_its_scripts_keep_working(api):
    api.benchmark(metrics=[SCORE, {"name": "Cost"}], roles={"lr": "note"})
    api.benchmark("Kept")
    sent = body("A", config={"lr": 1}, values={"Score": 1, "Cost": 9})
    outcome(api, sent)
    api.result("B", 2, benchmark="kept")
    api.board(), api.board("kept")
    for _ in range(2):
        merged = ok(api.post("/benchmarks/bench/merge", json={"into": "kept"}))
    assert [metric["name"] for metric in merged["metrics"]] == ["Score", "Cost"]

    moved = api.get("/sota/bench.md?metric=Cost", follow_redirects=False)
    assert (moved.status_code, moved.headers["location"]) == (301, "/sota/kept.md?metric=Cost")
    assert api.benchmark() == "kept"
    assert (outcome(api, sent), outcome(api, body("C", 3))) == ("unchanged", "created")
    assert standings(api.board("kept")) == [[(1, "C", 3), (2, "B", 2), (3, "A", 1)]]
    assert [benchmark["slug"] for benchmark in ok(api.get("/benchmarks"))["items"]] == ["kept"]
    assert ok(api.get("/changes?benchmark=kept&kind=result"))["page"]["total"] == 4


def test_benchmarks_whose_units_differ_are_not_merged(api):
    api.benchmark()
    api.benchmark("Other", [SCORE | {"unit": "TIME"}])
    api.result()
    refused(api.post("/benchmarks/bench/merge", json={"into": "other"}), 409, "PERCENT", "TIME")
    assert standings(api.board()) == [[(1, "A", 50)]]


def test_two_spellings_of_one_name_cannot_be_told_different_things(api):
    api.benchmark()
    for fields in (
        {"roles": {"judge": "note", "grader": "method"}},
        {"key_aliases": {"Marker": "grader", "marker": "rubric"}},
        {"value_aliases": {"judge": {"gpt-4": "A"}, "grader": {"GPT 4": "B"}}},
    ):
        refused(api.patch("/benchmarks/bench", json=fields), 422, "one name")
        refused(api.post("/benchmarks", json={"dataset": "New", "metrics": [SCORE], **fields}), 422, "one name")


def test_benchmarks_merge_across_renamed_metrics_and_other_spellings(api):
    api.benchmark(metrics=adjusted_metrics(10), key_aliases={"Marker": "rubric"}, value_aliases={"judge": {"g": "A"}})
    api.result(values={"Score": 70, "Characters": 2500})
    ok(api.patch("/benchmarks/bench/metrics/Score", json={"name": "Points"}))
    kept = {"key_aliases": {"marker": "grader"}, "value_aliases": {"grader": {"G": "B"}}}
    api.benchmark("Other", metrics=adjusted_metrics(10), **kept)
    merged = ok(api.post("/benchmarks/bench/merge", json={"into": "other"}))
    assert [metric["name"] for metric in merged["metrics"]] == ["Score", "Characters", "Adjusted"]
    assert (merged["key_aliases"], merged["value_aliases"]) == ({"Marker": "grader"}, {"judge": {"g": "B"}})
    assert standings(api.board("other", metric="Adjusted")) == [[(1, "A", 60)]]


def test_benchmarks_of_different_sizes_are_not_merged(api):
    api.benchmark(examples=500)
    api.benchmark("Full", examples=5000)
    refused(api.post("/benchmarks/bench/merge", json={"into": "full"}), 409, "500", "5,000")
