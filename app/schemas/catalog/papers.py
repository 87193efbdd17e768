"""Papers. One may be known by its id alone."""

import re
from typing import Annotated

from pydantic import AfterValidator

from app.domain.terms import Outcome
from app.schemas.base import Input, Notice, Output, Paged, Paging, example
from app.schemas.fields import Date, Id, Name, Reason, Url, at_most

# Both are often copied with a label or as a link, and would then name another paper.
_DOI_PREFIX = re.compile(r"^(?:https?://(?:dx\.)?doi\.org/|doi: *)(?=10\.)", re.IGNORECASE)
_ARXIV_PREFIX = re.compile(r"^(?:https?://(?:www\.)?arxiv\.org/abs/|arxiv: *)(?=\S)", re.IGNORECASE)
Doi = Annotated[Name, AfterValidator(lambda doi: _DOI_PREFIX.sub("", doi))]
ArxivId = Annotated[Name, AfterValidator(lambda id: _ARXIV_PREFIX.sub("", id))]


class PaperFields(Input):
    title: Name | None = None
    authors: Annotated[list[Name], at_most("max_batch_items", "authors")] | None = None
    date: Date | None = None
    arxiv_id: ArxivId | None = None
    doi: Doi | None = None
    url: Url | None = None
    code_url: Url | None = None


class PaperIn(PaperFields):
    model_config = example({"id": "2505.08775", "arxiv_id": "2505.08775", "date": "2025-05"})

    id: Id | None = None
    """Left out, it is derived from the arXiv id, the DOI, the URL or the title: the first that is given."""


class PaperPatch(PaperFields):
    """Only the fields that are sent change; null clears one."""

    model_config = example({"code_url": "https://github.com/openai/simple-evals"})

    reason: Reason | None = None


class Paper(Output):
    id: str
    title: str | None = None
    authors: list[str] = []
    date: str | None = None
    arxiv_id: str | None = None
    doi: str | None = None
    url: str | None = None
    code_url: str | None = None
    owner: str | None = None
    """Null for a paper that was made by being mentioned."""


class PaperReceipt(Paper):
    outcome: Outcome
    warnings: list[Notice] = []


class PaperQuery(Paging):
    q: Name | None = None
    """Words of the title, the authors' names or the id."""
    arxiv_id: ArxivId | None = None
    doi: Doi | None = None


class PaperList(Paged[Paper]):
    pass
