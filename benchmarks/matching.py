"""Listing matches among 100,000 names against a tenth as many."""

import json
import random
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from io import BytesIO

from app.config import Config
from app.domain.access import OPERATOR
from app.schemas.identity.matches import MatchQuery
from app.schemas.imports.options import ImportOptions
from app.services.identity.matches import list_matches
from app.services.imports.importing import Upload, import_file
from app.services.registry import Registry
from benchmarks.figures import Figure

NAMES = 100_000
_BOARDS = 100
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def _names(count: int, rng: random.Random) -> list[str]:
    """Invented families of ten names: sizes, tunings, a date, and two other spellings. One name has many publishers."""
    names: dict[str, None] = {}
    while len(names) < count:
        family, version = "".join(rng.sample(_SYLLABLES, 4)).capitalize(), f"{rng.randint(1, 4)}.{rng.randint(1, 9)}"
        models = [f"{family} {version} {size}B{tuning}" for size in (3, 8, 70) for tuning in ("", " Instruct")]
        others = [
            f"{family} {version} 8B (2025-03-24)",
            f"acme/{family}-{version}-3b",
            f"{family}{version} (70B) Inst.",
        ]
        names |= dict.fromkeys([*models, *others, f"{family.lower()}/alder-7b"])
    return list(names)[:count]


def _results(names: list[str], rng: random.Random) -> Iterator[dict[str, object]]:
    for name in names:
        values = {"Accuracy": round(rng.uniform(20, 90), 1)}
        yield {"type": "result", "benchmark": f"quiz-{rng.randrange(_BOARDS)}", "method": name, "values": values}


def _import(registry: Registry, records: list[dict[str, object]]) -> float:
    file = BytesIO("".join(json.dumps(record) + "\n" for record in records).encode())
    began = time.process_time()
    with registry.writing(OPERATOR) as write:
        import_file(write, Upload("names.jsonl", file, local=True), ImportOptions())
    return time.process_time() - began


def _seconds(url: str, count: int) -> tuple[float, float]:
    """The processor time of listing all matches, and of importing one more spelling, with its notice."""
    rng = random.Random(0)
    names = _names(count, rng)
    boards: list[dict[str, object]] = [
        {"type": "benchmark", "dataset": f"Quiz {n}", "metrics": [{"name": "Accuracy"}]} for n in range(_BOARDS)
    ]
    with closing(Registry(Config(database_url=url))) as registry:
        registry.migrate()
        _import(registry, [*boards, *_results(names, rng)])
        began = time.process_time()
        with registry.reading() as read:
            found = list_matches(read, MatchQuery()).page.total
        listing = time.process_time() - began
        assert found >= count // 4, f"only {found} matches"
        one_more = min(_import(registry, list(_results([f"[{name}]"], rng))) for name in names[:5])
    return listing, one_more


def with_size(new_database: Callable[[], str], names: int = NAMES) -> Iterator[Figure]:
    small, large = _seconds(new_database(), names // 10), _seconds(new_database(), names)
    sizes = f"{names:,} names, against {names // 10:,}"
    # Trying pairs would take a hundred times as long.
    yield Figure(f"Listing matches among {sizes}", large[0], small[0], "s", at_most=15)
    yield Figure(f"Importing a name that matches one of {sizes}", 1000 * large[1], 1000 * small[1], "ms", at_most=3)
