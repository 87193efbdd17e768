"""The change log as an Atom feed (RFC 4287)."""

import json
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from app.domain.addresses import Site
from app.domain.dates import timestamp
from app.schemas.results.changes import Change, ChangeFilter

_PAGES = {"result": "/results", "benchmark": "/sota", "paper": "/papers", "method": "/methods", "run": "/runs"}


def feed(changes: Sequence[Change], wanted: ChangeFilter, site: Site) -> str:
    """`changes` are newest first."""
    url = site.url("/changes.atom", wanted.model_dump())
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    title = f"Likewise: changes to {wanted.benchmark}" if wanted.benchmark else "Likewise: changes"
    _texts(root, id=url, title=title, updated=changes[0].at if changes else timestamp())
    SubElement(root, "link", rel="self", href=url)
    for change in changes:
        address = site.url("/changes", {"since": change.seq - 1, "page_size": 1})
        entry = SubElement(root, "entry")
        _texts(entry, id=address, title=_title(change), updated=change.at, summary=_summary(change))
        _texts(SubElement(entry, "author"), name=change.actor)
        page = site.url(f"{_PAGES[change.kind]}/{change.subject}") if change.kind in _PAGES else address
        SubElement(entry, "link", href=page)
    return tostring(root, encoding="utf-8", xml_declaration=True).decode()  # type: ignore[no-any-return]


def _texts(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = text


def _title(change: Change) -> str:
    record = change.after or change.before or {}
    name = next((record[key] for key in ("method", "title", "name", "file") if record.get(key)), change.subject)
    board = f" on {change.benchmark}" if change.benchmark and change.kind != "benchmark" else ""
    return f"{change.kind.capitalize()} {change.action}: {name}{board}"


def _summary(change: Change) -> str:
    edits = [f"{field.field}: {json.dumps(field.before)} to {json.dumps(field.after)}." for field in change.fields]
    return " ".join([change.reason or "", *edits]).strip() or f"{change.action.capitalize()} by {change.actor}."
