"""The requests behind `merges_of_first_release.jsonl.gz`, which is a dump by version 0.1.0 after receiving them."""

from tests.client import SCORE, ok


def before_merging(api):
    api.benchmark(metrics=[{"name": "acc"}, {"name": "Cost"}, {"name": "Accuracy"}], primary_metric="acc")
    api.benchmark("Old", [SCORE, {"name": "Recall"}], roles={"lr": "note"})
    api.benchmark("Middle"), api.benchmark("Kept")
    api.result("Zelkova", values={"acc": 1}), api.result("Birch", values={"Accuracy": 2})
    api.result("Cedar", values={"acc": 3, "Accuracy": 3, "Cost": 9})
    api.result("Zelkova", benchmark="old", values={"Score": 4, "Recall": 5}, config={"lr": 1})
    api.result("Birch", 6, benchmark="middle"), api.result("Cedar", 7, benchmark="kept")
    ok(api.patch("/methods/zelkova", json={"aliases": ["Alder"]}))


def merge(api):
    ok(api.post("/methods/zelkova/merge", json={"into": "birch", "reason": "A mistake."}))
    ok(api.post("/methods/birch/merge", json={"into": "cedar"}))
    ok(api.post("/benchmarks/bench/merge-metrics", json={"metric": "acc", "into": "Accuracy"}))
    ok(api.post("/benchmarks/old/merge", json={"into": "middle"}))
    ok(api.post("/benchmarks/middle/merge", json={"into": "kept"}))


def after_merging(api):
    api.result("alder", values={"acc": 8}, uncertainty={"acc": {"stderr": 1}})
    api.result("Birch", 9, benchmark="old", evaluator="Lab", uncertainty={"Score": {"stderr": 1}})
    api.result("Birch", 10, benchmark="middle", id="chosen"), api.result("Cedar", 11, benchmark="kept")
