"""Finding the metrics of a benchmark that are one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from app.domain.identity.matching import Candidate, Confidence, all_keys, connected, propose
from app.domain.identity.spellings import is_abbreviated, likely_metric_key, metric_key
from app.domain.names import fold
from app.domain.terms import Unit
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.identity.matches import Match
from app.schemas.identity.merges import NameKind
from app.services import benchmarks
from app.services.identity import marks, metric_joins
from app.services.identity.findings import Findings
from app.services.identity.metric_joins import Measured
from app.services.registry import Read


def find(read: Read, listed: Iterable[Benchmark]) -> Findings:
    found = Findings()
    dismissed = marks.dismissed(read, NameKind.METRIC)
    present = benchmarks.resolve(read, {match.benchmark or "" for match in dismissed})
    for benchmark in listed:
        plain = map(_candidate, benchmark.metrics)
        if involved := [candidate for bucket in connected(plain, all_keys) if len(bucket) > 1 for candidate in bucket]:
            own = [match for match in dismissed if present[match.benchmark or ""].slug == benchmark.slug]
            _find_on(read, benchmark, involved, own, found)
    return found


def _candidate(metric: Metric) -> Candidate:
    names = (metric.name, *metric.aliases)
    return Candidate(
        metric.name, metric.name, frozenset(map(metric_key, names)), frozenset(map(likely_metric_key, names))
    )


def _find_on(
    read: Read, benchmark: Benchmark, involved: Sequence[Candidate], dismissed: Iterable[Match], found: Findings
) -> None:
    sheet, counts = marks.MarkSheet(), Counter[str]()
    keys = {candidate.id: metric_key(candidate.name) for candidate in involved}
    figures = [figure for figure in marks.figures(read, "benchmark", [benchmark.slug]) if figure.metric.name in keys]
    for entry, _, metric, value, place in figures:
        counts[metric.name] += 1
        # Two spellings of one word may share a result if they agree in it. `EM` and `Accuracy` may not.
        sheet.add(metric.name, (marks.RESULT, entry.id), (keys[metric.name], value, entry.uncertainty.get(metric.name)))
        if place:
            sheet.add(metric.name, (marks.TABLE, place, entry.method_slug), value)
    for name in keys:
        sheet.add(name, "derivations", benchmark.metric(name).derivation)
    for match in dismissed:
        named = (benchmark.metrics_by_name.get(fold(name)) for name in match.names)
        sheet.add_dismissal(match, {metric.name for metric in named if metric})
    proposals, _ = propose(
        replace(c, marks=sheet.of(c.id), preference=_preference(benchmark.metric(c.id), counts[c.id])) for c in involved
    )
    extents = metric_joins.extents_of(figure.entry for figure in figures)

    def measured(name: str) -> Measured:
        return Measured(benchmark.metric(name), benchmark.slug, extents.get(name))

    for whole in proposals:
        for proposal in found.mergeable(NameKind.METRIC, whole, measured, metric_joins.join, benchmark.slug):
            members = [benchmark.metric(member.id) for member in proposal.members]
            total = sum(counts[metric.name] for metric in members)
            found.add(NameKind.METRIC, proposal, _reasons(proposal.confidence, members), total, benchmark.slug)


def _preference(metric: Metric, results: int) -> tuple[object, ...]:
    """Percent stays rather than fraction, a word rather than its abbreviation, and accuracy rather than exact match."""
    unit = (metric.unit is not Unit.PERCENT, metric.unit is None)
    return *unit, metric_key(metric.name) != likely_metric_key(metric.name), is_abbreviated(metric.name), -results


def _reasons(confidence: Confidence, members: Sequence[Metric]) -> Iterator[str]:
    kept = members[0]
    for other in members[1:]:
        if confidence is Confidence.POSSIBLE:
            yield "The names are alike, but so is a third that is known to be another metric. It could be either."
        elif confidence is Confidence.LIKELY:
            yield "Exact match and accuracy usually count the same thing, and no result here has both."
        elif is_abbreviated(kept.name) != is_abbreviated(other.name):
            yield "One name is short for the other."
        else:
            yield "The names differ only in spelling."
        for note in metric_joins.conversion_note(other, kept):
            yield f"Merging converts {note}."
        if (unit := kept.unit or other.unit) and not (kept.unit and other.unit):
            yield f"Only one has a unit, {unit}. The other's values are of the same size, and would be taken as that."
