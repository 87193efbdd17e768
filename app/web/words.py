"""The plain words that only pages need. Those that other views share are in `exporters/wording.py`."""

import re
from collections.abc import Iterable

from app.domain.figures import figure
from app.domain.names import spell
from app.domain.phrases import counted
from app.domain.terms import Comparability, DecidedBy, Provenance, Role, Unit
from app.domain.uncertainty import SpreadKind
from app.exporters.wording import DIRECTIONS, NOT_RECORDED
from app.schemas.analysis.compare import Verdict
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.catalog.papers import Paper
from app.schemas.imports.reports import Import, ImportReport, UndoReport, ValueReading
from app.schemas.imports.table_options import ColumnKind
from app.schemas.results.result import Config
from app.web.messages import label, plain

_NAMING = ("possible_duplicates", "derivation_disagrees")

BADGES = {
    Comparability.SAME_SOURCE: "Same source",
    Comparability.MATCHED: "Matched protocol",
    Comparability.UNVERIFIED: "Protocol unverified",
    Comparability.MIXED: "Not like for like",
}

VERDICTS = {
    Verdict.COMPARABLE: "Comparable",
    Verdict.UNVERIFIED: "Comparable as far as is recorded",
    Verdict.NOT_COMPARABLE: "Not comparable",
}

ROLES = {
    Role.MEASUREMENT: "How the number was obtained",
    Role.CONDITION: "What the method was given",
    Role.METHOD: "Part of the thing being compared",
    Role.NOTE: "Bookkeeping",
}

DECIDED_BY = {
    DecidedBy.CURATOR: "declared for this benchmark",
    DecidedBy.VOCABULARY: "from the built-in vocabulary",
    DecidedBy.DEFAULT: "kept apart by default",
}

PROVENANCE = {
    Provenance.PAPER_REPORTED: "Reported in a paper",
    Provenance.SELF_REPORTED: "Self-reported",
    Provenance.THIRD_PARTY: "Run by a third party",
    Provenance.REPRODUCTION: "Reproduction",
}

BARS = {
    SpreadKind.STDERR: "Bars: 95% intervals from the standard error over examples.",
    SpreadKind.INTERVAL: "Bars: 95% intervals as reported.",
    SpreadKind.RUN_SD: "Bars: 95% intervals of the mean over repeated runs, on the same examples.",
}

UNITS = tuple(Unit)

_COLUMN_KINDS = {
    ColumnKind.METRIC: "Name of the metric",
    ColumnKind.VALUE: "Values of a metric",
    ColumnKind.EXAMPLES: "Number of examples",
    ColumnKind.RUNS: "Number of runs",
    ColumnKind.IGNORE: "Leave it out",
}

FORMATS = {".md": "Markdown", ".csv": "CSV", ".tex": "LaTeX", ".bib": "BibTeX", ".jsonl": "Every Eval Ever"}

# The parameters of a board that narrow or regroup it.
CONTROLS = {
    "where": "Only",
    "method": "Method",
    "method_contains": "Name contains",
    "paper": "Paper",
    "evaluator": "Evaluator",
    "provenance": "Provenance",
    "date_from": "From",
    "date_to": "Until",
    "group": "Group",
    "ignore": "Ignoring",
    "group_by": "Grouped by",
    "by_source": "Split by source",
    "top": "Top",
    "include": "Including",
}


def unit(unit: Unit | None) -> str:
    return unit.lower() if unit else "unit not recorded"


def reading(metric: Metric | ValueReading) -> str:
    return f"{unit(metric.unit)}, {DIRECTIONS[metric.direction].lower()}"


def paper_title(paper: Paper) -> str:
    """A paper without a title is called by its id, or by its address where the id was only derived from that."""
    if paper.title:
        return paper.title
    derived = re.fullmatch("[0-9a-f]{24}", paper.id)
    return paper.url.partition("://")[2] if derived and paper.url else f"Paper {paper.id[:8] if derived else paper.id}"


def without_notes(config: Config, benchmark: Benchmark) -> list[tuple[str, object]]:
    rules = benchmark.rules
    return [(key, value) for key, value in config.items() if rules.role(rules.key(key))[0] is not Role.NOTE]


def changed_settings(before: Config, after: Config) -> list[tuple[str, object]]:
    """The new value of each setting that differs, or None for one that is gone."""
    return [(key, after.get(key)) for key in before | after if before.get(key) != after.get(key)]


def axis_title(metric: Metric) -> str:
    return f"{shortened(metric.name, 50)} ({reading(metric)})"


def around_ids(notice: Notice) -> list[str]:
    """A caveat in pieces, of which every second is the derived id of a result that it names."""
    # What a benchmark does not mean is in its curator's own words.
    message = notice.message if notice.code == "does_not_mean" else plain(notice.message)
    return re.split(r"\b([0-9a-f]{24})(?=[,)])", message) if notice.code in _NAMING else [message]


def thousands(number: int | str) -> str:
    """A count, or a number that is already written out, with its thousands separated."""
    return re.sub(r"(?<![\d.,])\d{4,}", lambda whole: f"{int(whole[0]):,}", str(number), count=1)


def column_kind(kind: ColumnKind) -> str:
    return _COLUMN_KINDS.get(kind) or label(kind)


def import_counts(report: Import | ImportReport) -> str:
    others = {
        "updated": report.updated,
        "unchanged": report.unchanged,
        "superseded": report.superseded,
        "retracted": report.retracted,
    }
    return ", ".join([counted(report.created, "new result"), *_nonzero(others)])


def undo_counts(report: UndoReport) -> str:
    others = {
        "put back to earlier values": report.reverted,
        "of the earlier version restored": report.restored,
        "kept, since another import or request also sent them": report.kept,
        "left as they are": len(report.skipped),
    }
    return ", ".join([f"{counted(report.retracted, 'result')} retracted", *_nonzero(others)])


def _nonzero(counts: dict[str, int]) -> list[str]:
    return [f"{count:,} {what}" for what, count in counts.items() if count]


def with_warnings(confirmation: str, warnings: Iterable[Notice]) -> str:
    return " ".join([confirmation, *(plain(warning.message) for warning in warnings)])


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def rounded(value: float, digits: int = 4) -> str:
    """For a figure that was computed here, and so has no precision of its own."""
    return figure(value if abs(value) >= 1e15 else float(f"{value:.{max(digits, len(str(int(abs(value)))))}g}"))


def signed(text: str) -> str:
    return text.replace("-", "−", 1) if text.startswith("-") else text if text == "0" else f"+{text}"


def plainly(value: object) -> str:
    """Any value of a JSON document, for a table of changes."""
    if isinstance(value, dict):
        return ", ".join(f"{name} {plainly(item)}" for name, item in value.items()) or NOT_RECORDED
    if isinstance(value, list):
        return ", ".join(map(plainly, value)) or NOT_RECORDED
    return spell(value) if isinstance(value, str | int | float) else NOT_RECORDED


def changed_value(value: object, field: str) -> str:
    """One side of a change to a result's field, such as `values.Score`."""
    if field.startswith("uncertainty.") and isinstance(value, dict):
        parts = (f"{label(part).lower()} {changed_value(size, 'values.')}" for part, size in value.items())
        return ", ".join(parts) or NOT_RECORDED
    if field == "provenance" and isinstance(value, str):
        return PROVENANCE[Provenance(value)]
    return thousands(plainly(value)) if field == "value" or field.startswith("values.") else plainly(value)
