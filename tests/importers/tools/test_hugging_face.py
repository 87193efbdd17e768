import pytest
import yaml

from app.domain.errors import Invalid
from tests.importers.reading import groups_of, read
from tests.importers.tools.files import as_card, card, card_result, eval_entry
from tests.importers.tools.trying import only, share_a_group


@pytest.mark.parametrize(
    ("value", "values"),
    [
        ("0,857", {"f1": 0.857}),
        ("10.08%", {"f1": 10.08}),
        ("233.56 +/- 53.89", {"f1": 233.56}),
        (1e-05, {"f1": 0.00001}),
        ({"f1": 0.8}, {"f1": 0.8}),
        ({"macro": 0.8, "micro": 0.9}, {"f1 macro": 0.8, "f1 micro": 0.9}),
    ],
)
def test_values_are_read_as_people_write_them(value, values):
    assert only(card(card_result({"type": "f1", "value": value}))).values == values


@pytest.mark.parametrize("value", ["NA", [0.1, 0.2], "high", None, {}])
def test_a_value_that_is_no_number_is_listed(value):
    found = read(card(card_result({"type": "f1", "value": value})))
    assert (found.results, [skipped.where for skipped in found.skipped]) == ([], ["model 1, result 1, 'f1'"])


def test_the_legacy_index_has_one_metric_a_result():
    result = {"dataset": {"name": "Sums"}, "metric": {"name": "F1", "value": 0.5}}
    assert only(as_card({"model_index": [{"name": "1.10", "results": [result]}]})).method == "1.10"


def test_a_result_without_a_dataset_needs_the_option():
    text = card(card_result() | {"dataset": None})
    assert "--benchmark" in read(text).skipped[0].reason
    assert only(text, benchmark="Own").benchmark == "own"


def test_a_card_without_results_is_refused_and_its_training_table_is_not_read():
    with pytest.raises(Invalid, match="lists no results"):
        read(as_card({"model-index": [{"name": "a", "results": []}]}))


def test_shots_in_a_name_and_in_the_arguments_are_one_protocol():
    named = card(card_result(name="Sums (5-Shot)", config="default"))
    assert share_a_group(named, card(card_result(args={"num_few_shot": 5}), model="b"))
    assert (only(named).benchmark, only(named).config) == ("sorting-on-sums", {"dataset id": "org/sums", "shots": 5})


@pytest.mark.parametrize(
    "other",
    [
        card_result(args={"num_few_shot": 5}),
        card_result(args={"judge": "lab/judge"}),
        card_result(split="train"),
        card_result(config="cy"),
        card_result(args="cy"),
        card_result({"type": "accuracy", "value": 0.5, "args": {"normalise": True}}),
    ],
)
def test_another_protocol_is_another_group(other):
    assert not share_a_group(card(), card(other))


def entries(*listed, method="a", **options):
    return read(yaml.safe_dump(list(listed)), method=method, **options)


def test_an_eval_result_takes_its_model_and_metric_from_the_options():
    (record,) = entries(eval_entry(date="2026-01-02T03:04:05Z"), metric="Accuracy").records
    assert (record.benchmark.dataset, record.body.method) == ("sums (hard)", "a")
    assert (record.body.values, record.body.date) == ({"Accuracy": 61.5}, "2026-01-02")
    with pytest.raises(Invalid, match="--method"):
        entries(eval_entry(), method=None)


def test_an_unnamed_metric_is_given_no_direction():
    found = entries(eval_entry(task="org/sums"))
    assert [(result.benchmark, result.values) for result in found.results] == [("sums", {"value": 61.5})]
    assert [notice.code for notice in found.warnings] == ["metric_not_named"]


def test_eval_results_share_a_group_when_their_notes_agree():
    notes = {"a": "No tools", "b": "no tools", "c": "With search"}
    groups = groups_of(*(entries(eval_entry(notes=note), method=method) for method, note in notes.items()))
    assert [[result.method for result in group] for group in groups] == [["a", "b"], ["c"]]


def test_two_owners_datasets_of_one_name_are_apart():
    assert not share_a_group(card(), card(card_result(type="other/sums"), model="b"))
    theirs = eval_entry() | {"dataset": {"id": "other/sums", "task_id": "hard"}}
    assert len(groups_of(entries(eval_entry()), entries(theirs, method="b"))) == 2


@pytest.mark.parametrize(("type", "together"), [("acc", True), ("accuracy", True), ("acc_norm", False)])
def test_a_metrics_type_keeps_it_apart_where_its_name_hides_it(type, together):
    other = card(card_result({"type": type, "name": "Accuracy", "value": 0.6}), model="b")
    assert share_a_group(card(), other) is together


@pytest.mark.parametrize("task", ["hard", "sums_hard", "Sums-hard"])
def test_a_task_id_does_not_repeat_its_dataset(task):
    assert [result.benchmark for result in entries(eval_entry(task=task)).results] == ["sums-hard"]
