"""Short ways to import small tables into the board `quiz`, and to read what is on it."""

from tests.client import ok


def table(*rows, header="Model,Accuracy"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def send(api, content, name="scores.csv", headers=None, **options):
    return ok(api.upload(content, name, headers, **{"benchmark": "Quiz", **options}))


def undo(api, report, headers=None, **options):
    return ok(api.post(f"/imports/{report['id']}/undo", headers=headers, params=options))


def counts(report):
    """The counts of a report that are not zero."""
    names = ("created", "updated", "unchanged", "superseded", "retracted", "reverted", "restored", "kept")
    return {name: report[name] for name in names if report.get(name)}


def active(api):
    return ok(api.get("/results?page_size=1000"))["items"]


def figures(api, metric="Accuracy"):
    """Each result on any board as (method, value), sorted."""
    return sorted((result["method"], result["values"][metric]) for result in active(api))


def result_of(api, method):
    (found,) = [result for result in active(api) if result["method"] == method]
    return found


def correct(api, id, headers=None, **patch):
    return ok(api.patch(f"/results/{id}", json={**patch, "reason": "Checked."}, headers=headers))


def actions(api, id):
    return [change["action"] for change in ok(api.get(f"/results/{id}/history"))["items"]]
