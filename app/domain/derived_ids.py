"""Ids that follow from content, so that sending the same thing twice changes nothing.

Stored ids depend on these functions, and on `fold`: what they return for an input must never change.
"""

import json
import re
from collections.abc import Mapping
from operator import itemgetter
from urllib.parse import urlsplit

from app.domain.names import Scalar, digest, fold, fold_value

_ARXIV_PATH = re.compile(r"/(?:abs|pdf|html)/([0-9]{4}\.[0-9]{4,5}|[a-z-]+(?:\.[A-Z]{2})?/[0-9]{7})")
_COMPACT = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_VALUE = itemgetter(1)


def result_digest(
    method: str,
    values: Mapping[str, float],
    config: Mapping[str, Scalar],
    uncertainty: Mapping[str, Mapping[str, float]],
    details: Mapping[str, str | None],
) -> str:
    """A hash of a result as sent. Spelling and order do not count; aliases and synonyms are not applied."""
    content = (
        fold(method),
        sorted([(fold(name), value) for name, value in values.items()]),
        sorted([(fold(key), folded) for key, value in config.items() if (folded := fold_value(value))]),
        sorted([(fold(name), sorted(spread.items())) for name, spread in uncertainty.items() if spread]),
        sorted(filter(_VALUE, details.items())),
    )
    return digest(_COMPACT.encode(content))


def fingerprint(benchmark: str, method_slug: str, settings: Mapping[str, str], source: str | None) -> int:
    """Equal for results that differ only in their figures: one may be a duplicate of the other."""
    return int(digest(repr((benchmark, method_slug, sorted(settings.items()), source)), 15), 16)


def arxiv_id_in(url: str | None) -> str | None:
    parts = urlsplit(url or "")
    on_arxiv = (parts.hostname or "").removeprefix("www.").removeprefix("export.") == "arxiv.org"
    return found.group(1) if on_arxiv and (found := _ARXIV_PATH.match(parts.path)) else None


def paper_id(
    *, arxiv_id: str | None = None, doi: str | None = None, url: str | None = None, title: str | None = None
) -> str | None:
    """An id from the surest thing known of a paper. Every version and link of an arXiv paper gives the same one."""
    if arxiv := re.sub("v[0-9]+$", "", arxiv_id or arxiv_id_in(url) or ""):
        return arxiv if re.fullmatch(r"[0-9]{4}\.[0-9]{4,5}", arxiv) else digest(f"arxiv:{arxiv}")
    if doi:
        return digest(f"doi:{doi.lower()}")
    if url:
        return digest(f"url:{url.partition('://')[2].rstrip('/')}")
    return digest(f"title:{fold(title)}") if title else None
