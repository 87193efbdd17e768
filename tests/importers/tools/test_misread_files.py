"""Invented files of the kinds that were once ranked together or misread, from import to board."""

from pathlib import Path

import pytest

from tests.client import codes, ok, standings

CASES = Path(__file__).parent / "cases"


def send(api, *names, **options):
    return [ok(api.upload((CASES / name).read_bytes(), name, **options)) for name in names]


@pytest.mark.parametrize(
    ("first", "second", "scores"),
    [
        ("inspect_full.json", "inspect_unscored.json", [0.8, 1.0]),
        ("dataset_a.json", "dataset_b.json", [0.3, 0.4]),
        ("process_a.json", "process_b.json", [0.4, 0.6]),
        ("lighteval_a.json", "lighteval_b.json", [0.3, 0.6]),
        ("lighteval_suite_a.json", "lighteval_suite_b.json", [0.3, 0.6]),
        ("card_type_a.md", "card_type_b.md", [40, 47]),
    ],
)
def test_unlike_runs_are_on_one_board_and_each_first_in_its_own_group(api, first, second, scores):
    [slug] = {slug for report in send(api, first, second) for slug in report["benchmarks"]}
    groups = standings(api.board(slug))
    assert sorted([(rank, value) for rank, _, value in group] for group in groups) == [[(1, score)] for score in scores]


def test_shots_in_a_lighteval_key_are_a_setting(api):
    send(api, "lighteval_new.json", "lighteval_new0.json")
    groups = api.board("quiz")["groups"]
    assert {group["conditions"]["shots"]: group["results"][0]["value"] for group in groups} == {5: 0.3, 0: 0.5}


def test_a_scorer_used_twice_gives_one_group_for_each_grader(api):
    send(api, "inspect_two_a.json", "inspect_two_b.json")
    board = api.board("quiz")
    assert dict(zip((group["conditions"]["grader"] for group in board["groups"]), standings(board), strict=True)) == {
        "j/big": [(1, "acme/b", 0.6), (2, "acme/a", 0.5)],
        "j/small": [(1, "acme/b", 0.8), (2, "acme/a", 0.7)],
    }


def test_a_grouped_metric_leads_with_all_samples_and_their_error(api):
    send(api, "inspect_grouped.json")
    assert standings(api.board("pond-quiz")) == [[(1, "lab/heron", 0.7)]]
    [result] = ok(api.get("/results"))["items"]
    assert result["values"] == {"all": 0.7, "frogs": 0.6, "fish": 0.8}
    errors = {metric: spread["stderr"] for metric, spread in result["uncertainty"].items()}
    assert errors == {"all": 0.03, "frogs": 0.05, "fish": 0.04}


def test_samples_that_were_scored_despite_an_error_are_not_left_out(api):
    reports = send(api, "inspect_full.json", "inspect_score_on_error.json")
    assert [report["warnings"] for report in reports] == [[], []]
    assert standings(api.board("quiz")) == [[(1, "acme/full", 0.8), (2, "acme/onerror", 0.7)]]


def test_a_default_config_is_no_part_of_a_name(api):
    send(api, "card_default_a.md", "card_default_b.md")
    assert standings(api.board("retrieval-on-quiz")) == [[(1, "model-a", 61), (2, "model-b", 58)]]


def test_an_accuracy_above_one_has_a_caveat(api):
    send(api, "inspect_full.json")
    assert "out_of_range" not in codes(api.board("quiz")["caveats"])
    send(api, "inspect_range.json")
    [added] = [caveat for caveat in api.board("quiz")["caveats"] if caveat["code"] == "out_of_range"]
    assert "1.7" in added["message"]


def test_a_flag_that_contradicts_a_well_known_name_is_disputed(api):
    first, _ = send(api, "ter_good.json", "ter_poor.json")
    assert "direction_disputed" in codes(first["warnings"])
    [caveat] = [caveat for caveat in api.board("quiz")["caveats"] if caveat["code"] == "direction_disputed"]
    assert "likewise edit quiz --direction ter=lower" in caveat["message"]


@pytest.mark.parametrize("options", [{}, {"unit": "ppl=SCALAR"}])
def test_a_tools_unit_never_relabels_stored_values(api, options):
    api.benchmark("quiz", [{"name": "acc"}])
    ok(api.post("/results", json={"benchmark": "quiz", "method": "old", "values": {"acc": 55}}))
    [report] = send(api, "dataset_a.json", **options)
    assert [metric["unit"] for metric in ok(api.get("/benchmarks/quiz"))["metrics"]] == [None]
    assert any("unit" in warning["message"] and "FRACTION" in warning["message"] for warning in report["warnings"])
