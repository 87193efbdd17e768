import json

import pytest

from app.domain.errors import Invalid
from tests.importers.reading import groups_of, read
from tests.importers.tools.files import mteb, zipped
from tests.importers.tools.trying import only, read_json


def test_the_model_is_named_by_its_metadata_before_its_folder():
    meta = {"name": "org/real", "revision": "r2", "n_parameters": 5}
    [result] = read(zipped({"org__a/r1/Sums.json": mteb(), "org__a/r1/model_meta.json": meta})).results
    assert (result.method, result.config["model revision"], result.config["parameters"]) == ("org/real", "r2", 5)


@pytest.mark.parametrize(
    ("path", "method", "revision", "experiment"),
    [
        ("results/org__a/r1/Sums.json", "org/a", "r1", None),
        ("results/org__a/Sums.json", "org/a", None, None),
        ("a/no_revision_available/Sums.json", "a", None, None),
        ("org__a/r1/experiments/short/Sums.json", "org/a", "r1", "short"),
    ],
)
def test_the_model_is_named_by_its_folder(path, method, revision, experiment):
    [result] = read(json.dumps(mteb()), path).results
    assert (result.method, result.config.get("model revision")) == (method, revision)
    assert result.config.get("experiment") == experiment


def test_an_ordinary_folder_is_no_model():
    with pytest.raises(Invalid, match="--method"):
        read(json.dumps(mteb()), "downloads/old/Sums.json")


def test_the_main_score_leads_under_its_own_name_with_its_spread_over_experiments():
    repeats = [{"f1": 0.2}, {"f1": 0.3}]
    result = only(mteb({"scores_per_experiment": repeats, "ap": float("nan")}), method="a")
    assert list(result.values.items()) == [("f1", 0.25), ("accuracy", 0.5), ("main_score", 0.25)]
    assert (round(result.uncertainty["f1"].run_sd, 4), result.uncertainty["f1"].runs) == (0.0707, 2)


def test_the_old_layout_meets_the_new():
    nested = {"cos_sim": {"pearson": 0.4, "spearman": 0.6}}
    old = {"test": {"de": nested, "evaluation_time": 9}, "mteb_dataset_name": "Sums", "dataset_revision": "abc"}
    new = mteb({"hf_subset": "de", "cosine_spearman": 0.7})
    [group] = groups_of(read_json(old, method="a"), read_json(new, method="b"))
    assert [result.values["cosine_spearman"] for result in group] == [0.6, 0.7]


def test_an_old_deviation_over_experiments_is_no_standard_error():
    old = {"test": {"accuracy": 0.5, "accuracy_stderr": 0.01, "main_score": 0.5}, "mteb_dataset_name": "Sums"}
    assert only(old, method="a").uncertainty["accuracy"].model_dump() == {"plus_minus": 0.01}


@pytest.mark.parametrize("other", [mteb(split="dev"), mteb({"hf_subset": "de"}), mteb(dataset_revision="def")])
def test_another_split_subset_or_revision_is_another_group(other):
    assert len(groups_of(read_json(mteb(), method="a"), read_json(other, method="b"))) == 2


def test_a_table_with_mtebs_keys_as_columns_is_left_to_the_table_readers():
    rows = [{"model": name, "task": "Sums", "mteb_version": "2.0", "score": 1} for name in "ab"]
    assert read(json.dumps(rows)).format == read("\n".join(map(json.dumps, rows))).format == "json"
