"""Search ignores accents and separators, finds a paper by its authors, and no longer looks inside a hashed id."""

import hashlib
import json
import re
import unicodedata
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_AT_ONCE = 2000
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_SEPARATORS = re.compile(r"""[\s_\-\u2010-\u2015\u2212.,:;/\\()\[\]'‘’"“”]+""")

terms = sa.table("search_terms", *map(sa.column, ("seq", "kind", "subject", "name", "key", "folded")))
papers = sa.table("papers", sa.column("id"), sa.column("document"))


def upgrade() -> None:
    connection = op.get_bind()
    last = connection.scalar(sa.select(sa.func.max(terms.c.seq))) or 0
    for start in range(0, last, _AT_ONCE):
        in_batch = terms.c.seq.between(start + 1, start + _AT_ONCE)
        rows = [_rewritten(row._asdict()) for row in connection.execute(terms.select().where(in_batch))]
        # SQLite's index follows deletions and insertions only.
        connection.execute(terms.delete().where(in_batch))
        if rows:
            connection.execute(terms.insert(), rows)

    with_authors = papers.select().where(papers.c.document.contains('"authors":["')).order_by(papers.c.id)
    after = ""
    while found := connection.execute(with_authors.where(papers.c.id > after).limit(_AT_ONCE)).all():
        rows = [_byline(seq, json.loads(row.document)) for seq, row in enumerate(found, start=last + 1)]
        connection.execute(terms.insert(), rows)
        after, last = found[-1].id, last + len(found)


def _rewritten(term: dict[str, Any]) -> dict[str, Any]:
    hashed = term["kind"] == "paper" and re.fullmatch("[0-9a-f]{24}", term["folded"])
    return term | {"folded": "" if hashed else _searchable(term["folded"])}


def _byline(seq: int, paper: dict[str, Any]) -> dict[str, Any]:
    text = "|".join([*paper["authors"], paper["title"] or ""])
    return {
        "seq": seq,
        "kind": "paper",
        "subject": paper["id"],
        "name": paper["title"] or paper["id"],
        "key": hashlib.sha256(text.encode()).hexdigest()[:24],
        "folded": _searchable(text),
    }


def _searchable(text: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(c))
    return _SEPARATORS.sub(_between_digits, letters.translate(_PLAIN_LETTERS))


def _between_digits(run: re.Match[str]) -> str:
    text, start, end = run.string, run.start(), run.end()
    return "." if text[start - 1 : start].isdigit() and text[end : end + 1].isdigit() else ""
