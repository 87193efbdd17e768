import shlex

import pytest
import sqlalchemy as sa

from tests.client import INSTRUCTION, MEDICAL, SCORE, body, codes, ok, standings
from tests.commands import run


def methods(board):
    return [[row["method"] for row in group["results"]] for group in board["groups"]]


@pytest.fixture
def small(api):
    api.benchmark()
    api.result("A", 1, {"shots": 5, "url": "a:b"}, paper_id="p", date="2025-03-04")
    api.result("B", 2, {"n-shot": "5", "url": "a:b"}, evaluator="Lab", provenance="third_party", date="2025")
    api.result("C", 3, {"Shots": 0.0}, paper_id="p", date="2026-01")
    api.result("D", 4, {"shots": ""})
    return api


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({}, [["B", "A"], ["C"], ["D"]]),
        ({"where": "num_fewshot:5"}, [["B", "A"]]),
        ({"where": "url:a:b"}, [["B", "A"]]),
        ({"where": "shots:"}, [["D"]]),
        ({"where": ["shots:0", "shots:5"]}, [["B", "A"], ["C"]]),
        ({"where": ["shots:0", "url:a:b"]}, []),
        ({"method": "a"}, [["A"]]),
        ({"method_contains": "b"}, [["B"]]),
        ({"paper": "p"}, [["C"], ["A"]]),
        ({"evaluator": "lab"}, [["B"]]),
        ({"provenance": "self_reported"}, [["D"]]),
        ({"date_from": "2025-02"}, [["C"], ["A"]]),
        ({"date_to": "2025"}, [["B", "A"]]),
        ({"ignore": "shots"}, [["B", "A"], ["D", "C"]]),
        ({"group_by": "url"}, [["B", "A"], ["D", "C"]]),
        ({"by_source": True}, [["C"], ["B"], ["A"], ["D"]]),
        ({"view": "flat"}, [["D", "C", "B", "A"]]),
        ({"top": 1}, [["B"], ["C"], ["D"]]),
    ],
    ids=str,
)
def test_each_parameter_selects_or_regroups(small, parameters, expected):
    assert methods(small.board(**parameters)) == expected


def test_ranks_are_among_the_results_that_pass(small):
    assert standings(small.board(method="A")) == [[(1, "A", 1)]]
    (filtered,) = small.board(method="A")["groups"]
    assert (filtered["results"][0]["rank_in_group"], filtered["size"], filtered["full_size"]) == (2, 1, 2)
    group = small.board()["groups"][0]
    assert small.board(group=group["id"])["groups"] == [group]
    assert small.board(view="flat")["groups"][0]["mixed"] == ["shots", "url"]


def test_a_group_cut_by_a_page_keeps_its_id_size_and_ranks(demo):
    (whole,), page = demo.board(MEDICAL)["groups"], demo.board(MEDICAL, page=3, page_size=5)
    assert page["groups"] == [whole | {"results": whole["results"][10:15]}]
    assert page["page"] == {"number": 3, "size": 5, "pages": 4, "loaded": 5, "total": 17}
    assert demo.board(MEDICAL, page=9)["groups"] == []


def test_a_tag_holds_until_the_next_write(small):
    tag = {"If-None-Match": small.get("/sota/bench").headers["ETag"]}
    assert small.get("/sota/bench", headers=tag).status_code == 304
    small.result("E")
    assert ok(small.get("/sota/bench", headers=tag), 200)["page"]["total"] == 5


def test_unrecorded_grader_never_joins_a_recorded_one_or_another_source(api):
    api.benchmark(required_settings=["grader"])
    for method, config, paper in [
        *[("A", {"judge": "g"}, "p"), ("B", {"grader": "G"}, "q")],
        *[("C", {}, "p"), ("D", {"grader": None}, "p"), ("E", {}, "q"), ("F", {}, None), ("G", {}, None)],
    ]:
        api.result(method, ord(method), config, paper_id=paper)
    board = api.board()
    assert [(g["size"], g["source"], g["not_recorded"], g["comparability"]) for g in board["groups"]] == [
        (2, None, [], "matched"),
        (2, "p", ["grader"], "same_source"),
        (1, "q", ["grader"], "same_source"),
        *[(1, None, ["grader"], "unverified")] * 2,
    ]
    assert "required_setting_missing" in codes(board["caveats"])
    assert api.board(view="flat")["groups"][0]["mixed"] == ["grader", "source"]


def test_the_default_metric_is_the_first_with_a_direction(api):
    api.benchmark(metrics=[{"name": "Params"}, {"name": "Oddness"}, {"name": "WER"}])
    api.result("A", values={"Params": 1, "Oddness": 1, "WER": 9})
    assert (api.board()["metric"]["name"], codes(api.board()["caveats"])[0]) == ("WER", "assumed_direction")
    board = api.board(metric="oddness")
    assert (standings(board), codes(board["caveats"])[0]) == ([[(None, "A", 1)]], "unknown_direction")


def test_rank_ranges_need_one_kind_of_uncertainty_throughout(api):
    api.benchmark()
    for method, score in [("A", 60), ("B", 58), ("C", 50)]:
        api.result(method, score, uncertainty={"Score": {"stderr": 1}})

    def ranges():
        return [row["rank_range"] for row in api.board()["groups"][0]["results"]]

    assert ranges() == [{"best": 1, "worst": 2}, {"best": 1, "worst": 2}, {"best": 3, "worst": 3}]
    api.result("D", 1, uncertainty={"Score": {"plus_minus": 1, "run_sd": 1, "runs": 3}})
    assert ranges() == [None] * 4


