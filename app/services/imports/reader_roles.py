"""The roles that a file's reader gives its settings, applied so that the order of imports does not change groups.

A role that keeps results apart is declared on the board. One that does not (`note`, `method`) is marked on the reader's
own results. The board shows it too, but only until a file uses the key without it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from app.domain.terms import Role
from app.importers.findings import Record
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import Result, ResultIn
from app.services import benchmarks
from app.services.catalog.benchmark_edits import may_edit, overlaid, save
from app.services.catalog.declarations import not_overwritten
from app.services.registry import Write
from app.storage import results


class ReaderRoles:
    """What one file's results say about roles, by board."""

    def __init__(self) -> None:
        self._suggested: defaultdict[str, dict[str, Role]] = defaultdict(dict)
        self._unmarked: defaultdict[str, set[str]] = defaultdict(set)

    def marks(self, benchmark: Benchmark, reading: Record, body: ResultIn) -> list[str]:
        """The settings to mark as notes on a result."""
        marks = [*reading.guessed_notes, *body.note_settings]
        if reading.benchmark and (roles := reading.benchmark.roles):
            self._suggested[benchmark.slug].update(roles)
            fixed = _fixed_keys(benchmark)
            marks += [key for key, role in roles.items() if not role.splits and benchmark.rules.key(key) not in fixed]
        self._unmarked[benchmark.slug].update([key for key in body.config if key not in marks])
        return [key for key in body.config if key in marks] if marks else marks

    def apply(self, write: Write) -> Iterator[Notice]:
        """Brings the boards' roles in line with the file, and warns where it cannot."""
        for benchmark in benchmarks.each(write, self._unmarked):
            suggested = self._suggested[benchmark.slug]
            changes = _changes(write, benchmark, suggested, self._unmarked[benchmark.slug])
            if changes and may_edit(write, benchmark):
                benchmark = save(write, benchmark, _with_roles(benchmark, changes))
            for name, role in suggested.items():
                key = benchmark.rules.key(name)
                held = benchmark.rules.role(key)[0]
                if held.splits != role.splits and (role.splits or key in _fixed_keys(benchmark)):
                    yield not_overwritten(benchmark, f"the role of '{name}' is {held}, not {role}")


def _fixed_keys(benchmark: Benchmark) -> set[str]:
    """The keys whose declared role no later file may change."""
    return {benchmark.rules.key(name) for name in benchmark.roles if name not in benchmark.reader_roles}


def _changes(
    write: Write, benchmark: Benchmark, suggested: Mapping[str, Role], unmarked: set[str]
) -> dict[str, Role | None]:
    """The roles to declare, and with None those to withdraw."""
    key, fixed = benchmark.rules.key, _fixed_keys(benchmark)
    used = set(map(key, unmarked))
    changes: dict[str, Role | None] = {name: None for name in benchmark.reader_roles if key(name) in used}
    changes |= {name: role for name, role in suggested.items() if role.splits and key(name) not in fixed}
    declared = set(map(key, benchmark.roles))
    shown = {name: role for name, role in suggested.items() if not role.splits and key(name) not in declared | used}
    if shown and may_edit(write, benchmark):
        used = _unmarked_on_board(write, benchmark)
        changes |= {name: role for name, role in shown.items() if key(name) not in used}
    return changes


def _unmarked_on_board(write: Write, benchmark: Benchmark) -> set[str]:
    stored = map(Result.model_validate_json, results.documents(write.connection, benchmark.slug))
    spellings = {name for result in stored for name in result.config if name not in result.note_settings}
    return set(map(benchmark.rules.key, spellings))


def _with_roles(benchmark: Benchmark, changes: Mapping[str, Role | None]) -> Benchmark:
    key = benchmark.rules.key
    kept = [name for name in benchmark.reader_roles if key(name) not in map(key, changes)]
    added = [name for name, role in changes.items() if role and not role.splits]
    return benchmark.replace(roles=overlaid(benchmark.roles, changes, key), reader_roles=[*kept, *added])
