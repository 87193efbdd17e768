"""Whether an import's results have anything to be compared with."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import msgspec

from app.domain.errors import listing
from app.domain.groups import SOURCE, Member, kept_apart_by
from app.domain.terms import Role
from app.schemas.base import Notice
from app.schemas.boards.board import Selection
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.imports.reports import GroupPreview
from app.schemas.results.result import Result
from app.services import benchmarks
from app.services.boards import grouping
from app.services.boards.grouping import GroupedBoard
from app.services.registry import Write
from app.storage import changes, results

_TOO_MANY_ALONE = 1 / 3
# Enough to find the cause, on a board of any size.
_LONE_SAMPLED, _GROUPS_SAMPLED = 20, 100
_OLD_ONES_AT_FIRST = 20
_KINDS_REMEMBERED = 10_000


@dataclass(frozen=True, slots=True)
class _Scatter:
    slug: str
    alone: int
    total: int
    blame: str


class Variety:
    """Counts an import's new results by board, and their configurations, which spares reading most boards again."""

    def __init__(self) -> None:
        self.created: Counter[str] = Counter()
        # It counts a configuration again once that is no longer among the recent ones, which is the safe side.
        self._kinds: Counter[str] = Counter()
        self._recent: set[int] = set()

    def see(self, result: Result) -> None:
        slug = result.benchmark
        self.created[slug] += 1
        kind = hash(msgspec.json.encode((slug, result.config, result.note_settings, list(result.values))))
        if kind not in self._recent:
            if len(self._recent) >= _KINDS_REMEMBERED:
                self._recent.clear()
            self._recent.add(kind)
            self._kinds[slug] += 1

    def are_alike(self, benchmark: Benchmark) -> bool:
        """Whether so many share their configurations that few can stand alone, whatever the roles are."""
        kinds, created = self._kinds[benchmark.slug], self.created[benchmark.slug]
        # A result that lacks a required setting is grouped by its source too.
        return not benchmark.required_settings and kinds <= _TOO_MANY_ALONE * created


def review_groups(write: Write, variety: Variety, since: int, last_old: int) -> tuple[list[GroupPreview], list[Notice]]:
    """The groups that an import's new results fall into (for a dry run), and warnings if they scatter.

    `since` and `last_old` are the last `seq` of the log and of the results
    before the import.
    """
    previews: list[GroupPreview] = []
    causes: dict[str, list[_Scatter]] = {}
    created = variety.created
    for benchmark in benchmarks.each(write, created):
        if not write.dry_run and (
            variety.are_alike(benchmark) or _enough_have_company(write, benchmark, created[benchmark.slug], last_old)
        ):
            continue
        groups, scatter = _review(write, benchmark, since)
        previews += groups
        if scatter:
            causes.setdefault(scatter.blame, []).append(scatter)
    return previews, [_warning(boards) for boards in causes.values()]


def _enough_have_company(write: Write, benchmark: Benchmark, created: int, last_old: int) -> bool:
    """Reads a board from its newest result, only until enough of the new ones are seen to share a group."""
    rules, wanted, metric = benchmark.rules, created - int(_TOO_MANY_ALONE * created), None
    # For each group seen: whether it has one member so far, which is new.
    lone: dict[Hashable, bool] = {}
    groups: dict[str, tuple[frozenset[tuple[str, str]], bool]] = {}
    for seq, entry in results.newest_first(write.connection, benchmark.slug, created + _OLD_ONES_AT_FIRST):
        metric = metric or benchmark.leading(entry.values).name
        if metric not in entry.values:
            continue
        if (config := f"{entry.config}{entry.note_settings}") not in groups:
            settings = rules.read(entry.config, entry.note_settings)
            splitting = frozenset(item for item in settings.items() if rules.role(item[0])[0].splits)
            groups[config] = splitting, not rules.required.keys() <= settings.keys()
        splitting, by_source = groups[config]
        group, is_new = (splitting, entry.source_key if by_source else None), seq > last_old
        if group in lone:
            wanted -= is_new + lone[group]
        lone[group] = is_new and group not in lone
        if wanted <= 0:
            return True
    return False


def _warning(boards: Sequence[_Scatter]) -> Notice:
    """One for all the boards with the same cause: a harness's file may fill a hundred."""
    alone, total = sum(board.alone for board in boards), sum(board.total for board in boards)
    counts = f"{alone} of {total} results imported into {listing(board.slug for board in boards)}"
    return Notice(code="results_stand_alone", message=f"{counts} stand alone in their groups. {boards[0].blame}")


def _review(write: Write, benchmark: Benchmark, since: int) -> tuple[list[GroupPreview], _Scatter | None]:
    slug = benchmark.slug
    imported = changes.results_created(write.connection, slug, since)
    if not imported:
        return [], None
    board = grouping.load(write, benchmark)
    reported = {name for entry, _ in board.members if entry.id in imported for name in entry.values}
    if not reported:
        return [], None
    grouped = grouping.group_results(
        write, board, Selection.model_construct(metric=board.benchmark.leading(reported).name)
    )
    joined = [
        (group, count) for group in grouped.groups if (count := sum(m.entry.id in imported for m in group.members))
    ]
    previews = [
        GroupPreview(
            benchmark=slug,
            metric=grouped.metric.name,
            conditions=grouped.summary(group).conditions,
            comparability=group.comparability,
            size=len(group.members),
            imported=count,
        )
        for group, count in (joined if write.dry_run else ())
    ]
    alone = [group.members[0] for group, _ in joined if len(group.members) == 1]
    total = sum(count for _, count in joined)
    if len(grouped.groups) == 1 or len(alone) <= _TOO_MANY_ALONE * total:
        return previews, None
    return previews, _Scatter(slug, len(alone), total, _blame(grouped, alone))


def _blame(grouped: GroupedBoard, alone: Sequence[Member]) -> str:
    """What most often parts a lone result from the group nearest to it."""
    benchmark, split = grouped.board.benchmark, grouped.split
    others = [group.members[0] for group in grouped.groups[:_GROUPS_SAMPLED]]
    nearest = Counter(
        min((kept_apart_by([one, other], split) for other in others if other is not one), key=len)
        for one in alone[:_LONE_SAMPLED]
    )
    keys = nearest.most_common(1)[0][0]
    if SOURCE in keys or any(key in split.required and key not in one.settings for key in keys for one in alone):
        return f"They lack a required setting ({', '.join(benchmark.required_settings)}); --set adds it."
    names = [grouped.board.label(key) for key in keys]
    measuring = [grouped.board.label(key) for key in keys if benchmark.rules.role(key)[0] is Role.MEASUREMENT]
    if len(keys) == 1:
        cause = f"The setting '{names[0]}' keeps them apart"
        if measuring:
            return f"{cause}, and it is part of how a score is measured."
        return f"{cause}. If it cannot change a score, use --role '{names[0]}=note' (or =method)."
    cause = f"The settings {listing(names)} keep them apart"
    if measuring:
        return f"{cause}, and '{measuring[0]}' is part of how a score is measured."
    return f"{cause}. For each that cannot change a score, use --role 'KEY=note' (or =method)."
