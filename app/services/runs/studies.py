"""Recording and finding agreement studies."""

from collections.abc import Mapping

from app.domain.content import content_id
from app.domain.errors import Invalid, NotFound
from app.domain.figures import figure
from app.domain.names import Scalar, spell
from app.domain.runs.agreement import macro_f1
from app.domain.terms import Outcome
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.corrections import Why
from app.schemas.runs.studies import Study, StudyIn, StudyList, StudyQuery, StudyReceipt
from app.services import benchmarks
from app.services.registry import Edit, Read, Write
from app.services.runs import merged_slugs
from app.storage.runs import studies as store
from app.storage.runs.studies import StoredStudy

_GRADER = "grader"


def grader_of(benchmark: Benchmark, config: Mapping[str, Scalar]) -> str | None:
    return spell(benchmark.rules.shown(benchmark.rules.key(_GRADER), config)) or None


def of_grader(read: Read, benchmark: Benchmark, grader: str) -> list[Study]:
    """The studies of this benchmark alone, and of this grader under any of its names there."""
    rules, key = benchmark.rules, benchmark.rules.key(_GRADER)
    return [
        study.replace(benchmark=benchmark.slug)
        for study in store.of_benchmarks(read.connection, merged_slugs.with_merged_slugs(read, benchmark.slug))
        if rules.value(key, study.grader) == rules.value(key, grader)
    ]


def create_study(write: Write, body: StudyIn) -> StudyReceipt:
    benchmark = benchmarks.named_in(write, body.benchmark, "body", "benchmark")
    id = content_id(body.model_dump(mode="json"))
    held = store.get(write.connection, id)
    if held and not held.undone:
        return StudyReceipt(**dict(held.study.replace(benchmark=benchmark.slug)), outcome=Outcome.UNCHANGED)
    statistic, value, size = body.statistic, body.value, body.sample_size
    if body.labels:
        statistic, size = "macro-F1", sum(len(labels.people) for labels in body.labels)
        value = macro_f1((labels.grader, labels.people) for labels in body.labels)
    if statistic is None or value is None:
        raise Invalid.at("body", "labels", message="every label is the same, and macro-F1 needs both verdicts")
    shown = f"{value:.3f}" if body.labels else figure(value)
    study = Study(
        **body.model_dump(include={"grader", "scope", "human_baseline", "source", "source_url"}),
        id=id,
        benchmark=benchmark.slug,
        statistic=statistic,
        value=value,
        sample_size=size,
        summary=f"{body.grader} against people: {statistic} {shown} on {body.scope}.",
        computed=bool(body.labels),
        submitted_by=write.actor.name,
        created_at=write.now,
    )
    (store.rewrite if held else store.add)(write.connection, StoredStudy(study))
    write.log(Edit("study", id, "created", None, study.model_dump_json(), benchmark.slug))
    return StudyReceipt(**dict(study), outcome=Outcome.CREATED)


def get_study(read: Read, id: str) -> Study:
    if held := store.get(read.connection, id):
        return merged_slugs.with_current_slugs(read, [held.study])[0]
    raise NotFound(f"No study has the id '{id}'. GET /studies lists them.", code="unknown_study")


def list_studies(read: Read, query: StudyQuery) -> StudyList:
    found, total = store.page(read.connection, query, merged_slugs.filter_slugs(read, query.benchmark))
    return StudyList.of(merged_slugs.with_current_slugs(read, found), total, query)


def retract_study(write: Write, id: str, body: Why, *, undone: bool = False) -> Study:
    """`undone` is for undoing its import, after which importing it again brings it back."""
    before = get_study(write, id)
    write.actor.require_owner(before.submitted_by, f"the study '{id}'")
    after = before.replace(retracted=True)
    if after != before:
        store.rewrite(write.connection, StoredStudy(after, undone))
        documents = before.model_dump_json(), after.model_dump_json()
        write.log(Edit("study", id, "retracted", *documents, after.benchmark, body.reason))
    return after
