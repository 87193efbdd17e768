"""The notes under a table: what each column's group is, what its marks mean, and whose figures it shows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from app.domain.figures import figure
from app.domain.names import spell
from app.domain.phrases import and_list
from app.exporters.suites.table_export import TableExport
from app.exporters.suites.table_text import (
    DERIVED,
    MEDIAN,
    NO_SOURCE,
    RECORD,
    Source,
    TableText,
    is_shots,
)
from app.schemas.base import Notice
from app.schemas.suites.table import TableColumn

_NAMED = 6


def all_notes(export: TableExport, text: TableText) -> list[str]:
    """For a format that prints them all as plain text."""
    notes = [*legend(export, text), sources_note(text.sources), *(caveat.message for caveat in caveats(export))]
    return [note for note in notes if note]


def scope(export: TableExport) -> Iterator[str]:
    """The settings behind the figures, their weights, and whether rows are left out."""
    table = export.table
    settings = [[f"{key}: {spell(value)}" for key, value in row.settings.items()] for row in table.rows]
    if shared := _shared(settings):
        yield f"Every method has {'; '.join(shared)}."
    yield from _conditions(table.columns)
    if table.averaging and table.averaging.weighted:
        yield _weights(table.columns)
    if table.page.loaded < table.page.total:
        yield f"{table.page.loaded:,} of {table.page.total:,} methods are shown, and ranked among all."


def legend(export: TableExport, text: TableText) -> Iterator[str]:
    """The scope, and what the marks mean."""
    table = export.table
    if text.stem:
        yield f"Every benchmark's name starts with {text.stem.strip(' _-:/')}."
    yield from scope(export)
    figures = [one for line in text.lines for one in line.figures]
    if not all(figures):
        average = " A method with a gap has no average." if table.averaging else ""
        yield f"A dash means no result under these settings.{average}"
    if table.baseline_label:
        tested = "each tested alone" + "; averages are not tested" * bool(table.averaging)
        yield (
            f"In brackets: the difference from {table.baseline_label}. A star marks one that is separated at the "
            f"5% level, {tested}. {RECORD} counts wins, losses and ties, separated or not."
        )
    marks = "".join(one.marks for one in figures if one)
    if MEDIAN in marks:
        yield f"{MEDIAN} marks the median of one source's repeats."
    if DERIVED in marks:
        yield f"{DERIVED} marks a figure derived from other metrics, not reported."


def sources_note(
    sources: Sequence[Source],
    name: Callable[[Source], str] = lambda source: source.name,
    mark: Callable[[str], str] = "[{}] ".format,
) -> str:
    if len(sources) < 2:
        return "".join("No source is recorded." if s.name == NO_SOURCE else f"Source: {name(s)}." for s in sources)
    marked = "; ".join(mark(source.mark) + name(source) for source in sources[1:])
    return f"Sources are mixed. Unmarked: {name(sources[0])}; {marked}."


def caveats(export: TableExport) -> list[Notice]:
    """The table's own, and what could not be printed as asked."""
    unknown = dict.fromkeys(column.metric for column in export.table.columns if column.unit is None)
    if not (export.style.percent and unknown):
        return export.table.caveats
    message = (
        f"Not shown as percentages, since no unit is recorded: {and_list(list(unknown))}. "
        "The benchmark's owner can set it to fraction."
    )
    return [Notice(code="percent_needs_unit", message=message), *export.table.caveats]


def _names(columns: Sequence[TableColumn]) -> str:
    return and_list(list(dict.fromkeys(column.title for column in columns)))


def _shared(lists: Sequence[Sequence[str]]) -> list[str]:
    return [fact for fact in (lists[0] if lists else ()) if all(fact in held for held in lists)]


def _conditions(columns: Sequence[TableColumn]) -> Iterator[str]:
    """Shots are in the headings. What all columns share is said once, and the rest for each set of columns."""
    facts = {
        column.key: [f"{key}: {spell(value)}" for key, value in column.conditions.items() if not is_shots(key)]
        + [f"{key} not recorded" for key in column.not_recorded]
        for column in columns
        if column.group_id
    }
    if shared := _shared(list(facts.values())):
        yield f"Settings{' throughout' * (len(facts) > 1)}: {'; '.join(shared)}."
    sets: defaultdict[str, list[TableColumn]] = defaultdict(list)
    for column in columns:
        if column.group_id:
            sets["; ".join(fact for fact in facts[column.key] if fact not in shared)].append(column)
    ordered = sorted(sets.items(), key=lambda item: len(item[1]))
    for own, held in ordered:
        if own:
            rest = held is ordered[-1][1] and len(held) > _NAMED and "" not in sets
            yield f"{'The others' if rest else _distinct_names(held, columns)}: {own}."


def _distinct_names(some: Sequence[TableColumn], columns: Sequence[TableColumn]) -> str:
    """Titles, with the columns' numbers where a title also heads a column that is not meant."""
    titles = {column.title for column in some}
    if sum(column.title in titles for column in columns) == len(some):
        return _names(some)
    return and_list([f"{column.title} (no. {columns.index(column) + 1})" for column in some])


def _weights(columns: Sequence[TableColumn]) -> str:
    sets: defaultdict[float, list[TableColumn]] = defaultdict(list)
    for column in columns:
        sets[column.weight].append(column)
    parts = [f"{figure(weight)} for {_distinct_names(held, columns)}" for weight, held in sets.items() if weight != 1]
    return f"Weights: {'; '.join(parts + ['1 for the others'] * (1 in sets))}."
