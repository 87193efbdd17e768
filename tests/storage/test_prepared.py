"""Statements that go straight to the driver."""

from contextlib import closing

import pytest
import sqlalchemy as sa

from app.storage import schema
from app.storage.database import Database
from app.storage.prepared import Prepared
from app.storage.queries import among, insert
from app.storage.tables import papers

IDS = Prepared(
    sa.select(papers.c.id)
    .where(among(papers.c.id), papers.c.document == sa.bindparam("document"), papers.c.id != "p00002")
    .order_by(papers.c.id)
)


@pytest.fixture
def connection(database_url):
    with closing(Database(database_url, write_timeout=1)) as database:
        schema.migrate(database)
        with database.writing() as connection:
            rows = [{"id": f"p{number:05}", "document": "100% '?'"} for number in (1, 2, 3, 7000)]
            insert(connection, papers, [*rows, {"id": "p00004", "document": "other"}])
            yield connection


def test_constants_parameters_and_a_list_longer_than_one_statement_all_apply(connection):
    wanted = {f"p{number:05}" for number in range(8000)}
    assert IDS.run_among(connection, wanted, document="100% '?'") == [("p00001",), ("p00003",), ("p07000",)]
    assert IDS.run_among(connection, wanted, document="other") == [("p00004",)]


def test_whoever_counts_statements_sees_them_and_an_empty_list_needs_none(connection):
    seen = []
    sa.event.listen(connection, "before_cursor_execute", lambda *call: seen.append(call[2]))
    assert IDS.run_among(connection, [], document="other") == []
    IDS.run_among(connection, ["p00004"], document="other")
    assert [statement.split()[:2] for statement in seen] == [["SELECT", "papers.id"]]
