"""A board as a dot plot in a file of its own."""

from typing import Any

from app.domain.phrases import counted
from app.exporters.boards.export import Export
from app.web.cards import build_cards, title_of
from app.web.charts.sheets import sheet_of


def dots_file(export: Export) -> dict[str, Any]:
    """What `charts/dots.svg` is rendered from."""
    board, page = export.board, export.board.page
    remarks = [f"{page.loaded:,} of {counted(page.total, 'result')}, ranked only inside a group."]
    return {
        "sheet": sheet_of(export.benchmark, board.caveats, export.url(), remarks),
        "board": board,
        "board_cards": build_cards(board, export.benchmark.rules),
        "title_of": title_of,
    }
