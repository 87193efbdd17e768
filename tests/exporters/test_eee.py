import json

import jsonschema

from tests.client import INSTRUCTION, MEDICAL, REWARD, SCORE, ok, standings
from tests.samples import SAMPLES, needs_samples

SPREAD = {"stderr": 0.5, "examples": 200, "low": 0, "high": 2, "level": 0.95, "run_sd": 0.25, "runs": 3}


def records(api, slug="bench", **parameters):
    return [json.loads(line) for line in api.get(f"/sota/{slug}.jsonl", params=parameters).text.splitlines()]


def fill(api):
    api.benchmark(metrics=[SCORE, {"name": "Oddness", "min": 0}], roles={"Protocol": "method"})
    api.result("A", 0, {"shots": 5, "harness": "Own", "Protocol": "x"}, uncertainty={"Score": SPREAD}, date="2024-05")
    api.result("B", 70, {"shots": 5, "harness": "Own", "Protocol": "y"}, provenance="third_party", evaluator="Lab")
    return api.result("C", values={"Score": 80, "Oddness": 3}, config={"shots": 0}, paper_id="p1")


def test_a_record_states_its_result_in_the_standard_fields(api):
    fill(api)
    b, a, _ = records(api)
    (result,) = a["evaluation_results"]
    assert (a["model_info"]["id"], a["eval_library"]["name"], a["evaluation_timestamp"]) == ("A", "Own", "2024-05")
    assert result["score_details"] == {
        "score": 0,
        "uncertainty": {
            "standard_error": {"value": 0.5},
            "confidence_interval": {"lower": 0, "upper": 2, "confidence_level": 0.95},
            "num_samples": 200,
        },
        "details": {"run_sd": "0.25", "runs": "3"},
    }
    assert (result["metric_config"]["metric_unit"], result["metric_config"]["lower_is_better"]) == ("percent", False)
    assert result["generation_config"]["additional_details"]["shots"] == "5"
    assert b["source_metadata"]["evaluator_relationship"] == "third_party"


@needs_samples
def test_records_pass_the_published_schema(demo):
    fill(demo)
    validator = jsonschema.Draft7Validator(json.loads((SAMPLES / "eee/schema/eval.schema.0.3.0.json").read_text()))
    written = [record for slug in ("bench", INSTRUCTION, REWARD, MEDICAL) for record in records(demo, slug)]
    assert len(written) > 20
    for record in written + records(demo, metric="Oddness"):
        validator.validate(record)


def test_an_export_comes_back_whole_in_another_registry_and_changes_nothing_in_its_own(demo, api_with):
    fill(demo)
    other = api_with()
    for slug in ("bench", INSTRUCTION, REWARD, MEDICAL):
        exported = demo.get(f"/sota/{slug}.jsonl").text
        again = ok(demo.upload(exported))
        assert again["created"] == again["updated"] == 0
        assert ok(other.upload(exported))["format"] == "eee"
        assert other.board(slug)["groups"] == [
            group | {"results": [row | {"submitted_by": "curator"} for row in group["results"]]}
            for group in demo.board(slug)["groups"]
        ]


def test_the_standard_fields_alone_give_the_same_scores_and_keep_shots_apart(api):
    fill(api)
    ok(api.upload(api.get("/sota/bench.jsonl").text, benchmark="Copy", role="Protocol=method"))
    assert standings(api.board("copy")) == [[(1, "B", 70), (2, "A", 0)], [(1, "C", 80)]]


def test_a_reproduction_imports_without_the_result_that_it_reproduces(api, api_with):
    api.result("C", 79, {"shots": 0}, provenance="reproduction", evaluator="Lab", reproduces=fill(api))
    exported = api.get("/sota/bench.jsonl", params={"evaluator": "Lab", "method": "C"}).text
    assert ok(api_with().upload(exported))["created"] == 1
    assert ok(api.upload(exported))["unchanged"] == 1


def test_a_score_edited_in_the_standard_field_is_the_one_read(api, api_with):
    fill(api)
    record = records(api)[0]
    record["evaluation_results"][0]["score_details"]["score"] = 71
    other = api_with()
    ok(other.upload(json.dumps(record)))
    assert standings(other.board()) == [[(1, "B", 71)]]
