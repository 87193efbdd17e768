"""Gathering values into results: those that share a method, a benchmark, settings and a source are one."""

from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from app.domain.names import fold, fold_value
from app.importers.findings import Measure
from app.importers.tables.subjects import Subject

# How many repeated runs are searched for one that still lacks a metric.
_RUNS_SEARCHED = 100


@dataclass(slots=True)
class Draft:
    """A result that is being put together from cells."""

    where: str
    subject: Subject
    comments: list[str]
    measures: list[Measure] = field(default_factory=list)
    # The footnote marks of its values.
    marks: list[str] = field(default_factory=list)
    examples: int | None = None
    _by_metric: dict[str, Measure] = field(default_factory=dict)

    def put(self, measure: Measure, mark: str | None = None) -> None:
        if mark:
            self.marks.append(f"{measure.metric} {mark}")
        held = self._by_metric.setdefault(fold(measure.metric or ""), measure)
        if held is measure or held != measure:
            self.measures.append(measure)

    def take(self, other: "Draft") -> bool:
        """Adds another row's values, unless its score is another figure for a metric here: that is another run."""
        score = other.measures[0]
        if self._by_metric.get(fold(score.metric or ""), score) != score:
            return False
        for measure in other.measures:
            self.put(measure)
        self.marks += [mark for mark in other.marks if mark not in self.marks]
        self.comments += [comment for comment in other.comments if comment not in self.comments]
        return True


class Gathering:
    def __init__(self) -> None:
        self._held: dict[Hashable, deque[Draft]] = {}

    def add(self, draft: Draft) -> Iterator[Draft]:
        """Takes a row's result, and gives back any that can no longer grow."""
        runs = self._held.setdefault(identity(draft.subject), deque())
        if not any(run.take(draft) for run in runs):
            runs.append(draft)
        if len(runs) > _RUNS_SEARCHED:
            yield runs.popleft()

    def release(self) -> Iterator[Draft]:
        return (draft for runs in self._held.values() for draft in runs)


def identity(subject: Subject) -> Hashable:
    """Equal for the subjects of one result."""
    names = (subject.task, subject.benchmark, subject.method, subject.evaluator)
    settings = [(setting.key, fold_value(setting.value)) for setting in subject.settings]
    return *map(fold_value, names), *settings, subject.paper, subject.source_url, subject.date
