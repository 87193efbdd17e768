"""Lists of results in JSON and YAML."""

import pytest

from tests.importers.reading import read
from tests.importers.tables.tables import configs, places, refusal, spreads, table, values


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("json", '[{"model": "A", "F1": 1.5}, {"F1": 2, "model": "B", "EM": null}]'),
        ("json", '{"model": "A", "F1": 1.5}\n{"model": "B", "F1": 2}\n'),
        ("json", '{"runs": [{"model": "A", "metrics": {"F1": 1.5}}, {"model": "B", "metrics": {"F1": {"value": 2}}}]}'),
        ("json", '[["model", "F1"], ["A", 1.5], ["B", 2]]'),
        ("json", '{"A": {"F1": 1.5}, "B": {"F1": 2}}'),
        ("json", '{"model": ["A", "B"], "F1": [1.5, 2]}'),
        ("json", '{"model": {"0": "A", "1": "B"}, "F1": {"0": 1.5, "1": 2}}'),
        ("yaml", "# Ours\n---\n- model: A\n  F1: 1.5 # best\n- {model: B, F1: 2}\n"),
        ("yaml", "runs:\r\n  - model: A\r\n    F1: 1,5\r\n  - model: B\r\n    F1: 2\r\n"),
    ],
)
def test_lists_in_their_usual_shapes(format, content):
    found = table(content)
    assert (found.format, values(found), found.skipped) == (format, [("A", {"F1": 1.5}), ("B", {"F1": 2})], [])


def test_outer_keys_are_said_of_inner_entries():
    found = read(
        "judge: J\nmodels:\n- model: A\n  config: {depth: 12}\n  results:\n"
        "  - {dataset: News, F1: {mean: 1.5, stderr: 0.25}}\n  - {dataset: Poems, F1: 2}\n"
    )
    assert [(r.benchmark, r.values) for r in found.results] == [("news", {"F1": 1.5}), ("poems", {"F1": 2})]
    assert configs(found) == [{"judge": "J", "depth": 12}] * 2
    assert spreads(found.results[0]) == {"F1": {"stderr": 0.25}}


def test_text_that_looks_like_a_number_stays_text():
    found = table("- {model: no, version: 1.10, commit_hash: 1e10, F1: 1}\n")
    assert (found.results[0].method, configs(found)) == ("no", [{"version": "1.10", "commit_hash": "1e10"}])


def test_an_entry_never_takes_its_name_from_the_one_before():
    found = table('[{"model": "A", "shots": 0, "F1": 1}, {"shots": 5, "F1": 2}, 3, {"model": "B", "F1": [1, 2]}]')
    assert values(found) == [("A", {"F1": 1})]
    assert places(found) == ["entry 2", "entry 4, column 'F1'", "entry 3"]


ALIASES = "- &a0 {model: A, F1: 1}\n" + "".join(f"- &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ('[{"model": "A", "F1": 1}, {"mod', "invalid_json"),
        ('{"model": "A", "F1": 1}\n{"mod', "invalid_json"),
        ("- model: A\n  F1: [1", "invalid_yaml"),
        ('```json\n[\n{"model": "A", "F1": 1},\n{"model": "B", "F1": 2}\n]\n```\n', "unknown_format"),
        ('// Ours\n[\n{"model": "A", "F1": 1},\n{"model": "B", "F1": 2}\n]\n', "unknown_format"),
        (ALIASES, "too_large"),
        ('{"layers": 12, "name": "A"}', "unknown_format"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_broken_list_is_refused(content, code):
    assert refusal(content).code == code


def test_a_harness_that_is_named_by_its_version_is_a_setting_and_stays_text():
    assert configs(table("model,harness,acc\nA,1.10,50\nB,1.1,60\n")) == [{"harness": "1.10"}, {"harness": "1.1"}]
