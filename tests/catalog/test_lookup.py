from tests.client import ok, refused


def look_up(api, kind, name):
    return api.get("/lookup", params={"kind": kind, "name": name})


def test_a_benchmark_is_found_by_its_slug_title_or_dataset_also_after_a_merge(api):
    api.benchmark("Quiz", task="Trivia")
    api.benchmark("Old quiz")
    ok(api.post("/benchmarks/old-quiz/merge", json={"into": "trivia-on-quiz"}))
    for name in ("trivia-on-quiz", "Trivia on Quiz", "QUIZ", "old-quiz", "Old Quiz"):
        assert ok(look_up(api, "benchmark", name))["slug"] == "trivia-on-quiz"
    api.benchmark("Quiz", task="Speed")
    refused(look_up(api, "benchmark", "Quiz"), 404, "'speed-on-quiz', 'trivia-on-quiz'")


def test_an_unknown_method_is_answered_with_the_nearest_and_never_matched_to_it(api):
    api.benchmark()
    api.result("Alder 1.7B")
    api.result("Birch")
    assert "Birch" not in refused(look_up(api, "method", "Alder 17B"), 404, "'Alder 1.7B'")["detail"]
