import pytest

from tests.importers.reading import groups_of
from tests.importers.tools.files import lighteval
from tests.importers.tools.trying import only, read_json, share_a_group


@pytest.mark.parametrize(
    ("key", "benchmark", "suite"),
    [("sums|5", "sums", None), ("helm|sums|5", "sums", "helm"), ("helm|sums:hard|5|0", "sums-hard", "helm")],
)
def test_a_key_gives_the_benchmark_the_suite_and_the_shots(key, benchmark, suite):
    result = only(lighteval(key=key))
    assert (result.benchmark, result.method, result.values) == (benchmark, "org/a", {"em": 0.5})
    assert (result.config["shots"], result.config.get("suite"), result.uncertainty["em"].stderr) == (5, suite, 0.05)


def test_the_format_that_used_to_read_it_may_still_be_named():
    assert only(lighteval(), format="lm-eval") == only(lighteval())


def test_models_on_two_backends_share_a_group():
    vllm = {"tensor_parallel_size": 4, "seed": 1234, "revision": "main", "add_special_tokens": True, "is_async": False}
    other = {"batch_size": 8, "device": "cuda", "skip_special_tokens": True, "compile": True, "api_key": "abc"}
    general = {"job_id": "7", "lighteval_sha": "abc", "start_time": 5.5, "model_size": "1 GB", "model_sha": "def"}
    assert share_a_group(lighteval(loaded=vllm), lighteval("org/b", loaded=other, general=general))


@pytest.mark.parametrize(
    "changes",
    [
        {"key": "sums|0"},
        {"general": {"max_samples": 10}},
        {"general": {"num_fewshot_seeds": 3}},
        {"general": {"model_dtype": "4bit"}},
        {"general": {"an_option_of_next_year": 2}},
        {"loaded": {"generation_parameters": {"temperature": 0, "max_new_tokens": 9}}},
        {"loaded": {"system_prompt": "Think."}},
        {"loaded": {"override_chat_template": True}},
        {"loaded": {"add_special_tokens": False}},
        {"task": {"hf_repo": "other/sums"}},
        {"task": {"hf_subset": "hard"}},
        {"task": {"evaluation_splits": ["train"]}},
        {"task": {"prompt_function": "with_hints"}},
        {"task": {"generation_size": 9}},
        {"task": {"version": 2}},
        {"task": {"metrics": [{"metric_name": "em", "sample_level_fn": "ExactMatches(strip_strings=True)"}]}},
    ],
)
def test_another_protocol_is_another_group(changes):
    assert not share_a_group(lighteval(), lighteval("org/b", **changes))


@pytest.mark.parametrize(("most", "used", "subset"), [(10, 10, 10), (500, 100, None), (None, 98, None)])
def test_only_a_limit_below_the_size_makes_a_subset(most, used, subset):
    result = only(lighteval(general={"max_samples": most}, task={"original_num_docs": 100, "effective_num_docs": used}))
    assert (result.config.get("subset"), result.uncertainty["em"].examples) == (subset, used)


def test_averages_meet_only_over_the_same_subtasks_and_have_no_standard_error():
    def run(model, *subtasks):
        keys = [f"sums:{name}|5" for name in (*subtasks, "_average")]
        return read_json(lighteval(model, results={key: {"em": 0.5, "em_stderr": 0.05} for key in (*keys, "all")}))

    groups = groups_of(run("a", "x", "y"), run("b", "y", "x"), run("c", "x", "z"))
    averages = [group for group in groups if group[0].benchmark == "sums-average"]
    assert [[result.method for result in group] for group in averages] == [["a", "b"], ["c"]]
    assert averages[0][0].uncertainty == {}


def test_directions_come_from_the_tasks_metrics():
    metrics = [{"metric_name": ["odd", "even"], "higher_is_better": {"odd": False, "even": True}}]
    (record,) = read_json(lighteval(task={"metrics": metrics}, results={"sums|5": {"odd": 1, "even": 2}})).records
    assert [metric.direction for metric in record.benchmark.metrics] == ["lower", "higher"]
