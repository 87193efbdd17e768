"""Looking names up through aliases and matches that are not yet merged, for a reader that stores nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from app.domain.identity.matching import Confidence, propose
from app.domain.identity.method_names import read_method
from app.domain.identity.publishers import split_dataset_publisher
from app.domain.identity.spellings import likely_metric_key, metric_key
from app.domain.names import fold
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.catalog.search import Kind
from app.schemas.identity.merges import NameKind
from app.services import benchmarks
from app.services.identity import benchmark_matches, marks, method_matches
from app.services.identity.method_matches import SpelledMethod
from app.services.registry import Read
from app.storage import names as store
from app.storage.identity import match_keys, matches
from app.storage.names import StoredName

Named = TypeVar("Named")
Subject = tuple[str | None, str]
# Stands for the name that is asked about. No slug is empty.
_ASKED = ""


@dataclass(frozen=True, slots=True)
class Found(Generic[Named]):
    # The one with that very name or alias comes first.
    sure: list[Named] = field(default_factory=list)
    likely: list[Named] = field(default_factory=list)


def methods(read: Read, names: Iterable[str]) -> dict[str, list[StoredName]]:
    """For each name, the method that has it as its name or alias, then those that are a sure match of it."""
    asked = set(names)
    exact = {fold(row.name): row.merged_into or row.slug for row in store.by_name(read.connection, Kind.METHOD, asked)}
    own = [row.name for row in matches.method_names(read.connection, set(exact.values()))]
    slugs = match_keys.slugs_near(read.connection, Kind.METHOD, [*asked, *own]) | set(exact.values())
    near = method_matches.load(read, slugs)
    sure: dict[str, list[str]] = {}
    for match, members in method_matches.find(read, slugs, possible=False).matches:
        if match.confidence is Confidence.SURE:
            sure |= {member.id: [other.id for other in members] for member in members}
    by_key = defaultdict(list)
    for method in near.values():
        for key in {reading.key for reading in method.readings}:
            by_key[key].append(method)

    found = {}
    for name in asked:
        if slug := exact.get(fold(name)):
            chosen = [slug, *(other for other in sure.get(slug, ()) if other != slug)]
        else:
            chosen = _spelled_alike(name, by_key.get(read_method(name).key, []))
            # Where the record keeps those apart, the name could be any of them.
            chosen = chosen if len(chosen) < 2 or set(chosen) <= set(sure.get(chosen[0], ())) else []
        found[name] = [near[slug].stored for slug in chosen]
    return found


def _spelled_alike(name: str, methods: Sequence[SpelledMethod]) -> list[str]:
    """The slugs of the methods that a name, were it stored, would be a sure match of by its spelling."""
    sheet, all_methods = marks.MarkSheet(), [SpelledMethod(StoredName(_ASKED, name), [read_method(name)]), *methods]
    for method in all_methods:
        method_matches.add_traits(sheet, method)
    proposals, _ = propose(replace(method_matches.candidate_of(m), marks=sheet.of(m.stored.slug)) for m in all_methods)
    ids = ([member.id for member in p.members] for p in proposals if p.confidence is Confidence.SURE)
    return [slug for slug in next((slugs for slugs in ids if _ASKED in slugs), []) if slug != _ASKED]


def benchmarks_called(read: Read, subjects: Iterable[Subject]) -> dict[Subject, Found[Benchmark]]:
    """For each task and dataset, the benchmarks that it names. Without a task, one that has a task is `likely`."""
    asked = set(subjects)
    datasets = match_keys.slugs_near(read.connection, Kind.DATASET, {dataset for _, dataset in asked})
    near = sorted(matches.benchmarks_on(read.connection, datasets), key=lambda pair: pair[0].slug)
    present = benchmarks.resolve(read, [benchmark.slug for benchmark, _ in near])
    by_key = defaultdict(list)
    for benchmark, _ in near:
        by_key[benchmark_matches.keys_of(None, benchmark.dataset)[1]].append(benchmark)
    dismissed = [set(match.slugs) for match in marks.dismissed(read, NameKind.BENCHMARK)]

    found = {}
    for task, dataset in asked:
        alike = by_key.get(benchmark_matches.keys_of(None, dataset)[1], [])
        ranked = sorted((closeness, b.slug) for b in alike if (closeness := _closeness(task, dataset, b)))
        exact = {slug for closeness, slug in ranked if closeness == _EXACT}
        apart = {slug for slugs in dismissed if slugs & exact for slug in slugs - exact}
        sure = {present[s].slug: present[s] for closeness, s in ranked if closeness < _LIKELY and s not in apart}
        likely = {present[s].slug: present[s] for _, s in ranked if present[s].slug not in sure and s not in apart}
        found[task, dataset] = Found(list(sure.values()), list(likely.values()))
    return found


_EXACT, _SURE, _LIKELY = 1, 2, 3


def _closeness(task: str | None, dataset: str, benchmark: Benchmark) -> int | None:
    if (fold(task or ""), fold(dataset)) == (fold(benchmark.task or ""), fold(benchmark.dataset)):
        return _EXACT
    publishers = {split_dataset_publisher(name).publisher for name in (dataset, benchmark.dataset)} - {None}
    asked, held = benchmark_matches.keys_of(task, dataset), benchmark_matches.keys_of(benchmark.task, benchmark.dataset)
    if len(publishers) > 1 or (task and benchmark.task and asked[1] != held[1]):
        return None
    return _SURE if asked[0] == held[0] else _LIKELY


def metrics(benchmark: Benchmark, name: str) -> Found[Metric]:
    """The benchmark's metrics that a name may mean. Their units and the sizes of their values are not looked at."""
    exact = benchmark.metrics_by_name.get(fold(name))
    found = Found([exact] if exact else [])
    for metric in benchmark.metrics:
        names = (metric.name, *metric.aliases)
        if metric is exact:
            continue
        if metric_key(name) in map(metric_key, names):
            found.sure.append(metric)
        elif likely_metric_key(name) in map(likely_metric_key, names):
            found.likely.append(metric)
    return found
