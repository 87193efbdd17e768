"""How much room a database takes."""

from pathlib import Path

import psycopg


def database_bytes(url: str) -> int:
    """With its indexes and, on SQLite, its log."""
    if (name := url.removeprefix("sqlite:///")) != url:
        return sum(file.stat().st_size for file in Path(name).parent.glob(f"{Path(name).name}*"))
    with psycopg.connect(url) as connection:
        return sum(size for (size,) in connection.execute("SELECT pg_database_size(current_database())"))
