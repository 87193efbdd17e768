"""Writing Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from app.schemas.base import Page

# What can open inline markup, raw HTML, an entity or a table cell; and what can open a block at the start of a line.
_INLINE = re.compile(r"[\\`*\[\]|~#$]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK = re.compile(r"^(\d*)([-+=.)])(?=[\s=-]|$)")
_ENTITIES = re.compile(r"[<>]|&(?=#?\w+;)|[^\S ]")


def text(value: object) -> str:
    escaped = _BLOCK.sub(r"\1\\\2", _INLINE.sub(r"\\\g<0>", str(value).strip()))
    return _ENTITIES.sub(lambda found: f"&#{ord(found.group())};", escaped)


def code(json: str) -> str:
    """JSON as a code span. What could end the span, or be taken for HTML by a lax reader, is escaped as JSON."""
    return "`" + re.sub("[`<>\x85\u2028\u2029]", lambda found: f"\\u{ord(found.group()):04x}", json) + "`"


def link(label: str, url: str) -> str:
    address = re.sub(r"[\\|<>]", lambda found: f"%{ord(found.group()):02X}", url)
    return f"[{text(label)}](<{address}>)"


def table(header: Sequence[str], rows: Iterable[Sequence[str]], numbers_from: int | None = None) -> str:
    """The cells are Markdown already. Columns from `numbers_from` on are aligned right."""
    rule = ["---" if numbers_from is None or index < numbers_from else "--:" for index in range(len(header))]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))


def page_line(page: Page, previous: str, following: str) -> str:
    links = [link("Previous page", previous)] if page.number > 1 else []
    links += [link("Next page", following)] if page.number < page.pages else []
    return " ".join([f"Page {page.number} of {page.pages}.", *links])


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(block for block in blocks if block) + "\n"
