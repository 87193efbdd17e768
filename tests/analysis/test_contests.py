from itertools import combinations
from random import Random

import pytest
from scipy import stats

from tests.client import INSTRUCTION, REWARD, codes, ok, refused


def contest(api, a="A", b="B", slug="bench", **parameters):
    return ok(api.get(f"/sota/{slug}/head-to-head", params={"a": a, "b": b, **parameters}))


def counts(answer):
    return answer["wins"], answer["losses"], answer["ties"]


def test_alternating_rl_wins_four_of_four(demo):
    answer = contest(demo, "Alternating RL", "scalarized-rl", INSTRUCTION)
    assert (counts(answer), answer["mean_delta"], answer["sign_test_p"]) == ((4, 0, 0), 2.075, 0.125)
    assert [pair["delta"] for pair in answer["pairs"]] == [2, 2.6, 1.1, 2.6]
    first = answer["pairs"][0]
    assert (first["conditions"], first["comparability"]) == ({"Actor Model": "Qwen3-1.7B"}, "same_source")
    assert (first["a"], first["b"]) == (57.6, 55.6)


def test_gear_helps_both_policy_models(demo):
    pairs = contest(demo, "RuscaRL + GEAR", "RuscaRL", REWARD)["pairs"]
    assert [(pair["conditions"]["Policy Model"][:4], pair["delta"]) for pair in pairs] == [("Llam", 6.9), ("Qwen", 7.5)]


def test_the_boards_parameters_apply_and_counts_cover_every_page(demo):
    def ask(**parameters):
        return contest(demo, "Alternating RL", "Scalarized RL", INSTRUCTION, **parameters)

    assert counts(ask(where="Actor Model:Qwen3-4B")) == (1, 0, 0)
    paged = ask(page_size=3, page=2)
    assert (len(paged["pairs"]), paged["wins"]) == (1, 4)
    assert "No result of 'Scalarized RL'" in ask(top=1)["explanation"]


def test_wins_follow_the_direction_and_ties_leave_the_sign_test(api):
    api.benchmark(metrics=[{"name": "Score", "direction": "lower"}])
    for size, (a, b) in enumerate([(1, 2), (1, 2), (1, 2), (5, 5)]):
        api.result("A", a, {"size": size})
        api.result("B", b, {"size": size})
    answer = contest(api)
    assert (counts(answer), answer["mean_delta"], answer["sign_test_p"]) == ((3, 0, 1), -0.75, 0.25)
    ok(api.patch("/benchmarks/bench/metrics/Score", json={"direction": "neutral"}))
    assert (counts(answer := contest(api)), answer["sign_test_p"], len(answer["pairs"])) == ((0, 0, 0), None, 4)


def test_repeats_count_once_by_their_median(api):
    api.benchmark()
    for seed, score in enumerate([10, 90, 20]):
        api.result("A", score, {"seed": seed})
    api.result("B", 30)
    (pair,) = contest(api)["pairs"]
    assert (pair["a"], pair["delta"], len(pair["a_results"])) == (20, -10, 3)


def test_variants_are_listed_until_the_reader_picks_one(api):
    api.benchmark()
    api.result("A", 60, {"reasoning effort": "high"})
    api.result("A", 40, {"reasoning effort": "low"})
    api.result("B", 50)
    answer = contest(api)
    assert (answer["pairs"], answer["a"], answer["b"]["method"]) == ([], None, "B")
    high, low = answer["a_variants"]
    assert high["settings"] == {"reasoning effort": "high"}
    assert counts(contest(api, a_variant=high["variant"])) == (1, 0, 0)
    assert counts(contest(api, a_variant=low["variant"])) == (0, 1, 0)
    assert contest(api, b="A", a_variant=high["variant"], b_variant=low["variant"])["mean_delta"] == 20
    refused(api.get("/sota/bench/head-to-head?a=A&b=B&a_variant=x"), 422, high["variant"])
    refused(api.get("/sota/bench/head-to-head?a=B&b=b"), 422, "same contestant")
    refused(api.get("/sota/bench/head-to-head?a=A&b=C"), 404, "'A', 'B'")


def test_results_that_a_reader_joined_are_not_repeats(demo):
    answer = contest(demo, "Alternating RL", "Scalarized RL", INSTRUCTION, view="flat")
    assert (answer["pairs"], len(answer["a_variants"])) == ([], 4)


def test_without_a_shared_group_the_setting_in_the_way_is_named(api):
    api.benchmark()
    api.result("A", 1, {"shots": 0, "backbone": "x"})
    api.result("A", 1, {"shots": 1, "backbone": "y"})
    api.result("B", 2, {"shots": 5, "backbone": "y"})
    answer = contest(api)
    assert (answer["pairs"], answer["in_the_way"], answer["mean_delta"]) == ([], ["shots"], None)
    assert "'shots'" in answer["explanation"]


