"""What else than a result may need a benchmark."""

from collections.abc import Collection

import sqlalchemy as sa

from app.storage.database import Connection
from app.storage.queries import among, rows_among
from app.storage.runs.evidence_tables import runs, studies

_RUNNING = sa.select(runs.c.benchmark).where(among(runs.c.benchmark), runs.c.status == "running")
_STUDIED = sa.select(studies.c.benchmark).where(among(studies.c.benchmark), ~studies.c.retracted)


def with_runs_or_studies(connection: Connection, slugs: Collection[str]) -> set[str]:
    """Those of these benchmarks that have a run in progress, or a study."""
    return {slug for query in (_RUNNING, _STUDIED) for (slug,) in rows_among(connection, query, slugs)}
