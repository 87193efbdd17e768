"""The Markdown pages beside the boards: their index, and a paper."""

from collections.abc import Iterator

from app.domain.addresses import Site
from app.domain.boards.caveats import NOT_EXHAUSTIVE
from app.domain.figures import figure
from app.exporters.markdown import document, link, page_line, table, text
from app.exporters.wording import NOT_RECORDED
from app.schemas.base import Page
from app.schemas.catalog.benchmarks import BenchmarkList
from app.schemas.catalog.names import PaperDetail


def _page_line(page: Page, site: Site, path: str) -> str:
    previous, following = (site.url(path, {"page": page.number + step, "page_size": page.size}) for step in (-1, 1))
    return page_line(page, previous, following)


def index_page(benchmarks: BenchmarkList, site: Site) -> str:
    boards = [
        f"- {link(b.title, site.url(f'/sota/{b.slug}.md', {'metric': b.metric().name}))}: {b.results} results; "
        f"metrics: {text(', '.join(metric.name for metric in b.metrics))}."
        for b in benchmarks.items
    ]
    return document(
        [
            "# Likewise",
            f"> Benchmark results, ranked only against results obtained under the same settings. {NOT_EXHAUSTIVE}",
            "Compare ranks inside a group, never across groups, and read a board's caveats before citing it. "
            f"The API is described in {link('openapi.json', site.url('/openapi.json'))}.",
            "## Boards",
            "\n".join(boards) or "There are none on this page.",
            _page_line(benchmarks.page, site, "/llms.txt"),
        ]
    )


def paper_page(paper: PaperDetail, site: Site) -> str:
    return document(_paper_blocks(paper, site))


def _paper_blocks(paper: PaperDetail, site: Site) -> Iterator[str]:
    yield f"# {text(paper.title or f'Paper {paper.id}')}"
    yield f"Collection index: {link('llms.txt', site.url('/llms.txt'))}"
    facts = {
        "Id": paper.id,
        "Authors": ", ".join(paper.authors),
        "Date": paper.date,
        "arXiv": paper.arxiv_id,
        "DOI": paper.doi,
    }
    rows = [[name, text(value or NOT_RECORDED)] for name, value in facts.items()]
    rows += [[name, link(url, url)] for name, url in (("Link", paper.url), ("Code", paper.code_url)) if url]
    yield table(["Field", "Recorded value"], rows)
    if paper.methods:
        yield "## Methods that it introduced"
        yield "\n".join(f"- {text(method.name)}" for method in paper.methods)
    yield "## Results that it reports"
    yield f"Each board shows which of them can be compared. {NOT_EXHAUSTIVE}"
    yield table(
        ["Board", "Method", "Values", "Result ID"],
        [
            [
                link(result.benchmark, site.url(f"/sota/{result.benchmark}.md")),
                text(result.method),
                text("; ".join(f"{name}: {figure(value)}" for name, value in result.values.items())),
                text(result.id),
            ]
            for result in paper.results.items
        ],
    )
    yield _page_line(paper.results.page, site, f"/papers/{paper.id}.md")
