"""A dump holds everything, and a restore stores all of it or nothing."""

import hashlib
import io
import json
from contextlib import closing

import pytest
import sqlalchemy as sa

from app.config import Config
from app.domain.errors import LikewiseError
from app.services.operations import dumps
from app.services.registry import Registry
from app.storage import schema
from app.storage.all_tables import metadata
from app.storage.operations import dumps as store
from tests.client import ok
from tests.storage.answers import answers, opened
from tests.storage.history import write_history

DUMPED = {name: table for name, table in metadata.tables.items() if name not in ("sign_ins", "sent_forms")}


@pytest.fixture
def target(database_url):
    with closing(Registry(Config(database_url=database_url))) as registry:
        yield registry


def dumped(registry):
    dumps.dump(registry, file := io.BytesIO())
    return file.getvalue()


def restore(registry, content):
    return dumps.restore(registry, io.BytesIO(content))


def rows_of(content):
    return content.split(b"\n")[1:-2]


def resealed(content, old, new):
    """An edit that the checksum does not give away."""
    assert old in content
    body = content[: content.rindex(b'{"type":"end"')].replace(old, new, 1)
    return body + json.dumps({"type": "end", "sha256": hashlib.sha256(body).hexdigest()}).encode() + b"\n"


def table_names(registry):
    with registry.database.reading() as connection:
        return sa.inspect(connection).get_table_names()


def test_sqlite_to_postgres_and_back_changes_nothing(tmp_path, postgres, monkeypatch):
    monkeypatch.setattr(store, "ROWS_AT_ONCE", 3)
    with opened(f"sqlite:///{tmp_path}/first.db") as api:
        api.headers.update(token := api.signed("curator"))
        write_history(api)
        expected, first = answers(api), dumped(api.registry)
    assert expected["/search?q=model"]["items"]
    assert [change["action"] for change in expected["/results/retracted/history"]["items"]] == ["created", "retracted"]
    content = first
    for url in (postgres.new_database(), f"sqlite:///{tmp_path}/second.db"):
        with opened(url) as api:
            assert (+restore(api.registry, content)).keys() == DUMPED.keys()
            assert answers(api) == expected
            content = dumped(api.registry)
            assert rows_of(content) == rows_of(first)
            api.result("Written afterwards", headers=token)
            assert ok(api.get("/search?q=afterwards"))["page"]["total"] == 1


def test_a_dump_has_every_column_of_every_table(api):
    lines = map(json.loads, rows_of(dumped(api.registry)))
    sections = {line["name"]: set(line["columns"]) for line in lines if isinstance(line, dict)}
    assert sections == {name: set(table.columns.keys()) for name, table in DUMPED.items()}


def test_every_column_holds_what_json_can_carry_and_needs_no_sequence():
    for table in metadata.tables.values():
        assert len(table.primary_key), table
        assert table.autoincrement_column is None, table
        assert {column.type.python_type for column in table.columns} <= {str, int, float, bool}, table


def test_a_write_during_a_dump_is_neither_blocked_nor_in_it(api):
    api.benchmark()
    api.result("Before")
    before = dumped(api.registry)

    class Meanwhile(io.BytesIO):
        def write(self, data):
            api.result(f"During {self.tell()}")
            return super().write(data)

    dumps.dump(api.registry, file := Meanwhile())
    assert rows_of(file.getvalue()) == rows_of(before)
    assert api.board()["page"]["total"] > len(metadata.tables)


DAMAGE = {
    "not a dump": lambda dump: b'{"type": "result"}\n',
    "line 1 cannot be read": lambda dump: dump[:40],
    "it is cut short": lambda dump: dump[: dump.rindex(b'{"type":"end"')],
    r"line \d+ is cut short": lambda dump: dump[:-10],
    r"line \d+ cannot be read": lambda dump: dump.replace(b"Alternating", b"\xff\xfe", 1),
    "checksum": lambda dump: dump.replace(b"57.6", b"75.6", 1),
    "goes on after its end": lambda dump: dump + dump,
    "a row comes before any table": lambda dump: dump.replace(b"\n", b"\n[1]\n", 1),
    "does not fit the table 'methods'": lambda dump: dump.replace(b'["alternating-rl",', b"[", 1),
    "does not fit the table 'results'": lambda dump: dump.replace(b'["alternating-rl",', b'["unheard-of",', 1),
    "does not fit the table 'datasets'": lambda dump: dump.replace(b",false,null,false]", b',"no",null,false]', 1),
    "table 'papers' is not that of the schema": lambda dump: resealed(dump, b'"doi_key"', b'"doi"'),
    "table 'alembic_version' is not": lambda dump: resealed(dump, b'"name":"papers"', b'"name":"alembic_version"'),
    "newer release.*format is 2": lambda dump: resealed(dump, b'"version":1,"release"', b'"version":2,"made_by"'),
    "newer release.*schema is '90": lambda dump: resealed(dump, b'"schema":"', b'"schema":"9'),
}


def test_a_damaged_or_newer_dump_stores_nothing(demo, target):
    whole = dumped(demo.registry)
    for message, damage in DAMAGE.items():
        with pytest.raises(LikewiseError, match=message):
            restore(target, damage(whole))
        assert table_names(target) == [], message
    assert restore(target, whole)["results"] == ok(demo.get("/results"))["page"]["total"]


def test_a_failed_restore_leaves_an_empty_schema_as_it_was(demo, target):
    target.migrate()
    before = dumped(target)
    with pytest.raises(LikewiseError, match="cut short"):
        restore(target, dumped(demo.registry)[:-10])
    assert not target.migrate()
    assert rows_of(dumped(target)) == rows_of(before)


def test_a_database_with_so_much_as_a_token_is_not_restored_into(api, target):
    before = dumped(api.registry)
    with pytest.raises(LikewiseError, match="is not empty"):
        restore(api.registry, dumped(target))
    assert rows_of(dumped(api.registry)) == rows_of(before)


@pytest.mark.parametrize("revision", schema.known_revisions())
def test_each_revision_is_dumped_as_it_is_and_migrated_when_restored(revision, target, new_database):
    with target.database.writing() as connection:
        schema.upgrade(connection, revision)
        connection.exec_driver_sql("INSERT INTO tasks (slug, key, name, curated) VALUES ('qa', 'k', 'QA', true)")
    # A dump finds its tables by the names in the catalogue, so a migration must not retire one.
    assert {name for name in table_names(target) if "search_trigrams" not in name} <= {
        "alembic_version",
        *metadata.tables,
    }
    content = dumped(target)
    assert json.loads(content.partition(b"\n")[0])["schema"] == revision
    with target.database.reading() as connection:
        assert schema.revision_of(connection) == revision
    with closing(Registry(Config(database_url=new_database()))) as restored:
        restore(restored, content)
        assert not restored.migrate()
        assert b'["qa","k","QA",true,null,false]' in rows_of(dumped(restored))
