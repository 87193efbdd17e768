"""Per-example scores that are imported with their results."""

import hashlib
import io
import json

import pytest

from app.domain.access import OPERATOR
from app.domain.runs.example_scores import ExampleScores
from app.domain.terms import Outcome
from app.schemas.results.result import Result, ResultIn
from app.services.operations.dumps import dump, restore
from app.services.results.outcomes import Recorded
from app.services.runs.imported_runs import attach_scores
from tests.client import body, codes, ok
from tests.runs.tables import compared, load, results, table

TABLE = table(alder=[1, 1, 1, 0], birch=[0, 1, 0, 0])
# The same figures, from other examples.
SHUFFLED = table(alder=[1, 1, 1, 0], birch=[0, 0, 0, 1])
# The same results, without their scores.
FIGURES = [
    body(method) | {"values": {"score": value}, "uncertainty": {"score": {"stderr": 0.25, "examples": 4}}}
    for method, value in (("alder", 0.75), ("birch", 0.25))
]


def post_figures(api, headers=None):
    api.benchmark(metrics=[{"name": "score", "direction": "higher"}], headers=headers)
    return [ok(api.post("/results", json=sent, headers=headers))["result"]["id"] for sent in FIGURES]


def record(api):
    runs = ok(compared(api))["runs"]
    return runs and (runs["wins"], runs["losses"], runs["ties"])


def listed_runs(api):
    return ok(api.get("/runs"))["page"]["total"]


def attach(api, values, scores, **fields):
    """Posts a result, attaches scores to it as an import would, and gives what the import would report."""
    sent = body(**fields) | {"values": values}
    recorded = Recorded(Outcome.UNCHANGED, Result.model_validate(ok(api.post("/results", json=sent))["result"]))
    given = {name: ExampleScores([f"q{n}" for n in range(len(own))], own) for name, own in scores.items()}
    with api.registry.writing(OPERATOR) as write:
        attach_scores(write, recorded, ResultIn.model_validate(sent), given)
    return recorded


def test_the_scores_are_a_completed_run_with_an_export_and_a_digest(api):
    assert (load(api, TABLE)["created"], record(api)) == (2, (2, 0, 2))
    result = results(api)["alder"]
    run = ok(api.get(path := f"/runs/{result['run_id']}"))
    assert (run["status"], run["result_id"], run["progress"]["graded"]) == ("completed", result["id"], 4)
    assert (run["scores"]["raw"]["value"], run["scores"]["raw"]["stderr"]) == (0.75, 0.25)
    export = api.get(f"{path}/export").content
    assert export.splitlines()[3] == b'{"example_id":"q03","repeat":1,"score":0.0,"tags":[]}'
    assert run["digest"] == hashlib.sha256(export).hexdigest()
    (example,) = ok(api.get(f"{path}/examples", params={"example_id": "q02"}))["items"]
    assert (example["example_id"], example["score"]) == ("q02", 1)
    assert "differs_from_run" not in codes(ok(api.get(f"/results/{result['id']}/evidence"))["not_established"])


def test_importing_them_again_changes_nothing(api):
    load(api, TABLE)
    again = load(api, TABLE)
    assert (again["id"], again["unchanged"], again["warnings"], listed_runs(api)) == (None, 2, [], 2)


def test_each_metric_keeps_its_own_scores(api):
    load(api, table("em,f1", alder=["1,1", "0,0.5"], birch=["0,0.25", "0,0.5"]))
    assert [ok(compared(api, metric=name))["runs"]["paired"]["delta"] for name in ("em", "f1")] == [0.5, 0.375]
    path = f"/runs/{results(api)['alder']['run_id']}"
    assert [(one["metric"], one["value"]) for one in ok(api.get(path))["scores"]["other_metrics"]] == [("f1", 0.75)]
    assert json.loads(api.get(f"{path}/export").text.splitlines()[1])["other_scores"] == {"f1": 0.5}


def test_scores_follow_their_figure_into_the_metrics_unit(api):
    api.benchmark()
    load(api, TABLE, unit="FRACTION")
    answer = ok(compared(api))
    assert (answer["delta"], answer["runs"]["paired"]["delta"], answer["runs"]["exact_p"]) == (50, 50, 0.5)


def test_scores_on_another_scale_are_not_clipped(api):
    load(api, table(alder=[7, 9], birch=[-4, 2]))
    assert ok(api.get(f"/runs/{results(api)['birch']['run_id']}"))["scores"]["raw"]["value"] == -1


@pytest.mark.parametrize(
    ("value", "scores", "examples", "reason"),
    [
        (66.7, [1, 1, 0], 3, None),
        (66.7, [100, 100, 0], None, None),
        (66.6, [1, 1, 0], None, "their mean is 0.666667, and the reported figure is 66.6"),
        (100, [1, 1, 1], 100, "they cover 3 of its 100 examples"),
    ],
)
def test_scores_are_attached_only_if_they_add_up(api, value, scores, examples, reason):
    api.benchmark()
    recorded = attach(api, {"Score": value}, {"Score": scores}, uncertainty={"Score": {"examples": examples}})
    result = results(api)["A"]
    assert (result["value"], result["run_id"] is None) == (value, reason is not None)
    assert [warning.message.partition("left out: ")[2] for warning in recorded.warnings] == [f"{reason}."] * bool(
        reason
    )
    gaps = codes(ok(api.get(f"/results/{result['id']}/evidence"))["not_established"])
    assert ("no_grades" in gaps, "differs_from_run" in gaps) == (reason is not None, False)


