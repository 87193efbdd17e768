"""What paired tests say of a page's rows. A group without per-example scores costs nothing."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from app.domain.names import digest
from app.services.boards.grouping import GroupedBoard
from app.services.boards.rows import Part
from app.services.registry import Read

if TYPE_CHECKING:
    from app.services.runs.group_tests import PairedGroup

_ROW_BYTES = 300


class PairedRank(NamedTuple):
    best: int
    worst: int
    # None where the group's leader has no per-example scores.
    with_the_leader: bool | None


# By result id.
PairedRanks = Mapping[str, PairedRank]


def paired_ranks(read: Read, grouped: GroupedBoard, parts: Sequence[Part]) -> PairedRanks:
    """Tests are slow, so a group's are cached for every query that leaves it the same rows."""
    benchmark, metric = grouped.board.benchmark, grouped.metric
    stamp = ("paired", benchmark.slug, benchmark.revision, benchmark.updated_at, metric.name)
    with_runs = {(*stamp, rows): part for part in parts if metric.direction.sign and (rows := _rows_key(part))}
    found: dict[tuple[object, ...], PairedRanks | None] = {key: read.cache.get(key) for key in with_runs}
    if untested := [key for key in with_runs if found[key] is None]:
        # Most boards have no runs, and a command that prints one should not wait for all that runs need.
        from app.services.runs.group_tests import paired_tests

        groups = [[entry for _, entry in with_runs[key].rows.ranked] for key in untested]
        for key, tested in zip(untested, paired_tests(read, benchmark, metric, groups), strict=True):
            found[key] = ranks = _ranks(tested) if tested else {}
            read.cache.put(key, ranks, _ROW_BYTES * len(ranks))
    return {id: rank for ranks in found.values() for id, rank in (ranks or {}).items()}


def _rows_key(part: Part) -> str | None:
    """A digest of the group's rows; None unless two of them come from runs."""

    def find() -> str | None:
        entries = [entry for _, entry in part.rows.ranked]
        return digest(" ".join(e.id for e in entries)) if len([e for e in entries if e.run_id]) > 1 else None

    return part.group.memo(("rows key", len(part.rows.ranked)), find)


def _ranks(tested: "PairedGroup") -> PairedRanks:
    level = set(tested.with_the_leader())
    return {
        id: PairedRank(best, worst, id in level if tested.leader else None)
        for id, (best, worst) in tested.rank_ranges().items()
    }
