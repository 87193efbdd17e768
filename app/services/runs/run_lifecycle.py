"""Starting a run, naming its evidence files, and abandoning it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.domain.content import content_id
from app.domain.errors import Conflict, Fault, Invalid
from app.domain.figures import full_scale
from app.domain.names import fold
from app.domain.terms import Outcome, Unit
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.results.result import Config
from app.schemas.runs.run import (
    Abandonment,
    EvidenceFile,
    EvidenceFileIn,
    Run,
    RunIn,
    RunProgress,
    RunReceipt,
    RunStatus,
)
from app.services import benchmarks
from app.services.registry import Edit, Write
from app.services.results.checks import field_faults, size_faults
from app.services.results.drafts import DETAILS, provenance_of, with_subset
from app.services.runs import run_reports, supersession
from app.services.runs.studies import grader_of
from app.storage import results
from app.storage.runs import runs as store
from app.storage.runs.runs import StoredRun

_HASHED = {"rubric": "rubric", "grading_instructions": "grading instructions"}
_HASH = re.compile("(?:sha256:)?([0-9a-f]{64})", re.IGNORECASE)
_NOT_SCORES = (Unit.TIME, Unit.COUNT, Unit.CURRENCY)


def create_run(write: Write, body: RunIn) -> RunReceipt:
    sent = content_id(body.model_dump(mode="json"))
    id = body.id or _free_id(write, sent)
    if held := store.get(write.connection, id):
        if held.sent != sent:
            raise Conflict(f"The run '{id}' was started with other fields. Give this one another id.")
        message = f"The run '{id}' was started before and is {held.run.status}. For another like it, give a new id."
        return receipt(write, held, Outcome.UNCHANGED, [Notice(code="run_exists", message=message)])
    started = start(write, body, id, sent)
    warnings = _warnings(benchmarks.named_in(write, body.benchmark), started.run)
    return receipt(write, started, Outcome.CREATED, list(warnings))


def _free_id(write: Write, sent: str) -> str:
    """The same body from the same owner is the same run, until that run is abandoned."""
    id = content_id({"sent": sent, "owner": write.actor.name})
    while (held := store.get(write.connection, id)) and held.run.status is RunStatus.ABANDONED:
        id = content_id({"after": id})
    return id


def start(write: Write, body: RunIn, id: str, sent: str) -> StoredRun:
    """Refuses now whatever would keep the run from completing, before its examples are paid for."""
    benchmark = benchmarks.named_in(write, body.benchmark, "body", "benchmark")
    metric = _metric(benchmark, body.metric)
    config, expected = _config(benchmark, body), body.expected_examples * body.repeats
    settings = len(with_subset(benchmark, config, body.expected_examples))
    faults = [*field_faults(benchmark, body), *size_faults("config", settings, "max_result_settings")]
    if body.reproduces:
        original = results.get_many(write.connection, [body.reproduces]).get(body.reproduces)
        if original is None or original.result.benchmark != benchmark.slug:
            faults.append(Fault(("reproduces",), f"'{body.reproduces}' is not a result of '{benchmark.slug}'"))
    if faults:
        raise Invalid.of([Fault(("body", *fault.loc), fault.message) for fault in faults])
    run = Run(
        **body.model_dump(include={*DETAILS, *_HASHED, "method", "evaluation", "expected_examples", "repeats"}),
        id=id,
        # As it was sent, so that undoing a merge takes the run's result back there.
        benchmark=body.benchmark,
        metric=metric.name,
        grader=grader_of(benchmark, config),
        config=config,
        provenance=provenance_of(body),
        supersedes=list(dict.fromkeys(body.supersedes)),
        progress=RunProgress(expected=expected, missing=expected),
        spend=run_reports.spend_of(body.budget, []),
        evidence_files=_with_files([], body.evidence_files),
        submitted_by=write.actor.name,
        created_at=write.now,
        updated_at=write.now,
    )
    supersession.check(write, benchmark, run)
    started = StoredRun(run, sent)
    store.add(write.connection, started)
    write.log(Edit("run", id, "created", None, run.model_dump_json(), benchmark.slug))
    return started


def _metric(benchmark: Benchmark, name: str | None) -> Metric:
    if name and fold(name) not in benchmark.metrics_by_name:
        raise Invalid.at("body", "metric", message=benchmark.lacks(name), code="unknown_metric")
    metric = benchmark.metric(name)
    if metric.unit in _NOT_SCORES:
        message = f"a run gives a score between 0 and 1, and '{metric.name}' has the unit {metric.unit}"
        raise Invalid.at("body", "metric", message=message)
    return metric


def _config(benchmark: Benchmark, body: RunIn) -> Config:
    """Another rubric is another measurement, so its hash becomes a setting."""
    config, rules = dict(body.config), benchmark.rules
    for field, key in _HASHED.items():
        if text := getattr(body, field):
            if rules.key(key) in rules.read(body.config):
                raise Invalid.at("body", field, message=f"is also given in config, as '{key}'; give it once")
            given = _HASH.fullmatch(text.strip())
            config[key] = f"sha256:{given[1].lower() if given else hashlib.sha256(text.encode()).hexdigest()}"
    return config


def _warnings(benchmark: Benchmark, run: Run) -> Iterator[Notice]:
    metric, size = benchmark.metric(run.metric), benchmark.examples
    if not full_scale(metric.unit):
        message = f"'{metric.name}' is neither a PERCENT nor a FRACTION, so its value will be on the 0 to 1 scale."
        yield Notice(code="scale_unknown", message=message)
    if size and run.expected_examples != size:
        has = f"The run expects {run.expected_examples:,} examples and '{benchmark.slug}' has {size:,}"
        if run.expected_examples < size:
            yield Notice(code="partial_run", message=f"{has}, so its result will be ranked apart, as a subset.")
        else:
            yield Notice(code="more_examples", message=f"{has}. Repeats are counted in `repeats`.")
    for key, spelling in benchmark.rules.required.items():
        if key not in benchmark.rules.read(run.config):
            message = f"Without '{spelling}' in config, the result will be ranked only against its own source's."
            yield Notice(code="required_setting_missing", message=message)


def add_evidence_file(write: Write, id: str, body: EvidenceFileIn) -> RunReceipt:
    held = own(write, id)
    files = _with_files(held.run.evidence_files, [body])
    if files == held.run.evidence_files:
        return receipt(write, held, Outcome.UNCHANGED)
    require_running(held.run)
    after = replace(held, run=held.run.replace(evidence_files=files))
    return receipt(write, save(write, held, after, "updated"), Outcome.CREATED)


def _with_files(held: Sequence[EvidenceFile], sent: Sequence[EvidenceFileIn]) -> list[EvidenceFile]:
    files = {file.name: file for file in held}
    for file in (EvidenceFile(**dict(body)) for body in sent):
        if files.setdefault(file.name, file) != file:
            raise Conflict(f"'{file.name}' is recorded with another hash, size or URL. Give this file another name.")
    return list(files.values())


def abandon_run(write: Write, id: str, body: Abandonment) -> RunReceipt:
    held = own(write, id)
    if held.run.status is RunStatus.ABANDONED:
        return receipt(write, held, Outcome.UNCHANGED)
    require_running(held.run)
    after = replace(
        held,
        run=held.run.replace(status=RunStatus.ABANDONED, abandoned_because=body.reason),
        tally=run_reports.tally(write, benchmarks.named_in(write, held.run.benchmark), held.run),
    )
    return receipt(write, save(write, held, after, "abandoned", body.reason), Outcome.UPDATED)


def own(write: Write, id: str) -> StoredRun:
    held = run_reports.stored(write, id)
    write.actor.require_owner(held.run.submitted_by, f"the run '{id}'")
    return held


def require_running(run: Run) -> None:
    if run.status is not RunStatus.RUNNING:
        detail = f"The run '{run.id}' is {run.status} and can no longer change. Start another, with a new id."
        raise Conflict(detail, code=f"run_{run.status}")


def save(write: Write, before: StoredRun, after: StoredRun, action: str, reason: str | None = None) -> StoredRun:
    after = replace(after, run=after.run.replace(updated_at=write.now))
    store.rewrite(write.connection, after)
    slug = benchmarks.named_in(write, after.run.benchmark).slug
    write.log(
        Edit("run", after.run.id, action, before.run.model_dump_json(), after.run.model_dump_json(), slug, reason)
    )
    return after


def receipt(write: Write, held: StoredRun, outcome: Outcome, warnings: Sequence[Notice] = ()) -> RunReceipt:
    return RunReceipt(**dict(run_reports.report(write, held)), outcome=outcome, warnings=list(warnings))
