"""A method or benchmark can be asked for by its name, alias or slug, and an unknown one gets the nearest names."""

import pytest

from app.domain.errors import LikewiseError
from tests.client import ok, refused
from tests.commands import run
from tests.identity.state import merge

# What it is called, then a typo.
METHOD = ("Alder 7B", "alder-7b", "Old Alder", "old-alder"), "Aldr 7B"
BENCHMARK = ("Wood Quiz", "wood-quiz", "Old Quiz", "old-quiz"), "Wod Quiz"


@pytest.fixture
def merged(api):
    api.benchmark("Wood Quiz"), api.benchmark("Old Quiz")
    for steps, method in enumerate(("Alder 7B", "Birch", "Old Alder")):
        api.result(method, 50 + steps, {"steps": steps // 2}, benchmark="wood-quiz")
    merge(api, "method", "Old Alder", "Alder 7B"), merge(api, "benchmark", "Old Quiz", "Wood Quiz")
    return api


def test_commands_take_any_name(merged):
    commands = {
        "show wood-quiz --method @": METHOD,
        "curve wood-quiz --x steps --method @": METHOD,
        "table --method @": METHOD,
        "table --column wood-quiz --baseline @ --where steps:0": METHOD,
        "compare @ birch --benchmark wood-quiz --where steps:0": METHOD,
        "merge method birch --into @ --dry-run": METHOD,
        "show @": BENCHMARK,
        "curve @ --x steps": BENCHMARK,
        "table --column @": BENCHMARK,
        "compare alder-7b birch --benchmark @ --where steps:0": BENCHMARK,
    }
    for command, (names, typo) in commands.items():
        *known, unknown = ([word.replace("@", name) for word in command.split()] for name in (*names, typo))
        (printed,) = {run(merged, *words) for words in known}
        assert "Alder 7B" in printed, command
        with pytest.raises(LikewiseError, match=f"nearest names: '{names[0]}'"):
            run(merged, *unknown)


def test_lists_take_any_name_of_a_benchmark(merged):
    names, typo = BENCHMARK
    for path in ("/results", "/metrics", "/methods", "/changes", "/runs", "/studies", "/disputes"):
        first, *others = (ok(merged.get(path, params={"benchmark": name})) for name in names)
        assert others == [first] * 3, path
        refused(merged.get(path, params={"benchmark": typo}), 422, "nearest names: 'Wood Quiz'")
