import pytest

from app.domain.errors import Invalid
from app.importers.zstd_zipfile import zipfile
from tests.client import codes, refused
from tests.importers.reading import groups_of, read
from tests.importers.tools.files import archive, inspect, inspect_score
from tests.importers.tools.trying import only, read_json, share_a_group


@pytest.mark.parametrize("log", [inspect(), archive(inspect()), archive(inspect(), zipfile.ZIP_DEFLATED)], ids=range(3))
def test_a_log_gives_its_score_under_the_plain_name_of_its_task(log):
    result = only(log)
    assert (result.benchmark, result.method, result.date) == ("sums", "lab/a", "2025-02-03")
    assert result.values == {"accuracy": 0.75}
    assert result.uncertainty["accuracy"].model_dump() == {"stderr": 0.25, "examples": 4}


@pytest.mark.parametrize(
    ("log", "reason"),
    [
        (archive(inspect(status="cancelled")), "status is 'cancelled'"),
        (archive(inspect() | {"invalidated": True}), "invalidated"),
        (archive(inspect(results={"scores": []})), "no scores"),
        (archive(None), "has not finished"),
        (archive(inspect())[:-30], "cut short"),
    ],
    ids=range(5),
)
def test_what_is_not_a_result_is_refused_with_the_reason(log, reason):
    with pytest.raises(Invalid, match=reason):
        read(log)


def test_a_header_that_unpacks_past_the_limit_is_refused(api_with):
    api = api_with(max_unpacked_bytes=10_000)
    refused(api.upload(archive(inspect(padding=" " * 20_000))), 413, "LIKEWISE_MAX_UNPACKED_BYTES")


@pytest.mark.parametrize(
    "log",
    [
        inspect(model_roles={"grader": {"model": "lab/judge", "config": {"max_connections": 3}}}),
        inspect(scores=[inspect_score(params={"model": "lab/judge"})], model_roles={"grader": "lab/unused"}),
        inspect(scores=[inspect_score(params={"grader_model": {"model": "lab/judge"}})]),
        inspect(scores=[inspect_score(params={"model": None})], task_args={"judge_llm": "lab/judge"}),
    ],
)
def test_the_grader_is_found_wherever_it_is(log):
    assert only(log).config["grader"] == "lab/judge"


def test_models_that_graded_themselves_are_not_ranked_together():
    scores = [inspect_score("model_graded_qa")]
    assert not share_a_group(inspect(scores=scores), inspect("lab/b", scores))
    assert codes(notice.model_dump() for notice in read_json(inspect(scores=scores)).warnings) == [
        "grader_not_recorded"
    ]


def test_models_under_one_protocol_share_a_group():
    plan = {
        "steps": [{"solver": "generate", "params": {"tool_calls": "loop", "kwargs": {}}}],
        "config": {"max_connections": 9, "reasoning_effort": "high", "seed": 3, "timeout": 60},
    }
    other = inspect(
        "lab/b",
        [inspect_score(reducer="mean")],
        plan=plan,
        run_id="r2",
        packages={"inspect_ai": "0.3.200"},
        model_args={"device": "cuda:0"},
        config={"epochs": 1, "max_tasks": 4, "log_images": False},
        task_args={"cot": False, "subjects": []},
        task_args_passed={},
    )
    assert share_a_group(inspect(), other)


@pytest.mark.parametrize(
    "other",
    [
        inspect(task="some_package/sums_5_shot"),
        inspect(task_args={"fewshot": 5}),
        inspect(task_args={"variant": "hard"}),
        inspect(task_args={"timeout": 5}),
        inspect(task_args={"cot": False}),
        inspect(model_roles={"grader": {"model": "lab/judge"}}),
        inspect(config={"limit": 2}),
        inspect(config={"epochs": 3}),
        inspect(config={"token_limit": 1000}),
        inspect(dataset={"samples": 3, "sample_ids": [1, 2, 3]}),
        inspect(model_generate_config={"temperature": 1}),
        inspect(plan={"steps": [{"solver": "generate", "params": {"template": "Think first."}}]}),
    ],
)
def test_another_protocol_is_another_group(other):
    assert not share_a_group(inspect(), other)


