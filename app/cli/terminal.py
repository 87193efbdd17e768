"""Printing users' text without letting it drive the terminal."""

import re
import sys

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    return _CONTROLS.sub(" ", str(text))


def say(text: object) -> None:
    print(printable(text))


def note(text: object) -> None:
    print(printable(text), file=sys.stderr)


def complain(error: Exception, about: object = None) -> None:
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        message, about = f"{error.strerror}.", about or error.filename
    note(f"likewise: {about}: {message}" if about else f"likewise: {message}")


def cut_short(lines: list[str], most: int | None) -> list[str]:
    """The first lines of a list, and then one that says how many are left out."""
    if most is None or len(lines) <= most:
        return lines
    return [*lines[:most], f"and {len(lines) - most:,} more (--json lists them all)"]
