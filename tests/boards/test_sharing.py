"""No request holds up the rest. Slow work is stood in for by a board that waits until the test lets it go."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from itertools import islice

import pytest

from app.services.boards import grouping
from tests.client import SCORE, body, ok, refused

COSTLY = [
    *(f"/sota/bench{suffix}" for suffix in (".md", ".csv", ".tex", ".bib", ".jsonl", ".svg")),
    *(f"/sota/bench/{view}{suffix}" for view in ("standings", "significance") for suffix in ("", ".html")),
    *(f"/sota/bench/frontier{suffix}?against=Cost" for suffix in ("", ".html", ".svg")),
    *(f"/table{suffix}?column=bench" for suffix in ("", ".html", ".tex")),
    "/sota/bench/curve?x=Cost",
    "/results.csv",
    "/disagreements",
]
TAKING_TURNS = [
    f"/sota/bench{view}{suffix}?{query}"
    for view, query in (("", "page=1"), ("/head-to-head", "a=M0&b=M1"), ("/place", "value=1"))
    for suffix in ("", ".html")
]


def fill(api):
    """A board whose results each have settings of their own, and a plain one."""
    api.benchmark(metrics=[SCORE, {"name": "Cost", "direction": "lower"}])
    results = [
        body(f"M{n}", config={f"k{n} {key}": 1 for key in range(100)}, values={"Score": n, "Cost": n})
        for n in range(16)
    ]
    ok(api.post("/results/batch", json={"results": results}))
    api.result(benchmark=api.benchmark("Plain"))
    return api


@pytest.fixture
def before_grouping(monkeypatch):
    """Has a function called each time that `bench` is about to be grouped."""
    group = grouping.filter_and_group

    def install(call):
        def watched(board, *arguments):
            if board.benchmark.slug == "bench":
                call()
            return group(board, *arguments)

        monkeypatch.setattr(grouping, "filter_and_group", watched)

    return install


@contextmanager
def held(api, before_grouping, addresses, at_work):
    """Sends these requests, and holds them once `at_work` of them have a thread. Gives their future answers."""
    begun, let_go = threading.Semaphore(0), threading.Event()
    before_grouping(lambda: (begun.release(), let_go.wait(120)))
    with ThreadPoolExecutor(len(addresses)) as pool:
        try:
            answers = [pool.submit(api.get, address) for address in addresses]
            assert all(begun.acquire(timeout=60) for _ in range(at_work))
            yield answers
            assert not begun.acquire(blocking=False)
        finally:
            let_go.set()


def others_are_answered(api):
    ok(api.get("/health/live"))
    ok(api.get("/health"))
    assert ok(api.get("/search?q=plain"))["items"]
    assert api.board("plain")["page"]["total"] == 1
    assert api.get("/sota/plain.html").status_code == 200


def test_costly_reads_get_a_bounded_share_and_a_503_past_it(api_with, before_grouping):
    api = fill(api_with(costly_read_timeout=0.02))
    with held(api, before_grouping, [f"/sota/bench.tex?top={n}" for n in range(1, 14)], at_work=3) as exports:
        for export in islice(as_completed(exports, 60), 10):
            assert refused(export.result(), 503, "Too many exports")["code"] == "busy"
            assert export.result().headers["retry-after"]
        assert {address: api.get(address).status_code for address in COSTLY} == dict.fromkeys(COSTLY, 503)
        others_are_answered(api)
    assert sorted(export.result().status_code for export in exports) == [200] * 3 + [503] * 10
    assert api.get("/sota/bench.tex").status_code == 200


def test_one_slow_board_takes_two_threads_and_its_other_readers_wait(api, before_grouping):
    addresses = [f"{address}&ignore=k{n} 0" for address in TAKING_TURNS for n in range(3)]
    with held(fill(api), before_grouping, addresses, at_work=2) as answers:
        others_are_answered(api)
    assert {answer.result().status_code for answer in answers} == {200}


def test_a_board_of_many_settings_is_never_grouped_on_the_event_loop(api, before_grouping):
    loops = []

    def note_loop():
        loops.append(None)
        with suppress(RuntimeError):
            loops[-1] = asyncio.get_running_loop()

    fill(api)
    before_grouping(note_loop)
    for address in (*TAKING_TURNS, *COSTLY):
        assert api.get(address).status_code == 200, address
    assert len(loops) > len(TAKING_TURNS)
    assert not any(loops)