def test_subsets_of_one_size_share_a_group_only_if_they_hold_the_same_samples():
    first, same, other = (inspect(dataset={"samples": 4, "sample_ids": ids}) for ids in ([1, 2], [2, 1], [3, 4]))
    assert share_a_group(first, same)
    assert not share_a_group(first, other)


def test_scores_that_differ_only_by_reducer_are_all_kept_and_kept_apart():
    scores = [inspect_score(metrics={"accuracy": v}, reducer=name) for name, v in (("mean", 0.5), ("pass_at_2", 0.8))]
    log = inspect(scores=scores, config={"epochs": 2}, dataset={"samples": 4}, results={"total_samples": 8})
    (best,), (mean,) = groups_of(read_json(log))
    assert (mean.values, best.values) == ({"accuracy": 0.5}, {"accuracy": 0.8})
    assert mean.uncertainty["accuracy"].examples == 4


def test_each_standard_error_goes_with_its_own_metric_and_a_deviation_is_none():
    metrics = {"strict_acc": 0.5, "strict_stderr": 0.1, "mean": 3, "std": 2}
    result = only(inspect(scores=[inspect_score(metrics=metrics), inspect_score("tone", scorer="match")]))
    assert result.values == {"strict_acc": 0.5, "mean": 3, "std": 2, "tone accuracy": 0.75}
    assert [spread.stderr for spread in result.uncertainty.values()] == [0.1, None, None, 0.25]


def test_failed_samples_are_reported():
    found = read_json(inspect(scores=[inspect_score(scored_samples=3)], results={"completed_samples": 3}))
    assert [notice.code for notice in found.warnings] == ["samples_failed", "subset_not_recorded"]
    assert found.results[0].uncertainty["accuracy"].examples == 3


def samples(*values, inputs="abcd", epoch=1):
    return [
        {"id": id, "epoch": epoch, "input": inputs[id - 1], "scores": {"match": {"value": value}}}
        for id, value in enumerate(values, start=1)
    ]


@pytest.mark.parametrize(
    "other",
    [
        inspect("lab/b", [inspect_score(scored_samples=3, unscored_samples=1)]),
        inspect("lab/b", results={"completed_samples": 3}),
        inspect("lab/b", results={"early_stopping": {"manager": "patience"}}),
        inspect("lab/b", dataset={"name": "other/sums", "samples": 4}),
        inspect("lab/b", config={"token_limit_type": "output"}),
        inspect("lab/b", config={"approval": {"approvers": [{"name": "human"}]}}),
        inspect("lab/b", config={"an_option_of_next_year": 2}),
        inspect("lab/b", model_generate_config={"fallback_models": ["lab/c"]}),
        inspect("lab/b") | {"config_updates": [{"changes": [{"config": "eval", "name": "time_limit", "value": 9}]}]},
    ],
)
def test_other_samples_data_or_limits_are_another_group(other):
    assert not share_a_group(inspect(), other)


def test_how_a_run_was_scheduled_and_logged_is_no_difference():
    config = {"max_samples": 9, "retry_on_error": 2, "fail_on_error": 0.1, "log_buffer": 5, "sample_shuffle": 3}
    other = inspect("lab/b", config=config | {"token_limit_type": "all"}, sandbox={"type": "k8s"}, tags=["nightly"])
    updates = [{"changes": [{"config": "generate", "name": "max_connections", "value": 9}]}]
    assert share_a_group(inspect(), other | {"config_updates": updates})


def test_runs_with_unscored_samples_meet_only_if_the_same_were_scored():
    def log(model, *values):
        return inspect(model, [inspect_score(scored_samples=3)]) | {"samples": samples(*values)}

    nan = float("nan")
    assert share_a_group(log("lab/a", 1, 1, 0, nan), log("lab/b", 0, 1, 0, nan))
    assert not share_a_group(log("lab/a", 1, 1, 0, nan), log("lab/b", nan, 1, 0, 1))
    assert not share_a_group(log("lab/a"), log("lab/b"))


