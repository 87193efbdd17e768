"""`likewise show`."""

import json
import subprocess

import pytest

from app.domain.errors import LikewiseError
from tests.commands import run
from tests.servers import COMMAND


@pytest.fixture
def checkpoints(api):
    api.benchmark("Pop Quiz")
    for method, step, score, evaluator in (("Alder", 1, 2 / 3, "X"), ("Alder", 2, 0.7, "X"), ("Birch", 2, 0.5, "Y")):
        config, uncertainty = {"shots": 0, "checkpoint": step}, {"Score": {"stderr": 1 / 30}}
        api.result(method, score, config, benchmark="pop-quiz", evaluator=evaluator, uncertainty=uncertainty)
    return api


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.startswith("  ")]


def test_rows_are_told_apart_and_rounded(checkpoints):
    assert rows(run(checkpoints, "show", "pop quiz")) == [
        "1 Alder 0.70000 SE 0.03333 checkpoint: 2 X",
        "2 Alder 0.66667 SE 0.03333 checkpoint: 1 X",
        "3 Birch 0.50000 SE 0.03333 checkpoint: 2 Y",
    ]


def test_a_filter_keeps_the_rank_among_all(checkpoints):
    shown = run(checkpoints, "show", "pop-quiz", "--evaluator", "y")
    assert rows(shown) == ["3 Birch 0.5 SE 0.03333"]
    assert "shots: 0; checkpoint: 2" in shown
    assert "Source: Y. Ranks are among all 3 results" in shown


def test_json_and_formats_are_the_routes_answers(checkpoints):
    printed = json.loads(run(checkpoints, "show", "pop-quiz", "--json", "--top", 2))
    assert printed == checkpoints.board("pop-quiz", top=2, page_size=1000)
    csv = checkpoints.get("/sota/pop-quiz.csv").text
    assert run(checkpoints, "show", "pop-quiz", "--format", "csv").splitlines() == csv.splitlines()
    assert "Birch" in run(checkpoints, "show", "pop-quiz", "--format", "svg")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["pop quix"], "Pop Quiz"), (["pop-quiz", "--format", "pdf"], "md, csv"), (["pop-quiz", "--top", "x"], "--top")],
)
def test_a_mistake_is_named(checkpoints, arguments, words):
    with pytest.raises(LikewiseError, match=words):
        run(checkpoints, "show", *arguments)


def test_the_help_describes_the_flags_that_come_from_a_model():
    printed = subprocess.check_output([*COMMAND, "show", "--help"], text=True)
    assert "The first N results of each group." in " ".join(printed.split())
