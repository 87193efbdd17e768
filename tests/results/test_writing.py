from tests.client import SCORE, body, codes, ok, refused, standings
from tests.harness import adjusted_metrics

COST = {"name": "Cost", "unit": "CURRENCY"}


def test_a_result_is_placed_and_a_retry_changes_nothing(api):
    api.benchmark()
    api.result("Leader", 70)
    first = ok(api.post("/results", json=body("My method", 60.1)), 201)
    (group,) = (board := api.board())["groups"]
    assert first["placement"] == {"metric": "Score", "group_id": group["id"], "rank": 2, "size": 2}
    assert (first["result"]["provenance"], first["result"]["submitted_by"]) == ("self_reported", "curator")
    assert ok(api.post("/results", json=body("my_method", 60.1)), 200) == first | {"outcome": "unchanged"}
    assert api.board() == board


def test_a_dry_run_gives_the_same_answer_and_stores_nothing(api):
    api.benchmark()
    board, sent = api.board(), body(paper_id="p")
    dry = ok(api.post("/results?dry_run=true", json=sent), 200)
    assert ok(api.post("/results/batch?dry_run=true", json={"results": [sent]}), 200)["created"] == 1
    assert (api.board(), ok(api.get("/methods"))["items"], ok(api.get("/papers"))["items"]) == (board, [], [])
    assert ok(api.post("/results", json=sent), 201) == dry


def test_other_values_for_the_same_thing_are_a_new_result_with_a_warning(api):
    api.benchmark()
    earlier = api.result("A", 1, paper_id="p")
    (warning,) = ok(api.post("/results", json=body("A", 2, paper_id="p")), 201)["warnings"]
    assert (warning["code"], earlier in warning["message"]) == ("possible_duplicate", True)
    assert ok(api.post("/results", json=body("A", 2, paper_id="q")))["warnings"] == []


def test_an_id_merges_what_is_new_and_refuses_what_differs(api):
    api.benchmark(metrics=[SCORE, COST])
    api.result(id="mine")
    merged = ok(api.post("/results", json=body(id="mine", values={"Cost": 3}, date="2026")), 200)
    assert (merged["outcome"], merged["result"]["values"]) == ("updated", {"Score": 50, "Cost": 3})
    refused(api.post("/results", json=body(score=51, id="mine")), 409, "values.Score", "on_conflict=update")
    other = api.signed("contributor", "other")
    refused(api.post("/results?on_conflict=update", json=body(score=51, id="mine"), headers=other), 403)
    updated = ok(api.post("/results?on_conflict=update", json=body(score=51, id="mine")))["result"]
    assert (updated["values"], updated["date"]) == ({"Score": 51, "Cost": 3}, "2026")


def test_a_batch_counts_each_outcome(api):
    api.benchmark(metrics=[SCORE, COST])
    results = [body(id="a"), body(id="a"), body(id="a", values={"Cost": 1}), body("B")]
    receipt = ok(api.post("/results/batch", json={"results": results}), 201)
    assert [item["outcome"] for item in receipt["items"]] == ["created", "unchanged", "updated", "created"]
    assert ok(api.post("/results/batch", json={"results": results}), 200)["unchanged"] == 4


def test_a_fraction_becomes_a_percentage_only_when_both_units_are_known(api):
    api.benchmark()
    spread = {"uncertainty": {"Score": {"stderr": 0.007, "examples": 9}}}
    converted = ok(api.get(f"/results/{api.result('A', 0.599, units={'Score': 'FRACTION'}, **spread)}"))
    assert (converted["values"], converted["uncertainty"]) == (
        {"Score": 59.9},
        {"Score": {"stderr": 0.7, "examples": 9}},
    )
    assert ok(api.get(f"/results/{api.result('B', 0.99)}"))["values"] == {"Score": 0.99}


def test_posting_a_benchmark_again_adds_metrics_and_overwrites_nothing(api):
    sent = {"task": "Reward Aggregation", "dataset": "HealthBench 1.5", "metrics": [SCORE], "description": "Mine."}
    assert ok(api.post("/benchmarks", json=sent), 201)["slug"] == "reward-aggregation-on-healthbench-1-5"
    other = sent | {"description": "Theirs.", "metrics": [SCORE | {"direction": "lower"}, COST]}
    again = ok(api.post("/benchmarks", json=other), 200)
    assert [(metric["name"], metric["direction"]) for metric in again["metrics"]] == [
        ("Score", "higher"),
        ("Cost", "lower"),
    ]
    assert (again["description"], codes(again["warnings"])) == ("Mine.", ["benchmark_differs"] * 2)