@pytest.mark.parametrize(
    ("results", "code"),
    [
        ([body("A", 0.6), body("B", 71)], "mixed_scales"),
        ([body("A", 1, paper_id="p"), body("A", 2, paper_id="p")], "possible_duplicates"),
        ([body("A", 1, paper_id="p"), body("A", 2, paper_id="q")], "sources_disagree"),
        ([body("A", 1, {"seed": 1}, paper_id="p"), body("A", 2, {"seed": 2}, paper_id="p")], None),
        ([body("A", 1, paper_id="p"), body("A", 1, paper_id="q")], None),
        ([body("A", 101), body("B", 99)], None),
        ([body(name, uncertainty={"Score": {"examples": 40}}) for name in "AB"], None),
        ([body("A", 1, {"shots": n}, uncertainty={"Score": {"examples": n}}) for n in (40, 50)], None),
    ],
)
def test_caveats_come_from_the_data(api, results, code):
    api.benchmark()
    ok(api.post("/results/batch", json={"results": results}))
    assert codes(api.board()["caveats"]) == [*filter(None, [code]), "not_exhaustive"]


def caveat(board, code):
    return next((found["message"] for found in board["caveats"] if found["code"] == code), None)


def test_scores_on_different_numbers_of_examples_get_a_caveat(api):
    api.benchmark()
    for method, score, examples in (("Alder", 90, 1000), ("Birch", 95, 40)):
        api.result(method, score, uncertainty={"Score": {"examples": examples}})
    assert "Birch on 40, Alder on 1,000" in caveat(api.board(), "unequal_examples")


@pytest.mark.parametrize(
    ("metric", "value", "flagged"),
    [
        ({"name": "Score", "unit": "FRACTION"}, 1.7, True),
        ({"name": "Score", "unit": "FRACTION"}, 1, False),
        ({"name": "Score", "unit": "FRACTION", "min": -1}, -0.1, False),
        ({"name": "acc_norm"}, 170, True),
        ({"name": "acc_norm"}, 1.7, False),
        ({"name": "Accuracy", "unit": "PERCENT"}, -1, True),
        ({"name": "Accuracy drop", "unit": "PERCENT"}, -1, False),
        ({"name": "WER", "unit": "PERCENT"}, 120, False),
    ],
)
def test_a_share_outside_its_range_gets_a_caveat(api, metric, value, flagged):
    api.benchmark(metrics=[metric])
    api.result("Alder", values={metric["name"]: value})
    assert (f"Alder ({value})" in (caveat(api.board(), "out_of_range") or "")) == flagged


def test_a_direction_against_a_well_known_name_is_disputed_until_its_command_is_run(api):
    api.benchmark(metrics=[{"name": "Word error", "direction": "higher"}, SCORE | {"direction": "lower"}])
    assert caveat(api.board(metric="Score"), "direction_disputed") is None
    run(api, *shlex.split(caveat(api.board(), "direction_disputed").partition(": likewise ")[2]))
    assert (api.board()["metric"]["direction"], caveat(api.board(), "direction_disputed")) == ("lower", None)


def test_hints_name_the_setting_to_ignore_and_one_that_restates_the_method(demo):
    assert [(hint["code"], hint["key"]) for hint in demo.board(INSTRUCTION)["hints"]] == [
        ("ignore_joins_groups", "Actor Model")
    ]
    ok(demo.patch(f"/benchmarks/{INSTRUCTION}", json={"roles": {"RL Algorithm": "condition"}}))
    assert ("restates_method", "RL Algorithm") in [(h["code"], h["key"]) for h in demo.board(INSTRUCTION)["hints"]]


def test_the_published_healthbench_figures_agree_with_the_formula_and_stay_apart(demo):
    raw, adjusted = (demo.board("healthbench", metric=name) for name in ("Raw score", "Adjusted score"))
    assert (methods(raw)[0][0], methods(adjusted)[0][-1]) == ("gpt-5.1", "gpt-5.1")
    o3 = raw["groups"][1]["results"][0]
    assert (o3["value"], o3["uncertainty"]) == (59.9, {"Raw score": {"run_sd": 0.16, "runs": 16}})
    assert [group["size"] for group in demo.board("healthbench-professional")["groups"]] == [6, 2, 1]
    for variant in ("", "-hard", "-consensus", "-professional"):
        caveats = codes(demo.board(f"healthbench{variant}", metric="Adjusted score")["caveats"])
        assert caveats == ["required_setting_missing", "does_not_mean", "not_exhaustive"]


def test_a_board_takes_as_many_queries_for_a_thousand_results_as_for_400(api):
    counts = []
    # A board of up to 300 takes one.
    for size in (400, 1000):
        slug = api.benchmark(f"Size {size}", [SCORE])
        results = [body(f"M{n}", n, {"shots": n % 7}, benchmark=slug, paper_id=f"p{n}") for n in range(size)]
        ok(api.post("/results/batch", json={"results": results}))
        statements = []

        def count(*event, statements=statements):
            statements.append(event[2])

        sa.event.listen(sa.Engine, "before_cursor_execute", count)
        try:
            assert api.board(slug, page_size=1000)["page"]["loaded"] == size
        finally:
            sa.event.remove(sa.Engine, "before_cursor_execute", count)
        counts.append(len(statements))
    assert 0 < counts[0] == counts[1]
