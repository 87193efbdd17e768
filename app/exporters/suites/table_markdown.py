"""A table as Markdown."""

from app.exporters import markdown
from app.exporters.markdown import link, text
from app.exporters.suites.table_export import TableExport, TableWriter
from app.exporters.suites.table_notes import all_notes
from app.exporters.suites.table_text import GAP, RECORD, Figure, text_of


def _cell(figure: Figure | None) -> str:
    if figure is None:
        return GAP
    return (f"**{figure.text}**" if figure.best else figure.text) + (figure.aside and f" {text(figure.aside)}")


def _write(export: TableExport) -> str:
    shown = text_of(export)
    header = ["Method", *map(text, shown.headings), *[RECORD] * shown.has_baseline]
    rows = [
        [text(line.row.label), *map(_cell, line.figures), *[line.record] * shown.has_baseline] for line in shown.lines
    ]
    return markdown.document(
        [
            f"# {text(shown.title)}",
            text(export.description or ""),
            markdown.table(header, rows, numbers_from=1),
            "\n".join(f"- {text(note)}" for note in all_notes(export, shown)),
            f"From {link('Likewise', export.url())}.",
        ]
    )


WRITER = TableWriter(".md", "markdown", "text/markdown", "as Markdown, with the best of each column in bold.", _write)
