"""`likewise edit`."""

from typing import Annotated, Any
from urllib.parse import quote

import typer

from app.cli.flags import Json, from_flags, with_flags
from app.cli.local import local_registry
from app.cli.remote import Server, ask, slug_on
from app.cli.terminal import say
from app.domain.access import OPERATOR
from app.domain.errors import LikewiseError
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.edits import BenchmarkEdit
from app.schemas.catalog.metrics import Metric


@with_flags(BenchmarkEdit)
def command(
    benchmark: Annotated[str, typer.Argument(help="The benchmark's name or slug.")],
    json: Json = False,
    server: Server = None,
    **flags: Any,
) -> None:
    """Change a benchmark's roles, units and directions."""
    edit = from_flags(BenchmarkEdit, **flags)
    if not (edit.role or edit.unit or edit.direction):
        raise LikewiseError("Say what to change, with --role, --unit or --direction.")
    before, after = _edit_on(server, benchmark, edit) if server else _edit_here(benchmark, edit)
    if json:
        print(after.model_dump_json())
        return
    for line in _changes(before, after) or ["Nothing changed."]:
        say(line)


def _edit_here(name: str, edit: BenchmarkEdit) -> tuple[Benchmark, Benchmark]:
    from app.services import benchmarks
    from app.services.catalog.benchmark_edits import patch_benchmark, patch_metric

    with local_registry() as registry, registry.writing(OPERATOR) as write:
        before = benchmarks.named(write, name)
        for metric, patch in edit.metric_patches(before).items():
            patch_metric(write, before.slug, metric, patch)
        return before, patch_benchmark(write, before.slug, edit.benchmark_patch())


def _edit_on(server: str, name: str, edit: BenchmarkEdit) -> tuple[Benchmark, Benchmark]:
    path = f"/benchmarks/{slug_on(server, 'benchmark', name)}"
    before = ask(server, "GET", path, Benchmark)
    for metric, patch in edit.metric_patches(before).items():
        body = patch.model_dump(mode="json", exclude_unset=True)
        ask(server, "PATCH", f"{path}/metrics/{quote(metric, safe='')}", Metric, json=body)
    body = edit.benchmark_patch().model_dump(mode="json", exclude_unset=True)
    return before, ask(server, "PATCH", path, Benchmark, json=body)


def _changes(before: Benchmark, after: Benchmark) -> list[str]:
    lines = [f"'{key}' now has the role {role}." for key, role in after.roles.items() if before.roles.get(key) != role]
    for old, new in zip(before.metrics, after.metrics, strict=False):
        if old.unit != new.unit:
            lines.append(f"'{new.name}' now has the unit {new.unit or 'unknown'}. Its values are as they were.")
        if (old.direction, old.direction_assumed) != (new.direction, new.direction_assumed):
            lines.append(f"'{new.name}' now has the direction {new.direction}.")
    return lines
