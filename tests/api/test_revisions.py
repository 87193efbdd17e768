import asyncio
from threading import Event

import sqlalchemy as sa

from app.api.backend import Backend
from app.config import Config
from app.main import create_app
from tests.client import Api


def test_waiting_requests_share_a_query_that_begins_after_them(postgres):
    queries, answered, written = [], Event(), Event()

    def hold(_connection, _cursor, statement, *_):
        if statement.startswith("SELECT benchmarks.slug, benchmarks.revision"):
            queries.append(statement)
            answered.set()
            assert written.wait(10)

    async def read_around_a_write(api):
        revisions = Backend(api.registry).revisions
        early = asyncio.create_task(revisions.of("bench"))
        assert await asyncio.to_thread(answered.wait, 10)
        api.result()
        late = asyncio.gather(*map(revisions.of, ("bench", "other", "unknown")))
        await asyncio.sleep(0)
        written.set()
        return [revision and revision[0] for revision in (await early, *await late)]

    with Api(create_app(Config(database_url=postgres.new_database()))) as api:
        api.headers.update(api.signed("curator"))
        api.benchmark()
        api.benchmark("Other")
        with api.registry.database.connect() as connection:
            sa.event.listen(connection.engine, "after_cursor_execute", hold)
        assert asyncio.run(read_around_a_write(api)) == [1, 2, 1, None]
    assert len(queries) == 2
