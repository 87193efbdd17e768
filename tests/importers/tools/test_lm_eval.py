import pytest

from tests.importers.reading import groups_of
from tests.importers.tools.files import lm_eval, lm_eval_03
from tests.importers.tools.trying import only, read_json, share_a_group


def test_the_model_is_not_the_backend_and_each_filter_is_a_metric():
    scores = {"em,strict": 0.25, "em_stderr,strict": 0.01, "em,loose": 0.5, "em_stderr,loose": "N/A", "bleu,none": 31}
    result = only(lm_eval(scores=scores, date=1700000000.5))
    assert (result.benchmark, result.method, result.date) == ("sums", "org/a", "2023-11-14")
    assert result.values == {"em (strict)": 0.25, "em (loose)": 0.5, "bleu": 31}
    assert [spread.stderr for spread in result.uncertainty.values()] == [0.01, None, None]
    assert result.units == {}


def test_models_under_one_protocol_share_a_group():
    first = lm_eval(chat_template_sha="a" * 64, task={"process_docs": "<function clean at 0x7f01>"})
    second = lm_eval(
        "org/b",
        arguments="trust_remote_code=True,parallelize=True,revision=step9,dtype=auto,api_key=abc",
        task={"process_docs": "<function clean at 0x7f02>", "metadata": {"pretrained": "org/b", "revision": "step9"}},
        config={"model": "vllm", "batch_size": "auto", "device": "cuda:1", "random_seed": 7, "limit": 500},
        chat_template_sha="b" * 64,
        git_hash="abc123",
    )
    assert share_a_group(first, second)
    assert share_a_group(lm_eval_03(), lm_eval_03("org/b", batch_size=4, device="cpu"))


@pytest.mark.parametrize(
    "other",
    [
        lm_eval(shots=0),
        lm_eval(config={"limit": 10}),
        lm_eval(config={"limit": 0.5}, **{"n-samples": {"sums": {"original": 100, "effective": 50}}}),
        lm_eval(config={"gen_kwargs": "temperature=0.7"}),
        lm_eval(arguments="load_in_4bit=True"),
        lm_eval(task={"doc_to_text": "Sum: {{terms}}"}),
        lm_eval(task={"filter_list": [{"name": "none", "filter": [{"function": "lowercase"}]}]}),
        lm_eval(task={"metadata": {"judge_model": "lab/judge"}}),
        lm_eval(task={"test_split": "dev"}),
        lm_eval(chat_template="{{ messages }}"),
        lm_eval(system_instruction="Be exact."),
        lm_eval(versions={"sums": 2}),
        lm_eval_03(),
    ],
)
def test_another_protocol_is_another_group(other):
    assert not share_a_group(lm_eval(), other)


@pytest.mark.parametrize("other", [lm_eval_03(shots=0), lm_eval_03(limit=10)])
def test_another_protocol_is_another_group_in_the_older_format(other):
    assert not share_a_group(lm_eval_03(), other)


@pytest.mark.parametrize("members", [{"maths": ["sums"], "sums": []}, None])
def test_a_group_of_tasks_has_the_shots_of_its_tasks(members):
    run = lm_eval(shots=5, task={"group": "maths"}, groups={"maths": {"acc,none": 0.5}}, group_subtasks=members)
    run["n-shot"]["maths"] = 0
    run["results"]["heading"] = {" ": " ", "alias": "heading"}
    found = read_json(run)
    assert {result.benchmark: result.config["shots"] for result in found.results} == {"maths": 5, "sums": 5}
    assert found.skipped == []


def test_arguments_are_split_into_typed_keys():
    config = only(lm_eval(arguments='max_length=2048,stop=a,b,extra={"x": 1,"y=": 2},add_bos_token=False')).config
    assert {key: config[key] for key in ("max_length", "stop", "extra", "add_bos_token")} == {
        "max_length": 2048,
        "stop": "a,b",
        "extra": '{"x": 1,"y=": 2}',
        "add_bos_token": False,
    }


def test_an_adapter_is_the_model():
    result = only(lm_eval(arguments="peft=org/tuned"))
    assert (result.method, result.config["base model"]) == ("org/tuned", "org/a")


def test_shots_and_suite_are_taken_out_of_a_leaderboard_task_name():
    results = {"harness|arc:challenge|25": {"acc": 0.5, "acc_stderr": 0.1}, "all": {"acc": 0.5}}
    found = read_json({"results": results, "config_general": {"model_name": "org/a"}})
    assert [(r.benchmark, r.method, r.config["shots"]) for r in found.results] == [("arc-challenge", "org/a", 25)]
    assert [skipped.where for skipped in found.skipped] == ["task 'all'"]


def test_tasks_put_on_one_board_are_not_ranked_against_each_other():
    run = lm_eval_03()
    run["results"]["products"], run["versions"]["products"] = {"acc": 0.9}, 0
    assert len(groups_of(read_json(run, benchmark="Maths"))) == 2


def test_a_value_that_is_no_number_is_listed():
    found = read_json(lm_eval(scores={"acc,none": 0.5, "ppl,none": float("inf"), "f1,none": "N/A"}))
    assert [skipped.where for skipped in found.skipped] == ["task 'sums', 'ppl'", "task 'sums', 'f1'"]


