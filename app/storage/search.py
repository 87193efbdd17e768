"""The index of names."""

import re
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.domain.search_text import search_words, searchable
from app.schemas.catalog.search import Kind, SearchQuery
from app.storage.database import Connection
from app.storage.queries import append, equal, key_of
from app.storage.tables import search_terms as terms

_TRIGRAM = 3
_fts = sa.table("search_trigrams", sa.column("rowid"), sa.column("folded"))
_trigrams = sa.table("search_trigrams_listed", sa.column("term"), sa.column("doc"))


class Term(NamedTuple):
    """A text by which something is found, and the name to show for it."""

    subject: str
    name: str
    text: str


def add(connection: Connection, kind: Kind, added: Sequence[Term]) -> None:
    rows = [
        {
            "kind": kind.value,
            "subject": t.subject,
            "name": t.name,
            "key": key_of(t.text),
            "folded": _indexed(kind, t.text),
        }
        for t in added
    ]
    append(connection, terms, rows)


def _indexed(kind: Kind, text: str) -> str:
    # Some hash holds every short word, such as `8b`. One is found by its start instead.
    return "" if kind is Kind.PAPER and re.fullmatch("[0-9a-f]{24}", text) else searchable(text)


def replace(connection: Connection, kind: Kind, subject: str, name: str, texts: Sequence[str]) -> None:
    """With no texts, the subject can no longer be found."""
    connection.execute(terms.delete().where(terms.c.subject == subject, terms.c.kind == kind.value))
    add(connection, kind, [Term(subject, name, text) for text in dict.fromkeys(texts)])


def _matching(connection: Connection, query: str) -> sa.ColumnElement[bool]:
    """The terms that hold every word of a query. The longest word goes through the index."""
    if not (words := search_words(query)):
        return sa.false()
    found = sa.and_(
        _containing(connection, words[0]), *(terms.c.folded.contains(w, autoescape=True) for w in words[1:])
    )
    if re.fullmatch("[0-9a-f]{8,24}", query):
        return sa.or_(found, sa.and_(terms.c.subject >= query, terms.c.subject < f"{query}g"))
    return found


def _containing(connection: Connection, part: str) -> sa.ColumnElement[bool]:
    if connection.dialect.name != "sqlite":
        return terms.c.folded.contains(part, autoescape=True)
    if len(part) < _TRIGRAM:
        starting = _trigrams.c.term.between(part, part + chr(sys.maxunicode) * 2)
        return terms.c.seq.in_(sa.select(_trigrams.c.doc).where(starting))
    phrase = '"' + part.replace('"', '""') + '"'
    return terms.c.seq.in_(sa.select(_fts.c.rowid).where(_fts.c.folded.op("MATCH")(phrase)))


def named_like(
    connection: Connection, kind: Kind, column: sa.Column[str], text: str | None
) -> list[sa.ColumnElement[bool]]:
    """The condition for a list's `q` filter."""
    if text is None:
        return []
    return [column.in_(sa.select(terms.c.subject).where(terms.c.kind == kind.value, _matching(connection, text)))]


def find(connection: Connection, query: SearchQuery) -> tuple[Sequence[Any], int]:
    """Exact matches, then names that start with the text, that hold it whole, and the rest; shorter names first."""
    part = searchable(query.q)
    closeness = sa.case(
        (terms.c.key == key_of(query.q), 0),
        (terms.c.folded == part, 1),
        (sa.func.substr(terms.c.folded, 1, len(part)) == part, 2),
        # Every match of one word holds it whole, so that needs no test.
        *([(terms.c.folded.contains(part, autoescape=True), 3)] if len(search_words(query.q)) > 1 else []),
        else_=4,
    )
    rows = connection.execute(
        sa.select(
            terms.c.kind,
            terms.c.subject,
            sa.func.min(terms.c.name).label("name"),
            sa.func.count().over().label("total"),
        )
        .where(_matching(connection, query.q), *equal(terms, kind=query.kind))
        .group_by(terms.c.kind, terms.c.subject)
        .order_by(sa.func.min(closeness), sa.func.min(sa.func.length(terms.c.folded)), terms.c.kind, terms.c.subject)
        .limit(query.page_size)
        .offset(query.offset)
    ).all()
    if rows or query.page == 1:
        return rows, rows[0].total if rows else 0
    return [], find(connection, query.model_copy(update={"page": 1, "page_size": 1}))[1]


def called(connection: Connection, kind: Kind, name: str) -> list[str]:
    """The slugs or ids of the things that have exactly this name."""
    wanted = sa.select(terms.c.subject).where(terms.c.key == key_of(name), terms.c.kind == kind.value)
    return sorted(set(connection.scalars(wanted)))


def all_names(connection: Connection, kind: Kind) -> Sequence[str]:
    return connection.scalars(sa.select(terms.c.name).where(terms.c.kind == kind.value)).all()
