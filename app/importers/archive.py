"""The files in a zip, unpacked one at a time and within the limits."""

import lzma
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import SpooledTemporaryFile

from app.domain.errors import Invalid
from app.importers.source import Source
from app.importers.zstd_zipfile import ZstdError, zipfile

_MEMBER = b"PK\x03\x04"
_DIRECTORY_ENTRY = b"PK\x01\x02"
# What listing and opening a member costs, counted as bytes of memory.
_ENTRY_BYTES = 2048
_IN_MEMORY = 1 << 22
_DAMAGE = (zipfile.BadZipFile, ZstdError, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


def is_zip(source: Source) -> bool:
    return source.head.startswith(_MEMBER)


class Archive:
    def __init__(self, source: Source) -> None:
        self._source = source
        if not source.streamed:
            # The library builds its whole list of members at once.
            pieces = iter(partial(source.open().read, _IN_MEMORY), b"")
            source.check_memory(sum(piece.count(_DIRECTORY_ENTRY) for piece in pieces) * _ENTRY_BYTES)
        with _reporting_damage():
            self._zip = zipfile.ZipFile(source.open())
        self._members = {
            member.filename.replace("\\", "/"): member
            for member in self._zip.infolist()
            if not member.filename.endswith(("/", "\\"))
        }
        self.names = self._members.keys()

    @contextmanager
    def open(self, name: str) -> Iterator[Source]:
        outer, member = self._source, self._members[name]
        if member.flag_bits & 1:
            raise Invalid.at(message="The zip has a password. Zip the files again without one", code="bad_archive")
        # The library unpacks no more than the size that the archive states.
        self._count(name, member.file_size)
        with SpooledTemporaryFile(_IN_MEMORY) as file:
            with _reporting_damage(), self._zip.open(member) as packed:
                shutil.copyfileobj(packed, file)
            source = Source(name, file, outer.encoding, streamed=outer.streamed)
            source.extra_memory = outer.extra_memory
            source.unpacked = outer.unpacked
            if not outer.streamed:
                self._count(name, source.check_upload())
            yield source

    def _count(self, name: str, size: int) -> None:
        """Holds all that is unpacked from one upload to one limit, however its archives nest."""
        if not self._source.streamed:
            self._source.unpacked.add(f"{self._source.name}/{name}", size)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Invalid.at(message=f"The archive is damaged or cut short: {error}", code="bad_archive") from None