PART = {"n-samples": {"sums": {"original": 100, "effective": 20}}}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"dataset_path": "org/sums"}, {"dataset_path": "other/sums"}),
        ({"dataset_name": "easy"}, {"dataset_name": "hard"}),
        ({"dataset_kwargs": {"data_files": "a.json"}}, {"dataset_kwargs": {"data_files": "b.json"}}),
        ({}, {"dataset_kwargs": {"revision": "v2"}}),
        ({}, {"custom_dataset": "def load():\n    return easy"}),
        ({}, {"process_results": "def score():\n    return 1"}),
        ({}, {"metric_list": [{"metric": "acc", "aggregation": "median"}]}),
        ({}, {"metric_list": [{"metric": "def acc(a, b):\n    return 1"}]}),
        ({}, {"doc_to_image": "picture"}),
        ({"fewshot_split": "train"}, {"fewshot_split": "dev"}),
        ({}, {"fewshot_config": {"fewshot_indices": [3, 4]}}),
        ({}, {"fewshot_config": {"doc_to_text": "Solved: {{terms}}"}}),
        ({}, {"an_option_of_next_year": 2}),
    ],
)
def test_other_data_scoring_or_examples_are_another_group(first, second):
    assert not share_a_group(lm_eval(task=first), lm_eval("org/b", task=second))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"dataset_path": "gsm8k"}, {"dataset_path": "openai/gsm8k"}),
        ({"dataset_path": "hails/mmlu_no_train"}, {"dataset_path": "cais/mmlu"}),
        ({}, {"dataset_kwargs": {"trust_remote_code": True, "num_proc": 4}}),
        ({"process_results": "<function score at 0x7f01>"}, {"process_results": "<function score at 0x01AF>"}),
        ({"metric_list": [{"metric": "acc"}]}, {"metric_list": [{"metric": "acc", "aggregation": "mean"}]}),
        ({}, {"fewshot_config": {"sampler": "default", "split": None, "doc_to_text": "Add up: {{terms}}"}}),
        ({}, {"task_alias": "Sums", "tag": ["maths"], "unsafe_code": False, "should_decontaminate": True}),
    ],
)
def test_what_cannot_change_a_score_is_no_difference(first, second):
    assert share_a_group(lm_eval(task=first), lm_eval("org/b", task=second))


def test_an_unknown_option_of_the_run_keeps_results_apart():
    assert not share_a_group(lm_eval(), lm_eval("org/b", config={"an_option_of_next_year": 2}))


def test_multiturn_without_a_template_is_no_chat():
    assert share_a_group(lm_eval(), lm_eval("org/b", fewshot_as_multiturn=True, chat_template=None))
    assert only(lm_eval(chat_template="")).config["chat template"] is True


def test_chosen_samples_share_a_group_only_where_the_file_shows_that_they_are_the_same():
    first, same, other = (lm_eval(f"org/{n}", task_hashes={"sums": hash}, **PART) for n, hash in enumerate("aab"))
    assert share_a_group(first, same)
    assert not share_a_group(first, other)
    assert not share_a_group(lm_eval(**PART), lm_eval("org/b", **PART))
    assert [notice.code for notice in read_json(lm_eval(**PART)).warnings] == ["subset_not_recorded"]
    assert share_a_group(*(lm_eval(model, config={"limit": 20}, **PART) for model in ("org/a", "org/b")))
    named = [read_json(lm_eval(model, **PART), set=["subset ids=first 20"]) for model in ("org/a", "org/b")]
    assert (len(groups_of(*named)), named[0].warnings) == (1, [])


def suite(model, mean, version=1, members=("sums", "products")):
    """Sums has 100 examples at 0.5, and products 300 at 0.9: weighted 0.8, unweighted 0.7."""
    run = lm_eval(model, groups={"maths": {"acc,none": mean}}, group_subtasks={"maths": list(members)})
    run["results"][members[1]] = {"acc,none": 0.9}
    run["n-samples"][members[1]] = {"original": 300, "effective": 300}
    run["versions"]["maths"] = version
    return read_json(run)


@pytest.mark.parametrize(
    ("other", "groups"),
    [({}, 1), ({"version": 2}, 2), ({"mean": 0.7}, 2), ({"members": ("sums", "quotients")}, 2)],
)
def test_a_group_of_tasks_is_alike_only_in_version_weighting_and_members(other, groups):
    found = groups_of(suite("org/a", 0.8), suite("org/b", **{"mean": 0.8} | other))
    assert sum(group[0].benchmark == "maths" for group in found) == groups


def test_a_name_that_the_harness_made_up_is_warned_of():
    unnamed = lm_eval(config={"model_args": ""}, model_name="qdpv68r5")
    assert [notice.code for notice in read_json(unnamed).warnings] == ["model_not_named"]
    assert read_json(unnamed, method="mine").warnings == []
    assert read_json(lm_eval("gpt2tiny", model_name="gpt2tiny")).warnings == []
    assert only(lm_eval(config={"model_args": "model_name=org/a"}, model_name="qdpv68r5")).method == "org/a"


def test_only_metrics_that_the_harness_defines_as_fractions_have_a_unit():
    scores = {"acc,none": 0.5, "exact_match,none": 0.25, "f1,none": 0.5, "bits_per_byte,none": 0.9}
    built_in = {"metric_list": [{"metric": "exact_match"}]}
    assert only(lm_eval(scores=scores, task=built_in)).units == {"acc": "FRACTION", "exact_match": "FRACTION"}
    assert only(lm_eval(scores=scores, task=built_in | {"process_results": "def f(): ..."})).units == {
        "acc": "FRACTION"
    }


def test_the_placeholder_of_an_unscored_run_is_no_score():
    found = read_json(lm_eval(scores={"bypass,none": 999, "bypass_stderr,none": "N/A"}))
    assert (found.results, ["--predict_only" in skipped.reason for skipped in found.skipped]) == ([], [True])
