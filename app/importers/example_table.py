"""A long table of per-example scores: a row for each model and example. Each model becomes one result, its mean."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from math import nan

from app.domain.errors import Invalid, TooLarge, listing
from app.domain.names import digest, fold, fold_value, natural
from app.domain.runs.example_scores import ExampleScores
from app.domain.runs.scores import estimate_from_means
from app.domain.terms import Unit
from app.importers.cells import quoted
from app.importers.example_table_columns import Columns, columns_of, is_per_example
from app.importers.example_table_rows import first_rows, may_name_examples, place_name, rows_of, with_new_keys
from app.importers.example_table_series import ScoreTable, Series
from app.importers.findings import Finding, Format, Measure, Reading, Setting
from app.importers.source import Source
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ColumnReading, Skipped

# Settings that choose the examples. A model is a subset only of what others have under the same ones.
_CHOOSE_EXAMPLES = {"split", "subset"}


def recognises(source: Source) -> bool:
    try:
        return may_name_examples(source) and is_per_example(first_rows(source, ImportOptions()))
    except (Invalid, TooLarge):
        return False


def read(source: Source, options: ImportOptions) -> Iterator[Reading]:
    sample, place, reported = first_rows(source, options), place_name(source), 0
    while True:
        columns = columns_of(sample, options.column)
        _require_id_and_score(columns)
        table, headers, rows = ScoreTable(columns, sample, options), set(columns.kinds), rows_of(source, options)
        for number, row in rows:
            if not headers.issuperset(row):
                # A key that the first lines lack changes how all are read, so the file is read once more.
                sample += with_new_keys(chain([(number, row)], rows), headers)
                break
            if (fault := table.take(number, row)) and number > reported:
                reported = number
                yield Skipped(where=f"{place} {number}", reason=fault)
        else:
            yield from _column_readings(columns)
            yield from _Results(table, place).readings()
            return


def _require_id_and_score(columns: Columns) -> None:
    for kind, word in (("example id", "examples"), ("score", "value")):
        if not columns.one(kind):
            message = (
                f"This was read as a row for each model and example, but no column holds the {kind}. Name it with "
                f"--column HEADER={word}, or give another --format. The columns: {listing(columns.kinds)}"
            )
            raise Invalid.at(message=message)


def _column_readings(columns: Columns) -> Iterator[Reading]:
    for header, kind in columns.kinds.items():
        yield ColumnReading(table="per-example scores", column=header, read_as=kind.replace("unread", "ignore"))
    if unread := [header for header in columns.every("unread") if header]:
        message = (
            f"These columns were not read: {listing(unread)}. To keep one, give --column HEADER=setting or =value."
        )
        yield Notice(code="columns_not_read", message=message)


class _Results:
    """Makes the table's series into results."""

    def __init__(self, table: ScoreTable, place: str) -> None:
        self._table, self._place = table, place
        self._examples = list(table.examples)
        self._labels = list(table.repeats)
        self._unlabelled_repeats = False
        # The models that lack examples, each with how many of how many.
        self._lacking: dict[str, str] = {}

    def readings(self) -> Iterator[Reading]:
        peers: defaultdict[tuple[object, ...], list[tuple[tuple[str, ...], Series]]] = defaultdict(list)
        for key, series in self._table.series.items():
            chosen = [fold_value(v) for k, v in series.subject.settings if _CHOOSE_EXAMPLES & set(fold(k).split())]
            if series.scores:
                peers[key[0], key[-1], *chosen].append((key[:-1], series))
        results: defaultdict[tuple[str, ...], list[tuple[Series, Measure]]] = defaultdict(list)
        for found in peers.values():
            for (key, series), (scores, subset) in zip(found, self._scored([s for _, s in found]), strict=True):
                results[subset, *key].append((series, _measure(series, scores)))
        for result, measured in results.items():
            first = measured[0][0]
            yield _finding(f"{self._place} {first.line}", first, [measure for _, measure in measured], result[0])
        if self._lacking:
            name, *others = self._lacking
            message = f"'{name}' has no score for {self._lacking[name]}, so it is ranked apart, as a subset."
            message += f" So are {listing(others)}." if others else ""
            yield Notice(code="examples_missing", message=message)
        if self._unlabelled_repeats:
            message = "Some models have several rows for one example. They were read as repeats, and averaged."
            yield Notice(code="rows_read_as_repeats", message=message)
        elif len(self._labels) > 1 and fold(header := self._table.repeat or "") == "epoch":
            message = f"Each '{header}' was read as a repeat, and they were averaged. If they are stages of training, "
            yield Notice(code="rows_read_as_repeats", message=f"{message}give --column {header}=setting.")

    def _scored(self, peers: Sequence[Series]) -> Iterator[tuple[ExampleScores, str]]:
        """Each series' scores and, if it lacks examples that its peers have, a hash of the ids that it has."""
        every = sorted(set().union(*(series.examples for series in peers)), key=self._examples.__getitem__)
        ids, hashes = self._columns(every)
        size, places = len(set(ids)), {example: place for place, example in enumerate(every)}
        for series in peers:
            own = set(series.examples)
            own_ids = {self._examples[example][0] for example in own}
            # Sharing one list of ids saves room, unless most of it would be gaps.
            if len(own) == len(series.examples) and size == len(every) <= 2 * len(own):
                filled = array("d", [nan]) * size
                for example, score in zip(series.examples, series.scores, strict=True):
                    filled[places[example]] = score
                scores = ExampleScores(ids, filled, hashes)
            else:
                scores = self._with_own_ids(series)
            if len(own_ids) < size and (name := series.subject.model or series.metric) not in self._lacking:
                lacked = quoted(next(id for id in ids if id not in own_ids))
                self._lacking[name] = f"{size - len(own_ids):,} of the {size:,} examples, such as {lacked}"
            yield scores, digest("\n".join(sorted(own_ids)), 12) if len(own_ids) < size else ""

    def _columns(self, examples: Sequence[int]) -> tuple[list[str], Sequence[str]]:
        hashes = [self._examples[example][1] for example in examples]
        return [self._examples[example][0] for example in examples], hashes if any(hashes) else ()

    def _with_own_ids(self, series: Series) -> ExampleScores:
        ids, hashes = self._columns(series.examples)
        if len(set(ids)) == len(ids):
            return ExampleScores(ids, series.scores, hashes)
        return ExampleScores(ids, series.scores, hashes, self._numbered_repeats(series, ids))

    def _numbered_repeats(self, series: Series, ids: Sequence[str]) -> list[int]:
        """Each row's repeat, from 1. Two rows that something unread may tell apart are not taken for repeats."""
        labels = sorted(set(series.repeats), key=lambda label: natural(self._labels[label]))
        numbers = {label: number for number, label in enumerate(labels, start=1)}
        seen: Counter[tuple[str, int]] = Counter()
        repeats = []
        for id, label in zip(ids, series.repeats or repeat(0), strict=False):
            seen[id, label] += 1
            if seen[id, label] > 1 and (labels or self._table.unread):
                raise self._scored_twice(series, id)
            repeats.append(numbers[label] if labels else seen[id, label])
        self._unlabelled_repeats |= not labels
        return repeats

    def _scored_twice(self, series: Series, id: str) -> Invalid:
        message = f"'{series.subject.model or series.metric}' has two rows for the example {quoted(id)}"
        if self._table.repeat:
            message += f" with the same '{self._table.repeat}'"
        if unread := self._table.unread:
            message += f". If one of {listing(unread)} tells them apart, give --column HEADER=setting"
            message += "" if self._table.repeat else ". If they are repeats, give --column HEADER=ignore for each"
        return Invalid.at(message=message, code="example_scored_twice")


def _measure(series: Series, scores: ExampleScores) -> Measure:
    if series.percents and series.percents - series.zero_percents < len(series.scores) - series.scores.count(0):
        about = f"the scores of '{series.subject.model or series.metric}'"
        raise Invalid.at(message=f"Only some of {about} have a percent sign. Write them all on one scale")
    found = estimate_from_means(scores.means())
    uncertainty = {"examples": found.examples} | ({} if found.stderr is None else {"stderr": found.stderr})
    unit = Unit.PERCENT if series.percents else None
    return Measure(series.metric, found.value, unit, uncertainty=uncertainty, example_scores=scores)


def _finding(where: str, first: Series, measures: Sequence[Measure], subset_ids: str) -> Finding:
    benchmark, model, stated = first.subject
    settings = [Setting(key, value) for key, value in stated]
    examples = int(measures[0].uncertainty["examples"])
    if subset_ids:
        counted = [] if any(fold(key) == "subset" and value for key, value in stated) else [Setting("subset", examples)]
        settings += [*counted, Setting("subset ids", subset_ids)]
    return Finding(where, benchmark, model, measures, settings, examples=examples)


FORMAT = Format("example-table", recognises, read)
