"""What `likewise import` prints: a report for a file, and one summary for the files of a folder."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from app.cli.terminal import say
from app.domain.figures import plain
from app.domain.phrases import settings_text
from app.schemas.imports.reports import ImportReport, ResultDifference

_LISTED = 25
_LISTED_FOR_A_FOLDER = 10
_COUNTS = ("created", "updated", "unchanged", "superseded", "retracted")
_ONLY_IF_ANY = ("superseded", "retracted")
_DRY_RUN = "Dry run: nothing was stored."


def print_report(path: Path, report: ImportReport) -> None:
    ending = _DRY_RUN if report.dry_run else f"Import id: {report.id}" if report.id else ""
    say(f"{path} ({report.format}): {_counts([report])}. {ending}".strip())
    _list("Boards", [f"/sota/{slug}" for slug in report.benchmarks])
    if report.dry_run:
        _list("Columns", [f"{c.table}: {c.column}: {c.read_as}".lstrip(": ") for c in report.columns], most=None)
        groups = [
            f"{g.benchmark}: {settings_text(g.conditions) or 'all results'}: "
            f"{g.imported} of {g.size} from this file, {g.comparability}"
            for g in report.groups
        ]
        _list("Groups", groups)
    _list(f"Differences from import {report.replaces}", [_difference(one) for one in report.differences])
    _list("Skipped", [f"{skipped.where}: {skipped.reason}" for skipped in report.skipped])
    _list("Warnings", [warning.message for warning in report.warnings])


@dataclass
class Summary:
    """The files found in folders."""

    reports: list[tuple[Path, ImportReport]] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)
    failed: int = 0

    def add(self, path: Path, report: ImportReport) -> None:
        self.reports.append((path, report))

    def print(self) -> None:
        if len(self.reports) == 1:
            print_report(*self.reports[0])
        elif self.reports:
            self._print_totals()
        if self.reports and self.failed:
            say(f"  Refused: {self.failed:,} more, for the reasons above.")
        _list("Passed over (import one on its own to see why)", list(map(str, self.passed_over)), _LISTED_FOR_A_FOLDER)

    def _print_totals(self) -> None:
        reports = [report for _, report in self.reports]
        formats = ", ".join(dict.fromkeys(report.format for report in reports))
        ids = sum(bool(report.id) for report in reports)
        made = f"`likewise imports` lists the {ids:,} new imports." if ids > 1 else ""
        only = next((f"Import id: {report.id}" for report in reports if report.id), "")
        ending = _DRY_RUN if reports[0].dry_run else made or only
        say(f"{len(reports):,} files ({formats}): {_counts(reports)}. {ending}".strip())
        boards = dict.fromkeys(slug for report in reports for slug in report.benchmarks)
        _list("Boards", [f"/sota/{slug}" for slug in boards], _LISTED_FOR_A_FOLDER)
        _list("Differences", [_difference(one) for report in reports for one in report.differences])
        skipped: defaultdict[str, list[str]] = defaultdict(list)
        warnings: defaultdict[str, dict[str, None]] = defaultdict(dict)
        last_on = {slug: report for report in reports if report.created for slug in report.benchmarks}
        for path, report in self.reports:
            # A later file may have brought company for results that stood alone.
            outdated = all(last_on.get(slug, report) is not report for slug in report.benchmarks)
            for one in report.skipped:
                skipped[one.reason].append(f"{path}: {one.where}")
            for warning in report.warnings:
                if not (outdated and warning.code == "results_stand_alone"):
                    warnings[warning.code][warning.message] = None
        lines = [f"{places[0]}: {reason}{_more_like_it(len(places))}" for reason, places in skipped.items()]
        _list("Skipped", lines, _LISTED_FOR_A_FOLDER)
        _list("Warnings", [next(iter(messages)) + _more_like_it(len(messages)) for messages in warnings.values()])


def _more_like_it(count: int) -> str:
    return f" (and {count - 1:,} more like it)" if count > 1 else ""


def _counts(reports: Sequence[ImportReport]) -> str:
    totals = {name: sum(getattr(report, name) for report in reports) for name in _COUNTS}
    totals["skipped"] = sum(len(report.skipped) for report in reports)
    return ", ".join(f"{total:,} {name}" for name, total in totals.items() if total or name not in _ONLY_IF_ANY)


def _difference(difference: ResultDifference) -> str:
    before, after = difference.before or {}, difference.after or {}
    figures = {
        metric: " -> ".join(plain(side[metric]) if metric in side else "none" for side in (before, after) if side)
        for metric in before | after
        if before.get(metric) != after.get(metric)
    }
    changed = ", ".join(f"{metric} {text}" for metric, text in figures.items()) or "the same figures"
    config = difference.new_config
    now = [
        difference.new_method,
        difference.new_benchmark and f"on {difference.new_benchmark}",
        None if config is None else f"with {settings_text(config) or 'no settings'}",
    ]
    if any(now):
        changed += f", now {' '.join(filter(None, now))}"
    return f"{difference.change}: {difference.method} on {difference.benchmark}: {changed}"


def _list(heading: str, lines: list[str], most: int | None = _LISTED) -> None:
    if lines:
        shown = lines[:most]
        rest = [f"and {len(lines) - len(shown):,} more (--json lists them all)"] if len(shown) < len(lines) else []
        say("\n    ".join([f"  {heading}:", *shown, *rest]))
