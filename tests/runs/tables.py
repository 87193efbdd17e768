"""Long tables of per-example scores, and short ways to ask about them."""

from tests.client import ok


def table(header="score", **models):
    rows = [f"{model},q{n:02},{score}" for model, scores in models.items() for n, score in enumerate(scores)]
    return "\n".join([f"model,example_id,{header}", *rows, ""])


def load(api, content, headers=None, **options):
    return ok(api.upload(content, "scores.csv", headers, **{"benchmark": "bench", "direction": "higher"} | options))


def results(api, slug="bench"):
    return {row["method"]: row for group in api.board(slug)["groups"] for row in group["results"]}


def compared(api, a="alder", b="birch", path="/compare", slug="bench", **parameters):
    rows = results(api, slug)
    return api.get(path, params={"a": rows[a]["id"], "b": rows[b]["id"], **parameters})
