"""What becomes of a file's own benchmark names when the user gives one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from app.domain.names import benchmark_title
from app.domain.terms import Role
from app.importers.findings import Finding, Reading, Setting
from app.schemas.imports.options import ImportOptions


def kept_apart(readings: Iterable[Reading], options: ImportOptions) -> Iterator[Reading]:
    """`--benchmark` and `--task` can put several of a file's benchmarks on one board. Each keeps its own groups."""
    if not options.benchmark and not options.task:
        yield from readings
        return
    held: list[Finding] = []
    for reading in readings:
        if isinstance(reading, Finding):
            held.append(reading)
        else:
            yield reading
    subjects = {(found.task, found.dataset) for found in held}
    boards = Counter(options.benchmark or dataset for _, dataset in subjects)
    for found in held:
        if boards[options.benchmark or found.dataset] > 1:
            name = benchmark_title(found.task, found.dataset) if found.dataset else found.task
            own = Setting("reported benchmark", name, Role.MEASUREMENT)
            yield replace(found, settings=[*found.settings, own], benchmark_examples=None)
        else:
            yield found