@pytest.mark.parametrize(
    ("ids", "config"), [([1, 2], {}), ([1, 2], {"sample_shuffle": 3}), ([2, 1], {"sample_id": [2, 1]})]
)
def test_ids_given_after_a_shuffle_do_not_show_that_samples_are_the_same(ids, config):
    def log(model, inputs):
        dataset = {"samples": 4, "sample_ids": ids, "shuffled": True}
        return inspect(model, dataset=dataset, config=config) | {"samples": samples(1, 0, inputs=inputs)}

    assert share_a_group(log("lab/a", "ab"), log("lab/b", "ba"))
    assert not share_a_group(log("lab/a", "ab"), log("lab/b", "cd"))
    assert not share_a_group(log("lab/a", "ab"), inspect("lab/b", dataset={"samples": 4, "sample_ids": ids}))


def test_a_graders_revision_matters_and_how_it_was_reached_does_not():
    def log(**grader):
        return inspect(model_roles={"grader": {"model": "lab/judge", **grader}})

    assert share_a_group(log(), log(args={"device_map": "auto"}, config={"timeout": 60}))
    assert not share_a_group(log(), log(args={"revision": "step9"}))


def test_a_board_opens_on_the_headline_that_the_task_names(api):
    scores = [inspect_score(), inspect_score("choice", {"accuracy": 0.5, "mean": 0.25})]
    api.upload(archive(inspect(scores=scores, headline_metric={"scorer": "choice", "metric": "mean"})))
    assert api.board("sums")["metric"]["name"] == "mean"


def test_an_unreduced_metric_does_not_take_the_first_reducer():
    scores = [inspect_score(reducer="max", scored_samples=4), inspect_score(metrics={"rate": 0.5}, scored_samples=8)]
    found = read_json(inspect(scores=scores, config={"epochs": 2, "epochs_reducer": ["max"]}))
    assert [(r.config["reducer"], r.values, "subset" in r.config) for r in found.results] == [
        ("max", {"accuracy": 0.75}, False),
        ("none", {"rate": 0.5}, False),
    ]


def test_a_clustered_error_and_an_interval_are_uncertainty():
    metrics = {
        "accuracy": {"value": 0.75},
        "stderr": {"value": 0.1},
        "stderr2": {"name": "stderr", "value": 0.2, "params": {"cluster": "passage"}},
        "lower": {"group": "ci", "value": 0.5, "params": {"level": 0.9}},
        "upper": {"group": "ci", "value": 1.0, "params": {"level": 0.9}},
    }
    found = read_json(inspect(scores=[{"name": "match", "metrics": metrics}]))
    [result] = found.results
    assert result.values == {"accuracy": 0.75}
    spread = {"stderr": 0.2, "examples": 4, "low": 0.5, "high": 1.0, "level": 0.9}
    assert result.uncertainty["accuracy"].model_dump() == spread
    assert [skipped.where for skipped in found.skipped] == ["scorer 'match', 'stderr'"]


def test_grouped_errors_find_their_slices_in_either_order():
    def grouped(inner, name, value):
        return {
            "name": name,
            "group": "grouped",
            "value": value,
            "params": {"metric": {"name": inner}, "group_key": "k"},
        }

    metrics = {
        "level1": grouped("stderr", "level1", 0.2),
        "all": grouped("stderr", "all", 0.1),
        "level12": grouped("accuracy", "level1", 0.5),
        "all2": grouped("accuracy", "all", 0.75),
    }
    result = only(inspect(scores=[{"name": "match", "metrics": metrics}]))
    assert list(result.values.items()) == [("all", 0.75), ("level1", 0.5)]
    assert [spread.stderr for spread in result.uncertainty.values()] == [0.1, 0.2]


def test_a_scorer_whose_own_name_ends_in_a_digit_keeps_it():
    scores = [inspect_score("rouge", params={"n": 0}), inspect_score("rouge1")]
    log = inspect(scores=scores, scorers=[{"name": "rouge"}, {"name": "rouge1"}])
    assert [result.config["scorer"] for result in read_json(log).results] == ["rouge", "rouge1"]
