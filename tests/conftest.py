"""Every test that touches a database runs on SQLite and on Postgres."""

import gc
import os
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, Phase, settings

from app.api.backend import Backend
from app.config import Config
from app.main import create_app
from app.services.cache import Cache
from app.storage.all_tables import metadata
from tests import postgres as postgres_server
from tests.client import Api

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

for _name in [name for name in os.environ if name.startswith("LIKEWISE_")]:
    del os.environ[_name]


def pytest_collection_finish():
    """What is loaded by now lasts to the end, and the collector would walk it again and again."""
    gc.freeze()
    gc.set_threshold(100_000, 5, 5)


def require(present, what):
    """Skips where a program is missing, except in CI, where a skip would hide that nothing was tested."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@pytest.fixture(scope="session")
def postgres():
    require(postgres_server.programs(), "Postgres")
    server = postgres_server.Postgres()
    yield server
    server.close()


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def new_database(request, tmp_path_factory):
    """Makes the URL of an empty database, without a schema."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_database
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('database')}/likewise.db"


@pytest.fixture
def database_url(new_database):
    return new_database()


@pytest.fixture(scope="session")
def _running(new_database):
    with Api(create_app(Config(database_url=new_database()))) as client:
        yield client


def renew(api):
    """Empties a registry. Building the app is the slow part, so tests share it and get a fresh backend."""
    registry = api.registry
    with registry.database.writing() as connection:
        for table in reversed(metadata.sorted_tables):
            connection.execute(table.delete())
    registry.cache = Cache(registry.config.cache_bytes)
    api.app.state.backend = Backend(registry)
    api.cookies.clear()
    api.headers.update(api.signed("curator"))
    return api


@pytest.fixture
def api(_running):
    """An empty registry."""
    return renew(_running)


@pytest.fixture
def demo(api):
    return api.load_demo()


@pytest.fixture
def api_with(new_database):
    """Makes an empty registry of its own, with these settings."""
    with ExitStack() as stack:

        def make(**config):
            client = stack.enter_context(Api(create_app(Config(database_url=new_database(), **config))))
            client.headers.update(client.signed("curator"))
            return client

        yield make
