"""Invented boards, and short ways to read a table of them."""

from tests.client import SCORE, body, ok


def board(api, name, *results, metric=SCORE, **fields):
    """Each result is a method and a score, then perhaps a configuration and further fields. Gives their ids."""
    slug = api.benchmark(name, [metric], **fields)

    def sent(method, score, config=None, more=None):
        return body(method, score, config) | {"benchmark": slug, "values": {metric["name"]: score}} | (more or {})

    batch = ok(api.post("/results/batch", json={"results": [sent(*result) for result in results]}))
    return [item["id"] for item in batch["items"]]


def by(evaluator):
    return {"evaluator": evaluator}


def two_quizzes(api):
    """Cedar has a gap on the exam, where it was run only with five shots."""
    none, five = {"shots": 0}, {"shots": 5}
    quiz = board(api, "Quiz", ("alder", 70.5, none), ("birch", 60, none), ("cedar", 80, none))
    return quiz + board(api, "Exam", ("alder", 40, none), ("birch", 55.25, none), ("cedar", 99, five))


def table(api, *columns, **parameters):
    return ok(api.get("/table", params={"column": columns, **parameters}))


def figures(table):
    """Each row's label with its values."""
    return [(row["label"], *(cell and cell["value"] for cell in row["cells"])) for row in table["rows"]]


def averages(table):
    return {row["label"]: row["average"] for row in table["rows"]}


def said(table, code):
    return " ".join(caveat["message"] for caveat in table["caveats"] if caveat["code"] == code)
