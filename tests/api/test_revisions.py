import asyncio

from app.api.shared_lookup import SharedLookup
from app.config import Config
from app.main import create_app
from tests.client import Api, ok


def test_waiting_requests_share_a_query_that_begins_after_them(postgres):
    queries, answered, written = [], asyncio.Event(), asyncio.Event()

    async def read_around_a_write(api):
        lookup = api.registry.revisions()
        find = lookup.find

        async def held(slugs):
            queries.append(slugs)
            found = await find(slugs)
            answered.set()
            await written.wait()
            return found

        lookup.find = held
        revisions = SharedLookup(lookup)
        early = asyncio.create_task(revisions.of("bench"))
        await asyncio.wait_for(answered.wait(), 10)
        api.result()
        late = asyncio.gather(*map(revisions.of, ("bench", "other", "unknown")))
        await asyncio.sleep(0)
        written.set()
        return [row and row[1] for row in (await early, *await late)]

    with Api(create_app(Config(database_url=postgres.new_database()))) as api:
        api.headers.update(api.signed("curator"))
        api.benchmark()
        api.benchmark("Other")
        assert asyncio.run(read_around_a_write(api)) == [1, 2, 1, None]
    assert queries == [{"bench"}, {"bench", "other", "unknown"}]


def test_a_board_is_read_after_postgres_has_closed_its_idle_connections(postgres):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with Api(create_app(Config(database_url=postgres.new_database()))) as api:
        api.headers.update(api.signed("curator"))
        api.benchmark()
        api.result()
        ok(api.get("/sota/bench"))
        with api.registry.database.connect() as connection:
            assert connection.exec_driver_sql(f"SELECT count(pg_terminate_backend(pid, 5000)) {others}").scalar()
        assert ok(api.get("/sota/bench?top=1"))["page"]["total"] == 1
