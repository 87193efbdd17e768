"""A file to import, as bytes or as text, within the limits on what it may unpack to and take in memory."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import IO, Any, BinaryIO

from app.domain.errors import Invalid, TooLarge
from app.schemas.limits import in_force
from app.schemas.parsing import PIECE, check_memory, json_memory, parse_json, parse_json_items

_HEAD = 1 << 16
_GZIP = b"\x1f\x8b"
_JSON_KEY = re.compile(r'"([\w-]+)"\s*:')
# A character takes up to four bytes, and decoding holds the text twice.
_TEXT_BYTES = 8
# Readers copy a text as they clean and split it.
_TEXT_COPIES = 4
_LINE_BYTES = 128
# No real file needs more memory than this for each of its bytes on disk.
_LOCAL_MEMORY = 32


class Unpacked:
    """How much has been unpacked from the archives of one upload. A file that is opened again counts once."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._total = 0

    def add(self, name: str, size: int) -> None:
        before = self._sizes.get(name, 0)
        self._sizes[name] = max(before, size)
        self._total += self._sizes[name] - before
        check_unpacked(self._total)


class Source:
    """A seekable file with its name. Readers see it unzipped, and may start it again as often as they like."""

    def __init__(self, name: str, file: IO[bytes], encoding: str = "utf-8", *, streamed: bool = False) -> None:
        """`streamed` is for the user's own local files, whose limits grow with their size on disk."""
        self.name = name
        self.encoding = "utf-8-sig" if encoding == "utf-8" else encoding
        self.streamed = streamed
        # Opens each of the other files that make up its run, by name. Only a file in a zip has any.
        self.beside: Mapping[str, Callable[[], AbstractContextManager[Source]]] = {}
        self._file = file
        self.size = file.seek(0, io.SEEK_END)
        file.seek(0)
        self._gzipped = file.read(len(_GZIP)) == _GZIP
        self.extra_memory = self.size * _LOCAL_MEMORY if streamed else 0
        self.unpacked = Unpacked()

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name.replace("\\", "/"))

    @property
    def position(self) -> int:
        return self._file.tell()

    def forget_position(self) -> None:
        """Call it after a forked process has read the file, which moved it behind the back of this one's buffer."""
        self._file.seek(0, io.SEEK_END)

    def open(self) -> BinaryIO:
        """The bytes from the start, for a reader that takes them a piece at a time."""
        packed = _Window(self._file, self.size)
        return io.BufferedReader(_Unzipped(packed) if self._gzipped else packed, _HEAD)

    def check_upload(self) -> int:
        """Returns the unpacked size. A file past the limit is refused before any of it is parsed or stored."""
        size = lines = 0
        for piece in iter(partial(self.open().read, _HEAD), b""):
            size, lines = size + len(piece), lines + max(piece.count(b"\n"), piece.count(b"\r"))
            check_unpacked(size)
            # Blank lines cost time although they cost no memory.
            check_unpacked(lines * _LINE_BYTES // 4)
        return size

    def check_memory(self, size: int) -> None:
        """Refuses the file before `size` bytes are built from it."""
        check_memory(size, self.extra_memory)

    @cached_property
    def head(self) -> bytes:
        """The first 64 KiB, to recognise a format by."""
        return self.open().read(_HEAD)

    @cached_property
    def head_text(self) -> str:
        """The head as text, for recognising only: bytes that do not decode are passed over."""
        with self._decoding():
            return re.sub("\r\n?", "\n", self.head.decode(self.encoding, "ignore")).lstrip()

    @cached_property
    def head_keys(self) -> frozenset[str]:
        """The keys, at any depth, in the head of a JSON file. Any other file has none."""
        return frozenset(_JSON_KEY.findall(self.head_text) if self.head_text.startswith(("{", "[")) else ())

    @cached_property
    def _longest_text(self) -> int:
        return (in_force.get().max_unpacked_bytes + self.extra_memory) // _TEXT_BYTES

    def lines(self) -> Iterator[str]:
        with self._decoding(), io.TextIOWrapper(self.open(), self.encoding) as text:
            for line in iter(partial(text.readline, self._longest_text + 1), ""):
                if len(line) > self._longest_text:
                    self.check_memory(len(line) * _TEXT_BYTES)
                yield line

    def json_lines(self, *, whole: bool = False) -> Iterator[tuple[int, Any]]:
        """Each line's number and value. `whole` is for a reader that keeps them all, and holds it to the limit."""
        if whole:
            self.check_memory(json_memory(self.text))
        for number, line in enumerate(self.lines(), start=1):
            if line.isspace():
                continue
            try:
                yield number, parse_json(line, self.extra_memory)
            except Invalid as error:
                raise Invalid.at(f"line {number}", message=error.detail, code=error.code) from None

    def json_items(self) -> Iterator[Any]:
        """Each item of a file that is one JSON list, streamed."""
        return parse_json_items(self.pieces(), self.extra_memory)

    def pieces(self) -> Iterator[str]:
        """The text a piece at a time, for a file that may be one endless line."""
        with self._decoding(), io.TextIOWrapper(self.open(), self.encoding) as text:
            while piece := text.read(PIECE):
                yield piece

    @cached_property
    def text(self) -> str:
        """The whole file, with every line end as `\\n`."""
        text = self._whole()
        self.check_memory(sys.getsizeof(text) * _TEXT_COPIES + text.count("\n") * _LINE_BYTES)
        return text

    @cached_property
    def json(self) -> Any:
        return parse_json(self._whole(), self.extra_memory)

    def _whole(self) -> str:
        pieces, length = [], 0
        for piece in self.pieces():
            pieces.append(piece)
            length += len(piece)
            self.check_memory(length * _TEXT_BYTES)
        return "".join(pieces)

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise Invalid.at(message=wrong_encoding(self.encoding), code="bad_encoding") from None


def wrong_encoding(encoding: str) -> str:
    tried = encoding.removesuffix("-sig")
    others = " or ".join(f"--encoding {name}" for name in ("utf-8", "cp1252", "utf-16") if name != tried)
    return f"The file is not {tried.upper()} text. Try {others}"


def check_unpacked(size: int) -> None:
    limits = in_force.get()
    if size > limits.max_unpacked_bytes:
        raise TooLarge(f"The file unpacks to more bytes than {limits.describe('max_unpacked_bytes')}.")


class _Window(io.RawIOBase):
    """Reads a file that it does not own, from a position of its own, so that several passes can be under way."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._file, self._size, self._position = file, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        if position < 0:
            raise OSError("a position before the start of the file")
        self._position = min(position, self._size)
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


class _Unzipped(io.RawIOBase):
    def __init__(self, packed: _Window) -> None:
        self._stream = gzip.GzipFile(fileobj=packed, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._stream.readinto(buffer)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise Invalid.at(message=f"The gzip file is damaged or cut short: {error}", code="bad_archive") from None
