"""A table's papers as BibTeX, under the keys that its LaTeX cites."""

from app.exporters.boards.board_bibtex import paper_entry, with_link
from app.exporters.suites.table_export import TableExport, TableWriter


def _write(export: TableExport) -> str:
    # BibTeX has no comments: an @ would start an entry even here.
    origin = f"% The papers of {export.url()}".replace("@", "%40")
    return (
        "\n\n".join([origin, *(paper_entry(with_link(export.papers[id], export.site)) for id in sorted(export.papers))])
        + "\n"
    )


WRITER = TableWriter(".bib", "bibtex", "application/x-bibtex", "as the BibTeX entries that its LaTeX cites.", _write)
