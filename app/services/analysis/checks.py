"""Checking a table: each figure against the record, and the stronger results that it leaves out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from itertools import islice

from app.domain.analysis.precision import printed_decimals, same_figure
from app.domain.directions import is_score
from app.domain.errors import Invalid, listing
from app.domain.figures import conversion, decimals, readable, scaled
from app.domain.nearest import nearest_names
from app.domain.ranks import rank
from app.domain.reported import reporter_of
from app.importers.tables.measures import UNNAMED_METRIC
from app.schemas.analysis.checks import Check, CheckCounts, CheckedCell, KnownFigure, LeftOut
from app.schemas.catalog.metrics import Metric
from app.schemas.catalog.search import Kind
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.table_options import ColumnsAre
from app.services.analysis.check_verdicts import Candidate, judge
from app.services.analysis.unstored import Boards, FileContents, FileResult, Newcomer, read_file
from app.services.identity import resolving
from app.services.imports.importing import Upload
from app.services.registry import Read
from app.storage import search

# Stands for the metric of a table that names none, as most papers' tables do not.
_UNNAMED = "(unnamed)"
_LISTED = 20
# Finding the nearest names goes through all of them, so only the first few unknown ones get that.
_WITH_NEAREST = 20


@dataclass(frozen=True, slots=True)
class _Landing:
    """A board and metric that a cell may be a figure of."""

    newcomer: Newcomer
    metric: Metric
    # From the record's unit to the table's.
    factor: Decimal | int


def check_table(read: Read, upload: Upload, options: ImportOptions, most_bytes: int | None = None) -> Check:
    contents = _read_table(upload, options, most_bytes)
    checker = _Checker(read, contents.results, options)
    cells = [cell for result in contents.results for cell in checker.cells_of(result)]
    return Check(
        counts=CheckCounts(**Counter(cell.verdict.value for cell in cells)),
        cells=cells,
        left_out=list(checker.left_out()),
        skipped=contents.skipped,
        warnings=contents.warnings,
    )


def _read_table(upload: Upload, options: ImportOptions, most_bytes: int | None) -> FileContents:
    """Reads as an import would and, failing that, as a paper's table: benchmarks across the top, and no metric."""
    try:
        contents = read_file(upload, options, most_bytes).require_results()
        unnamed = any(UNNAMED_METRIC in result.body.values for result in contents.results)
        if options.metric or not (unnamed or any("--metric" in skipped.reason for skipped in contents.skipped)):
            return contents
    except Invalid as error:
        guesses: list[dict[str, object]] = [{"metric": options.metric or _UNNAMED}]
        if not options.benchmark and "columns_are" not in options.model_fields_set:
            guesses.append(guesses[0] | {"columns_are": ColumnsAre.BENCHMARKS})
        for guess in guesses:
            with suppress(Invalid):
                return read_file(upload, options.model_copy(update=guess)).require_results()
        raise error
    return read_file(upload, options.model_copy(update={"metric": _UNNAMED}))


