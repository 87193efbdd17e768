"""What our exports carry inside another format's records, so that importing them loses nothing."""

from app.schemas.base import Input
from app.schemas.catalog.benchmarks import BenchmarkIn
from app.schemas.catalog.papers import PaperIn
from app.schemas.results.result import ResultIn

EMBEDDED_KEY = "likewise"


class EmbeddedRecord(Input):
    benchmark: BenchmarkIn
    result: ResultIn
    papers: list[PaperIn] = []
