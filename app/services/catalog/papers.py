"""Papers."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from app.domain.access import TokenRole
from app.domain.derived_ids import arxiv_id_in, paper_id
from app.domain.errors import Invalid, NotFound, listing
from app.domain.terms import Outcome
from app.schemas.base import Notice, Paging
from app.schemas.catalog.names import Named, PaperDetail
from app.schemas.catalog.papers import Paper, PaperIn, PaperList, PaperPatch, PaperQuery, PaperReceipt
from app.schemas.catalog.search import Kind
from app.schemas.results.result import ResultList, ResultQuery
from app.services.registry import Edit, Read, Write
from app.storage import names, result_lists, results
from app.storage import papers as store


class CreatedPaper(NamedTuple):
    paper: Paper
    outcome: Outcome
    warnings: list[Notice]


def get(read: Read, id: str) -> Paper:
    if paper := store.get_many(read.connection, [id]).get(id):
        return paper
    raise NotFound(f"No paper has the id '{id}'. GET /papers lists them.", code="unknown_paper")


def get_paper(read: Read, id: str, paging: Paging) -> PaperDetail:
    paper = get(read, id)
    reported, total = result_lists.page(read.connection, ResultQuery(paper=id, **dict(paging)))
    introduced = names.by_slug(
        read.connection, Kind.METHOD, results.linked(read.connection, "method_slug", "origin_paper_id", id)
    )
    methods = [Named(slug=slug, name=method.name) for slug, method in sorted(introduced.items())]
    return PaperDetail(**dict(paper), results=ResultList.of(reported, total, paging), methods=methods)


def list_papers(read: Read, query: PaperQuery) -> PaperList:
    return PaperList.of(*store.page(read.connection, query), query)


def id_of(body: PaperIn) -> str:
    if id := body.id or paper_id(arxiv_id=body.arxiv_id, doi=body.doi, url=body.url, title=body.title):
        return id
    raise Invalid.at("id", message="give an id, or an arxiv_id, doi, url or title to derive one from")


def create_paper(write: Write, body: PaperIn) -> PaperReceipt:
    """Makes a paper, or fills in what is not yet known of it. Nothing recorded is overwritten."""
    ((paper, outcome, warnings),) = create_papers(write, [body])
    return PaperReceipt(**dict(paper), outcome=outcome, warnings=warnings)


def create_papers(write: Write, bodies: Sequence[PaperIn]) -> list[CreatedPaper]:
    """`create_paper` for each in turn, with one lookup and one insertion for them all."""
    ids = [id_of(body) for body in bodies]
    held, new = store.get_many(write.connection, set(ids)), {}
    for index, (id, body) in enumerate(zip(ids, bodies, strict=True)):
        if id not in held:
            held[id] = new[index] = Paper(id=id, owner=write.actor.name, **{"authors": []} | _stated(body, None))
    store.add(write.connection, list(new.values()))
    write.log(*(Edit("paper", paper.id, "created", None, paper.model_dump_json()) for paper in new.values()))
    created = []
    for index, (id, body) in enumerate(zip(ids, bodies, strict=True)):
        one = CreatedPaper(new[index], Outcome.CREATED, []) if index in new else _fill_in(write, held[id], body)
        held[id] = one.paper
        created.append(one)
    return created


def _stated(body: PaperIn, held: Paper | None) -> dict[str, Any]:
    stated = {name: value for name, value in vars(body).items() if value and name != "id"}
    if body.url and not (held and held.arxiv_id) and (arxiv_id := arxiv_id_in(body.url)):
        stated.setdefault("arxiv_id", arxiv_id)
    return stated


def _fill_in(write: Write, held: Paper, body: PaperIn) -> CreatedPaper:
    id, stated = held.id, _stated(body, held)
    may_fill = _may_fill_in(write, held)
    paper = save(write, held, held.replace(**{k: v for k, v in stated.items() if may_fill and not getattr(held, k)}))
    differing = [name for name, value in stated.items() if getattr(paper, name) != value]
    message = f"The paper '{id}' exists and keeps its own {listing(differing)}."
    if held.owner is None and not may_fill:
        message = f"Only others cite the paper '{id}', so its {listing(differing)} was not stored. Cite it first."
    warnings = [Notice(code="paper_differs", message=message)] if differing else []
    return CreatedPaper(paper, Outcome.UNCHANGED if paper == held else Outcome.UPDATED, warnings)


def patch_paper(write: Write, id: str, patch: PaperPatch) -> Paper:
    held = get(write, id)
    sent = patch.model_dump(exclude_unset=True, exclude={"reason"})
    if "authors" in sent:
        sent["authors"] = sent["authors"] or []
    if not _may_fill_in(write, held) or _overwrites(held, sent):
        write.actor.require_owner(held.owner, f"the paper '{id}'")
    return save(write, held, held.replace(**sent), patch.reason)


def _may_fill_in(write: Write, paper: Paper) -> bool:
    """Whether the writer may add what a paper lacks. Without an owner, that is for those whose results cite it."""
    if paper.owner is not None or write.actor.has(TokenRole.CURATOR):
        return write.actor.may_change(paper.owner)
    citing = store.citing_owners(write.connection, paper.id)
    return not citing or write.actor.name in citing


def _overwrites(paper: Paper, sent: Mapping[str, Any]) -> bool:
    return any(getattr(paper, name) and getattr(paper, name) != value for name, value in sent.items())


def save(write: Write, before: Paper, after: Paper, reason: str | None = None) -> Paper:
    if after != before:
        store.rewrite(write.connection, after)
        write.log(Edit("paper", after.id, "updated", before.model_dump_json(), after.model_dump_json(), reason=reason))
        for link in ("paper_id", "origin_paper_id"):
            write.touch(results.linked(write.connection, "benchmark", link, after.id, active=False))
    return after
