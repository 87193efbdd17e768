import pytest

from app.domain.errors import LikewiseError
from tests.client import ok, standings
from tests.commands import run


def test_edit_changes_roles_units_and_directions_by_the_benchmarks_name(api):
    api.benchmark("My Bench", [{"name": "Params"}, {"name": "Rating"}], slug="bench")
    for method, rating in (("A", 1), ("B", 2)):
        api.result(method, config={"Cluster": method}, values={"Rating": rating})
    changes = ("--role", "cluster=note", "--unit", "percent", "--direction", "rating=lower")
    assert len(run(api, "edit", "my bench", *changes).splitlines()) == 3
    board = api.board()
    assert (board["metric"]["unit"], standings(board)) == ("PERCENT", [[(1, "A", 1), (2, "B", 2)]])
    assert run(api, "edit", "bench", *changes) == "Nothing changed.\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["Bnech", "--unit", "PERCENT"], "nearest names: 'Bench'"),
        (["bench", "--unit", "PERCENT"], "Name one: 'acc=PERCENT'"),
        (["bench", "--unit", "acc=PERCENT", "--direction", "nope=lower"], "no metric 'nope'"),
        (["bench", "--role", "note"], "must be Key="),
        (["bench"], "Say what to change"),
    ],
)
def test_an_unclear_edit_changes_nothing(api, arguments, words):
    api.benchmark(metrics=[{"name": "acc"}, {"name": "perplexity"}])
    before = ok(api.get("/benchmarks/bench"))
    with pytest.raises(LikewiseError, match=words):
        run(api, "edit", *arguments)
    assert ok(api.get("/benchmarks/bench")) == before
