"""All that a reader can see of names and boards, to compare before a merge and after its undoing."""

from tests.client import ok

# Undoing is itself a change, so these go on counting.
_COUNTERS = {"version", "revision", "updated_at"}


def _without_counters(value):
    if isinstance(value, dict):
        return [(key, _without_counters(item)) for key, item in value.items() if key not in _COUNTERS]
    return [_without_counters(item) for item in value] if isinstance(value, list) else value


def everything(api):
    """The order of metrics and of each result's values counts too."""

    def get(path, **params):
        return ok(api.get(path, params=params, follow_redirects=False))

    benchmarks, methods = (get(path, page_size=1000)["items"] for path in ("/benchmarks", "/methods"))
    return _without_counters(
        {
            "benchmarks": benchmarks,
            "methods": [get(f"/methods/{method['slug']}") for method in methods],
            "results": [get("/results", status=status, page_size=1000)["items"] for status in ("active", "retracted")],
            "boards": [get(f"/sota/{b['slug']}", metric=m["name"]) for b in benchmarks for m in b["metrics"]],
        }
    )


def merge(api, kind, name, into, **fields):
    """Merges by name, and gives the merge's id."""
    return ok(api.post("/merges", json={"kind": kind, "name": name, "into": into, **fields}))["id"]


def undo(api, id):
    return ok(api.post(f"/merges/{id}/undo"))


def result(api, id):
    return ok(api.get(f"/results/{id}"))
