"""What a reader of a table should know. Each thing is said once, however many columns it holds for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from app.domain.analysis.unsourced_repeats import about_unsourced_repeats, unsourced_values
from app.domain.boards import caveats
from app.domain.boards.caveats import Caveat
from app.domain.contestants import Contestant
from app.domain.errors import listing
from app.domain.figures import readable
from app.domain.names import natural, spell
from app.domain.phrases import first_few
from app.domain.terms import Comparability, Direction
from app.schemas.catalog.metrics import Metric
from app.services.suites.table_baseline import Differences
from app.services.suites.table_groups import ColumnGroup
from app.services.suites.table_plans import Plan
from app.services.suites.table_rows import FilledColumn, Row

_NAMED = 8


def about_table(plan: Plan, rows: Sequence[Row], columns: Sequence[FilledColumn]) -> Iterator[Caveat]:
    if not columns and not plan.query.column:
        yield Caveat("no_shared_board", "These methods share no board. Name columns to see them side by side anyway.")
    yield from _about_filter(plan, [column.chosen for column in columns])
    yield from _about_gaps(plan, rows, columns)
    yield from _about_passed_over(rows, columns)
    yield from _about_unsourced_repeats(rows, columns)
    unverified = [c for c in columns if c.chosen.group and c.chosen.group.comparability is Comparability.UNVERIFIED]
    if doubted := [column for column in unverified if _may_mix_sources(column)]:
        where = _in_columns(doubted, columns)
        yield Caveat("unverified", f"Nothing recorded shows that the protocol was the same {where}.")
    for column in columns:
        for found in caveats.about_values([c.figure.value for c in column.cells.values()], column.chosen.metric.unit):
            yield Caveat(found.code, f"{column.chosen.name}: {found.message}")
    yield from _about_directions([column.chosen.metric for column in columns])
    for benchmark in (column.chosen.benchmark for column in columns):
        if benchmark.does_not_mean:
            yield Caveat("does_not_mean", benchmark.does_not_mean)


def about_differences(
    baseline: Row, rows: Sequence[Row], columns: Sequence[FilledColumn], differences: Differences
) -> Iterator[Caveat]:
    labels = {row.contestant: row.label for row in rows}
    moved, disputed = [], []
    for (index, contestant), (verdict, _, _) in differences.items():
        cells, name = columns[index].cells, f"{labels[contestant]} on {columns[index].chosen.name}"
        if (verdict.a, verdict.b) != (cells[contestant].figure, cells[baseline.contestant].figure):
            moved.append(name)
        if verdict.disputed:
            disputed.append(name)
    if lacking := [column for column in columns if column.cells and baseline.contestant not in column.cells]:
        yield Caveat("baseline_missing", f"The baseline has no result {_in_columns(lacking, columns)}.")
    if untested := sum(difference.test is None for difference in differences.values()):
        count = "No difference" if untested == len(differences) else f"{untested:,} of the differences"
        verb = "could be tested" if untested == len(differences) else "could not be tested"
        yield Caveat("untested", f"{count} {verb}, for lack of an uncertainty that both results carry.")
    if moved:
        message = (
            f"These differences are between the figures of one source that reports both: {first_few(moved, _NAMED)}."
        )
        yield Caveat("shared_source", message)
    if disputed:
        yield Caveat("sources_disagree", f"Another source would change the outcome of {first_few(disputed, _NAMED)}.")


def _about_directions(metrics: Sequence[Metric]) -> Iterator[Caveat]:
    alike: defaultdict[tuple[Direction, bool], dict[str, None]] = defaultdict(dict)
    for metric in metrics:
        alike[metric.direction, metric.direction_assumed][metric.name] = None
    for (direction, assumed), names in alike.items():
        # The message puts quotes round the whole.
        yield from caveats.about_direction("', '".join(names), direction, assumed=assumed)


def _about_unsourced_repeats(rows: Sequence[Row], columns: Sequence[FilledColumn]) -> Iterator[Caveat]:
    labels = {row.contestant: row.label for row in rows}
    return about_unsourced_repeats(
        (
            f"{labels[who]} on {c.chosen.name}",
            unsourced_values(cell.figure, c.chosen.contestants[who], c.chosen.metric.name),
        )
        for c in columns
        for who, cell in c.cells.items()
    )


def _may_mix_sources(column: FilledColumn) -> bool:
    """Whether its figures come from several sources, or are several and name none."""
    figures = [cell.figure for cell in column.cells.values()]
    unsourced = len(figures) > 1 and not any(figure.source for figure in figures)
    return unsourced or len({figure.source_key for figure in figures}) > 1


def _names_of(columns: Sequence[FilledColumn]) -> str:
    return first_few((column.chosen.name for column in columns), _NAMED, ", ")


def _in_columns(some: Sequence[FilledColumn], columns: Sequence[FilledColumn]) -> str:
    return "anywhere in this table" if len(some) == len(columns) > 1 else f"in {_names_of(some)}"


def _about_filter(plan: Plan, columns: Sequence[ColumnGroup]) -> Iterator[Caveat]:
    """A filter that matches nothing on any board is most likely mistyped."""
    boards = {column.benchmark.slug: column.grouped.board for column in columns}.values()
    for spelling, _, value in (pair.partition(":") for pair in plan.query.where):
        recorded, matched = set(), not value.strip()
        for board in boards:
            rules = board.benchmark.rules
            key = rules.key(spelling)
            held = {member.settings[key]: member for member in board.members if key in member.settings}
            recorded |= {spell(rules.shown(key, member.entry.config)) for member in held.values()}
            if matched := matched or rules.value(key, value) in held:
                break
        if boards and not matched and recorded:
            values = listing(sorted(recorded, key=natural))
            yield Caveat("unknown_setting", f"No result here has '{spelling}' written '{value}'. Its values: {values}.")
        elif boards and not matched:
            settings = listing(sorted({label for board in boards for label in board.labels.values()}))
            yield Caveat("unknown_setting", f"No result here records '{spelling}'. The settings are {settings}.")
    if empty := [column.name for column in columns if not column.grouped.groups]:
        reason = "passes the filter" if plan.query.where else "is recorded"
        yield Caveat("empty_column", f"No result {reason} for {first_few(empty, _NAMED, ', ')}.")


def _about_gaps(plan: Plan, rows: Sequence[Row], columns: Sequence[FilledColumn]) -> Iterator[Caveat]:
    elsewhere: defaultdict[str, list[FilledColumn]] = defaultdict(list)
    shown = {row.contestant.method_slug for row in rows}
    left_out: dict[str, str] = {}
    for column in columns:
        others = defaultdict(set)
        for _, contestants in column.chosen.others:
            for contestant, members in contestants.items():
                others[contestant.method_slug].add(contestant)
                if contestant.method_slug not in shown and not plan.query.method:
                    left_out.setdefault(contestant.method_slug, members[0].entry.method)
        for row in rows if others else ():
            theirs = others.get(row.contestant.method_slug, ())
            if row.contestant not in column.cells and any(_settings_agree(row.contestant, other) for other in theirs):
                elsewhere[row.label].append(column)
    if elsewhere:
        cases = (f"{label} on {_names_of(held)}" for label, held in elsewhere.items())
        yield Caveat(
            "in_another_group", f"Recorded only under other settings, and so left blank: {first_few(cases, _NAMED)}."
        )
    if left_out:
        names = first_few(sorted(left_out.values(), key=natural), _NAMED, ", ")
        yield Caveat("only_in_other_groups", f"Recorded only under other settings, and so left out: {names}.")


def _settings_agree(row: Contestant, other: Contestant) -> bool:
    settings = dict(row.settings)
    return all(settings.get(key, value) == value for key, value in other.settings)


def _about_passed_over(rows: Sequence[Row], columns: Sequence[FilledColumn]) -> Iterator[Caveat]:
    labels = {row.contestant: row.label for row in rows}
    decisive: list[str] = []
    harmless: list[str] = []
    for column in columns:
        for who, cell in column.cells.items():
            for other, changes_winner in cell.passed_over:
                if other.value == cell.figure.value:
                    continue
                source = other.source or "no recorded source"
                case = f"{readable(other.value)} for {labels[who]} on {column.chosen.name}, from {source}"
                if changes_winner:
                    decisive.append(f"{case} (it would change which is best)")
                else:
                    harmless.append(case)
    if decisive or harmless:
        listed = first_few([*decisive, *harmless], _NAMED)
        outcome = "" if decisive else " None would change which is best."
        yield Caveat("passed_over", f"Other sources' figures were passed over: {listed}.{outcome}")
