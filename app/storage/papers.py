"""Papers."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from app.domain.terms import Status
from app.schemas.catalog.papers import Paper, PaperQuery
from app.schemas.catalog.search import Kind
from app.storage import search
from app.storage.database import Connection
from app.storage.prepared import Prepared
from app.storage.queries import among, equal, insert, key_of, page_of, update
from app.storage.tables import papers, results

_SEVERAL = Prepared(sa.select(papers.c.document).where(among(papers.c.id)))
_KNOWN = Prepared(sa.select(papers.c.id).where(among(papers.c.id)))


def get_many(connection: Connection, ids: Collection[str]) -> dict[str, Paper]:
    found = (Paper.model_validate_json(document) for (document,) in _SEVERAL.run_among(connection, ids))
    return {paper.id: paper for paper in found}


def add_mentioned(connection: Connection, ids: set[str]) -> None:
    """Makes a paper, known by its id alone, for each of these ids that has none."""
    unknown = ids - {id for (id,) in _KNOWN.run_among(connection, ids)}
    add(connection, [Paper(id=id, authors=[]) for id in sorted(unknown)])


def citing_owners(connection: Connection, id: str) -> set[str]:
    """The owners of the results that name a paper and are not retracted."""
    standing = sa.select(results.c.owner).where(results.c.status != Status.RETRACTED.value)
    links = (results.c.paper_id, results.c.origin_paper_id)
    return set(connection.scalars(sa.union(*(standing.where(link == id) for link in links))))


def _keys(arxiv_id: str | None, doi: str | None) -> dict[str, str | None]:
    return {"arxiv_key": arxiv_id and key_of(re.sub("v[0-9]+$", "", arxiv_id)), "doi_key": doi and key_of(doi)}


def _row(paper: Paper) -> dict[str, Any]:
    return {"id": paper.id, "document": paper.model_dump_json(), **_keys(paper.arxiv_id, paper.doi)}


def _texts(paper: Paper) -> list[str]:
    """What a paper is found by. Its authors stand with its title, so that one query can have words of both."""
    byline = "|".join([*paper.authors, paper.title or ""]) if paper.authors else None
    return [text for text in dict.fromkeys((paper.title, paper.id, paper.arxiv_id, paper.doi, byline)) if text]


def add(connection: Connection, added: Sequence[Paper]) -> None:
    insert(connection, papers, [_row(paper) for paper in added])
    search.add(connection, Kind.PAPER, [search.Term(p.id, p.title or p.id, text) for p in added for text in _texts(p)])


def rewrite(connection: Connection, paper: Paper) -> None:
    update(connection, papers.c.id, [_row(paper)])
    search.replace(connection, Kind.PAPER, paper.id, paper.title or paper.id, _texts(paper))


def page(connection: Connection, query: PaperQuery) -> tuple[list[Paper], int]:
    select = sa.select(papers.c.document).where(
        *equal(papers, **_keys(query.arxiv_id, query.doi)),
        *search.named_like(connection, Kind.PAPER, papers.c.id, query.q),
    )
    rows, total = page_of(connection, select.order_by(papers.c.id), query)
    return [Paper.model_validate_json(row.document) for row in rows], total
