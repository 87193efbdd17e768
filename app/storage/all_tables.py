"""Every table, for the code that needs them all: migrations and dumps."""

from app.storage import evidence_tables, tables
from app.storage.columns import metadata

__all__ = ["evidence_tables", "metadata", "tables"]
