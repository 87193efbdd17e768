"""Merges and undos in random order among arriving results, against a registry that got only the results."""

import random

import pytest

from tests.client import body, ok
from tests.identity.state import everything, undo

METHODS = ("Alder", "Birch", "Cedar", "Elm")
BENCHMARKS = ("One", "Two", "Three")
UNITS = {"a": "FRACTION", "b": "PERCENT", "c": "PERCENT"}


def random_result(rng, number):
    benchmark, metric = rng.choice(BENCHMARKS).lower(), rng.choice(list(UNITS))
    scale = 100 if UNITS[metric] == "FRACTION" else 1
    figures = {"values": {metric: rng.randint(2, 99) / scale}, "uncertainty": {metric: {"stderr": 1 / scale}}}
    return body(rng.choice(METHODS), benchmark=benchmark, id=f"r{number}", **figures)


def random_merge(rng):
    kind, names = rng.choice([("method", METHODS), ("benchmark", BENCHMARKS), ("metric", list(UNITS))])
    name, into = rng.sample(names, 2)
    return {"kind": kind, "name": name, "into": into}


def start(api):
    metrics = [{"name": name, "unit": unit, "direction": "higher"} for name, unit in UNITS.items()]
    for dataset in BENCHMARKS:
        api.benchmark(dataset, metrics)
    for method in METHODS:
        api.result(method, benchmark="one", values={"b": 1})


@pytest.mark.parametrize("seed", [8, 36])
def test_undoing_every_merge_gives_a_registry_that_never_had_them(api, api_with, seed):
    rng, plain, standing = random.Random(seed), api_with(), []
    start(api), start(plain)
    for number in range(30):
        step = rng.random()
        if step < 0.5:
            sent = random_result(rng, number)
            ok(api.post("/results", json=sent)), ok(plain.post("/results", json=sent))
        elif step < 0.85:
            answer = api.post("/merges", json=random_merge(rng))
            # Two benchmarks whose metrics were merged in different ways are refused.
            if "Merge them first" not in answer.text:
                standing += filter(None, [ok(answer)["id"]])
        elif standing:
            id = rng.choice(standing)
            answer = api.post(f"/merges/{id}/undo")
            if answer.is_success:
                standing.remove(id)
            else:
                assert answer.json()["code"] == "later_merge"
    for id in reversed(standing):
        undo(api, id)
    assert everything(api) == everything(plain)
