"""Which format a command writes, and where to."""

from collections.abc import Sequence
from pathlib import Path

from app.domain.errors import Invalid


def choose_format(formats: Sequence[str], format: str | None, output: Path | None, *, json: bool) -> str | None:
    """The one that was asked for, or else the one that the file's name ends in. None is for the terminal."""
    if json and format not in (None, "json"):
        raise Invalid.at("--json", message=f"cannot go with --format {format}")
    if chosen := "json" if json else format:
        if chosen not in formats:
            raise Invalid.at("--format", message=f"must be one of {', '.join(formats)}")
        return chosen
    if output is None:
        return None
    if (suffix := output.suffix.lower().removeprefix(".")) not in formats:
        raise Invalid.at("--output", message=f"must end in one of .{', .'.join(formats)}, unless --format is given")
    return suffix


def write_document(document: str, output: Path | None) -> None:
    if output:
        output.write_text(document, "utf-8", newline="")
    else:
        print(document, end="")
