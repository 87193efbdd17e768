"""A gate: whether a new evaluation is really worse than a stored one. It never passes for want of a comparison."""

from collections.abc import Iterator, Sequence

from app.domain.analysis.holm import holm
from app.domain.analysis.separation import LEVEL, Separated
from app.domain.figures import figure
from app.schemas.analysis.gates import Gate, GateItem, GateOutcome, GateQuery, GateVerdict
from app.schemas.boards.board import Selection
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.catalog.search import Kind
from app.services import benchmarks, names
from app.services.analysis.gate_pairs import Column, Matchup, pair_with_baseline
from app.services.analysis.unstored import Boards, FileResult, read_file
from app.services.boards import grouping
from app.services.catalog.columns import ColumnFinder, Named
from app.services.imports.importing import Upload
from app.services.registry import Read
from app.services.runs.best_tests import best_tests
from app.storage import results


def run_gate(read: Read, uploads: Sequence[Upload], query: GateQuery, most_bytes: int | None = None) -> Gate:
    baseline = names.named(read, Kind.METHOD, query.baseline)
    files = [read_file(upload, query.import_options(), most_bytes).require_results() for upload in uploads]
    new = [result for file in files for result in file.results]
    boards = Boards(read, new, query.benchmark)
    on_board: dict[tuple[str, str], list[FileResult]] = {}
    for result in new:
        for benchmark in boards.of(result):
            on_board.setdefault((result.body.method, benchmark.slug), []).append(result)

    matchups = [
        matchup
        for column in _columns(read, boards, baseline.slug, query)
        for method in dict.fromkeys(result.body.method for result in new)
        for matchup in pair_with_baseline(boards, column, method, on_board.get((method, column.benchmark.slug), []))
    ]
    items = _decided(read, matchups, query.max_drop)
    warnings = list(dict.fromkeys(warning for file in files for warning in file.warnings))
    return Gate(verdict=_verdict(items), baseline=baseline.name, items=items, warnings=warnings)


def _columns(read: Read, boards: Boards, baseline: str, query: GateQuery) -> Iterator[Column]:
    """What to compare, each with the baseline's results for it."""
    finder = ColumnFinder(read, query.column)
    asked = [named for column in query.column for named in finder.find(column).boards]
    if not asked:
        slugs = results.linked(read.connection, "benchmark", "method_slug", baseline)
        asked = [Named(benchmark, None) for _, benchmark in sorted(benchmarks.resolve(read, slugs).items())]
    seen = set()
    for benchmark, metric in asked:
        board = boards.load(benchmark).board
        metrics = [metric] if metric else _leading_first(benchmark)
        picked = (Selection.model_construct(metric=m.name, method=baseline, where=query.where) for m in metrics)
        views = (grouping.group_results(read, board, selection) for selection in picked)
        found = next((Column(benchmark, view.metric, view.members) for view in views if view.members), None)
        column = found or Column(benchmark, metrics[0], [])
        if (found or query.column) and (benchmark.slug, column.metric.name) not in seen:
            seen.add((benchmark.slug, column.metric.name))
            yield column


def _leading_first(benchmark: Benchmark) -> list[Metric]:
    primary = benchmark.metric()
    return sorted(benchmark.metrics, key=lambda metric: (metric is not primary, not metric.direction.sign))


def _decided(read: Read, matchups: Sequence[Matchup], max_drop: float) -> list[GateItem]:
    compared = [index for index, matchup in enumerate(matchups) if matchup.sides]
    tests = dict(zip(compared, best_tests(read, [m.sides for m in matchups if m.sides]), strict=True))
    p_values = {index: test.p_value for index, test in tests.items() if test and test.p_value is not None}
    adjusted = dict(zip(p_values, holm(list(p_values.values())), strict=True))
    return [
        _with_outcome(matchup.item, tests[index], adjusted.get(index), max_drop) if matchup.sides else matchup.item
        for index, matchup in enumerate(matchups)
    ]


def _with_outcome(item: GateItem, test: Separated | None, adjusted: float | None, max_drop: float) -> GateItem:
    gain = item.direction.sign * (item.delta or 0)
    real = test is None or (test.separated if adjusted is None else adjusted < LEVEL)
    if not gain:
        outcome, why = GateOutcome.UNCHANGED, "The values are equal."
    elif -max_drop <= gain < 0:
        outcome, why = GateOutcome.UNCHANGED, f"The drop is within the {figure(max_drop)} that is allowed."
    elif not real:
        outcome, why = GateOutcome.UNCHANGED, "The difference may be noise."
    else:
        outcome = GateOutcome.REGRESSED if gain < 0 else GateOutcome.IMPROVED
        why = "The difference is more than noise." if test else "Nothing recorded says whether the difference is noise."
    return item.replace(
        outcome=outcome,
        test=test.test if test else None,
        p_value=test.p_value if test else None,
        adjusted_p_value=adjusted,
        explanation=f"{why} {item.explanation}".strip(),
    )


def _verdict(items: Sequence[GateItem]) -> GateVerdict:
    outcomes = {item.outcome for item in items}
    if GateOutcome.REGRESSED in outcomes:
        return GateVerdict.REGRESSED
    if not items or outcomes & {GateOutcome.NOT_COMPARABLE, GateOutcome.MISSING}:
        return GateVerdict.INCONCLUSIVE
    return GateVerdict.PASSED
