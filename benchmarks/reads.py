"""Reading boards over HTTP."""

import json
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from benchmarks.corpus import HUNDRED, LARGEST, MEDIUM
from benchmarks.figures import Figure
from benchmarks.processes import DATASETTE, LIKEWISE, SQLITE_UTILS, Served, peak_megabytes, rates, run, serve

_PEER_QUERY = "select * from {} where benchmark = :board order by json_extract([values], '$.Score') desc"


def likewise(database_url: str, *, cached: bool) -> AbstractContextManager[Served]:
    settings = {} if cached else {"LIKEWISE_CACHE_BYTES": "0"}
    return serve(*LIKEWISE, "serve", LIKEWISE_DATABASE_URL=database_url, **settings)


def against_peers(database_url: str, peer_database: Path) -> Iterator[Figure]:
    """The peer's `results` are the imported lines. Its `rows` are those of our answer, with all their fields."""
    with likewise(database_url, cached=True) as warm, likewise(database_url, cached=False) as cold:
        path = f"/sota/{HUNDRED}"
        (board := peer_database.with_name("board.json")).write_bytes(httpx.get(warm.url + path).content)
        rows = [row for group in json.loads(board.read_bytes())["groups"] for row in group["results"]]
        (file := peer_database.with_name("rows.json")).write_text(json.dumps(rows))
        run(*SQLITE_UTILS, "insert", peer_database, "rows", file, "--truncate")
        for table in ("rows", "results"):
            run(*SQLITE_UTILS, "create-index", peer_database, table, "benchmark", "--if-not-exists")
        constant = (sys.executable, "-m", "uvicorn", "--factory", "--no-access-log", "benchmarks.limit:create_app")
        with serve(*DATASETTE, peer_database) as peer, serve(*constant, BOARD_FILE=str(board)) as limit:
            queries = (_peer_query(f"{peer.url}/{peer_database.stem}.json", table) for table in ("rows", "results"))
            again, uncached, most, same, fewer = rates(warm.url + path, cold.url + path, limit.url, *queries)
            walked, peer_walked = _walks(database_url, f"{peer.url}/{peer_database.stem}.json")
    goal = 2 if database_url.startswith("sqlite") else 1
    yield Figure("A board of 100, read again, against Datasette", again, same, "/s", at_least=5)
    yield Figure("… against the limit", again, most, "/s")
    yield Figure("A board of 100, not cached, against Datasette", uncached, same, "/s", at_least=1)
    yield Figure("… against Datasette with the imported fields only", uncached, fewer, "/s", at_least=goal)
    yield Figure("Walking 1,000 boards once, against the same", walked, peer_walked, "/s", at_least=goal)


def _walks(database_url: str, peer_url: str) -> tuple[float, float]:
    """Requests a second, ours and the peer's, when each board is asked for once. They take turns of 100 boards."""
    with likewise(database_url, cached=True) as server:
        boards = httpx.get(f"{server.url}/benchmarks").json()["page"]["total"]
        slugs = [f"board-{number}" for number in range(3, boards)][:1000]
        ours = [f"{server.url}/sota/{slug}" for slug in slugs]
        asked = {"sql": _PEER_QUERY.format("results"), "_shape": "array"}
        theirs = [str(httpx.URL(peer_url, params=asked | {"board": slug})) for slug in slugs]
        turns = [[_seconds_for(urls[n : n + 100]) for urls in (ours, theirs)] for n in range(0, len(slugs), 100)]
    return len(slugs) / sum(turn[0] for turn in turns), len(slugs) / sum(turn[1] for turn in turns)


def _seconds_for(urls: list[str]) -> float:
    """On 8 connections, with a client that is light enough not to be what is measured."""

    def fetch(share: list[str]) -> None:
        with closing(HTTPConnection(urlsplit(urls[0]).netloc)) as connection:
            for url in share:
                connection.request("GET", urlsplit(url)._replace(scheme="", netloc="").geturl())
                if (answer := connection.getresponse()).status != 200 or not answer.read():
                    raise RuntimeError(f"This failed: {url}")

    began = time.perf_counter()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(fetch, [urls[n::8] for n in range(8)]))
    return time.perf_counter() - began


def _peer_query(url: str, table: str) -> str:
    answer = httpx.get(url, params={"sql": _PEER_QUERY.format(table), "board": HUNDRED, "_shape": "array"})
    if len(answer.raise_for_status().json()) != 100:
        raise RuntimeError("The peer does not serve the board's 100 rows.")
    return str(answer.url)


def milliseconds(*series: list[str]) -> list[float]:
    """The median time of each series of requests, which take turns."""
    times: list[list[float]] = [[] for _ in series]
    with httpx.Client(headers={"Accept-Encoding": "identity"}, timeout=120) as client:
        for urls in zip(*series, strict=True):
            for taken, url in zip(times, urls, strict=True):
                began = time.perf_counter()
                client.get(url).raise_for_status()
                taken.append(1000 * (time.perf_counter() - began))
    return [statistics.median(taken) for taken in times]


def with_size(large_url: str, small_url: str) -> Iterator[Figure]:
    with likewise(large_url, cached=False) as large, likewise(small_url, cached=False) as small:
        in_large, in_small = rates(f"{large.url}/sota/{HUNDRED}", f"{small.url}/sota/{HUNDRED}")
        what = "A board of 100, in the large registry against the small"
        yield Figure(what, 1000 / in_large, 1000 / in_small, "ms", at_most=1.2)
        largest, medium = milliseconds(*([f"{large.url}/sota/{slug}"] * 9 for slug in (LARGEST, MEDIUM)))
        yield Figure("First page of the largest board, against one a tenth its size", largest, medium, "ms", at_most=12)
        yield _beside_a_slow_request(large.url, largest)
        with likewise(large_url, cached=True) as warm:
            pages = httpx.get(f"{warm.url}/sota/{LARGEST}", timeout=120).json()["page"]["pages"]
            # Each page is asked for once, so only the board itself is in the cache.
            later = [f"{warm.url}/sota/{LARGEST}?page={page}" for page in range(2, pages + 1)]
            page, hundred = milliseconds(later, [f"{large.url}/sota/{HUNDRED}"] * len(later))
            yield Figure("Its later pages, against an uncached board of 100", page, hundred, "ms", at_most=3)


def _beside_a_slow_request(url: str, slow: float) -> Figure:
    waits: list[float] = []
    with ThreadPoolExecutor(1) as pool, httpx.Client(headers={"Accept-Encoding": "identity"}, timeout=120) as client:
        slow_requests = pool.submit(milliseconds, [f"{url}/sota/{LARGEST}"] * 3)
        while not (waits and slow_requests.done()):
            waits.append(1000 * client.get(f"{url}/sota/{HUNDRED}").raise_for_status().elapsed.total_seconds())
    return Figure("Longest wait for a board of 100 beside the largest, against that one's time", max(waits), slow, "ms")


def memory(database_url: str, boards: int) -> Figure:
    with likewise(database_url, cached=True) as server, httpx.Client(base_url=server.url, timeout=120) as client:
        # The largest boards come last, when the cache is already full.
        for number in reversed(range(boards)):
            client.get(f"/sota/board-{number}", headers={"Accept-Encoding": "identity"}).raise_for_status()
        return Figure(
            "Peak memory of a worker after every board, against 400 MB",
            peak_megabytes(server.pid),
            400,
            "MB",
            at_most=1,
        )
