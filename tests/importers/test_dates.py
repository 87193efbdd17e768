import pytest

from app.importers.cells import Unreadable
from app.importers.dates import date_order, read_date
from app.schemas.imports.table_options import DateOrder


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2026", "2026"),
        ("2026-06", "2026-06"),
        ("06/2026", "2026-06"),
        ("June 2026", "2026-06"),
        ("2026/6/4", "2026-06-04"),
        ("20260604", "2026-06-04"),
        ("2026-06-04T23:51:37.062Z", "2026-06-04"),
        ("4 June 2026 4:28pm", "2026-06-04"),
        ("Jun 4th, 2026", "2026-06-04"),
        ("04-Jun-26", "2026-06-04"),
        ("24.06.2026", "2026-06-24"),
        ("6/24/26", "2026-06-24"),
        ("06/06/2026", "2026-06-06"),
        ("n/a", None),
    ],
)
def test_a_date_stays_as_precise_as_it_was_given(text, date):
    assert read_date(text) == date


@pytest.mark.parametrize("text", ["2026-02-30", "June", "Jun-24", "45123", "soon", "13/13/2024"])
def test_what_is_no_date_is_reported(text):
    assert isinstance(read_date(text), Unreadable)


def test_day_and_month_are_never_guessed():
    assert "ambiguous" in read_date("01/02/2024").reason
    assert read_date("01/02/2024", date_order(["01/02/2024", "13/02/2024"])) == "2024-02-01"
    assert read_date("01/02/2024", DateOrder.MDY) == "2024-01-02"
    assert date_order(["02/13/2024", "13/02/2024"]) is None
