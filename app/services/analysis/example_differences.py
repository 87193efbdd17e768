"""The examples on which two results differ."""

from app.domain.errors import Invalid
from app.schemas.analysis.compare import ExampleDifference, ExampleDifferenceQuery, ExampleDifferences
from app.services import benchmarks
from app.services.analysis.compare import shared_metric
from app.services.analysis.run_comparison import scores_of
from app.services.registry import Read
from app.services.results import result_reading
from app.services.runs.run_scores import scale_of


def list_differences(read: Read, query: ExampleDifferenceQuery) -> ExampleDifferences:
    from app.domain.analysis.paired import pair_up

    a, b = result_reading.get_result(read, query.a), result_reading.get_result(read, query.b)
    if a.benchmark != b.benchmark:
        raise Invalid(f"They are results of different benchmarks, '{a.benchmark}' and '{b.benchmark}'.")
    benchmark = benchmarks.get(read, a.benchmark)
    metric = shared_metric(benchmark, a, b, query.metric)
    first, second = scores_of(read, benchmark, metric, a, b)
    if first is None or second is None:
        lacking = b if first else a
        why = "Its figure does not follow from its run." if lacking.run_id else "Import them with the result."
        detail = f"The result of '{lacking.method}' has no per-example scores for '{metric.name}'. {why}"
        raise Invalid(detail, code="no_example_scores")

    pairing, scale = pair_up(first, second), scale_of(metric.unit)
    differing = sorted(
        ((first.ids[place], ours, theirs) for place, ours, theirs in pairing.differing()),
        key=lambda example: (-_in_unit(abs(example[1] - example[2]), 1), example[0]),
    )
    items = [
        ExampleDifference(example_id=id, a=_in_unit(x, scale), b=_in_unit(y, scale), delta=_in_unit(x - y, scale))
        for id, x, y in query.cut(differing)
    ]
    page = query.of(len(items), len(differing))
    return ExampleDifferences(items=items, page=page, metric=metric, shared_examples=pairing.examples, a=a, b=b)


def _in_unit(score: float, scale: int) -> float:
    """Without the last digits, which are left by binary arithmetic."""
    return float(f"{score * scale:.12g}")
