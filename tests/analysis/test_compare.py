import pytest

from tests.client import INSTRUCTION, REWARD, SCORE, codes, ok, refused


def compare(api, a, b, **parameters):
    return ok(api.get("/compare", params={"a": a, "b": b, **parameters}))


def id_of(api, slug, value):
    return next(row["id"] for group in api.board(slug)["groups"] for row in group["results"] if row["value"] == value)


def test_a_larger_model_is_no_win(demo):
    answer = compare(demo, id_of(demo, INSTRUCTION, 76.2), id_of(demo, INSTRUCTION, 76.1))
    assert (answer["verdict"], answer["delta"], answer["separation"]) == ("not_comparable", None, None)
    assert answer["differences"][0] == {"key": "Actor Model", "role": "condition", "a": "Qwen3-14B", "b": "Qwen3-8B"}
    assert [found["role"] for found in answer["differences"]] == ["condition", "method"]
    assert "the conditions (Actor Model) changed" in answer["explanation"]


def test_the_delta_is_the_one_that_a_person_would_write(demo):
    answer = compare(demo, id_of(demo, INSTRUCTION, 78.8), id_of(demo, INSTRUCTION, 76.2))
    assert (answer["verdict"], answer["delta"]) == ("comparable", 2.6)
    assert answer["explanation"].startswith("Only the method (Alternating RL against Scalarized RL) changed.")


def test_another_benchmark_or_a_missing_metric_is_the_reason(demo):
    mine, other = id_of(demo, INSTRUCTION, 78.8), id_of(demo, REWARD, 63.8)
    assert "different benchmarks" in compare(demo, mine, other)["explanation"]
    untimed = compare(demo, mine, id_of(demo, INSTRUCTION, 76.2), metric="Time/step (s)")
    assert untimed["verdict"] == "not_comparable"
    assert "no value of 'Time/step (s)'" in untimed["explanation"]
    refused(demo.get("/compare", params={"a": mine, "b": mine, "metric": "Nope"}), 404, "'Score'")
    refused(demo.get("/compare", params={"a": mine, "b": "nope"}), 404, "nope")


def test_vendors_lead_reverses_under_one_evaluator(demo):
    def pair(first, second):
        return compare(demo, f"healthbench-professional-{first}", f"healthbench-professional-{second}")

    vendors = pair("anthropic-claude-opus-5-5", "openai-gpt-6-astra")
    assert vendors["verdict"] == "not_comparable"
    assert "does_not_mean" in codes(vendors["caveats"])
    alike = pair("artificial-analysis-claude-opus-5-5", "artificial-analysis-gpt-6-astra")
    assert (alike["verdict"], alike["delta"], alike["metric"]["name"]) == ("comparable", -6.1, "Adjusted score")


@pytest.mark.parametrize(
    ("config", "required", "verdict"),
    [
        ({"shots": 5}, [], "unverified"),
        ({"harness": "h"}, [], "comparable"),
        ({"harness": "h"}, ["grader"], "not_comparable"),
        ({"judge": "g"}, ["grader"], "comparable"),
    ],
)
def test_the_verdict_is_the_label_that_the_two_alone_would_get(api, config, required, verdict):
    api.benchmark(required_settings=required)
    assert compare(api, api.result("A", 1, config, paper_id="p"), api.result("B", 2, config, paper_id="q"))[
        "verdict"
    ] == (verdict)


def test_a_new_grader_changes_only_the_measurement(api):
    api.benchmark()
    answer = compare(api, api.result("A", 1, {"judge": "x", "seed": 1}), api.result("A", 2, {"judge": "y"}))
    assert answer["explanation"].startswith("Only the measurement (judge) changed.")
    assert answer["differences"][1] == {"key": "seed", "role": "note", "a": 1, "b": None}


def test_separation_needs_the_same_kind_of_uncertainty_on_both_sides(api):
    api.benchmark(metrics=[SCORE])
    a, b, c = (
        api.result(name, score, uncertainty={"Score": spread})
        for name, score, spread in [
            ("A", 60, {"stderr": 3}),
            ("B", 50, {"stderr": 4}),
            ("C", 9, {"run_sd": 1, "runs": 4}),
        ]
    )
    separation = compare(api, a, b)["separation"]
    assert (separation["test"], separation["separated"]) == ("unpaired_z", True)
    assert separation["p_value"] == pytest.approx(0.0455, abs=1e-4)  # z = 10 / 5
    assert "between runs" in separation["does_not_cover"]
    assert compare(api, a, c)["separation"] is None


def test_a_setting_called_source_is_a_setting(api):
    api.benchmark(required_settings=["grader"])
    a, b = (api.result(config={"Source": text}) for text in ("web", "books"))
    assert "they differ in 'Source'" in compare(api, a, b)["explanation"]
    assert api.board(view="flat")["groups"][0]["mixed"] == ["Source"]


def test_an_interval_that_a_correction_left_behind_is_not_used(api):
    api.benchmark()
    a, b = (
        api.result(name, value, uncertainty={"Score": {"low": value - 1, "high": value + 1, "level": 0.95}})
        for name, value in (("A", 60), ("B", 50))
    )
    assert compare(api, a, b)["separation"]["separated"]
    ok(api.patch(f"/results/{a}", json={"values": {"Score": 50}, "reason": "Misread."}))
    assert compare(api, a, b)["separation"] is None
    assert [row["rank_range"] for row in api.board()["groups"][0]["results"]] == [None, None]


def test_the_sentence_rounds_a_gap_that_the_delta_keeps_whole(api):
    api.benchmark()
    api.result("A", 66.66666666666667, id="a")
    api.result("B", 50, id="b")
    answer = compare(api, "a", "b")
    assert answer["delta"] == 16.66666666666667
    assert "ahead by about 16.6667." in answer["explanation"]
