from tests.client import INSTRUCTION, SCORE, codes, ok, refused


def fronts(answer):
    return [[point["method"] for point in group["front"]] for group in answer["groups"]]


def test_each_group_has_its_own_front(api):
    api.benchmark(metrics=[SCORE, {"name": "Time/step (s)", "direction": "lower"}])
    points = [("A", 90, 9, 1), ("B", 80, 5, 1), ("C", 80, 5, 1), ("D", 80, 6, 1), ("E", 70, 9, 1), ("F", 1, 99, 2)]
    for method, score, time, size in points:
        api.result(method, config={"size": size}, values={"Score": score, "Time/step (s)": time}, id=method)
    api.result("Untimed", 100, {"size": 1})
    answer = ok(api.get("/sota/bench/frontier", params={"metric": "Score", "against": "Time/step (s)"}))
    assert (fronts(answer), answer["without_metric"]) == ([["A", "B", "C"], ["F"]], 1)
    assert [(point["value"], point["against"]) for point in answer["groups"][0]["others"]] == [(80, 6), (70, 9)]
    refused(api.get("/sota/bench/frontier?against=score"), 422, "another metric")
    refused(api.get("/sota/bench/frontier?against=Cost"), 404, "'Time/step (s)'")


def test_a_metric_without_values_has_no_front(demo):
    answer = ok(demo.get(f"/sota/{INSTRUCTION}/frontier", params={"against": "Time/step (s)"}))
    assert (answer["groups"], answer["without_metric"]) == ([], 8)


def test_a_neutral_metric_has_a_front_only_once_the_reader_prefers_a_direction(demo):
    url = "/sota/healthbench/frontier?against=Mean characters"
    answer = ok(demo.get(url))
    assert (fronts(answer), codes(answer["caveats"])[0]) == ([[]], "no_preference")
    assert fronts(ok(demo.get(f"{url}&prefer=lower"))) == [["gpt-5.1", "gpt-5", "gpt-5.2", "gpt-5.5", "GPT-6 Astra"]]