def test_names_that_share_a_slug_stay_apart(api):
    assert len({api.benchmark("C++"), api.benchmark("C#"), api.benchmark("c++")}) == 2
    api.benchmark()
    for name in ("C++", "C#", "模型", "Qwen3-1.7B", "Qwen3-17B"):
        api.result(name)
    assert len({row["method_slug"] for row in api.board()["groups"][0]["results"]}) == 5


def test_an_owner_edits_a_benchmark_until_someone_else_has_results_on_it(api):
    owner, other, roles = (
        api.signed("contributor", "owner"),
        api.signed("contributor", "other"),
        {"roles": {"k": "note"}},
    )
    api.benchmark(headers=owner)
    api.result(headers=owner)
    refused(api.patch("/benchmarks/bench", json=roles, headers=other), 403, "'owner'")
    ok(api.patch("/benchmarks/bench", json={"description": "Mine."}, headers=owner))
    api.result("B", headers=other)
    refused(api.patch("/benchmarks/bench", json=roles, headers=owner), 403, "curator")
    refused(api.post("/benchmarks/bench/metrics", json=COST, headers=owner), 403, "curator")
    ok(api.patch("/benchmarks/bench", json=roles))


def test_a_paper_shows_what_it_reports_and_what_it_introduced(api):
    api.benchmark()
    api.result("Ours", 2, paper_id="new", origin_paper_id="new")
    api.result("Baseline", 1, paper_id="new", origin_paper_id="old")
    revision = api.board()["benchmark"]["revision"]
    ok(api.patch("/papers/new", json={"title": "A | title", "doi": "10.1/x"}))
    assert api.board()["benchmark"]["revision"] > revision
    new, old = ok(api.get("/papers/new")), ok(api.get("/papers/old"))
    assert (new["results"]["page"]["total"], new["methods"]) == (2, [{"slug": "ours", "name": "Ours"}])
    assert (old["results"]["items"], old["methods"][0]["name"]) == ([], "Baseline")
    assert [paper["id"] for paper in ok(api.get("/papers?doi=10.1/X"))["items"]] == ["new"]
    assert api.get("/papers/new.md").text.startswith("# A \\| title")


def test_derived_values_are_marked_and_follow_their_inputs(api):
    rule = {
        "kind": "length_adjusted",
        "score": "Score",
        "length": "Characters",
        "center": 2000,
        "penalty_per_500": 1.47,
    }
    api.benchmark(metrics=[SCORE, {"name": "Characters"}])
    api.result("Long", id="long", values={"Score": 70, "Characters": 3000})
    ok(api.post("/benchmarks/bench/metrics", json={"name": "Adjusted", "derivation": rule}), 201)
    api.result("Short", values={"Score": 70, "Characters": 1500})
    api.result("Unmeasured", 99)
    board = api.board(metric="Adjusted")
    assert (standings(board), board["without_metric"]) == ([[(1, "Short", 71.47), (2, "Long", 67.06)]], 1)
    assert board["groups"][0]["results"][0]["derived"] == ["Adjusted"]

    assert ok(api.patch("/results/long", json={"values": {"Score": 80}, "reason": "r"}))["values"]["Adjusted"] == 77.06
    api.result("Rounded", values={"Score": 70, "Characters": 3000, "Adjusted": 67.1})
    assert "derivation_disagrees" not in codes(api.board(metric="Adjusted")["caveats"])
    api.result("Off", values={"Score": 70.1, "Characters": 3000, "Adjusted": 68.2})
    board = api.board(metric="Adjusted", method="Off")
    assert (standings(board), codes(board["caveats"])[0]) == ([[(1, "Off", 68.2)]], "derivation_disagrees")


def test_under_an_id_the_same_figures_in_another_unit_are_no_retry(api):
    api.benchmark()
    api.result(score=0.7, id="mine")
    mended = body(score=0.7, id="mine", units={"Score": "FRACTION"})
    refused(api.post("/results", json=mended), 409, "70")
    assert ok(api.post("/results?on_conflict=update", json=mended))["result"]["values"] == {"Score": 70}
    ok(api.patch("/results/mine", json={"values": {"Score": 71}, "reason": "Checked."}))
    assert ok(api.post("/results?on_conflict=update", json=mended))["result"]["values"] == {"Score": 71}


