"""The Pareto front of two metrics."""

from collections.abc import Sequence

Point = tuple[float, float]


def undominated(points: Sequence[Point]) -> set[Point]:
    """The points that no other matches on both counts and beats on one. More is better on both."""
    front: list[Point] = []
    for point in sorted(set(points), reverse=True):
        if not front or point[1] > front[-1][1]:
            front.append(point)
    return set(front)
