"""A file's results set beside the boards that they would join. Checks and gates start here, and store nothing."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from app.domain.errors import Fault, Invalid, TooLarge, summarise
from app.domain.groups import Group, GroupKey, Member, form_groups
from app.domain.names import Scalar, natural
from app.domain.terms import Role
from app.importers import formats
from app.importers.findings import Record
from app.importers.source import Source
from app.schemas.analysis.placing import Mismatch
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark, BenchmarkIn
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.schemas.limits import in_force
from app.schemas.results.result import ResultIn
from app.services import benchmarks
from app.services.boards import grouping
from app.services.boards.grouping import BoardResults
from app.services.identity import resolving
from app.services.imports.importing import Upload
from app.services.registry import Read
from app.services.results.drafts import with_subset


@dataclass(frozen=True, slots=True)
class FileResult:
    record: Record
    body: ResultIn
    # What the file says of its benchmark. One of our own files may give only a slug.
    declared: BenchmarkIn | None


@dataclass
class FileContents:
    results: list[FileResult] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)

    def require_results(self) -> "FileContents":
        if not self.results:
            reasons = summarise([Fault((skipped.where,), skipped.reason) for skipped in self.skipped])
            raise Invalid.at(message=f"The file holds no result. {reasons}".strip(), code="nothing_to_import")
        return self


def read_file(upload: Upload, options: ImportOptions, most_bytes: int | None = None) -> FileContents:
    """Reads a file as an import would. `most_bytes` is a lower limit than an import's on its unpacked size."""
    source = Source(upload.name, upload.file, options.encoding, streamed=upload.local)
    if most_bytes and source.check_upload() > most_bytes:
        raise TooLarge(f"Without a token, a file may have at most {most_bytes:,} bytes (LIKEWISE_MAX_CHECK_BYTES).")
    format = formats.format_of(source, options.format)
    contents, limits = FileContents(), in_force.get()
    declared: dict[str, BenchmarkIn] = {}
    for reading in formats.read(format, source, options):
        match reading:
            case Record(body=ResultIn() as body):
                contents.results.append(FileResult(reading, body, reading.benchmark or declared.get(body.benchmark)))
                if len(contents.results) > limits.max_batch_items:
                    raise TooLarge(f"The file has more results than {limits.describe('max_batch_items')}.")
            case Record(body=BenchmarkIn() as benchmark):
                declared[benchmark.address] = benchmark
            case Skipped():
                contents.skipped.append(reading)
            case Notice():
                contents.warnings.append(reading)
    return contents


@dataclass(frozen=True)
class KnownBoard:
    """A benchmark's results, indexed for many questions."""

    board: BoardResults

    @cached_property
    def by_method(self) -> dict[str, list[Member]]:
        found: dict[str, list[Member]] = {}
        for member in self.board.members:
            found.setdefault(member.entry.method_slug, []).append(member)
        return found

    @cached_property
    def groups(self) -> dict[GroupKey, Group]:
        split = self.board.default
        groups = form_groups(self.board.benchmark.slug, self.board.members, split, split)
        return {split.key_of(group.members[0]): group for group in groups}


@dataclass(frozen=True, slots=True)
class Newcomer:
    """A file's result as a board would read it."""

    known: KnownBoard
    member: Member
    # The board's own, with the reader's roles for the settings that are new to it.
    benchmark: Benchmark
    # The group that it would join. None where it would stand alone.
    group: Group | None

    def shares_group_with(self, other: Member) -> bool:
        split = self.known.board.default
        return self.group is not None and split.key_of(other) == split.key_of(self.member)

    def differences(self, other: Member) -> list[Mismatch]:
        """The settings, notes aside, in which a recorded result differs from it."""
        rules, mine = self.benchmark.rules, self.member
        return [
            Mismatch(
                key=self.known.board.label(key),
                role=role,
                yours=rules.shown(key, mine.entry.config) if key in mine.settings else None,
                theirs=rules.shown(key, other.entry.config) if key in other.settings else None,
            )
            for key in sorted({key for key, _ in mine.settings.items() ^ other.settings.items()}, key=natural)
            if (role := rules.role(key)[0]) is not Role.NOTE
        ]


class Boards:
    """Finds the boards that a file's results belong to, through aliases and sure matches, and loads each once."""

    def __init__(self, read: Read, results: Sequence[FileResult], named: str | None) -> None:
        """`named` is the user's `--benchmark`."""
        self._read, self._named = read, named
        self._by_slug = benchmarks.resolve(
            read, {*(result.body.benchmark for result in results), *filter(None, [named])}
        )
        subjects = {(result.declared.task, result.declared.dataset) for result in results if result.declared}
        self._by_name = resolving.benchmarks_called(read, subjects)
        self._loaded: dict[str, KnownBoard] = {}

    def of(self, result: FileResult) -> list[Benchmark]:
        declared = result.declared
        if self._named in self._by_slug:
            return [self._by_slug[self._named]]
        if declared and not declared.slug:
            return self._by_name[declared.task, declared.dataset].sure
        return [found] if (found := self._by_slug.get(result.body.benchmark)) else []

    def likely(self, result: FileResult) -> list[Benchmark]:
        """Benchmarks that the file may mean, though that takes a curator's word."""
        return self._by_name[result.declared.task, result.declared.dataset].likely if result.declared else []

    def load(self, benchmark: Benchmark) -> KnownBoard:
        if benchmark.slug not in self._loaded:
            self._loaded[benchmark.slug] = KnownBoard(grouping.load(self._read, benchmark))
        return self._loaded[benchmark.slug]

    def loaded(self, slug: str) -> KnownBoard:
        return self._loaded[slug]

    def place(self, result: FileResult, benchmark: Benchmark) -> Newcomer:
        known, body = self.load(benchmark), result.body
        suggested = result.declared.roles if result.declared else {}
        if new_roles := {k: role for k, role in suggested.items() if benchmark.rules.key(k) not in known.board.labels}:
            benchmark = benchmark.replace(roles=new_roles | benchmark.roles)
        config: dict[str, Scalar] = with_subset(benchmark, body.config, result.record.examples)
        entry = body.model_dump(include={"method", "evaluator", "paper_id", "source_url"}) | {
            "id": "",
            "method_slug": "",
            "values": {},
            "config": config,
            "note_settings": [*result.record.guessed_notes, *body.note_settings],
        }
        alone = grouping.from_documents(benchmark, [json.dumps(entry)])
        (member,), split = alone.members, known.board.default
        fits = set(alone.default.keys) <= set(split.keys)
        return Newcomer(known, member, benchmark, known.groups.get(split.key_of(member)) if fits else None)