def test_a_unit_that_cannot_be_converted_is_said_so(api):
    api.benchmark(metrics=[{"name": "Score"}, COST])
    sent = body(values={"Score": 0.7, "Cost": 3}, units={"Score": "FRACTION", "Cost": "CURRENCY"})
    answer = ok(api.post("/results", json=sent))
    assert (answer["result"]["values"], codes(answer["warnings"])) == (sent["values"], ["unit_not_converted"])


def test_a_conversion_cannot_carry_a_figure_past_the_largest(api):
    api.benchmark()
    for figures in ({"score": 1e100}, {"uncertainty": {"Score": {"stderr": 1e100}}}):
        refused(api.post("/results", json=body(**figures, units={"Score": "FRACTION"})), 422, "metric's unit")


def test_an_adjusted_metric_follows_the_unit_and_direction_of_its_score(api):
    raw, *others = adjusted_metrics(10)
    api.benchmark(metrics=[raw | {"unit": "FRACTION"}, *others])
    api.result(values={"Score": 70, "Characters": 2500})
    ok(api.patch("/benchmarks/bench/metrics/Score", json={"unit": "PERCENT", "direction": "lower"}))
    board = api.board(metric="Adjusted")
    assert (board["metric"]["unit"], board["metric"]["direction"]) == ("PERCENT", "lower")
    assert standings(board) == [[(1, "A", 60)]]


def test_a_doi_or_arxiv_id_names_one_paper_with_or_without_its_prefix(api):
    for field, bare, prefixed in (
        ("doi", "10.1000/x", ("https://doi.org/10.1000/x", "DOI: 10.1000/x")),
        ("arxiv_id", "2505.08775", ("arXiv:2505.08775", "https://arxiv.org/abs/2505.08775")),
    ):
        papers = [ok(api.post("/papers", json={field: text})) for text in (*prefixed, bare)]
        assert {(paper["id"], paper[field]) for paper in papers} == {(papers[0]["id"], bare)}
        assert ok(api.get("/papers", params={field: prefixed[0]}))["page"]["total"] == 1


def test_a_retracted_result_does_not_lock_the_owner_out(api):
    owner, other = api.signed("contributor", "owner"), api.signed("contributor", "other")
    api.benchmark(headers=owner)
    ok(api.post(f"/results/{api.result(headers=other)}/retract", json={"reason": "Mine."}, headers=other))
    assert ok(api.patch("/benchmarks/bench", json={"description": "Mine."}, headers=owner))["description"] == "Mine."


def test_taking_the_id_that_another_would_derive_does_not_swallow_their_result(api):
    api.benchmark()
    ana, ben = api.signed("contributor", "ana"), api.signed("contributor", "ben")
    for score in (1, 2):
        id = ok(api.post("/results?dry_run=true", json=body("Hers", 90), headers=ana))["result"]["id"]
        api.result("His", score, id=id, headers=ben)
    assert [ok(api.post("/results", json=body("Hers", 90), headers=ana))["outcome"] for _ in range(2)] == [
        "created",
        "unchanged",
    ]
    assert standings(api.board()) == [[(1, "Hers", 90), (2, "His", 2), (3, "His", 1)]]


def test_a_script_run_again_does_not_undo_an_overwrite_under_the_derived_id(api):
    api.benchmark()
    ok(api.post("/results?on_conflict=update", json=body(score=51, id=api.result())))
    again = ok(api.post("/results", json=body()))
    assert (again["outcome"], again["result"]["values"]) == ("unchanged", {"Score": 51})


def test_an_overwritten_value_loses_an_interval_that_no_longer_fits(api):
    api.benchmark()
    api.result(score=60, id="a", uncertainty={"Score": {"low": 58, "high": 62}})
    answer = ok(api.post("/results?on_conflict=update", json=body(score=80, id="a")))
    assert (answer["result"]["uncertainty"], codes(answer["warnings"])) == ({}, ["uncertainty_dropped"])


def test_the_log_shows_each_version_as_it_was(api):
    api.benchmark()
    first = ok(api.post("/results", json=body(id="a")))["result"]
    ok(api.patch("/benchmarks/bench/metrics/Score", json={"name": "Points"}))
    last = ok(api.get("/results/a"))
    for path in ("/results/a/history", "/changes?kind=result"):
        entries = [(entry["action"], entry["before"], entry["after"]) for entry in ok(api.get(path))["items"]]
        assert entries == [("created", None, first), ("renamed", first, last)]
    assert (last["values"], last["version"]) == ({"Points": 50}, 2)
