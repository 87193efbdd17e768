"""The warnings of an import, kept short enough to read: a file may give the same cause a million times."""

from collections import Counter, defaultdict

from app.domain.errors import listing
from app.schemas.base import Notice

_MOST_OF_A_KIND = 20
_GATHERED = {
    "paper_differs": "A row gives another title or code link than these papers keep: {}.",
    "unknown_direction": "Nothing is ranked by {} until it is known which way is better. "
    "Import again with --direction higher, or --direction METRIC=lower.",
}


class Warnings:
    def __init__(self) -> None:
        self._messages: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._unlisted: Counter[str] = Counter()
        self._names: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def add(self, *notices: Notice) -> None:
        for notice in notices:
            messages = self._messages[notice.code]
            if len(messages) < _MOST_OF_A_KIND:
                messages[notice.message] = None
            elif notice.message not in messages:
                self._unlisted[notice.code] += 1

    def gather(self, code: str, name: str) -> None:
        """For the kinds that make one warning, which lists all the names."""
        self._names[code][name] = None

    def notices(self) -> list[Notice]:
        found = [Notice(code=code, message=_GATHERED[code].format(listing(of))) for code, of in self._names.items()]
        for code, messages in self._messages.items():
            rest = [f"And {self._unlisted[code]:,} more like these."] if self._unlisted[code] else []
            found += [Notice(code=code, message=message) for message in (*messages, *rest)]
        return found
