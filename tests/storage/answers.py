"""What a registry says about its data, to compare one copy of it with another."""

from contextlib import contextmanager

from app.config import Config
from app.main import create_app
from tests.client import Api, ok

_LISTS = """
    benchmarks results papers methods tasks datasets metrics imports changes
    runs studies disputes merges suites snapshots
"""


@contextmanager
def opened(database_url, **settings):
    with Api(create_app(Config(database_url=database_url, **settings))) as api:
        yield api


def answers(api):
    """Each address with its answer."""
    found = {path: ok(api.get(path)) for path in (f"/{name}" for name in _LISTS.split())}
    paths = [f"/search?q={text}" for text in ("model", "b", "invented")]
    paths += [f"/sota/{benchmark['slug']}" for benchmark in found["/benchmarks"]["items"]]
    paths += [f"/runs/{run['id']}{part}" for run in found["/runs"]["items"] for part in ("", "/examples")]
    paths += [f"/suites/{suite['slug']}" for suite in found["/suites"]["items"]]
    paths += [f"/snapshots/{snapshot['id']}" for snapshot in found["/snapshots"]["items"]]
    paths += ["/sota/quiz/significance"]
    results = sorted({change["subject"] for change in found["/changes"]["items"] if change["kind"] == "result"})
    paths += [f"/results/{id}{part}" for id in results for part in ("", "/history")]
    return found | {path: ok(api.get(path)) for path in paths}
