from contextlib import closing

import pytest

from app.config import Config
from app.domain.access import OPERATOR
from app.schemas.catalog.benchmarks import BenchmarkIn
from app.services.catalog.declarations import create_benchmark
from app.services.registry import Registry
from tests.client import SCORE


@pytest.fixture
def registry(database_url):
    """The test's own way into a database that a server will use. It holds the benchmark `bench`."""
    with closing(Registry(Config(database_url=database_url))) as registry:
        registry.migrate()
        with registry.writing(OPERATOR) as write:
            create_benchmark(write, BenchmarkIn(dataset="Bench", metrics=[SCORE]))
        yield registry
