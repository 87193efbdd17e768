"""A board's significance: which pairs of each group their per-example scores separate."""

from app.domain.boards.row_labels import label_rows
from app.domain.groups import Group
from app.schemas.analysis.significance import Significance, SignificanceGroup, SignificanceRow
from app.schemas.base import Notice
from app.schemas.boards.board import BoardQuery
from app.services import benchmarks
from app.services.boards import grouping, notices
from app.services.boards.grouping import GroupedBoard
from app.services.registry import Read
from app.services.runs.group_tests import MOST_TESTED, PairedGroup, paired_tests


def significance(read: Read, slug: str, query: BoardQuery) -> Significance:
    grouped = grouping.group_results(read, grouping.load(read, benchmarks.get(read, slug)), query)
    entries = [[entry for _, entry in grouped.ranked(group)[: query.top]] for group in grouped.groups]
    tested = paired_tests(read, grouped.board.benchmark, grouped.metric, entries)
    found = [(group, paired) for group, paired in zip(grouped.groups, tested, strict=True) if paired]
    groups = [_summary(grouped, group, paired) for group, paired in query.cut(found)]
    answer = Significance(**notices.about(grouped, query), groups=groups, page=query.of(len(groups), len(found)))
    untested = sum(map(len, entries)) - sum(len(paired.entries) for _, paired in found)
    return answer.replace(caveats=[*_about_untested(untested, any_tested=bool(found)), *answer.caveats])


def _summary(grouped: GroupedBoard, group: Group, paired: PairedGroup) -> SignificanceGroup:
    pairs, entries, metric = paired.pairs, paired.entries, grouped.metric.name
    values = [entry.values[metric] for entry in entries]
    beats, surely_beats = pairs.beats(paired.sign or 1), pairs.after_holm().beats(paired.sign or 1)
    gap = min((abs(values[row] - values[other]) for row, own in enumerate(beats) for other in own), default=None)
    labels, not_paired = label_rows(grouped.board.benchmark.rules, entries), pairs.not_paired()
    return SignificanceGroup(
        **dict(grouped.summary(group)),
        test=pairs.test,
        examples=pairs.fewest_examples,
        pairs=pairs.count,
        separated=sum(map(len, beats)),
        separated_after_holm=sum(map(len, surely_beats)),
        smallest_separated_gap=gap and float(f"{gap:.12g}"),
        leader=paired.leader and paired.leader.id,
        with_the_leader=paired.with_the_leader(),
        results=[
            SignificanceRow(
                id=entry.id,
                method=entry.method,
                label=str(label),
                value=values[place],
                beats=beats[place],
                beats_after_holm=surely_beats[place],
                not_paired=not_paired[place],
            )
            for place, (entry, label) in enumerate(zip(entries, labels, strict=True))
        ],
        untested=len(paired.untested),
    )


def _about_untested(count: int, *, any_tested: bool) -> list[Notice]:
    if not any_tested:
        message = "No group here has two results with per-example scores, so nothing was tested."
        return [Notice(code="no_example_scores", message=message)]
    message = (
        f"Results left out of the tests: {count:,}. A result needs per-example scores, and another in its group that "
        f"has them. Of a large group, at most the best {MOST_TESTED} are tested."
    )
    return [Notice(code="not_all_tested", message=message)] if count else []
