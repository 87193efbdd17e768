"""A board's papers as BibTeX, under the keys that its LaTeX rows cite."""

import re
from urllib.parse import quote

from app.domain.addresses import Site
from app.exporters.boards.export import Export, Writer
from app.exporters.latex import citation_key, text
from app.schemas.catalog.papers import Paper

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def verbatim(value: str | None) -> str | None:
    """Styles print these fields as they are, so whatever TeX would act on is percent-encoded."""
    return value and quote(value, safe="%/:?#[]@!&'()*+,;=")


def _author(name: str) -> str:
    """BibTeX splits a name at `and`, and takes its commas for `Last, First`."""
    escaped = text(name)
    whole = re.search(r"(?:^|\s)and(?:\s|$)|,$", escaped, re.IGNORECASE) or escaped.count(",") > 1
    return f"{{{escaped}}}" if whole else escaped


def with_link(paper: Paper, site: Site) -> Paper:
    """A paper with its own address, or else that of its arXiv entry, its DOI or its page in this registry."""
    arxiv, doi = (
        paper.arxiv_id and f"https://arxiv.org/abs/{paper.arxiv_id}",
        paper.doi and f"https://doi.org/{paper.doi}",
    )
    return paper.replace(url=paper.url or arxiv or doi or site.url(f"/papers/{paper.id}"))


def paper_entry(paper: Paper) -> str:
    year, _, rest = (paper.date or "").partition("-")
    fields = {
        # The inner braces keep a style from changing the title's capitals.
        "title": paper.title and f"{{{text(paper.title)}}}",
        "author": " and ".join(map(_author, paper.authors)),
        # Styles sort by this where there is no author.
        "key": None if paper.authors else text(paper.title or paper.id),
        "year": year,
        "eprint": verbatim(paper.arxiv_id),
        "archivePrefix": paper.arxiv_id and "arXiv",
        "doi": verbatim(paper.doi),
        "url": verbatim(paper.url),
        "note": None if paper.title else text(f"Title not recorded: {paper.url or paper.arxiv_id or paper.id}"),
    }
    lines = [f"  {name} = {{{value}}}," for name, value in fields.items() if value]
    lines += [f"  month = {MONTHS[int(rest[:2]) - 1]},"] if rest else []
    return "\n".join([f"@misc{{{citation_key(paper.id)},", *lines, "}"])


def _write(export: Export) -> str:
    # BibTeX has no comments: an @ would start an entry even here.
    origin = f"% The papers of {export.url()} (revision {export.benchmark.revision}).".replace("@", "%40")
    papers = (with_link(export.papers[id], export.site) for id in sorted(export.papers))
    return "\n\n".join([origin, *map(paper_entry, papers)]) + "\n"


WRITER = Writer(".bib", "bibtex", "application/x-bibtex", "The papers that a board's rows cite, as BibTeX.", _write)
