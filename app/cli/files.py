"""The files and folders that a command is given, as the uploads that they make."""

import shutil
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from os import walk
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO

from app.domain.errors import LikewiseError
from app.importers.source import Source
from app.importers.tools.folders import (
    HELM_SPEC,
    MTEB_MODEL,
    holds_examples,
    is_hidden,
    is_mteb_task,
    mteb_folders,
    runs_in,
)

_IN_MEMORY = 1 << 24


@dataclass(frozen=True, slots=True)
class FoundFile:
    path: Path
    # The user named it, and not only its folder.
    named: bool
    # The files beside it that belong to the same run.
    parts: Sequence[str] = ()

    def without_examples(self) -> "FoundFile":
        return replace(self, parts=[part for part in self.parts if not holds_examples(part)])

    @contextmanager
    def opened(self, *, compressed: bool = False) -> Iterator[tuple[str, IO[bytes]]]:
        """The upload's name and bytes. A run of several files is packed as a zip, `compressed` for the network."""
        with self.path.open("rb") as file:
            if not file.seekable():
                raise LikewiseError("This is a pipe, which cannot be read twice. Save it as a file first.")
            name, parts = self._contents(file)
            file.seek(0)
            if not parts:
                yield name, file
                return
        compression = zipfile.ZIP_DEFLATED if compressed else zipfile.ZIP_STORED
        with SpooledTemporaryFile(_IN_MEMORY) as packed:
            with zipfile.ZipFile(packed, "w") as archive:
                for part in (self.path.name, *parts):
                    # Without the files' dates, the same files make the same zip, and a repeat is known as one.
                    member = zipfile.ZipInfo(str(PurePosixPath(name).with_name(part)))
                    member.compress_type = compression
                    with (
                        self.path.with_name(part).open("rb") as file,
                        archive.open(member, "w", force_zip64=True) as to,
                    ):
                        shutil.copyfileobj(file, to)
            packed.seek(0)
            yield name, packed

    def _contents(self, file: IO[bytes]) -> tuple[str, Sequence[str]]:
        """HELM and MTEB give every model's files the same names, so the name of such an upload includes its folders."""
        path = PurePosixPath((self.path.parent.resolve() / self.path.name).as_posix())
        if path.name == HELM_SPEC:
            return "/".join(path.parts[-2:]).lstrip("/"), self.parts
        if path.suffix == ".json" and is_mteb_task(Source(path.name, file, streamed=True)):
            return "/".join([*(mteb_folders(path) or [path.parent.name]), path.name]).lstrip("/"), self.parts
        return path.name, [part for part in self.parts if part != MTEB_MODEL]


def files_in(paths: Iterable[Path]) -> Iterator[FoundFile]:
    """Each file to import. One file of a run stands for the whole run, which is given once."""
    runs_of = cache(_runs_beside)
    given: set[Path] = set()
    for path in paths:
        for found in _in_folder(path) if path.is_dir() else [_named(path, runs_of)]:
            if not (found.parts and found.path in given):
                given.add(found.path)
                yield found


def _in_folder(top: Path) -> Iterator[FoundFile]:
    for folder, below, names in walk(top):
        below[:] = sorted(name for name in below if not is_hidden([name]))
        files = [name for name in names if not is_hidden([name]) and Path(folder, name).is_file()]
        for name, parts in runs_in(files).items():
            yield FoundFile(Path(folder, name), False, parts)


def _runs_beside(folder: Path) -> dict[str, tuple[str, list[str]]]:
    """For each file of a run in this folder, the run's main file and its other parts."""
    _, _, names = next(walk(folder), ("", [], []))
    runs = runs_in([name for name in names if not is_hidden([name])])
    return {file: (main, parts) for main, parts in runs.items() for file in (main, *parts) if file != MTEB_MODEL}


def _named(path: Path, runs_of: Callable[[Path], dict[str, tuple[str, list[str]]]]) -> FoundFile:
    main, parts = runs_of(path.parent).get(path.name, (path.name, []))
    return FoundFile(path.parent / main, True, parts)
