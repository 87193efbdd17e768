"""What is known about a result, and what is not."""

from collections.abc import Iterator

from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import Result, Uncertainty
from app.schemas.runs.disputes import DisputeQuery
from app.schemas.runs.evidence import Evidence, Performance, Stability
from app.schemas.runs.run import RunScores
from app.services import benchmarks
from app.services.registry import Read
from app.services.results import result_reading
from app.services.results.drafts import SUBSET
from app.services.runs import run_reports, studies
from app.services.runs.figure_scores import RunFigure, scores_behind
from app.storage.runs import disputes


def get_evidence(read: Read, id: str) -> Evidence:
    result = result_reading.get_result(read, id)
    benchmark = benchmarks.named_in(read, result.benchmark)
    leading = benchmark.leading(result.values).name
    names = sorted(result.values, key=lambda name: name != leading)
    grader = studies.grader_of(benchmark, result.config)
    scores = run_reports.get_run(read, result.run_id).scores if result.run_id else None
    evidence = Evidence(
        result_id=result.id,
        benchmark=benchmark.slug,
        method=result.method,
        status=result.status,
        grader=grader,
        run_id=result.run_id,
        notes=result.notes,
        performance=[_performance(benchmark, result, name) for name in names],
        grader_agreement=studies.of_grader(read, benchmark, grader) if grader else [],
        stability=[found for name in names if (found := _stability(result, name, scores))],
        disputes=disputes.counts(read.connection, DisputeQuery(run_id=result.run_id)) if result.run_id else None,
        not_established=[],
    )
    gaps = _gaps(benchmark, result, evidence, scores is not None and _follows_from_run(read, benchmark, result, scores))
    return evidence.replace(not_established=[Notice(code=code, message=message) for code, message in gaps])


def _performance(benchmark: Benchmark, result: Result, name: str) -> Performance:
    spread = result.uncertainty.get(name, Uncertainty()).model_dump(exclude={"run_sd", "runs"})
    unit = benchmark.metric(name).unit
    return Performance(metric=name, unit=unit, value=result.values[name], derived=name in result.derived, **spread)


def _stability(result: Result, name: str, scores: RunScores | None) -> Stability | None:
    spread = result.uncertainty.get(name)
    if spread is None or spread.run_sd is None:
        return None
    stated = Stability(metric=name, run_sd=spread.run_sd, runs=spread.runs)
    if scores and (score := scores.of(name)) and score.value == result.values[name]:
        return stated.replace(per_repeat=score.per_repeat, worst_at_k=score.worst_at_k)
    return stated


def _follows_from_run(read: Read, benchmark: Benchmark, result: Result, scores: RunScores) -> bool:
    # An imported figure may be rounded, so one that is not the run's own may still add up.
    scored = (scores.raw, *scores.adjusted, *scores.other_metrics)
    unequal = [score.metric for score in scored if result.values.get(score.metric) != score.value]
    if any(name not in result.values for name in unequal):
        return False
    figures = [RunFigure(benchmark, benchmark.metric(n), result.values[n], str(result.run_id)) for n in unequal]
    return all(scores_behind(read, figures))


def _gaps(
    benchmark: Benchmark, result: Result, evidence: Evidence, follows_from_run: bool
) -> Iterator[tuple[str, str]]:
    first = evidence.performance[0]
    if first.stderr is None and first.low is None:
        yield "no_standard_error", f"No standard error over examples is recorded for {first.metric}."
    if subset := benchmark.rules.shown(benchmark.rules.key(SUBSET), result.config):
        yield "subset_only", f"The result covers a subset ({subset}), not the full benchmark."
    if evidence.grader is None:
        yield "grader_not_recorded", "No grader is recorded, so no study of its agreement with people applies."
    elif not evidence.grader_agreement:
        yield (
            "no_grader_agreement",
            f"No study shows how far {evidence.grader} agrees with people on {benchmark.title}.",
        )
    else:
        scopes = "; ".join(dict.fromkeys(study.scope for study in evidence.grader_agreement))
        yield "agreement_beyond_scope", f"The grader's agreement with people was measured on {scopes}, and no further."
    if not evidence.stability:
        yield "no_stability", "No deviation over repeated runs is recorded."
    else:
        yield "stability_elsewhere", "Stability over runs says nothing about other data, languages or model versions."
    if result.run_id is None:
        yield "no_grades", "The figures are as reported: no grades are held from which to recompute them."
    elif not follows_from_run:
        yield "differs_from_run", "The result was corrected after its run, and no longer follows from the grades."
    if benchmark.does_not_mean:
        yield "does_not_mean", benchmark.does_not_mean
