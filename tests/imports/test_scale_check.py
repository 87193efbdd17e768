"""Fractions that would join percentages."""

import pytest

from app.schemas.results.result import Result, ResultIn
from app.services.imports.scale_check import ScaleCheck
from tests.client import SCORE, body, ok


@pytest.mark.parametrize(
    ("unit", "on_board", "imported", "stated", "warning"),
    [
        ("PERCENT", [61, 87], [0.7, 0.81], None, "is 0.7 to 0.81 here, and its board is in percent"),
        ("PERCENT", [61, 87], [0.7], "PERCENT", None),
        ("PERCENT", [0.2, 0.9], [0.7], None, None),
        ("PERCENT", [61, 87], [0.7, 40], None, None),
        ("FRACTION", [0.6], [70], None, "is 70 here, and its board is in fractions"),
        ("FRACTION", [61, 87], [0.7], "FRACTION", "and 61 to 87 on its board, so fractions may be joining percentages"),
        (None, [61, 87], [0.7], None, "so fractions may be joining percentages"),
        (None, [0.6, 0.9], [70], None, "so percentages may be joining fractions"),
        (None, [2.1, 2.6], [0.9], None, None),
        (None, [], [0.7], None, None),
        ("SCALAR", [61, 87], [0.7], None, None),
    ],
)
def test_values_on_another_scale_than_their_board_are_warned_of(api, unit, on_board, imported, stated, warning):
    api.benchmark(metrics=[SCORE | {"unit": unit}])
    for number, value in enumerate(on_board):
        api.result(f"Old {number}", value)
    check = ScaleCheck(declares_unit=bool(stated))
    for number, value in enumerate(imported):
        sent = body(f"New {number}", value, units={"Score": stated} if stated else {})
        check.see(ResultIn(**sent), Result(**ok(api.post("/results", json=sent))["result"]))
    with api.registry.reading() as read:
        messages = [notice.message for notice in check.notices(read, len(on_board))]
    assert [warning in message for message in messages] == ([True] if warning else [])
