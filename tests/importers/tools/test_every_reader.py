"""What holds for every tool's files."""

import copy
import io
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from app.domain.errors import Invalid
from app.importers import tools
from app.importers.source import Source
from tests.client import ok
from tests.importers.reading import read
from tests.importers.tools import files
from tests.importers.tools.trying import only

SECRET = "s3cr3t"
FILES = {
    "pwc": (files.pwc(), json.dumps),
    "lm-eval": (files.lm_eval(), json.dumps),
    "lighteval": (files.lighteval(), json.dumps),
    "mteb": (files.mteb(), json.dumps),
    "inspect": (files.inspect(), json.dumps),
    "eee": (files.eee(), json.dumps),
    "hf-card": (files.card_index(), files.as_card),
    "hf-eval-results": ([files.eval_entry()], yaml.safe_dump),
}
ODD = [None, True, -1, 1e308, 10**400, float("nan"), "", "x\0", "\ud800", "x" * 600, [], [None], [[1]], {}, {"a": {}}]


def written(name):
    document, write = FILES[name]
    return write(document)


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        yield from places(child)


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_recognised_and_importing_it_again_changes_nothing(api, name):
    saved = "\ufeff" + written(name).replace("\n", "\r\n")
    first, second = (ok(api.upload(text.encode(), method="a")) for text in (written(name), saved))
    assert (first["format"], first["created"], first["skipped"]) == (name, 1, [])
    assert (second["created"], second["updated"], second["unchanged"]) == (0, 0, 1)


@pytest.mark.parametrize("name", ["pwc", "lm-eval", "lighteval", "mteb", "inspect", "eee"])
def test_a_truncated_file_is_refused(name):
    with pytest.raises(Invalid, match="Not valid JSON"):
        read(written(name)[:-3])


@pytest.mark.parametrize("name", FILES)
def test_lines_may_end_in_a_carriage_return_alone(name):
    assert read(written(name).replace("\n", "\r"), method="a").results == read(written(name), method="a").results


def test_a_truncated_card_is_refused():
    with pytest.raises(Invalid, match="cut short"):
        read(files.card().partition("0.5")[0] + "0.")


@pytest.mark.parametrize("format", FILES)
def test_a_file_of_another_format_gives_no_result(api, format):
    for name in FILES.keys() - ({"lm-eval", "lighteval"} if format in ("lm-eval", "lighteval") else {format}):
        assert api.upload(written(name), format=format, method="a").status_code == 422


@pytest.mark.parametrize(
    "text",
    [
        '[{"model": "a", "task": "t", "datasets": ["x"], "score": 1}]',
        '[{"model": "a", "eval": "x", "status": "done", "acc": 1, "acc_stderr": 0.1}]',
        "- model: a\n  dataset: x\n  id: 3\n  value: 1\n",
        "---\nlicense: mit\n---\n```yaml\nmodel-index:\n- dataset:\n    id: x\n```",
    ],
)
def test_a_plain_table_is_left_to_the_table_readers(text):
    source = Source("file", io.BytesIO(text.encode()))
    assert [format.name for format in tools.FORMATS if format.name in FILES and format.recognises(source)] == []


@pytest.mark.parametrize("name", FILES)
@given(data=st.data())
def test_any_shape_gives_a_result_or_a_reason(name, data):
    document, write = FILES[name]
    document = copy.deepcopy(document)
    node, key = data.draw(st.sampled_from(list(places(document))))
    node[key] = data.draw(st.sampled_from(ODD))
    try:
        found = read(write(document), format=name, method="a")
    except Invalid as error:
        said = [error.detail]
    else:
        said = [one.model_dump_json() for one in (*found.results, *found.skipped)]
    # Only a task without rows has nothing to report.
    assert said or (name == "pwc" and not node[key]) or node[key] == {"a": {}}


@pytest.mark.parametrize(
    "arguments",
    [
        *({key: SECRET} for key in ("api_key", "apiKey", "OPENAI_API_KEY", "token", "hf_token", "use_auth_token")),
        *({key: SECRET} for key in ("password", "aws_secret_access_key", "header")),
        {"base_url": f"https://me:{SECRET}@example.org/v1?key={SECRET}"},
        {"client": {"api_key": SECRET}},
        {"flags": f"--api-key {SECRET}"},
        {"loaded_with": f"pretrained=a,token={SECRET}"},
        {"login": f"sk-{SECRET * 4}"},
        {"prompt_template": f"What is two and two? It is {SECRET}."},
    ],
)
def test_credentials_and_prompts_are_not_stored(arguments):
    as_text = ",".join(f"{key}={value}" for key, value in arguments.items())
    for document in (
        files.lm_eval(arguments=as_text),
        files.lm_eval(config={"model_args": {"pretrained": "a", **arguments}}),
        files.inspect(model_args=arguments, task_args=arguments),
        files.eee(files.eee_result(generation_config={"additional_details": arguments})),
        files.card(files.card_result(args=arguments)),
    ):
        assert SECRET not in only(document).model_dump_json()


def test_a_token_of_the_vocabulary_is_no_credential():
    config = only(files.lm_eval(arguments="add_bos_token=True,max_tokens=9,prefix_token_id=2")).config
    assert (config["add_bos_token"], config["max_tokens"], config["prefix_token_id"]) == (True, 9, 2)


@pytest.mark.parametrize("arguments", [{"api_key": SECRET}, {"client": {"password": SECRET}}, {"a": f"token={SECRET}"}])
def test_a_dropped_credential_is_listed_once_by_its_key(arguments):
    for text in (
        json.dumps(files.lm_eval(config={"model_args": {"pretrained": "a", "token": True, **arguments}})),
        json.dumps(files.inspect(model_args=arguments, task_args=arguments)),
        json.dumps(files.eee(files.eee_result(generation_config={"additional_details": arguments}))),
        files.card(files.card_result(args=arguments)),
    ):
        [skipped] = read(text).skipped
        assert skipped.where == f"argument '{next(iter(arguments))}'"
        assert SECRET not in skipped.reason


def test_one_method_name_is_refused_for_a_file_of_several():
    with pytest.raises(Invalid, match="one name to 'org/a', 'org/b'"):
        read(json.dumps([files.eee(), files.eee(model="org/b")]), method="mine")


def test_other_numbers_in_a_scores_details_are_listed():
    details = {"details": {"first try": 0.25, "as text": "0.5", "tab": "Main", "stderr": 0.01}}
    found = read(json.dumps(files.eee(files.eee_result(details=details))))
    assert [skipped.where for skipped in found.skipped] == ["record 1, result 1, 'first try'"]
