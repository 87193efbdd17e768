"""When the database is busy, away or full, a server says so, and recovers without a restart."""

import io
import json
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from threading import Event

import pytest

from app.domain.access import OPERATOR
from app.schemas.imports.options import ImportOptions
from app.services.imports.importing import Upload, import_file
from tests.client import SCORE, body, new_token, ok, refused
from tests.conftest import require
from tests.postgres import Postgres, programs
from tests.servers import Server, wait_until
from tests.storage.answers import opened


def total(client):
    return ok(client.get("/sota/bench"))["page"]["total"]


def test_a_long_import_turns_writes_away_and_lets_reads_through(registry, database_url, tmp_path):
    token, line = new_token(registry), json.dumps({"type": "result", **body("Imported")})
    with Server(database_url, tmp_path / "log", write_timeout=0.2) as server, server.client(token) as client:
        with registry.writing(OPERATOR) as write, ThreadPoolExecutor() as pool:
            import_file(write, Upload("long.jsonl", io.BytesIO(line.encode())), ImportOptions())
            # Some wait for the database, and the others for their turn in the server.
            for answer in pool.map(lambda _: client.post("/results", json=body()), range(4)):
                assert refused(answer, 503, "Nothing was stored")["code"] == "busy"
                assert int(answer.headers["retry-after"]) > 0
            assert total(client) == 0
            ok(client.get("/health"))
        ok(client.post("/results", json=body()), 201)
        assert total(client) == 2


def test_postgres_restarts_under_load(tmp_path):
    require(programs(), "Postgres")
    numbers, answers, done = count(), [], Event()

    def load(client):
        while not done.wait(0.01) and (n := next(numbers)) < 20_000:
            write = n % 2
            answers.append(client.post("/results", json=body(score=n)) if write else client.get("/sota/bench?top=1"))

    def wait_for(status):
        start = len(answers)
        wait_until(lambda: sum(answer.status_code == status for answer in answers[start:]) >= 10)

    with closing(Postgres(durable=True)) as postgres:
        with opened(url := postgres.new_database()) as api:
            token = new_token(api.registry)
        with Server(url, tmp_path / "log") as server, server.client(token) as client, ThreadPoolExecutor(6) as pool:
            ok(client.post("/benchmarks", json={"dataset": "Bench", "metrics": [SCORE]}))
            clients = [pool.submit(load, client) for _ in range(6)]
            try:
                wait_for(201)
                postgres.stop()
                wait_for(503)
                assert refused(client.get("/health"), 503)["code"] == "database_unavailable"
                ok(client.get("/health/live"))
                postgres.start()
                wait_for(201)
            finally:
                done.set()
            assert [finished.exception() for finished in clients] == [None] * 6
            assert {answer.status_code for answer in answers} == {200, 201, 503}
            assert all("retry-after" in answer.headers for answer in answers if answer.status_code == 503)
            for answer in answers:
                if answer.status_code == 201:
                    ok(client.get(f"/results/{answer.json()['result']['id']}"))


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="limits another process's files, which takes Linux")
def test_a_full_disk_under_sqlite_is_a_clear_error(tmp_path):
    with opened(url := f"sqlite:///{tmp_path}/likewise.db") as api:
        token = new_token(api.registry)
    batch = {"results": [body(score=n, notes="x" * 10_000) for n in range(100)]}
    with Server(url, tmp_path / "log") as server, server.client(token) as client:
        ok(client.post("/benchmarks", json={"dataset": "Bench", "metrics": [SCORE]}))
        # The system refuses to let any of the server's files grow past this, as a full disk would.
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1 << 19, usual[1]))
        assert refused(client.post("/results/batch", json=batch), 507, "disk is full")["code"] == "storage_full"
        refused(client.post("/imports", files={"file": b"x" * (2 << 20)}), 507, "no room for this upload")
        assert total(client) == 0
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        assert ok(client.post("/results/batch", json=batch))["created"] == 100


@pytest.mark.parametrize(("condition", "status"), [("disk_full", 507), ("read_only_sql_transaction", 503)])
def test_postgres_refusing_to_write_is_a_clear_error(postgres, condition, status):
    with opened(postgres.new_database()) as api:
        api.headers.update(api.signed("curator"))
        api.benchmark()
        # A test cannot fill Postgres's disk, so a trigger raises the error that it would.
        with api.registry.database.writing() as connection:
            connection.exec_driver_sql(
                f"CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE {condition}; END';"
                " CREATE TRIGGER fail BEFORE INSERT ON changes EXECUTE FUNCTION fail()"
            )
        refused(api.post("/results", json=body()), status, "othing was stored")
        assert ok(api.get("/results"))["items"] == []
