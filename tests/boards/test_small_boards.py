"""The short way to a small board gives what the ordinary way does."""

import asyncio
import json
import sqlite3

import pytest

from app.domain.errors import Unavailable
from app.schemas.boards.board import Board, BoardQuery
from app.services.boards import board_reading, small_boards
from app.storage.database import Database
from tests.client import INSTRUCTION, MEDICAL, REWARD, body, ok, refused


def short_way(api, slug="bench"):
    lookup = small_boards.lookup(api.registry)
    text = asyncio.run(lookup.find([slug])).get(slug)
    if api.registry.database.is_sqlite:
        assert lookup.without_waiting(slug) == text
    return text and small_boards.board_json(text, BoardQuery())


@pytest.mark.parametrize("slug", [INSTRUCTION, MEDICAL, REWARD])
def test_both_ways_give_the_same_bytes(demo, slug):
    with demo.registry.reading() as read:
        assert short_way(demo, slug) == board_reading.board_json(read, slug, BoardQuery())
        assert Board.model_validate_json(short_way(demo, slug)) == board_reading.get_board(read, slug, BoardQuery())


def test_a_board_is_small_up_to_300_results(api):
    api.benchmark()
    ok(api.post("/results/batch", json={"results": [body(f"M{n}", n / 3) for n in range(300)]}))
    assert json.loads(short_way(api))["page"]["total"] == 300
    api.result("One more")
    assert short_way(api) is None
    assert api.board()["page"]["total"] == 301


def test_a_long_result_is_not_left_out(api):
    api.benchmark()
    api.result("Short", 2, notes="Line one\nline two\u2028three")
    assert short_way(api)
    api.result("Long", 1, notes="word " * 500)
    assert short_way(api) is None
    assert [row["method"] for row in api.board()["groups"][0]["results"]] == ["Short", "Long"]


@pytest.mark.parametrize(
    ("query", "words"),
    [("top=0", "top"), ("top=1&top=2", "more than once"), ("tops=1", "unknown parameter"), ("where=x", "Key:Value")],
)
def test_a_bad_query_is_still_explained(demo, query, words):
    refused(demo.get(f"/sota/{REWARD}?{query}"), 422, words)


def test_peeking_gives_up_only_where_it_would_wait(tmp_path):
    path = tmp_path / "likewise.db"
    database, writer = Database(f"sqlite:///{path}", 1), sqlite3.connect(path, isolation_level=None)
    writer.executescript("CREATE TABLE one AS SELECT 1; BEGIN EXCLUSIVE")
    assert database.peek("SELECT * FROM one") is None
    writer.close()
    assert database.peek("SELECT * FROM one") == (1,)
    with pytest.raises(sqlite3.OperationalError, match="no such table"):
        database.peek("SELECT * FROM two")
    database.close()
    path.write_text("This is not a database. " * 100)
    with pytest.raises(Unavailable, match="cannot be reached"):
        database.peek("SELECT * FROM one")
    database.close()
