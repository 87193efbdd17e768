"""What the templates need to draw a table, on its own page and on those of suites and snapshots."""

from typing import Any

from app.exporters.suites.table_export import TableExport
from app.exporters.suites.table_formats import TABLE_WRITERS
from app.exporters.suites.table_notes import caveats, legend, sources_note
from app.exporters.suites.table_text import text_of


def table_context(export: TableExport) -> dict[str, Any]:
    shown = text_of(export)
    return {
        "table": export.table,
        "shown": shown,
        "notes": [note for note in (*legend(export, shown), sources_note(shown.sources)) if note],
        "table_caveats": caveats(export),
        "suffixes": list(TABLE_WRITERS),
    }
