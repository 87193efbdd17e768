"""Suites: tables saved under a title, which follow their boards."""

from collections.abc import Mapping, Sequence
from typing import Any

from app.domain.errors import Conflict, Invalid, NotFound
from app.domain.names import fold, slugify, with_suffix
from app.domain.terms import Outcome
from app.schemas.suites.suites import Suite, SuiteIn, SuiteList, SuitePatch, SuiteQuery, SuiteReceipt, SuiteTable
from app.schemas.suites.table import TableContent, TableQuery, TableStyle, TableView
from app.services.catalog.columns import ColumnFinder, Found
from app.services.registry import Edit, Read, Write
from app.services.suites import table_baseline, table_rows, tables
from app.services.suites.table_groups import ColumnGroup, choose_groups, pin_of
from app.services.suites.table_plans import Plan, plan_table
from app.storage.suites import suites as store

_PARAMETERS = (*TableContent.model_fields, *TableStyle.model_fields)
# A change to one of these is checked against the boards.
_NAMING = {"column", "method", "where", "group", "baseline", "baseline_where", "weights", "sort"}


def get(read: Read, slug: str) -> Suite:
    if suite := store.get(read.connection, slug):
        return suite
    raise NotFound(f"No suite has the slug '{slug}'. GET /suites lists them.", code="unknown_suite")


def list_suites(read: Read, query: SuiteQuery) -> SuiteList:
    return SuiteList.of(*store.page(read.connection, query), query)


def get_suite(read: Read, slug: str, view: TableView, *, whole: bool = False) -> SuiteTable:
    suite = get(read, slug)
    table = tables.build_table(read, plan_table(read, query_of(suite, view), suite, lenient=True), whole=whole)
    return SuiteTable.model_construct(**dict(suite), **dict(table))


def query_of(suite: Suite, view: TableView | None = None) -> TableQuery:
    """The suite's parameters, with those that a reader chose in their place."""
    saved = {name: getattr(suite, name) for name in _PARAMETERS}
    chosen = view.model_dump(exclude_defaults=True) if view else {}
    if view:
        chosen["reverse"] = view.reverse if view.sort else view.reverse != suite.reverse
    return TableQuery.model_construct(**saved | chosen)


def create_suite(write: Write, body: SuiteIn) -> SuiteReceipt:
    """Sending the same suite again changes nothing."""
    slug, owner = body.slug or slugify(body.title), write.actor.name
    held = store.get(write.connection, slug)
    if held and not body.slug and (held.owner, fold(held.title)) != (owner, fold(body.title)):
        slug = with_suffix(slug, f"{owner}\n{fold(body.title)}")
        held = store.get(write.connection, slug)
    suite = _checked(write, Suite(**dict(body) | {"slug": slug}, owner=owner, updated_at=write.now), new_weights=True)
    if held is None:
        store.add(write.connection, suite)
        write.log(Edit("suite", slug, "created", None, suite.model_dump_json()))
        return SuiteReceipt(**dict(suite), outcome=Outcome.CREATED)
    if held != suite.replace(owner=held.owner, updated_at=held.updated_at, archived=held.archived):
        detail = f"The suite '{slug}' exists, and is not the same. Change that one, or give this one another title."
        raise Conflict(detail, code="suite_exists")
    return SuiteReceipt(**dict(held), outcome=Outcome.UNCHANGED)


def patch_suite(write: Write, slug: str, patch: SuitePatch) -> Suite:
    held = get(write, slug)
    write.actor.require_owner(held.owner, f"the suite '{slug}'")
    sent: dict[str, Any] = patch.model_dump(exclude_unset=True, exclude={"reason"})
    if "title" in sent and patch.title is None:
        raise Invalid.at("title", message="a suite needs a title")
    if "baseline" in sent and "baseline_where" not in sent and patch.baseline != held.baseline:
        sent["baseline_where"] = None
    defaults = {name: field.default for name, field in Suite.model_fields.items()}
    suite = held.replace(**{name: defaults[name] if value is None else value for name, value in sent.items()})
    if any(getattr(suite, name) != getattr(held, name) for name in _NAMING):
        suite = _checked(write, suite, new_weights="weights" in sent)
    if suite != held:
        suite = suite.replace(updated_at=write.now)
        store.rewrite(write.connection, suite)
        write.log(Edit("suite", slug, "updated", held.model_dump_json(), suite.model_dump_json(), reason=patch.reason))
    return suite


def _checked(read: Read, suite: Suite, *, new_weights: bool) -> Suite:
    """The suite with slugs in place of names. What a table would refuse is refused."""
    suite = suite.replace(pinned=[pin for pin in suite.pinned if pin.id in suite.group])
    plan = plan_table(read, query_of(suite), suite)
    columns = choose_groups(read, plan)
    rows = table_rows.find_rows(plan, columns)
    filled = [table_rows.fill(column, rows) for column in columns]
    table_baseline.find_baseline(plan, rows, filled)
    table_rows.sort_rows(plan, rows, filled, 0)

    finder = ColumnFinder(read, [*suite.column, *suite.weights])
    pins = [pin_of(column.grouped, column.group) for column in columns if column.pinned and column.group]
    emptied = {column.benchmark.slug for column in columns if column.pinned and not column.group}
    pins = list({pin.id: pin for pin in (*pins, *(pin for pin in plan.pins if pin.benchmark in emptied))}.values())
    return suite.replace(
        column=list(dict.fromkeys(_stored_name(name, finder.find(name), with_metric=True) for name in suite.column)),
        method=[method.slug for method in plan.methods],
        group=[pin.id for pin in pins],
        pinned=pins,
        baseline=plan.baseline and plan.baseline.slug,
        weights=_weights(suite.weights, finder, columns, plan, strict=new_weights),
        sort=plan.sort,
    )


def _stored_name(column: str, found: Found, *, with_metric: bool = False) -> str:
    """A column keeps its metric if its board later opens on another. A prefix stays one, and takes in new boards."""
    if found.by_prefix:
        return column
    benchmark, metric = found.boards[0]
    return f"{benchmark.slug}:{(metric or benchmark.metric()).name}" if metric or with_metric else benchmark.slug


def _weights(
    weights: Mapping[str, float], finder: ColumnFinder, columns: Sequence[ColumnGroup], plan: Plan, *, strict: bool
) -> dict[str, float]:
    """Without `strict`, the weight of a column that was taken out goes with it."""
    present = {(column.benchmark.slug, metric) for column in columns for metric in (None, column.metric.name)}
    kept: dict[str, float] = {}
    for column, weight in weights.items():
        found = finder.find(column)
        if any((benchmark.slug, metric and metric.name) in present for benchmark, metric in found.boards):
            if kept.setdefault(_stored_name(column, found), weight) != weight:
                raise Invalid.at("weights", column, message="gives another weight to a column that already has one")
        elif strict:
            raise Invalid.at("weights", column, message="is not one of the suite's columns")
    if plan.query.average and columns and not any(column.weight for column in columns):
        raise Invalid.at("weights", message="at least one column must weigh more than 0")
    return kept
