"""The order in which files are imported does not change the groups."""

import json
import random
from itertools import permutations

import pytest

from tests.conftest import renew
from tests.imports.files import send, table

CELLS = {
    "Retriever": ("https://example.org/r1", "https://example.org/r2", "BM25", "oracle passages"),
    "Category": ("Open", "Closed"),
    "device": ("cuda:0", "cpu"),
    "peft": ("lora-a", "lora-b"),
    "Backbone": ("Alder-4B", "Alder-8B"),
}


def harness_file(model, score, peft, device):
    config = {"model": "hf", "model_args": f"pretrained={model},peft={peft}", "device": device}
    return json.dumps(
        {"results": {"quiz": {"acc,none": score}}, "n-shot": {"quiz": 0}, "versions": {"quiz": 1}, "config": config}
    )


def groups_after(api, files):
    renew(api)
    for name, content in files:
        send(api, content, name)
    return sorted(
        sorted(row["value"] for row in group["results"]) for group in api.board("quiz", metric="acc")["groups"]
    )


def test_a_link_in_one_file_does_not_make_the_column_a_note_in_another(api):
    header = "Model,Retriever,acc"
    files = [
        ("links.csv", table(("a", CELLS["Retriever"][0], 1), header=header)),
        ("words.csv", table(("b", "BM25", 2), ("c", "oracle passages", 3), header=header)),
    ]
    for order in permutations(files):
        assert groups_after(api, order) == [[1], [2], [3]]
        assert api.get("/benchmarks/quiz").json()["roles"] == {}


@pytest.mark.parametrize("seed", range(5))
def test_every_order_gives_the_same_groups(api, seed):
    chance, scores = random.Random(seed), (n / 100 for n in range(1, 99))
    files = [
        ("run.json", harness_file("birch", next(scores), chance.choice(CELLS["peft"]), chance.choice(CELLS["device"])))
    ]
    for number in range(2):
        columns = {key: chance.sample(CELLS[key], 2) for key in chance.sample(sorted(CELLS), 2)}
        rows = [(f"m{row}", *map(chance.choice, columns.values()), next(scores)) for row in range(4)]
        files.append((f"{number}.csv", table(*rows, header=",".join(["Model", *columns, "acc"]))))
    found = [groups_after(api, order) for order in permutations(files)]
    assert found == [found[0]] * 6
    assert sum(map(len, found[0])) == 9
