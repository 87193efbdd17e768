"""Noticing that a file is probably a corrected version of one imported before, whose old figures then stay."""

import shlex
from collections import Counter
from collections.abc import Sequence

from app.domain.figures import figure
from app.domain.terms import Status
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.results.result import Result
from app.services import benchmarks
from app.services.imports import pairing
from app.services.imports.earlier_imports import EarlierImports, FileIdentity
from app.services.imports.pairing import Row
from app.services.registry import Write
from app.services.results.revisions import fingerprint_of
from app.storage import claims, imports, results
from app.storage.imports import StoredImport

# How many new results are looked at, and how many earlier ones for each.
SAMPLED, _TWINS_SAMPLED = 200, 20


def looks_like_correction(
    write: Write,
    file: FileIdentity,
    options: ImportOptions,
    earlier: EarlierImports,
    created: Sequence[Result],
    twinned: Sequence[Result],
) -> tuple[str, Notice] | None:
    """The id of the import that the file seems to correct, and the warning.

    `created` is a sample of the new results, and `twinned` of those that only their figures tell from an earlier one.
    """
    found = _changed_figure(write, file, twinned) or _other_options(write, earlier, created)
    if found is None:
        return None
    old, evidence = found[0].record, found[1]
    message = (
        f"{evidence} Both are now on the board. If this is a new version of the import {old.id} ({old.file}), run: "
        f"{_command(file.name, options, old.id)}"
    )
    return old.id, Notice(code="looks_like_correction", message=message)


def _changed_figure(write: Write, file: FileIdentity, twinned: Sequence[Result]) -> tuple[StoredImport, str] | None:
    """An import of the same owner that gave one of these results another figure, and has this name or shares rows."""
    if not twinned:
        return None
    connection = write.connection
    known = benchmarks.resolve(write, {result.benchmark for result in twinned})
    by_print = {fingerprint_of(known[result.benchmark], result): result for result in twinned}
    twins = {
        seq: by_print[mark]
        for mark, found in results.by_fingerprint(connection, by_print).items()
        for seq, _ in found[-_TWINS_SAMPLED:]
    }
    made = claims.on_results(connection, twins)
    dropped = [seq for seq, found in made.items() if all(claim.import_seq != write.import_seq for claim in found)]
    votes: Counter[str] = Counter()
    evidence: dict[str, str] = {}
    for old in (stored for batch in results.batches_by_seq(connection, dropped) for stored in batch):
        new, was = twins[old.seq], old.result.values
        metric = next((name for name, value in new.values.items() if was.get(name, value) != value), None)
        said = (
            f"'{metric}' {figure(new.values[metric])} here and {figure(was[metric])}"
            if metric
            else "a row here and a row"
        )
        for id in {claim.import_id for claim in made[old.seq] if claim.stands and claim.import_id}:
            if metric or new.values.keys() & was.keys():
                votes[id] += 1
                evidence.setdefault(id, f"'{new.method}' on '{new.benchmark}' has {said} from an earlier import.")
    own = [e for e in imports.get_many(connection, votes).values() if e.record.owner == write.actor.name]
    for old_import in sorted(own, key=lambda e: (-votes[e.record.id], -e.seq)):
        if old_import.record.file == file.name or claims.share_a_result(connection, old_import.seq, write.import_seq):
            return old_import, evidence[old_import.record.id]
    return None


def _other_options(write: Write, earlier: EarlierImports, created: Sequence[Result]) -> tuple[StoredImport, str] | None:
    """An import of the very same file that gave the same figures on the same board, under other options."""
    standing = [e for e in earlier.repeated if e.stands and e not in earlier.same_reading]
    if not standing or not created:
        return None
    dropped = claims.claimed_by(write.connection, [standing[-1].seq]) - claims.claimed_by(
        write.connection, [write.import_seq]
    )
    old = [
        s.result
        for s in next(results.batches_by_seq(write.connection, dropped), [])
        if s.result.status is Status.ACTIVE
    ]
    keys = [lambda row: (row.benchmark, row.figures)]
    if pairs := pairing.pair([Row.of(result) for result in old], [Row.of(result) for result in created], keys):
        result = old[min(pairs)]
        same = f"gave '{result.method}' on '{result.benchmark}' the same figures"
        return standing[-1], f"This file was imported before with other options, and {same}."
    return None


def _command(name: str, options: ImportOptions, id: str) -> str:
    words = ["likewise", "import", f"./{name}" if name.startswith("-") else name]
    for option, given in options.model_dump(mode="json", exclude_defaults=True, exclude={"dry_run", "replace"}).items():
        flag = f"--{option.replace('_', '-')}"
        for value in given if isinstance(given, list) else [given]:
            words += [flag] if value is True else [flag, str(value).removeprefix("=")]
    return shlex.join([*words, "--replace", id])