def test_scores_that_arrive_later_attach_to_the_result_and_can_be_undone(api):
    ids = post_figures(api)
    later = load(api, TABLE)
    assert (later["created"], later["updated"], record(api)) == (0, 2, (2, 0, 2))
    assert [row["id"] for row in results(api).values()] == ids
    ok(api.post(f"/imports/{later['id']}/undo"))
    assert (record(api), listed_runs(api)) == (None, 0)
    assert [row["id"] for row in results(api).values()] == ids


def test_only_the_owner_or_a_curator_adds_scores(api):
    ada, bo = api.signed("contributor", "ada"), api.signed("contributor", "bo")
    post_figures(api, ada)
    warning = next(one for one in load(api, TABLE, bo)["warnings"] if one["code"] == "example_scores_left_out")
    assert ("only 'ada'" in warning["message"], record(api)) == (True, None)
    load(api, TABLE)
    assert {run["submitted_by"] for run in ok(api.get("/runs"))["items"]} == {"ada"}


def test_an_undone_import_takes_its_runs_and_they_come_back_with_it(api):
    ok(api.post(f"/imports/{load(api, TABLE)['id']}/undo"))
    assert (ok(api.get("/results"))["items"], listed_runs(api)) == ([], 0)
    load(api, TABLE)
    assert (record(api), listed_runs(api)) == ((2, 0, 2), 2)


@pytest.mark.parametrize(
    ("new", "counts"), [(SHUFFLED, (3, 1, 0)), (table(alder=[1, 1, 1, 0], birch=[1] * 4), (0, 1, 3))]
)
def test_a_new_version_replaces_the_scores_and_its_undo_brings_them_back(api, new, counts):
    second = load(api, new, replace=load(api, TABLE)["id"])
    assert record(api) == counts
    ok(api.post(f"/imports/{second['id']}/undo"))
    assert (record(api), listed_runs(api)) == ((2, 0, 2), 2)


def test_other_scores_for_the_same_figure_need_a_replacement(api):
    load(api, TABLE)
    assert "example_scores_left_out" in codes(load(api, SHUFFLED)["warnings"])
    assert record(api) == (2, 0, 2)


def test_a_corrected_figure_no_longer_uses_its_scores(api):
    load(api, TABLE)
    path = f"/results/{results(api)['alder']['id']}"
    ok(api.patch(path, json={"values": {"score": 0.8}, "reason": "Regraded."}))
    assert ok(compared(api))["runs"]["paired"] is None
    assert ok(compared(api, path="/compare/examples"), 422)["code"] == "no_example_scores"
    assert "differs_from_run" in codes(ok(api.get(f"{path}/evidence"))["not_established"])


def test_the_scores_outlast_a_renamed_metric_and_a_unit_given_later(api):
    load(api, TABLE)
    ok(api.patch("/benchmarks/bench/metrics/score", json={"name": "Accuracy", "unit": "FRACTION"}))
    assert record(api) == (2, 0, 2)


def test_a_dump_restores_them(api, api_with):
    load(api, TABLE)
    dump(api.registry, file := io.BytesIO())
    copy = api_with()
    with copy.registry.database.writing() as connection:
        for name in ("changes", "tokens"):
            connection.exec_driver_sql(f"DELETE FROM {name}")
    file.seek(0)
    restore(copy.registry, file)
    copy.headers.update(copy.ANONYMOUS)
    path = f"/runs/{results(api)['alder']['run_id']}/export"
    assert (record(copy), copy.get(path).content) == ((2, 0, 2), api.get(path).content)


THIRDS = table(alder=[1, 1, 0], birch=[0, 1, 0])


@pytest.mark.parametrize("earlier", ["model,score\nalder,0.66\n", "model,shots,score\nalder,5,0.667\n"])
def test_a_long_table_leaves_other_figures_and_settings_alone(api, earlier):
    load(api, earlier)
    assert load(api, THIRDS)["created"] == 2


def test_a_long_table_attaches_to_the_rounded_figures_that_came_first(api):
    load(api, "model,score\nalder,66.7%\nbirch,33.3%\n")
    later = load(api, THIRDS, unit="FRACTION")
    assert (later["created"], later["updated"], record(api)) == (0, 2, (1, 0, 2))
    assert [row["value"] for row in results(api).values()] == [66.7, 33.3]
    again = load(api, THIRDS, unit="FRACTION")
    assert (again["unchanged"], "example_scores_left_out" in codes(again["warnings"])) == (2, False)
    ok(api.post(f"/imports/{later['id']}/undo"))
    assert (record(api), len(results(api))) == (None, 2)
