"""The API in this process, with short ways to put data in."""

import json

from fastapi.testclient import TestClient

from app.domain.access import OPERATOR
from app.schemas.operations.tokens import TokenIn
from app.services.operations.demo import load_demo
from app.services.operations.tokens import create_token

INSTRUCTION = "health-domain-instruction-following-on-healthbench-1k-example-eval"
REWARD = "reward-aggregation-on-healthbench-500"
MEDICAL = "medical-and-health-knowledge-on-healthbench"

SCORE = {"name": "Score", "unit": "PERCENT", "direction": "higher"}


def ok(response, status=None):
    """The JSON of an answer that must have this status, or any of success."""
    assert response.status_code == status if status else response.is_success, response.text
    return response.json()


def refused(response, status, *words):
    """The problem document of an answer, whose detail must mention these words."""
    problem = ok(response, status)
    assert response.headers["content-type"] == "application/problem+json"
    assert problem["status"] == status
    for word in words:
        assert word in problem["detail"], problem["detail"]
    return problem


def new_token(registry, role="curator", name=None):
    with registry.writing(OPERATOR) as write:
        return create_token(write, TokenIn(name=name or role, role=role)).token


class Api(TestClient):
    """Sends a curator's token. `headers=api.signed(...)` sends another, and `headers=api.ANONYMOUS` none."""

    ANONYMOUS = {"Authorization": ""}

    @property
    def registry(self):
        return self.app.state.backend.registry

    def signed(self, role, name=None):
        return {"Authorization": f"Bearer {new_token(self.registry, role, name)}"}

    def load_demo(self):
        load_demo(self.registry)
        return self

    def benchmark(self, dataset="Bench", metrics=(SCORE,), headers=None, **fields):
        return ok(
            self.post("/benchmarks", json={"dataset": dataset, "metrics": list(metrics), **fields}, headers=headers)
        )["slug"]

    def result(self, method="A", score=50, config=None, headers=None, **fields):
        """Posts a result to `bench`, and gives its id."""
        return ok(self.post("/results", json=body(method, score, config, **fields), headers=headers))["result"]["id"]

    def board(self, slug="bench", **parameters):
        return ok(self.get(f"/sota/{slug}", params=parameters))

    def upload(self, content, name="file", headers=None, **options):
        return self.post("/imports", files={"file": (name, content)}, params=options, headers=headers)


def body(method="A", score=50, config=None, **fields):
    return {"benchmark": "bench", "method": method, "values": {"Score": score}, "config": config or {}, **fields}


def standings(board):
    """Each group as a list of (rank, method, value)."""
    return [[(row["rank"], row["method"], row["value"]) for row in group["results"]] for group in board["groups"]]


def codes(notices):
    return [notice["code"] for notice in notices]


def lines(*records):
    """A native file. A record without a type is a result."""
    return "".join(json.dumps({"type": "result", **record}) + "\n" for record in records)
