"""Taking a run's examples, in any order and any number of times."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from app.domain.errors import Conflict, Fault, Invalid, Location, summarise
from app.domain.figures import figure
from app.domain.names import digest
from app.domain.terms import Outcome
from app.schemas.base import Notice
from app.schemas.runs.grades import ExampleIn, ExamplesIn
from app.schemas.runs.run import ExamplesReceipt, Run
from app.services import benchmarks
from app.services.registry import Edit, Write
from app.services.runs import run_lifecycle
from app.services.runs.run_reports import spend_of
from app.storage.runs import grades
from app.storage.runs import runs as store
from app.storage.runs.grades import Held, Slot
from app.storage.runs.runs import StoredRun

_COUNTS = {"progress", "spend"}


def add_examples(write: Write, id: str, body: ExamplesIn) -> ExamplesReceipt:
    after, counts = take(write, run_lifecycle.own(write, id), body.examples)
    spend, warnings = after.run.spend, []
    if spend.over_budget:
        message = f"The run has spent {figure(spend.spent)} of a budget of {figure(spend.budget or 0)}."
        warnings.append(Notice(code="over_budget", message=message))
    return ExamplesReceipt(
        created=counts[Outcome.CREATED],
        updated=counts[Outcome.UPDATED],
        unchanged=counts[Outcome.UNCHANGED],
        progress=after.run.progress,
        spend=spend,
        warnings=warnings,
    )


def take(write: Write, held: StoredRun, examples: Sequence[ExampleIn]) -> tuple[StoredRun, Counter[Outcome]]:
    """Stores all the examples, or raises with every fault among them."""
    run = held.run
    before = grades.held(write.connection, run.id, {example.example_id for example in examples})
    needs_length = benchmarks.named_in(write, run.benchmark).metric(run.metric).derivation is not None
    batch = _Batch(run, needs_length, dict(before), {id for id, _ in before}, run.progress.examples)
    for index, example in enumerate(examples):
        batch.take(("body", "examples", index), example)
    if batch.counts[Outcome.UNCHANGED] == len(examples):
        return held, batch.counts
    run_lifecycle.require_running(run)
    if batch.faults:
        raise Invalid.of(batch.faults + batch.conflicts)
    if batch.conflicts:
        raise Conflict(f"{summarise(batch.conflicts)} To grade again, start another run.", faults=batch.conflicts)

    changed = [(slot, state) for slot, state in batch.slots.items() if before.get(slot) != state]
    grades.add(write.connection, run.id, [(batch.shown[slot], state) for slot, state in changed if slot not in before])
    grades.rewrite(write.connection, run.id, [(s, state, batch.shown.get(s)) for s, state in changed if s in before])
    graded = run.progress.graded + sum(s.graded for s in batch.slots.values()) - sum(s.graded for s in before.values())
    missing = run.progress.missing - batch.counts[Outcome.CREATED]
    after = run.replace(
        progress=run.progress.replace(
            graded=graded, missing=missing, errored=run.progress.expected - graded - missing, examples=batch.examples
        ),
        spend=spend_of(run.spend.budget, [run.spend.spent, *batch.costs]),
        updated_at=write.now,
    )
    store.rewrite(write.connection, replace(held, run=after))
    # It names no benchmark, since no board changes: a busy run leaves them cached.
    write.log(Edit("run", run.id, "graded", *(state.model_dump_json(include=_COUNTS) for state in (run, after))))
    return replace(held, run=after), batch.counts


@dataclass
class _Batch:
    """Takes examples in order, each seeing the ones before it."""

    run: Run
    needs_length: bool
    slots: dict[Slot, Held]
    # Of the batch's example ids, those that the run has; and how many it has in all.
    ids: set[str]
    examples: int
    shown: dict[Slot, ExampleIn] = field(default_factory=dict)
    costs: list[float] = field(default_factory=list)
    counts: Counter[Outcome] = field(default_factory=Counter)
    faults: list[Fault] = field(default_factory=list)
    conflicts: list[Fault] = field(default_factory=list)

    def take(self, loc: Location, example: ExampleIn) -> None:
        id, repeat = slot = example.example_id, example.repeat
        before, sent, graded = self.slots.get(slot, Held(False, ())), digest(example.line), example.value is not None
        if sent in before.sent:
            self.counts[Outcome.UNCHANGED] += 1
        elif fault := self._fault(example):
            self.faults.append(Fault((*loc, *fault.loc), fault.message))
        elif before.graded and graded:
            self.conflicts.append(Fault(loc, f"'{id}', repeat {repeat}, is already graded, and this differs"))
        else:
            self.counts[Outcome.UPDATED if before.sent else Outcome.CREATED] += 1
            self.examples += id not in self.ids
            self.ids.add(id)
            self.costs.append(example.cost or 0.0)
            self.slots[slot] = Held(before.graded or graded, (*before.sent, sent))
            # An error that arrives after the grade adds its cost, and leaves the grade.
            if not before.graded:
                self.shown[slot] = example

    def _fault(self, example: ExampleIn) -> Fault | None:
        run = self.run
        if example.repeat > run.repeats:
            return Fault(("repeat",), f"is {example.repeat}, and the run's repeats is {run.repeats}")
        if example.example_id not in self.ids and self.examples >= run.expected_examples:
            past = f"is past the run's expected_examples, {run.expected_examples:,}"
            return Fault(("example_id",), f"'{example.example_id}' {past}")
        if self.needs_length and example.value is not None and example.response_chars is None:
            return Fault(("response_chars",), f"is required, since '{run.metric}' is adjusted for length")
        return None
