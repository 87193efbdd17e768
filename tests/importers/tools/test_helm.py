import json

import pytest

from app.domain.errors import Invalid
from tests.importers.reading import groups_of, read
from tests.importers.tools.files import helm, helm_stat, zipped


def run(*arguments, **changes):
    return read(zipped(helm(*arguments, **changes)))


def test_each_split_is_a_result_of_its_unperturbed_scores():
    stats = [
        helm_stat("exact_match", 0.5, "valid"),
        helm_stat("exact_match", 0.75),
        helm_stat("exact_match", 0.25, perturbation={"name": "typos"}),
        helm_stat("num_instances", 4),
        helm_stat("num_prompt_tokens", 350),
        helm_stat("perplexity", 1),
        helm_stat("training_co2_cost", None, count=0),
    ]
    found = run(stats=stats)
    assert [(r.benchmark, r.method, r.config["split"], r.config["shots"], r.values) for r in found.results] == [
        ("sums", "org/a", "test", 5, {"exact_match": 0.75}),
        ("sums", "org/a", "valid", 5, {"exact_match": 0.5}),
    ]
    assert (found.format, found.results[0].uncertainty["exact_match"].examples) == ("helm", 4)


def test_trials_give_a_sample_deviation_over_runs():
    # Trials of 0.5 and 0.7: HELM writes 0.1, and the sample deviation is 0.1414.
    spread = run(stats=[helm_stat("exact_match", 0.6, count=2, stddev=0.1)]).results[0].uncertainty["exact_match"]
    assert (round(spread.run_sd, 4), spread.runs, spread.stderr) == (0.1414, 2, None)


def test_a_deployment_a_limit_that_cut_nothing_and_written_defaults_are_no_difference():
    adapter = {"model_deployment": "cloud/b", "max_eval_instances": 1000, "num_trials": 1, "multi_label": False}
    assert len(groups_of(run(), run("org/b", adapter=adapter | {"chain_of_thought_suffix": "\n"}))) == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"adapter": {"max_train_instances": 0}},
        {"adapter": {"max_eval_instances": 4}},
        {"adapter": {"method": "multiple_choice_joint"}},
        {"adapter": {"instructions": "Think."}},
        {"adapter": {"temperature": 1}},
        {"adapter": {"an_option_of_next_year": 2}},
        {"arguments": {"subject": "law"}},
        {"metric_specs": [{"class_name": "helm.Judge", "args": {"strict": True}}]},
        {"annotators": [{"class_name": "helm.Judge", "args": {"model": "lab/judge"}}]},
    ],
)
def test_another_protocol_is_another_group(changes):
    assert len(groups_of(run(), run("org/b", **changes))) == 2


def test_a_scenarios_own_subset_is_not_lost_beside_a_limit():
    config = run(arguments={"subset": "law"}, adapter={"max_eval_instances": 4}).results[0].config
    assert (config["scenario subset"], config["subset"]) == ("law", 4)


@pytest.mark.parametrize("name", helm())
def test_one_file_of_a_run_says_what_it_needs(name):
    with pytest.raises(Invalid, match=r"both run_spec.json and stats.json"):
        read(json.dumps(helm()[name]), name)
