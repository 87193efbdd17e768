"""Suggested corrections."""

from typing import Any

import sqlalchemy as sa

from app.schemas.results.corrections import Suggestion, SuggestionQuery
from app.storage.database import Connection
from app.storage.queries import append, equal, page_of, update
from app.storage.tables import suggestions

_SELECT = sa.select(suggestions.c.document)


def _row(suggestion: Suggestion) -> dict[str, Any]:
    found_by = suggestion.model_dump(mode="json", include={"id", "result_id", "status"})
    return found_by | {"document": suggestion.model_dump_json()}


def add(connection: Connection, suggestion: Suggestion) -> None:
    append(connection, suggestions, [_row(suggestion)])


def rewrite(connection: Connection, suggestion: Suggestion) -> None:
    update(connection, suggestions.c.id, [_row(suggestion)])


def get(connection: Connection, id: str) -> Suggestion | None:
    document = connection.scalar(_SELECT.where(suggestions.c.id == id))
    return Suggestion.model_validate_json(document) if document else None


def page(connection: Connection, query: SuggestionQuery) -> tuple[list[Suggestion], int]:
    select = _SELECT.where(*equal(suggestions, status=query.status.value, result_id=query.result))
    rows, total = page_of(connection, select.order_by(suggestions.c.seq), query)
    return [Suggestion.model_validate_json(row.document) for row in rows], total
