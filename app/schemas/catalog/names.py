"""Methods, tasks and datasets: things that are known by name and addressed by slug."""

from pydantic import Field

from app.schemas.base import Input, Output, Paged, Paging, example
from app.schemas.catalog.merge_ids import absent_merge_id
from app.schemas.catalog.papers import Paper
from app.schemas.fields import Name, Reason
from app.schemas.results.result import ResultList


class Named(Output):
    slug: str
    name: str


class Method(Named):
    results: int


class MethodDetail(Method):
    aliases: list[str]
    benchmarks: list[str]
    """The slugs of the benchmarks that it has results on."""
    origin_paper_ids: list[str]
    merge_id: str | None = absent_merge_id()


class MethodPatch(Input):
    model_config = example({"aliases": ["gpt-4.1-2025-04-14"]})

    name: Name | None = None
    """The name that all its results show from now on. The old one stays as an alias, and the slug stays."""
    aliases: list[Name] = Field(default=[], max_length=100)
    """Further names under which results may report it. They are added to those it has."""
    reason: Reason | None = None


class Merge(Input):
    model_config = example({"into": "gpt-4-1", "reason": "Two spellings of one thing."})

    into: Name
    """The slug of the one that stays."""
    reason: Reason | None = None


class Subject(Named):
    """A task or a dataset."""

    benchmarks: int


class SubjectBenchmark(Output):
    slug: str
    title: str
    task: str | None
    dataset: str
    similar: bool = False
    """It is on another dataset, whose name starts with this one's. The list of datasets does not count it."""


class SubjectDetail(Named):
    benchmarks: list[SubjectBenchmark]
    """The first 1,000. A dataset also lists the benchmarks on its splits and variants."""


class NameQuery(Paging):
    q: Name | None = None
    """Part of the name."""


class MethodQuery(NameQuery):
    benchmark: Name | None = None
    """Only methods with a result on this benchmark."""


class MethodList(Paged[Method]):
    pass


class SubjectList(Paged[Subject]):
    pass


class PaperDetail(Paper):
    results: ResultList
    """The results that it reports."""
    methods: list[Named]
    """The methods that it introduced."""
