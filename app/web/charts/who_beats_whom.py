"""A triangle with a square for each pair of a group's best results, shaded by whether the two are separated."""

from dataclasses import dataclass

from app.schemas.analysis.significance import SignificanceGroup, SignificanceRow

# More would be too small to read, and too heavy to send.
_MOST_DRAWN = 50


@dataclass(frozen=True, slots=True)
class Square:
    column: int
    # `holm`, `separated` or `open`.
    shade: str


@dataclass(frozen=True, slots=True)
class Triangle:
    results: list[SignificanceRow]
    # For each result, its pairs with those below it. A pair that was not tested has no square.
    squares: list[list[Square]]


def who_beats_whom(group: SignificanceGroup) -> Triangle:
    drawn = group.results[:_MOST_DRAWN]

    def shade(row: int, column: int) -> str:
        return (
            "holm" if column in drawn[row].beats_after_holm else "separated" if column in drawn[row].beats else "open"
        )

    tested = ([c for c in range(row + 1, len(drawn)) if c not in own.not_paired] for row, own in enumerate(drawn))
    return Triangle(drawn, [[Square(column, shade(row, column)) for column in own] for row, own in enumerate(tested)])
