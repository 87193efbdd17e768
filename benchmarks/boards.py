"""The largest board just after a write and as a page, a board of many settings, exports, and `likewise show`.

These write a few results to the registry, so they come after the other measurements.
"""

import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import httpx

from benchmarks.corpus import HUNDRED, LARGEST, MEDIUM, RARE_NAME
from benchmarks.figures import Figure
from benchmarks.processes import LIKEWISE
from benchmarks.reads import likewise, milliseconds

_ROUNDS = 9
_VIEWS = (
    *(f"/sota/{{}}{suffix}" for suffix in ("", ".html", ".md", ".csv", ".tex", ".svg", "?view=flat")),
    "/sota/{}/standings?view=flat",
    "/sota/{}/head-to-head?a=method-0&b=method-1",
    "/sota/{}/place?value=1",
    "/table?column={}",
)


def figures(database_url: str) -> Iterator[Figure]:
    environment = os.environ | {"LIKEWISE_DATABASE_URL": database_url}
    command = [*LIKEWISE, "token", "create", "boards", "--role", "curator"]
    token = subprocess.check_output(command, env=environment, text=True).strip()
    with (
        likewise(database_url, cached=True) as warm,
        likewise(database_url, cached=False) as cold,
        # Writes go to the other server, so that only a read brings the measured one up to date.
        httpx.Client(base_url=cold.url, headers={"Authorization": f"Bearer {token}"}, timeout=120) as writer,
    ):
        yield from _largest(warm.url, cold.url, writer)
        yield from _many_settings(cold.url, writer)
        yield _beside_exports(cold.url)
    yield _show(environment)


def _largest(warm: str, cold: str, writer: httpx.Client) -> Iterator[Figure]:
    board, hundred = f"{warm}/sota/{LARGEST}", f"{cold}/sota/{HUNDRED}"
    pages = httpx.get(board, timeout=120).json()["page"]["pages"]
    milliseconds([f"{board}.html"], [f"{hundred}.html"])
    times = defaultdict(list)
    for number in range(_ROUNDS):
        for suffix in ("", ".html"):
            config = {"backbone": "Base-4B", "shots": 0, "harness": "harness 1.0"}
            result = {
                "benchmark": LARGEST,
                "method": f"New {number}{suffix}",
                "values": {"Score": 50},
                "config": config,
            }
            writer.post("/results/batch", json={"results": [result]}).raise_for_status()
            later = f"?page={pages * (number + 1) // (_ROUNDS + 1) + 1}"
            taken = milliseconds([board + suffix], [board + suffix + later], [hundred + suffix])
            for name, time_taken in zip(("first", "later", "hundred"), taken, strict=True):
                times[name + suffix].append(time_taken)
    ms = {name: statistics.median(taken) for name, taken in times.items()}
    what = "First page of the largest board just after a write, against an uncached board of 100"
    yield Figure(what, ms["first"], ms["hundred"], "ms", at_most=25)
    for name, what in (("first", "That page as HTML"), ("later", "A later page as HTML")):
        against = ms[name] + ms["hundred.html"]
        yield Figure(
            f"{what}, against its JSON plus an HTML board of 100", ms[f"{name}.html"], against, "ms", at_most=1.5
        )


def _many_settings(url: str, writer: httpx.Client) -> Iterator[Figure]:
    for size in (25, 100):
        slug = f"own-settings-{size}"
        writer.post("/benchmarks", json={"dataset": slug, "metrics": [{"name": "Score"}]}).raise_for_status()
        results = [
            {
                "benchmark": slug,
                "method": f"Method {number}",
                "values": {"Score": number},
                "config": {f"setting {number} {key}": 1 for key in range(100)},
            }
            for number in range(size)
        ]
        writer.post("/results/batch", json={"results": results}).raise_for_status()
    times = {
        view: milliseconds(*([url + view.format(f"own-settings-{size}")] * 5 for size in (100, 25))) for view in _VIEWS
    }
    what = "100 results with 100 settings of their own each, against 25 such"
    yield Figure(what, times[_VIEWS[0]][0], times[_VIEWS[0]][1], "ms", at_most=6)
    view, (larger, smaller) = max(times.items(), key=lambda item: item[1][0] / item[1][1])
    yield Figure(f"… in the worst of {len(times)} views, `{view.format('…')}`", larger, smaller, "ms", at_most=6)


def _beside_exports(url: str) -> Figure:
    export = f"{url}/sota/{MEDIUM}.tex"
    (alone,) = milliseconds([export] * 3)
    waits: list[float] = []
    with ThreadPoolExecutor(13) as pool, httpx.Client(base_url=url, timeout=120) as client:
        exports = [pool.submit(client.get, export) for _ in range(13)]
        while not (waits and all(one.done() for one in exports)):
            for path in (f"/search?q={RARE_NAME}", "/health"):
                waits.append(1000 * client.get(path).raise_for_status().elapsed.total_seconds())
    if not {one.result().status_code for one in exports} <= {200, 503}:
        raise RuntimeError(f"This failed: {export}")
    what = "Longest wait for search or `/health` beside thirteen LaTeX exports of a large board, against one export"
    return Figure(what, max(waits), alone, "ms")


def _show(environment: dict[str, str]) -> Figure:
    def taken(*command: str) -> float:
        began = time.perf_counter()
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        return 1000 * (time.perf_counter() - began)

    commands = (*LIKEWISE, "show", HUNDRED), (sys.executable, "-c", "import sqlalchemy, pydantic")
    show, imports = map(statistics.median, zip(*([taken(*c) for c in commands] for _ in range(_ROUNDS)), strict=True))
    what = "`likewise show` of a board of 100, against importing SQLAlchemy and Pydantic"
    return Figure(what, show, imports, "ms", at_most=2)
