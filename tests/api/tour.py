"""Calls every operation on the demo data, with the OpenAPI document's own example bodies.

`make examples` keeps the answers as the document's example answers.
"""

import json
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from app.config import Config
from app.main import create_app
from tests.client import INSTRUCTION, MEDICAL, REWARD, SCORE, Api, body, lines

_ITEMS, _CHARACTERS = 2, 900


def operations(document):
    return {
        operation["operationId"]: (method, path, operation)
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


class Tour:
    def __init__(self, api):
        self.api, self.document, self.answers = api, api.app.openapi(), {}
        self.operations = operations(self.document)

    def __call__(self, name, /, *in_path, sent=None, **query):
        method, path, operation = self.operations[name]
        names = [parameter["name"] for parameter in operation.get("parameters", ()) if parameter["in"] == "path"]
        request = sent or {"json": self._example(operation)}
        response = self.api.request(
            method, path.format(**dict(zip(names, in_path, strict=True))), params=query, **request
        )
        assert response.is_success, (name, response.text)
        answer = response.json() if response.headers["content-type"] == "application/json" else response.text
        self.answers.setdefault(name, answer)
        return answer

    def _example(self, operation):
        if "requestBody" not in operation:
            return None
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        name = schema.get("anyOf", [schema])[0]["$ref"].rpartition("/")[2]
        return self.document["components"]["schemas"][name]["examples"][0]


def _read(call):
    for name in call.operations:
        if name.startswith("get_board"):
            call(name, INSTRUCTION, page_size=2)
    board = call("get_board", INSTRUCTION)
    first, second = (row["id"] for row in board["groups"][0]["results"])
    call("compare_results", a=first, b=second)
    call("get_head_to_head", INSTRUCTION, a="Alternating RL", b="Scalarized RL")
    call("get_standings", INSTRUCTION)
    call("place_value", INSTRUCTION, value=75.5, setting="Actor Model:Qwen3-8B")
    call("get_frontier", "healthbench", against="Mean characters", prefer="lower")
    call("get_result", first)
    call("get_evidence", "healthbench-paper-o3")
    call("get_benchmark", INSTRUCTION)
    call("list_benchmark_metrics", INSTRUCTION)
    call("get_metric", INSTRUCTION, "Score")
    call("search", q="4o")
    call("look_up", kind="benchmark", name="HealthBench Hard")
    call("get_method", "o3")
    call("get_task", call("list_tasks", page_size=1)["items"][0]["slug"])
    call("get_dataset", "healthbench-hard")
    for name in ("get_paper", "get_paper_markdown"):
        call(name, "2505.08775", page_size=1)
    for name in ("benchmarks", "metrics", "results", "papers", "methods", "datasets"):
        call(f"list_{name}", page_size=1)
    for name in ("get_index", "get_health", "get_liveness"):
        call(name)


def _write(call):
    slug = call("create_benchmark")["slug"]
    call("update_benchmark", MEDICAL)
    call("create_metric", slug)
    call("update_metric", slug, "Time%2Fstep (s)")
    call("create_paper")
    call("update_paper", "2505.08775")
    call("create_results")
    id = call("create_result")["result"]["id"]
    accepted = call("suggest_correction", id)["id"]
    call("list_suggestions")
    call("get_suggestion", accepted)
    call("get_suggestion_status", accepted)
    call("accept_suggestion", accepted)
    call("reject_suggestion", call("suggest_correction", id)["id"])
    for name in ("update_result", "get_history", "retract_result", "restore_result"):
        call(name, id)
    call("list_changes", benchmark=slug, page_size=1)
    call("get_changes_atom", benchmark=slug)

    file = lines(body("My other method", 59.2, benchmark=REWARD))
    id = call("import_file", sent={"files": {"file": ("results.jsonl", file)}})["id"]
    call("list_imports", page_size=1)
    call("get_import", id)
    call("undo_import", id)

    id = call("create_token")["id"]
    call.answers["create_token"]["token"] = "lw_..."
    call("list_tokens", page_size=1)
    call("expire_token", id)
    call("revoke_token", id)


def _merge(call):
    kept = call.api.benchmark("My dataset", [SCORE | {"name": name} for name in ("acc", "accuracy")])
    call("merge_metrics", kept)
    call("merge_benchmark", call.api.benchmark("My data set"), sent={"json": {"into": kept}})
    call("update_method", "gpt-4-1")
    call.api.result("gpt41", benchmark=kept, values={"acc": 50})
    call("merge_method", "gpt41")


def _run(call):
    call("abandon_run", call("create_run")["id"])
    id = call("create_run")["id"]
    for name in (
        "add_run_examples",
        "add_run_evidence_file",
        "complete_run",
        "get_run",
        "list_run_examples",
        "export_run",
    ):
        call(name, id)
    call("list_runs", page_size=1)
    call("get_evaluation", "spring-study", page_size=1)
    for one, many in (("study", "studies"), ("dispute", "disputes")):
        id = call(f"create_{one}")["id"]
        call(f"list_{many}", page_size=1)
        call(f"get_{one}", id)
        call(f"retract_{one}", id)


def take(api):
    """Each operation's answer."""
    api.load_demo().headers.update(api.signed("admin"))
    call = Tour(api)
    # A subject's own operations are called by the `tour` function of its `tour.py`.
    folders = sorted(path.parent.name for path in Path(__file__).parent.parent.glob("*/tour.py"))
    legs = [import_module(f"tests.{folder}.tour").tour for folder in folders if folder != "api"]
    for leg in (_read, _write, _merge, _run, *legs):
        leg(call)
    return call.answers


def _shortened(value):
    if isinstance(value, dict):
        return {key: _shortened(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_shortened(item) for item in value[:_ITEMS]]
    return f"{value[:_CHARACTERS]}..." if isinstance(value, str) and len(value) > _CHARACTERS else value


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        config = Config(database_url=f"sqlite:///{folder}/tour.db", public_url="https://likewise.example.org")
        with Api(create_app(config)) as client:
            taken = take(client)
    rows = [f"{json.dumps(name)}: {json.dumps(_shortened(taken[name]))}" for name in sorted(taken)]
    sys.stdout.write("{\n" + ",\n".join(rows) + "\n}\n")
