"""A board that a worker keeps is always the board that a fresh reading gives."""

import json
import random
from dataclasses import replace

import pytest

from app.main import create_app
from app.schemas.boards.board import BoardQuery
from app.services.boards import board_reading, loading
from app.services.cache import Cache
from app.storage import boards as store
from tests.client import SCORE, Api, body, lines, ok

VIEWS = [BoardQuery(distinct=True), BoardQuery(metric="Time", ignore=["shots"]), BoardQuery(method="M1")]


@pytest.fixture
def full_loads(monkeypatch):
    """Has every board kept, and lists the ones that are read whole."""
    loads, of_benchmark = [], store.of_benchmark

    def counted(connection, slug, **options):
        loads.append(slug)
        return of_benchmark(connection, slug, **options)

    monkeypatch.setattr(loading, "_LARGE", 0)
    monkeypatch.setattr(store, "of_benchmark", counted)
    return loads


def views(read):
    return [json.loads(board_reading.board_json(read, "bench", query)) for query in VIEWS]


def check(api, full_loads):
    """Whether the kept board had to be read whole."""
    with api.registry.reading() as read:
        full_loads.clear()
        kept, reloaded = views(read), bool(full_loads)
        assert kept == views(replace(read, cache=Cache(0)))
    return reloaded


def some_result(chance):
    config = {chance.choice(["shots", "Shots", "n-shot"]): chance.choice([0, 5, None])}
    config |= {"grader": chance.choice("gG")} if chance.random() < 0.7 else {}
    config |= {f"Rare {chance.randrange(3)}": 1} if chance.random() < 0.1 else {}
    values = {name: chance.randrange(4) for name in chance.choice([["Score"], ["Time"], ["Score", "Time"]])}
    return body(f"M{chance.randrange(4)}", config=config, values=values, evaluator=chance.choice(["X", "Y", None]))


def test_catching_up_gives_what_a_fresh_reading_gives(api, full_loads):
    chance, metrics = random.Random(1), [SCORE, {"name": "Time"}]
    api.benchmark(metrics=metrics, required_settings=["grader"])
    api.benchmark("Other", metrics)
    ids = [item["id"] for item in ok(api.post("/results/batch", json={"results": [body("M0")]}))["items"]]
    assert check(api, full_loads)
    reason, done = {"reason": "Because"}, set()
    writes = {
        "add": lambda _: api.post("/results", json=some_result(chance)),
        "retract": lambda id: api.post(f"/results/{id}/retract", json=reason),
        "restore": lambda id: api.post(f"/results/{id}/restore", json=reason),
        "correct": lambda id: api.patch(f"/results/{id}", json={"values": {"Score": chance.randrange(4)}, **reason}),
        "regroup": lambda id: api.patch(f"/results/{id}", json={"config": {"grader": chance.choice("ab")}, **reason}),
        "elsewhere": lambda _: api.post("/results", json=some_result(chance) | {"benchmark": "other"}),
    }
    for _ in range(50):
        for name in chance.choices(list(writes), [3, 1, 1, 1, 1, 1], k=chance.choice([1, 1, 3])):
            if (response := writes[name](chance.choice(ids))).is_success:
                done.add(name)
                ids += [response.json()["result"]["id"]] if name == "add" else []
        assert not check(api, full_loads)
    assert done == set(writes)


def test_a_change_to_the_benchmark_or_a_method_has_the_board_read_again(api, full_loads):
    api.benchmark(metrics=[SCORE, {"name": "Time"}])
    for shots in (0, 5):
        api.result("M1", shots, {"shots": shots})
    check(api, full_loads)
    ok(api.patch("/benchmarks/bench", json={"roles": {"shots": "note"}}))
    assert check(api, full_loads)
    ok(api.patch("/methods/m1", json={"name": "Renamed"}))
    assert check(api, full_loads)


def test_a_worker_follows_the_writes_of_another_in_every_view(api, full_loads):
    api.benchmark()
    id = api.result("Alder", 11.125, notes="word " * 500)  # Too long for the short way to a small board.
    addresses = [
        "/sota/bench",
        "/sota/bench.html",
        "/sota/bench.tex",
        "/sota/bench/place?value=1",
        "/table?column=bench",
    ]
    with Api(create_app(api.registry.config)) as other:
        assert all("11.125" in other.get(address).text for address in addresses)
        for value in (22.125, 33.125):
            ok(api.patch(f"/results/{id}", json={"values": {"Score": value}, "reason": "Because"}))
            full_loads.clear()
            assert all(str(value) in other.get(address).text for address in addresses)
            assert not full_loads


def test_a_reader_with_an_earlier_snapshot_is_not_given_the_later_board(api, full_loads):
    api.benchmark(metrics=[SCORE, {"name": "Time"}])
    api.result("A")
    with api.registry.reading() as earlier:
        before = views(earlier)
        api.result("B")
        assert api.board()["page"]["total"] == 2
        assert views(earlier) == before


def test_imports_merges_and_their_undoing_leave_no_stale_board(api, full_loads):
    api.benchmark(metrics=[SCORE, {"name": "Time"}])
    ok(api.post("/results/batch", json={"results": [body(f"M{n}", n) for n in range(10)]}))
    seen = []

    def written(response):
        check(api, full_loads)
        seen.append(sorted((row["method"], row["value"]) for row in api.board()["groups"][0]["results"])[10:])
        return ok(response)

    check(api, full_loads)
    first = written(api.upload(lines(body("X", 20), body("Y", 30))))
    second = written(api.upload(lines(body("X", 21)), replace=first["id"]))
    written(api.post(f"/imports/{second['id']}/undo"))
    merge = written(api.post("/methods/y/merge", json={"into": "x"}))
    written(api.post(f"/merges/{merge['merge_id']}/undo"))
    written(api.post(f"/imports/{first['id']}/undo"))
    both = [("X", 20), ("Y", 30)]
    assert seen == [both, [("X", 21)], both, [("X", 20), ("X", 30)], both, []]
