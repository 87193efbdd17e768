"""The dump file. Every later release must read what this one writes.

It is JSON Lines: a `Header`; for each table a `Section`, then one array for each row; and a `Seal`.
"""

import hashlib
from collections.abc import Iterator, Sequence
from typing import IO, Any

import msgspec

from app.domain.errors import Invalid, LikewiseError

VERSION = 1
# How every dump starts, whatever its version.
SIGNATURE = b'{"type":"likewise_dump",'


class Header(msgspec.Struct, tag="likewise_dump", frozen=True):
    version: int
    release: str
    schema: str
    created_at: str


class Section(msgspec.Struct, tag="table", frozen=True):
    name: str
    columns: list[str]


class Seal(msgspec.Struct, tag="end", frozen=True):
    sha256: str
    """Of every byte before this line."""


class _Versioned(msgspec.Struct):
    version: int


Row = list[str | int | float | bool | None]

_LINE = msgspec.json.Decoder(Section | Row | Seal)
_ENCODER = msgspec.json.Encoder()


def damaged(why: str) -> Invalid:
    return Invalid(f"The dump is damaged: {why}. Nothing was stored.", code="damaged_dump")


class DumpWriter:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._hash = hashlib.sha256()

    def write(self, lines: Sequence[Header | Section | Seal | tuple[Any, ...]]) -> None:
        data = _ENCODER.encode_lines(lines)
        self._hash.update(data)
        self._file.write(data)

    def seal(self) -> None:
        self.write([Seal(self._hash.hexdigest())])


class DumpReader:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        if file.read(len(SIGNATURE)) != SIGNATURE:
            raise Invalid("This is not a dump. `likewise import` reads files of results.", code="not_a_dump")
        first = SIGNATURE + file.readline()
        self._hash = hashlib.sha256(first)
        try:
            if (version := msgspec.json.decode(first, type=_Versioned).version) > VERSION:
                raise LikewiseError(
                    f"This dump comes from a newer release of Likewise (its format is {version}; this release knows "
                    f"{VERSION}). Upgrade Likewise to open it.",
                    code="newer_release",
                )
            self.header = msgspec.json.decode(first, type=Header)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise damaged("line 1 cannot be read") from None

    def __iter__(self) -> Iterator[Section | Row]:
        """Ends without an error only if the dump is whole, so nothing may be committed before it ends."""
        for number, line in enumerate(self._file, start=2):
            try:
                item = _LINE.decode(line)
            except (msgspec.DecodeError, UnicodeDecodeError):
                fault = "cannot be read" if line.endswith(b"\n") else "is cut short"
                raise damaged(f"line {number} {fault}") from None
            if isinstance(item, Seal):
                if item.sha256 != self._hash.hexdigest():
                    raise damaged("its checksum does not match its content")
                if self._file.read(1):
                    raise damaged(f"it goes on after its end, on line {number}")
                return
            self._hash.update(line)
            yield item
        raise damaged("it is cut short")
