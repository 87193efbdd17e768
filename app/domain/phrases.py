"""Counts, lists and settings as a sentence gives them."""

from collections.abc import Iterable, Mapping, Sequence

from app.domain.names import Scalar, spell


def counted(count: int, one: str, many: str | None = None) -> str:
    """`1 result`, `1,200 results`. `many` is the plural, where that is not made with an s."""
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def and_list(items: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def first_few(items: Iterable[str], most: int, between: str = "; ") -> str:
    """`a; b; and 3 more`, with each item once."""
    distinct = list(dict.fromkeys(items))
    rest = [f"and {len(distinct) - most:,} more"] if len(distinct) > most else []
    return between.join([*distinct[:most], *rest])


def settings_text(settings: Mapping[str, Scalar], between: str = "; ") -> str:
    """`shots: 5; split: test`."""
    return between.join(f"{key}: {spell(value)}" for key, value in settings.items())