def test_standings_count_only_meetings_inside_groups(api):
    api.benchmark()
    for method, score, size in [("A", 3, 1), ("B", 2, 1), ("C", 2, 1), ("A", 10, 2), ("B", 20, 2), ("D", 99, 3)]:
        api.result(method, score, {"size": size})
    answer = ok(api.get("/sota/bench/standings"))
    assert [(row["method"], *counts(row), row["groups"]) for row in answer["items"]] == [
        ("A", 2, 1, 0, 2),
        ("B", 1, 1, 1, 2),
        ("D", 0, 0, 0, 0),
        ("C", 0, 1, 1, 1),
    ]
    assert "uneven_schedule" in codes(answer["caveats"])


def standing_rows(api):
    return {row["method"]: row for row in ok(api.get("/sota/bench/standings"))["items"]}


def test_a_verdict_rests_on_figures_that_one_source_reported(api):
    api.benchmark()
    api.result("A", 60.1, evaluator="X")
    at_x, at_y = api.result("B", 61.0, evaluator="X"), api.result("B", 54.4, evaluator="Y")
    answer = contest(api)
    (pair,) = answer["pairs"]
    assert (counts(answer), answer["disputed"], pair["b"], pair["delta"]) == ((0, 1, 0), 1, 61, -0.9)
    assert (pair["b_results"], pair["b_source"], pair["a_passed_over"]) == ([at_x], "X", [])
    (other,) = pair["b_passed_over"]
    assert [other[name] for name in ("value", "source", "results", "changes_winner")] == [54.4, "Y", [at_y], True]
    assert "B wins by 0.9 at X. Y disagrees: it reports 54.4 for B" in answer["explanation"]

    rows = standing_rows(api)
    assert (counts(rows["A"]), counts(rows["B"]), rows["B"]["passed_over"]) == ((0, 1, 0), (1, 0, 0), [other])
    assert "sources_disagree" in codes(ok(api.get("/sota/bench/standings"))["caveats"])


def test_standings_add_up_the_verdicts_of_head_to_head(api):
    api.benchmark()
    random, methods = Random(7), "ABCDEF"
    results = [
        {"benchmark": "bench", "method": method, "evaluator": source, "values": {"Score": random.randint(1, 5)}}
        for method in methods
        for source in random.sample("WXYZ", random.randint(1, 3))
    ]
    ok(api.post("/results/batch", json={"results": results}))
    totals = {method: [0, 0, 0] for method in methods}
    for a, b in combinations(methods, 2):
        outcome = counts(contest(api, a, b)).index(1)
        totals[a][outcome] += 1
        totals[b][(1, 0, 2)[outcome]] += 1
    assert {method: list(counts(row)) for method, row in standing_rows(api).items()} == totals


def test_a_size_that_one_source_leaves_out_makes_no_second_contestant(api):
    api.benchmark()
    api.result("A", 60, {"parameters": "7B", "shots": 0})
    api.result("A", 70, {"shots": 5})
    api.result("B", 65, {"shots": 5})
    answer = contest(api)
    assert (counts(answer), answer["a"]["settings"]) == ((1, 0, 0), {"parameters": "7B"})


def test_each_pair_has_its_own_test(api):
    api.benchmark()
    for method, score in (("A", 60), ("B", 55)):
        api.result(method, score, uncertainty={"Score": {"stderr": 1}})
    answer = contest(api)
    test = answer["pairs"][0]["separation"]
    assert (answer["sign_test_p"], test["test"], test["separated"]) == (1, "unpaired_z", True)
    assert test["p_value"] == pytest.approx(2 * stats.norm.sf(5 / 2**0.5))


def test_repeats_are_tested_by_their_spread(api):
    api.benchmark()
    ours, theirs = [60, 61, 63], [55, 56, 56.5, 59]
    for method, scores in (("A", ours), ("B", theirs)):
        for seed, score in enumerate(scores):
            api.result(method, score, {"seed": seed})
    test = contest(api)["pairs"][0]["separation"]
    assert (test["test"], test["p_value"]) == (
        "welch_t",
        pytest.approx(stats.ttest_ind(ours, theirs, equal_var=False)[1]),
    )


@pytest.mark.parametrize("view", ["head-to-head?a=A&b=B", "standings"])
def test_a_median_of_results_without_source_or_seed_is_pointed_out(api, view):
    api.benchmark()
    for seed, (ours, theirs) in enumerate([(88.3, 80), (90.4, 81)]):
        api.result("A", ours)
        api.result("B", theirs, {"seed": seed})
    caveats = {caveat["code"]: caveat["message"] for caveat in ok(api.get(f"/sota/bench/{view}"))["caveats"]}
    assert "nor a seed: A, from 88.3, 90.4. If" in caveats["unsourced_repeats"]
