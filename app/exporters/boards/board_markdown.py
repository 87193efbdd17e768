"""A board as a Markdown page. `importers/board_page.py` reads it back."""

import json
from collections.abc import Iterator

from app.domain.figures import figure
from app.domain.terms import Status
from app.exporters import markdown
from app.exporters.boards.export import Export, Writer
from app.exporters.markdown import code, link, table, text
from app.exporters.wording import COMPARABILITY, DIRECTIONS, NOT_RECORDED, group_title, sources_words, spread_words
from app.schemas.boards.board import BoardRow

_FURTHER = {"provenance", "evaluator", "source_url", "date", "locator", "notes"}


def _json(value: object) -> str:
    return code(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _blocks(export: Export) -> Iterator[str]:
    board, benchmark, metric, page = export.board, export.benchmark, export.board.metric, export.board.page
    yield f"# {text(benchmark.title)}"
    yield f"Source: {link(benchmark.title, export.url())}"
    yield f"Collection index: {link('llms.txt', export.site.url('/llms.txt'))}"
    yield f"Data updated: {benchmark.updated_at} (revision {benchmark.revision})"
    yield text(benchmark.description or "")
    yield "Results are ranked only inside a group, whose results were obtained under the same recorded settings."
    yield table(
        ["Scope", "Recorded value"],
        [
            ["Task", text(benchmark.task or NOT_RECORDED)],
            ["Dataset (including any stated split)", text(benchmark.dataset)],
            ["Metric", text(metric.name)],
            ["Unit", metric.unit or NOT_RECORDED],
            ["Direction", DIRECTIONS[metric.direction]],
            ["Results loaded", f"{page.loaded} of {page.total}"],
            ["Results without this metric", str(board.without_metric)],
        ],
    )
    yield "## Caveats"
    yield "\n".join(f"- {text(notice.message)}" for notice in (*board.caveats, *board.hints))
    yield "## Metrics"
    yield "\n".join(
        f"- {link(m.name, export.url('.md', metric=m.name, page=None))}: {DIRECTIONS[m.direction]}; "
        f"unit: {m.unit or NOT_RECORDED}."
        for m in board.metrics
    )
    if board.settings:
        splitting = set(board.grouped_by)
        yield "## Settings"
        yield table(
            ["Setting", "Role", "Decided by", "Splits groups"],
            [[text(s.key), s.role, s.decided_by, "yes" if s.key in splitting else "no"] for s in board.settings],
        )
    yield from _results(export)
    yield "## Definition"
    yield f"Benchmark record: {_json(benchmark.declaration())}"
    yield markdown.page_line(page, export.url(".md", page=page.number - 1), export.url(".md", page=page.number + 1))


def _results(export: Export) -> Iterator[str]:
    groups, metric = export.board.groups, export.board.metric.name
    rows = [(number, row) for number, group in enumerate(groups, start=1) for row in group.results]
    if groups:
        yield "## Groups"
        yield table(
            ["Group", "Conditions", "Results", "Comparability"],
            [
                [
                    str(number),
                    text(group_title(g)),
                    f"{g.size} of {g.full_size}" if g.is_filtered else str(g.size),
                    f"{text(g.comparability)}: {COMPARABILITY[g.comparability]}",
                ]
                for number, g in enumerate(groups, start=1)
            ],
        )
    yield "## Recorded results"
    yield table(
        ["Method", text(metric), "Result date", "Report paper", "Group", "Rank in group"],
        [
            [
                text(r.method),
                figure(r.value),
                r.date or NOT_RECORDED,
                text(r.paper_id or NOT_RECORDED),
                str(number),
                _rank(r),
            ]
            for number, r in rows
        ],
    )
    for _, row in rows:
        yield from _section(export, row)


def _rank(row: BoardRow) -> str:
    return str(row.rank_in_group or ("Unranked" if row.status is Status.ACTIVE else "Superseded"))


def _section(export: Export, row: BoardRow) -> Iterator[str]:
    metric = export.board.metric.name
    yield f"### {text(row.method)}"
    yield f"{text(metric)}: {figure(row.value)}. Result ID: {text(row.id)}."
    if len(row.sources) > 1:
        yield f"This figure is reported by: {text(sources_words(row))}."
    if metric in row.derived:
        yield "This value is derived from other metrics, not reported."
    if spread := spread_words(row.uncertainty.get(metric)):
        yield f"Uncertainty: {spread}."
    for label, id in (("Reporting paper", row.paper_id), ("Method origin paper", row.origin_paper_id)):
        if id:
            yield link(label, export.site.url(f"/papers/{id}.md"))
    yield f"Recorded evaluation configuration: {_json(row.config)}."
    further = row.model_dump(mode="json", include=_FURTHER, exclude_none=True)
    further["values"] = row.reported_values
    if row.note_settings:
        further["note_settings"] = row.note_settings
    if row.uncertainty:
        further["uncertainty"] = {name: spread.model_dump() for name, spread in row.uncertainty.items()}
    yield f"Result record: {_json(further)}"


def _write(export: Export) -> str:
    return markdown.document(_blocks(export))


WRITER = Writer(
    ".md", "markdown", "text/markdown", "A board as a Markdown page, which can be imported again.", _write, paged=True
)