class _Checker:
    def __init__(self, read: Read, results: Sequence[FileResult], options: ImportOptions) -> None:
        self._boards = Boards(read, results, options.benchmark)
        self._methods = resolving.methods(read, {result.body.method for result in results})
        # For each benchmark, metric and group: the table's values there, and where the first of them landed.
        self._in_groups: dict[tuple[str, str, str], tuple[_Landing, list[float]]] = {}
        self._decimals = cache(self._decimals_by_source)
        self._known_names = cache(partial(search.all_names, read.connection))
        self._nearest: dict[tuple[Kind, str], str] = {}

    def cells_of(self, result: FileResult) -> Iterator[CheckedCell]:
        body = result.body
        newcomers = [self._boards.place(result, benchmark) for benchmark in self._boards.of(result)]
        for name, value in body.values.items():
            landings = [landing for newcomer in newcomers for landing in _landings(newcomer, result, name)]
            if not landings and not is_score(name):
                continue
            measure = result.record.measures.get(name)
            places = decimals(value) if measure is None or measure.decimals is None else measure.decimals
            candidates = [
                found for landing in landings for found in self._candidates(landing, body.method, value, places)
            ]
            verdict, explanation, candidates = judge(value, candidates)
            chosen = next((one for one in landings if candidates and one.metric is candidates[0].metric), None)
            if landing := chosen or next(iter(landings), None):
                self._note_group(landing, value)
            yield CheckedCell(
                where=(measure and measure.where) or result.record.where,
                method=body.method,
                benchmark=landing.newcomer.benchmark.slug if landing else _benchmark_name(result, newcomers),
                metric=landing.metric.name if landing else None if name == _UNNAMED else name,
                value=value,
                decimals=max(places, 0),
                config=body.config,
                verdict=verdict,
                explanation=explanation or self._why_unknown(result, name, newcomers, landing),
                known=[candidate.figure for candidate in candidates[:_LISTED]],
            )

    def _candidates(self, landing: _Landing, method: str, value: float, places: int) -> Iterator[Candidate]:
        newcomer, metric = landing.newcomer, landing.metric
        for member in (m for named in self._methods[method] for m in newcomer.known.by_method.get(named.slug, ())):
            if (entry := member.entry).values.get(metric.name) is None:
                continue
            recorded = scaled(entry.values[metric.name], landing.factor)
            printed = self._decimals(newcomer.benchmark.slug, metric.name)[reporter_of(entry)]
            printed -= Decimal(landing.factor).adjusted()
            yield Candidate(
                KnownFigure(
                    result_id=entry.id,
                    value=recorded,
                    source=entry.source,
                    locator=entry.locator,
                    differences=newcomer.differences(member),
                ),
                metric,
                same_figure=same_figure(value, places, recorded, printed),
                shown=_as_printed(recorded, min(places, printed)),
                same_group=newcomer.shares_group_with(member),
            )

    def _decimals_by_source(self, slug: str, metric: str) -> dict[str, int]:
        columns: defaultdict[str, list[float]] = defaultdict(list)
        for entry, _ in self._boards.loaded(slug).board.members:
            if metric in entry.values:
                columns[reporter_of(entry)].append(entry.values[metric])
        return {source: printed_decimals(column) for source, column in columns.items()}

    def _why_unknown(
        self, result: FileResult, metric: str, newcomers: Sequence[Newcomer], landing: _Landing | None
    ) -> str:
        method = result.body.method
        if not newcomers:
            likely = [benchmark.title for benchmark in self._boards.likely(result)]
            name = _benchmark_name(result, ())
            return f"No benchmark is called '{name}'.{_perhaps(likely) or self._nearest_to(Kind.DATASET, name)}"
        benchmark = newcomers[0].benchmark
        if landing is None:
            return benchmark.lacks(metric)
        if not self._methods[method]:
            return f"No method is called '{method}'.{self._nearest_to(Kind.METHOD, method)}"
        return f"No result of '{method}' on '{benchmark.title}' has '{landing.metric.name}'."

    def _nearest_to(self, kind: Kind, name: str) -> str:
        if (kind, name) not in self._nearest and len(self._nearest) < _WITH_NEAREST:
            self._nearest[kind, name] = nearest_names(name, self._known_names(kind))
        return self._nearest.get((kind, name), "")

    def _note_group(self, landing: _Landing, value: float) -> None:
        if group := landing.newcomer.group:
            key = landing.newcomer.benchmark.slug, landing.metric.name, group.id
            self._in_groups.setdefault(key, (landing, []))[1].append(value)

    def left_out(self) -> Iterator[LeftOut]:
        in_table = {named.slug for found in self._methods.values() for named in found}
        for landing, values in self._in_groups.values():
            yield from islice(_stronger(landing, values, in_table), _LISTED)


def _landings(newcomer: Newcomer, result: FileResult, name: str) -> list[_Landing]:
    """Where a cell may belong on one board. Without a metric's name, that is any score, the primary one first."""
    benchmark = newcomer.benchmark
    if name == _UNNAMED:
        primary = benchmark.metric()
        metrics = [primary, *(m for m in benchmark.metrics if m is not primary and is_score(m.name))]
    else:
        metrics = resolving.metrics(benchmark, name).sure
    unit = result.body.units.get(name)
    return [_Landing(newcomer, metric, conversion(metric.unit, unit) or 1) for metric in metrics]


def _stronger(landing: _Landing, values: Sequence[float], in_table: set[str]) -> Iterator[LeftOut]:
    newcomer, metric, sign = landing.newcomer, landing.metric, landing.metric.direction.sign
    best = max(values, key=lambda value: sign * value)
    members = newcomer.group.members if newcomer.group and sign else ()
    seen = set(in_table)
    for _, entry in rank((m.entry for m in members if metric.name in m.entry.values), metric.name, metric.direction):
        value = scaled(entry.values[metric.name], landing.factor)
        if sign * value <= sign * best:
            return
        if entry.method_slug not in seen:
            seen.add(entry.method_slug)
            yield LeftOut(
                benchmark=newcomer.benchmark.slug,
                metric=metric.name,
                conditions=newcomer.known.board.shown(members[0], newcomer.known.board.default.keys),
                method=entry.method,
                value=value,
                result_id=entry.id,
                source=entry.source,
                best_in_table=best,
            )


def _benchmark_name(result: FileResult, newcomers: Sequence[Newcomer]) -> str:
    if newcomers:
        return newcomers[0].benchmark.slug
    return result.declared.dataset if result.declared else result.body.benchmark


def _as_printed(value: float, least_decimals: int) -> str:
    """With the zeros that storing it dropped: 85.0, not 85."""
    return f"{value:.{least_decimals}f}" if decimals(value) < least_decimals else readable(value)


def _perhaps(names: Iterable[str]) -> str:
    return f" It may be {listing(names)}." if names else ""
