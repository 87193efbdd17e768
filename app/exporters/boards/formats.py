"""The formats that a board can be had in, besides JSON. Each gets a route: `/sota/{slug}<suffix>`."""

from app.exporters.boards import board_bibtex, board_csv, board_eee, board_latex, board_markdown

WRITERS = (board_markdown.WRITER, board_csv.WRITER, board_latex.WRITER, board_bibtex.WRITER, board_eee.WRITER)
