"""The per-example scores that the tools write beside their figures."""

import gzip
import json

import pytest

from app.domain.errors import Invalid
from tests.client import ok
from tests.importers.reading import read
from tests.importers.tools import files
from tests.importers.tools.files import TIME, helm, inspect, inspect_score, lm_eval_folder, lm_eval_rows, zipped

RESULTS, SAMPLES = f"results_{TIME}.json", f"samples_sums_{TIME}.jsonl"


def scores_of(content, metric="acc"):
    found = read(content if isinstance(content, bytes) else json.dumps(content)).records[0].example_scores[metric]
    return list(zip(found.ids, found.scores, strict=True))


def reason_for_none(content):
    found = read(content if isinstance(content, bytes) else json.dumps(content))
    assert [record.example_scores for record in found.records] == [{}]
    return found.skipped[-1].reason


def inspect_log(values, **changes):
    samples = [
        {"id": id, "epoch": 1, "input": f"secret question {id}", "scores": {"match": {"value": value}}}
        for id, value in enumerate(values, start=1)
    ]
    return inspect(**changes) | {"samples": samples}


def test_lm_eval_samples_are_read_plain_gzipped_or_inside_the_results():
    folder = lm_eval_folder()
    expected = [("0", 1), ("1", 0), ("2", 1), ("3", 1)]
    assert scores_of(zipped(folder)) == expected
    assert (
        scores_of(zipped({RESULTS: folder[RESULTS], SAMPLES + ".gz": gzip.compress(folder[SAMPLES].encode())}))
        == expected
    )
    assert (
        scores_of(folder[RESULTS] | {"samples": {"sums": list(map(json.loads, folder[SAMPLES].splitlines()))}})
        == expected
    )


@pytest.mark.parametrize("named", [True, False])
def test_each_filter_has_its_own_rows(named):
    sizes = {"n-samples": {"sums": {"original": 2, "effective": 2}}}
    task = {"filter_list": [{"name": "strict"}, {"name": "loose"}]}
    results = files.lm_eval(scores={"em,strict": 0.5, "em,loose": 1}, task=task, **sizes)
    rows = [
        lm_eval_rows(v, "em", **{"filter": name} if named else {})
        for name, v in (("strict", [0, 1]), ("loose", [1, 1]))
    ]
    folder = zipped({RESULTS: results, SAMPLES: "".join(rows)})
    assert scores_of(folder, "em (strict)") == [("0", 0), ("1", 1)]
    assert scores_of(folder, "em (loose)") == [("0", 1), ("1", 1)]


def test_a_group_of_tasks_pools_their_documents():
    folder = lm_eval_folder((1, 0))
    run = folder[RESULTS] | {
        "groups": {"maths": {"acc,none": 2 / 3}},
        "group_subtasks": {"maths": ["sums", "sums_two"]},
    }
    run["results"]["sums_two"], run["n-samples"]["sums_two"] = {"acc,none": 1}, {"original": 1, "effective": 1}
    folder |= {RESULTS: run, f"samples_sums_two_{TIME}.jsonl": lm_eval_rows([1])}
    assert scores_of(zipped(folder)) == [("sums/0", 1), ("sums/1", 0), ("sums_two/0", 1)]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (lm_eval_rows([1, 0, 1]), "hold 3 documents, and the figure is over 4"),
        (lm_eval_rows([1, 0, 1, 1])[:-9], "damaged or cut short: line 4"),
        (lm_eval_rows([["a", "b"]] * 4), "not a mean"),
        ("[]\n", "no doc_id"),
    ],
    ids=range(4),
)
def test_unusable_samples_leave_the_figure_and_say_why(rows, reason):
    assert reason in reason_for_none(zipped(lm_eval_folder() | {SAMPLES: rows}))


def test_perplexity_is_no_mean_although_its_rows_are_numbers():
    results = files.lm_eval(scores={"perplexity,none": 2.7})
    assert "not a mean" in reason_for_none(zipped({RESULTS: results, SAMPLES: lm_eval_rows([-1] * 100, "perplexity")}))


