"""A paper, and the index of boards, as Markdown."""

from app.domain.addresses import Site
from app.exporters import markdown_pages
from app.schemas.base import Paging
from app.schemas.catalog.benchmarks import BenchmarkQuery
from app.services.catalog import benchmark_lists, papers
from app.services.registry import Read


def export_paper(read: Read, id: str, paging: Paging, site: Site) -> str:
    return markdown_pages.paper_page(papers.get_paper(read, id, paging), site)


def export_index(read: Read, paging: Paging, site: Site) -> str:
    return markdown_pages.index_page(benchmark_lists.list_benchmarks(read, BenchmarkQuery(**dict(paging))), site)
