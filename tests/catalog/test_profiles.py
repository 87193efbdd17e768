from tests.client import ok


def summary(api, path, **parameters):
    return [
        (
            *(board[name] for name in ("benchmark", "metric", "unit", "direction", "total")),
            *((r["method"], r["value"], r["rank"], r["of"], r["settings"]) for r in board["results"]),
        )
        for board in ok(api.get(path, params=parameters))["items"]
    ]


def test_a_profile_has_each_board_once_and_ranks_among_all(api):
    api.benchmark()
    api.benchmark("Speech", [{"name": "Accuracy"}, {"name": "WER"}])
    api.result("A", 99, {"shots": 5, "seed": 1}, paper_id="p")
    api.result("A", 60, {"shots": 0, "seed": 2}, paper_id="p")
    api.result("B", 70, {"shots": 0}, paper_id="p")
    api.result("C", 80, {"shots": 0})
    for method, errors in (("A", 3), ("B", 4)):
        api.result(method, benchmark="speech", values={"WER": errors})

    on_bench = ("bench", "Score", "PERCENT", "higher", 2, ("A", 60, 3, 3, {"shots": 0}))
    on_speech = ("speech", "WER", None, "lower", 1, ("A", 3, 1, 2, {}))
    assert summary(api, "/methods/a/profile") == [on_bench, on_speech]
    assert summary(api, "/methods/a/profile", page=2, page_size=1) == [on_speech]
    assert summary(api, "/papers/p/profile")[0][4:] == (
        3,
        ("B", 70, 2, 3, {"shots": 0}),
        ("A", 60, 3, 3, {"shots": 0}),
        ("A", 99, 1, 1, {"shots": 5}),
    )
