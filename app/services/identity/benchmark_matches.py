"""Finding the benchmarks that are one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from app.domain.identity.known_benchmarks import known_benchmark, likely_dataset_key, sure_dataset_key
from app.domain.identity.matching import Candidate, Confidence, Proposal, all_keys, connected, contested, propose
from app.domain.identity.publishers import split_dataset_publisher
from app.domain.identity.spellings import benchmark_key, likely_metric_key
from app.domain.names import fold
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.identity.merges import NameKind
from app.services import benchmarks
from app.services.identity import benchmark_joins, marks
from app.services.identity.benchmark_joins import MeasuredBenchmark
from app.services.identity.findings import Findings
from app.services.identity.metric_joins import load_extents
from app.services.registry import Read
from app.storage import results
from app.storage.identity import matches as store


def keys_of(task: str | None, dataset: str) -> tuple[str, str]:
    """The sure key and the likely key."""
    task_key = benchmark_key(task) if task else ""
    return f"{task_key}\n{sure_dataset_key(dataset)}", f"{task_key}\n{likely_dataset_key(dataset)}"


def find(read: Read, listed: Collection[Benchmark], *, possible: bool = True) -> Findings:
    by_slug = {benchmark.slug: benchmark for benchmark in listed}
    spellings = {slug: [benchmark] for slug, benchmark in by_slug.items()}
    for merged, slug in store.merged_benchmarks(read.connection, by_slug):
        spellings[slug].append(merged)
    plain = [_candidate(spelled) for spelled in spellings.values()]
    tasks = list(_with_and_without_task(listed)) if possible else []
    involved = {c.id for bucket in connected(plain, all_keys) if len(bucket) > 1 for c in bucket}
    involved |= {slug for pair in tasks for slug in pair}
    counts = results.count_by(read.connection, "benchmark", involved)
    sheet = _marks(read, [spellings[slug] for slug in involved])
    candidates = {
        c.id: replace(c, marks=sheet.of(c.id), preference=_preference(by_slug[c.id], counts.get(c.id, 0)))
        for c in plain
        if c.id in involved
    }
    proposals, joined = propose(candidates.values())
    heads = {candidate.id: candidate for candidate in joined}
    for pair in tasks:
        if heads.keys() >= set(pair) and not contested(both := tuple(heads[slug] for slug in pair)):
            proposals.append(Proposal(Confidence.POSSIBLE, both))

    @cache
    def measured(slug: str) -> MeasuredBenchmark:
        return MeasuredBenchmark(by_slug[slug], load_extents(read, slug))

    found = Findings()
    for whole in proposals:
        if possible or whole.confidence is not Confidence.POSSIBLE:
            for proposal in found.mergeable(NameKind.BENCHMARK, whole, measured, benchmark_joins.join):
                members = [by_slug[member.id] for member in proposal.members]
                total = sum(counts.get(member.slug, 0) for member in members)
                found.add(NameKind.BENCHMARK, proposal, _reasons(proposal.confidence, members), total)
    return found


def _candidate(spelled: Sequence[Benchmark]) -> Candidate:
    sure, likely = zip(*(keys_of(benchmark.task, benchmark.dataset) for benchmark in spelled), strict=True)
    return Candidate(spelled[0].slug, spelled[0].title, frozenset(sure), frozenset(likely))


def _with_and_without_task(listed: Iterable[Benchmark]) -> Iterator[tuple[str, str]]:
    """Each benchmark that has a task, beside one on its dataset that has none."""
    by_dataset = defaultdict(list)
    for benchmark in listed:
        by_dataset[likely_dataset_key(benchmark.dataset)].append(benchmark)
    for alike in by_dataset.values():
        for bare in (benchmark for benchmark in alike if not benchmark.task):
            yield from ((benchmark.slug, bare.slug) for benchmark in alike if benchmark.task)


def _marks(read: Read, spellings: Collection[Sequence[Benchmark]]) -> marks.MarkSheet:
    sheet = marks.MarkSheet()
    for kept, *merged in spellings:
        # Two with one title were given their own slugs on purpose.
        sheet.add(kept.slug, ("slugs", fold(kept.title)), kept.slug)
        for benchmark in (kept, *merged):
            stated = {
                "publishers": split_dataset_publisher(benchmark.dataset).publisher,
                "sizes": benchmark.examples,
                "tasks": benchmark.task and benchmark_key(benchmark.task),
            }
            for trait, value in stated.items():
                if value:
                    sheet.add(kept.slug, trait, value)
    for figure in marks.figures(read, "benchmark", [spelled[0].slug for spelled in spellings]):
        if figure.place:
            mark = (marks.TABLE, figure.place, figure.entry.method_slug, likely_metric_key(figure.metric.name))
            sheet.add(figure.benchmark, mark, figure.value)
    for match in marks.dismissed(read, NameKind.BENCHMARK):
        sheet.add_dismissal(match, {benchmark.slug for benchmark in benchmarks.resolve(read, match.slugs).values()})
    return sheet


def _preference(benchmark: Benchmark, results: int) -> tuple[object, ...]:
    known = known_benchmark(benchmark.dataset)
    respelled = likely_dataset_key(benchmark.dataset) != sure_dataset_key(benchmark.dataset)
    return not (known and fold(known.name) == fold(benchmark.dataset)), respelled, "/" in benchmark.dataset, -results


def _reasons(confidence: Confidence, members: Sequence[Benchmark]) -> Iterator[str]:
    kept = members[0]
    known = known_benchmark(kept.dataset)
    for other in members[1:]:
        if bool(kept.task) != bool(other.task):
            yield "They are on one dataset, and only one names a task."
        elif confidence is Confidence.POSSIBLE:
            yield "The names are alike, but so is a third that is known to be another benchmark. It could be either."
        elif confidence is Confidence.LIKELY:
            yield f"They are well-known names of '{known.name if known else kept.dataset}'."
        elif ("/" in kept.dataset) != ("/" in other.dataset):
            yield "The names differ only in a publisher's prefix."
        else:
            yield "The names differ only in spacing."
        for note in benchmark_joins.conversion_notes(other, kept):
            yield f"Merging converts {note}."
