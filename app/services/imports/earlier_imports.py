"""The earlier imports that a file repeats or replaces."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, Any

from app.domain.content import content_id
from app.domain.errors import Conflict, NotFound
from app.schemas.imports.options import ImportOptions
from app.services.registry import Read, Write
from app.storage import claims
from app.storage import imports as store
from app.storage.imports import StoredImport

LAST = "last"


@dataclass(frozen=True, slots=True)
class FileIdentity:
    name: str
    sha256: str
    # A hash of the options that bear on how it is read.
    options: str

    @classmethod
    def of(cls, name: str, file: IO[bytes], options: ImportOptions) -> "FileIdentity":
        file.seek(0)
        content = hashlib.sha256()
        while piece := file.read(1 << 20):
            content.update(piece)
        return cls(name, content.hexdigest(), content_id(reading_options(options)))


def reading_options(options: ImportOptions) -> dict[str, Any]:
    return options.model_dump(mode="json", exclude_defaults=True, exclude={"dry_run", "on_conflict", "replace"})


@dataclass(frozen=True, slots=True)
class EarlierImports:
    """Apart from `replaced`, these are the importer's own, of the same file name, and not undone."""

    # The import that --replace names, then the earlier ones of its file that hold nothing more.
    replaced: list[StoredImport]
    # Of the very same bytes, with any options.
    repeated: list[StoredImport]
    # Those among them that stand and had the same options: what they sent is what the file should give.
    same_reading: list[StoredImport]
    # Standing, and from before hashes were kept. Only their figures can show whether they are of this file.
    unhashed: list[StoredImport]
    # The latest that stands and had the same options, if its bytes were others: the file may have grown since.
    previous: StoredImport | None

    @property
    def is_outdated(self) -> bool:
        """Whether the file is a version that has been replaced, and is only being sent again."""
        return bool(self.repeated) and not self.replaced and not any(earlier.stands for earlier in self.repeated)


def seqs_of(imports: Iterable[StoredImport]) -> set[int]:
    return {earlier.seq for earlier in imports}


def get_stored(read: Read, id: str) -> StoredImport:
    if found := store.get_many(read.connection, [id]).get(id):
        return found
    raise NotFound(
        f"No import has the id '{id}'. `likewise imports` and GET /imports list them.", code="unknown_import"
    )


def find_earlier(write: Write, file: FileIdentity, replace: str | None) -> EarlierImports:
    owner = write.actor.name
    found = [
        e for e in store.maybe_of_same_file(write.connection, owner, file.name, file.sha256) if not e.record.undone_at
    ]
    repeated = [earlier for earlier in found if earlier.sha256]
    latest = store.latest_standing(write.connection, owner, file.name, file.options)
    return EarlierImports(
        replaced=_with_versions_inside(write, _to_replace(write, file, replace)) if replace else [],
        repeated=repeated,
        same_reading=[earlier for earlier in repeated if earlier.stands and earlier.options == file.options],
        unhashed=[earlier for earlier in found if earlier.stands and not earlier.sha256],
        previous=latest if latest and latest.sha256 != file.sha256 else None,
    )


def _to_replace(write: Write, file: FileIdentity, id: str) -> StoredImport:
    named = _last_version(write, file) if id == LAST else get_stored(write, id)
    record = named.record
    write.actor.require_owner(record.owner, f"the import '{record.id}'")
    if record.undone_at:
        raise Conflict(f"The import '{record.id}' was undone, so there is nothing to replace. Leave out --replace.")
    if record.replaced_by:
        successor = get_stored(write, record.replaced_by)
        # The same command, run twice.
        if successor.stands and (successor.sha256, successor.options) == (file.sha256, file.options):
            return _to_replace(write, file, successor.record.id)
        raise Conflict(f"The import '{record.id}' was already replaced. Use --replace {record.replaced_by}.")
    return named


def _last_version(write: Write, file: FileIdentity) -> StoredImport:
    standing = store.standing(write.connection, write.actor.name, file.name)
    # One that only set a role or a direction is no version of the file.
    last = next((e for e in standing if claims.has_claims_beyond(write.connection, e.seq, ())), None)
    if last is None:
        raise NotFound(
            f"You have no import of a file named '{file.name}' to replace. Give an id, or leave out --replace.",
            code="unknown_import",
        )
    # The new version has already been imported beside the old one, with a warning.
    if last.sha256 == file.sha256 and last.resembles and (old := get_stored(write, last.resembles)).stands:
        return old
    return last


def _with_versions_inside(write: Write, named: StoredImport) -> list[StoredImport]:
    """An import and those that its file grew from. Left standing, they would keep its old rows on the board."""
    others = [e for e in store.standing(write.connection, named.record.owner, named.record.file) if e.seq < named.seq]
    inside = [
        earlier
        for earlier in others
        if not claims.has_claims_beyond(write.connection, earlier.seq, [named.seq])
        and claims.has_claims_beyond(write.connection, earlier.seq, ())
    ]
    return [named, *inside]
