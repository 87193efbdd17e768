"""A registry of real and awkward results, and a page of every kind in it."""

from collections import deque
from urllib.parse import parse_qsl, urlsplit

from tests.client import ok
from tests.samples import SAMPLES
from tests.web.reading import BROWSER, Page

# Pages that only a form leads to, and those with the most to show.
_ASKED = (
    "/",
    "/sota/arena",
    "/sota/gpqa-diamond",
    "/sota/piqa",
    "/methods/eleutherai-pythia-v1-1-70m",
    "/runs/r",
    "/search?q=pythia",
    "/sota/arena/place?value=1500.5",
    "/sota/gpqa-diamond/place?value=85",
    "/sota/arena/head-to-head?a=alder-1&b=alder-2",
    "/sota/arena?page=11",
    "/table?column=piqa&column=sciq&average=true&baseline=eleutherai-pythia-v1-1-160m",
    "/results",
    "/table?column=arena&page=11",
)


def fill(client):
    def upload(name, content, **options):
        return ok(client.post("/imports", files={"file": (name, content)}, params=options))

    upload("runs.csv", (SAMPLES / "tables/epoch_benchmarks_runs.csv").read_bytes())
    for name in ("70m_step1000.json", "70m_step143000.json", "160m_step143000.json"):
        upload(name, (SAMPLES / "pythia" / name).read_bytes())
    # Counts, ranks and values past a thousand.
    rows = "".join(f"Alder-{n},{10_000.25 + n},{120_000 + n}\n" for n in range(1100))
    upload("arena.csv", f"method,elo,tokens\n{rows}".encode(), benchmark="Arena", direction="elo=higher")
    runs = [_complete_run(client, id, method, step) for id, method, step in (("r", "Birch", 2), ("s", "Cedar", 9))]
    ok(client.post("/suites", json={"title": "Both", "column": ["arena", "piqa"]}))
    snapshot = ok(client.post("/snapshots", json={"path": "/sota/arena"}))["id"]
    first, second = ok(client.get("/results", params={"benchmark": "arena", "page_size": 2}))["items"]
    ok(
        client.patch(
            f"/results/{first['id']}", json={"reason": "Mistyped.", "method": "Alder", "values": {"elo": 29999 / 3}}
        )
    )
    ok(client.post(f"/results/{first['id']}/suggestions", json={"reason": "Low.", "values": {"elo": 12345.5}}))
    return [
        f"/compare?a={runs[0]}&b={runs[1]}",
        f"/snapshots/{snapshot}",
        f"/results/{first['id']}",
        f"/compare?a={first['id']}&b={second['id']}",
    ]


def _complete_run(client, id, method, step):
    ok(client.post("/runs", json={"id": id, "benchmark": "gpqa-diamond", "method": method, "expected_examples": 2400}))
    for start in range(0, 2400, 800):
        numbers = range(start, start + 800)
        examples = [{"example_id": f"q{n}", "score": int(n % step == 0), "response_chars": 2600} for n in numbers]
        ok(client.post(f"/runs/{id}/examples", json={"examples": examples}))
    return ok(client.post(f"/runs/{id}/complete"))["result_id"]


def _route_and_parameters(address):
    parts = urlsplit(address)
    steps = parts.path.split("/")
    named = 3 if steps[1] == "curate" else 2
    route = tuple("*" if place == named else step for place, step in enumerate(steps))
    return {(route, name) for name in ("", *dict(parse_qsl(parts.query)))}


def walk(client, starts):
    """Reads these addresses, then follows each link that leads to a new route, or to one with a new parameter."""
    waiting, seen, pages = deque(given := [*starts, *_ASKED]), set(), []
    while waiting:
        address = waiting.popleft().partition("#")[0]
        kinds, last = _route_and_parameters(address), urlsplit(address).path.rpartition("/")[2]
        if len(pages) >= len(given) and (kinds <= seen or "." in last or last == "docs"):
            continue
        seen |= kinds
        response = client.get(address, headers=BROWSER, follow_redirects=True)
        assert response.status_code == 200, (address, Page(client, response, response.status_code).texts("main"))
        if response.headers["content-type"].startswith("text/html"):
            pages.append(page := Page(client, response, 200))
            waiting += [link["href"] for link in page.all("a") if link["href"].startswith("/")]
    return pages