def test_samples_alone_say_which_file_they_need():
    with pytest.raises(Invalid, match=RESULTS):
        read(lm_eval_rows([1]), SAMPLES)
    with pytest.raises(Invalid, match="results_<time>"):
        read(lm_eval_rows([1], resps=[], filtered_resps=[]), "renamed.jsonl")


def test_inspect_grades_are_numbers_and_nan_is_unscored():
    log = inspect_log(["C", "P", "N", float("nan")], scores=[inspect_score(scored_samples=3)])
    assert scores_of(log, "accuracy") == [("1", 1), ("2", 0.5), ("3", 0)]


@pytest.mark.parametrize("summarised", [True, False])
def test_an_archive_gives_the_same_scores_and_hashes_as_json(summarised):
    log = inspect_log("CCIC")
    log["samples"][0]["input"] = [{"content": [{"type": "image", "image": "..."}, {"text": "q" * 2000}]}]
    short = [{"content": [{"text": "(Image)"}, {"text": "q" * 1000 + "...\n(content truncated)"}]}]
    summaries = [log["samples"][0] | {"input": short}, *log["samples"][1:]]
    members = {"summaries.json": summaries} if summarised else {f"samples/{s['id']}.json": s for s in log["samples"]}
    archive = read(zipped({"header.json": inspect(), **members})).records[0].example_scores["accuracy"]
    assert archive == read(json.dumps(log)).records[0].example_scores["accuracy"]
    assert (list(archive.scores), len(set(archive.question_hashes))) == ([1, 1, 0, 1], 4)


def test_epochs_are_repeats_and_another_reducer_is_no_mean():
    def log(reducer):
        first = inspect_log("CCIC", scores=[inspect_score(reducer=reducer)], config={"epochs": 2})
        return first | {"samples": [*first["samples"], *(sample | {"epoch": 2} for sample in first["samples"])]}

    assert read(json.dumps(log("mean"))).records[0].example_scores["accuracy"].repeats == [1] * 4 + [2] * 4
    assert "'max' is no mean" in reason_for_none(log("max"))


def test_a_log_that_lacks_samples_keeps_only_its_figure():
    assert "for 2 samples, and the figure is over 4" in reason_for_none(inspect_log("CC"))


def test_helm_instances_are_the_unperturbed_ones():
    run = helm()
    run["per_instance_stats.json"].append(run["per_instance_stats.json"][1] | {"perturbation": {"name": "typos"}})
    assert scores_of(zipped(run), "exact_match") == [("id0", 1), ("id1", 0), ("id2", 1), ("id3", 1)]
    del run["per_instance_stats.json"][0]
    assert "holds 3 instances, and the figure is over 4" in reason_for_none(zipped(run))


def test_samples_that_arrive_later_attach_and_are_paired_without_their_questions(api):
    first, second = lm_eval_folder((1, 0, 1, 1)), lm_eval_folder((0, 0, 0, 1), "org/b")
    ok(api.upload(json.dumps(first[RESULTS]), RESULTS))
    assert [ok(api.upload(zipped(folder), "runs.zip"))["created"] for folder in (first, second)] == [0, 1]
    a, b = (row["id"] for row in api.board("sums")["groups"][0]["results"])
    paired = ok(api.get("/compare", params={"a": a, "b": b}))["runs"]
    assert (paired["wins"], paired["losses"], paired["ties"]) == (2, 0, 2)
    assert "secret" not in api.get("/compare/examples", params={"a": a, "b": b}).text


def test_lists_of_examples_too_large_to_parse_whole_are_streamed(api_with):
    api, padding = api_with(max_unpacked_bytes=8 << 20), [[]] * 10_000
    run, log = helm(), inspect_log("CCIC")
    for entry in (*run["per_instance_stats.json"], *log["samples"]):
        entry["metadata"] = padding
    for files_of_run in (run, {"header.json": inspect(), "summaries.json": log["samples"]}):
        report = ok(api.upload(zipped(files_of_run), "run.zip"))
        assert [skipped["where"] for skipped in report["skipped"]] in ([], ["stats.json"])
    assert len(ok(api.get("/runs"))["items"]) == 2
