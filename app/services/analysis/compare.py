"""Whether two results can be compared, and what changed between them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from app.domain.analysis.separation import LEVEL, by_examples, separate
from app.domain.errors import listing
from app.domain.figures import difference, figure
from app.domain.groups import Member, kept_apart_by, trust
from app.domain.phrases import and_list
from app.domain.terms import Comparability, Role, Status
from app.schemas.analysis.compare import CompareQuery, Comparison, Difference, Separation, Verdict
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.results.result import Result
from app.schemas.runs.comparison import RunComparison
from app.services import benchmarks
from app.services.analysis.run_comparison import ComparedRuns, compare_runs, with_tests
from app.services.boards import grouping, notices
from app.services.boards.grouping import BoardResults
from app.services.registry import Read
from app.services.results import result_reading
from app.services.runs.run_scores import scale_of


def compare(read: Read, query: CompareQuery) -> Comparison:
    a, b = result_reading.get_result(read, query.a), result_reading.get_result(read, query.b)
    benchmark = benchmarks.get(read, a.benchmark)
    board = grouping.from_documents(benchmark, [a.model_dump_json(), b.model_dump_json()])
    first, second = board.members
    differences = [
        Difference(key=board.label(key), role=role, a=one, b=other)
        for key, role, one, other in board.differences(first, second)
    ]
    metric = shared_metric(benchmark, a, b, query.metric) if a.benchmark == b.benchmark else None
    compared = compare_runs(read, benchmark, metric, a, b) if metric else None
    runs = with_tests(compared, metric) if compared and metric else None
    changed = (
        _regraded(runs, differences) if runs and runs.identical_responses else _what_changed(a, b, differences, runs)
    )
    answer = Comparison(
        verdict=Verdict.NOT_COMPARABLE,
        differences=differences,
        delta=None,
        separation=None,
        runs=runs,
        explanation=changed,
        metric=metric,
        a=a,
        b=b,
        caveats=[*_off_the_board(a, b), *notices.fixed_caveats(benchmark)],
    )
    if metric is None:
        return answer.replace(
            explanation=f"They are results of different benchmarks, '{a.benchmark}' and '{b.benchmark}'."
        )
    if obstacle := _obstacle(board, metric):
        # On the same responses the test measures the grading. On others it would rank what cannot be ranked.
        runs = compared.summary if compared and not compared.summary.identical_responses else runs
        return answer.replace(explanation=f"{changed} {obstacle}", runs=runs)
    return _measured(answer, board, metric, compared)


def shared_metric(benchmark: Benchmark, a: Result, b: Result, name: str | None) -> Metric:
    """The named metric, or else the leading one of those that both results have."""
    shared = a.values.keys() & b.values.keys()
    return benchmark.leading(shared) if shared and name is None else benchmark.metric(name)


def _what_changed(a: Result, b: Result, differences: Sequence[Difference], runs: RunComparison | None) -> str:
    named = {role: [found.key for found in differences if found.role is role] for role in Role}
    if a.method_slug != b.method_slug:
        named[Role.METHOD] = [f"{a.method} against {b.method}"]
    parts = {Role.METHOD: "the method", Role.CONDITION: "the conditions", Role.MEASUREMENT: "the measurement"}
    changed = [f"{words} ({', '.join(named[role])})" for role, words in parts.items() if named[role]]
    if not changed:
        return "The method, its conditions and the measurement are recorded as the same."
    if runs and runs.identical_responses is False and not named[Role.METHOD] and not named[Role.CONDITION]:
        changed.append("the responses")
    if len(changed) == 1:
        return f"Only {changed[0]} changed."
    return f"The {and_list(changed).removeprefix('the ')} changed."


def _regraded(runs: RunComparison, differences: Sequence[Difference]) -> str:
    keys = ", ".join(found.key for found in differences if found.role is Role.MEASUREMENT)
    flipped = {0: "No criterion's grade", 1: "One criterion's grade"}.get(
        runs.flips, f"{runs.flips:,} criteria's grades"
    )
    return f"The responses are identical, so only the measurement changed{keys and f' ({keys})'}. {flipped} flipped."


def _obstacle(board: BoardResults, metric: Metric) -> str | None:
    if lacking := [entry.id for entry, _ in board.members if metric.name not in entry.values]:
        return f"They cannot be compared: there is no value of '{metric.name}' for {listing(dict.fromkeys(lacking))}."
    if len({board.default.key_of(member) for member in board.members}) == 1:
        return None
    ours, theirs = (member.settings for member in board.members)
    if keys := [key for key in kept_apart_by(board.members, board.default) if ours.get(key) != theirs.get(key)]:
        return f"They cannot be ranked against each other, because they differ in {listing(map(board.label, keys))}."
    missing = [name for key, name in board.benchmark.rules.required.items() if _lacked(board.members, key)]
    return f"They cannot be ranked against each other: their sources differ, and {listing(missing)} is not recorded."


def _lacked(members: Sequence[Member], key: str) -> bool:
    return any(key not in member.settings for member in members)


def _measured(answer: Comparison, board: BoardResults, metric: Metric, runs: ComparedRuns | None) -> Comparison:
    a, b = ((entry.values[metric.name], entry.uncertainty.get(metric.name)) for entry, _ in board.members)
    delta, label = difference(a[0], b[0]), trust(board.members, board.default)
    pairing = runs.pairing if runs and runs.summary.same_examples else None
    separated = (by_examples(pairing, scale_of(metric.unit), exact=False) if pairing else None) or separate(a, b)
    sentences = [answer.explanation, _TRUST[label], _gap(answer.a.method, metric, delta)]
    sentences += _example_by_example(answer.runs) if answer.runs else []
    if separated is None:
        sentences.append("They carry no common kind of uncertainty, so nothing says whether that is more than noise.")
    return answer.replace(
        verdict=Verdict.UNVERIFIED if label is Comparability.UNVERIFIED else Verdict.COMPARABLE,
        delta=delta,
        separation=separated and Separation(**asdict(separated)),
        explanation=" ".join(sentences),
    )


def _example_by_example(runs: RunComparison) -> Iterator[str]:
    if (t := runs.paired) is None:
        if not runs.shared_examples:
            yield "Both have per-example scores, but no example has the same id and question in both."
        return
    yield f"Of {t.examples:,} shared examples it wins {runs.wins:,}, loses {runs.losses:,} and ties {runs.ties:,}."
    if not runs.same_examples:
        yield "They were not scored on all the same examples."
    if runs.exact_p is not None and (runs.exact_p < LEVEL) != (t.p < LEVEL):
        exact, paired = ("separates", "does not") if runs.exact_p < LEVEL else ("does not separate", "does")
        yield (
            f"The two tests disagree: the exact sign test {exact} them (p = {runs.exact_p:.3g}), and the paired t "
            f"{paired} (p = {t.p:.3g}). On scores of 0 and 1, trust the sign test."
        )


_TRUST = {
    Comparability.SAME_SOURCE: "One source produced both.",
    Comparability.MATCHED: "The same protocol is recorded for both.",
    Comparability.UNVERIFIED: "Nothing recorded shows that their protocol was the same.",
}


def _gap(first: str, metric: Metric, delta: float) -> str:
    if not delta:
        return f"They are equal on '{metric.name}'."
    sign = metric.direction.sign
    way = ("ahead" if sign * delta > 0 else "behind") if sign else ("higher" if delta > 0 else "lower")
    # A run's mean has sixteen digits, which `delta` keeps.
    gap = float(f"{abs(delta):.6g}")
    about = "" if gap == abs(delta) else "about "
    return f"On '{metric.name}', the first ({first}) is {way} by {about}{figure(gap)}."


def _off_the_board(*compared: Result) -> list[Notice]:
    return [
        Notice(code=f"result_{result.status}", message=f"Result '{result.id}' is {result.status}.")
        for result in compared
        if result.status is not Status.ACTIVE
    ]
