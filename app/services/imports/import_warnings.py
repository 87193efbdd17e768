"""The warnings of an import, kept short enough to read: a file may give the same cause a million times."""

from collections import Counter, defaultdict
from collections.abc import Iterable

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
        self._about: defaultdict[str, list[Notice]] = defaultdict(list)

    def add_about(self, result_id: str, notice: Notice) -> None:
        """For a warning that names an earlier result, and is void if that leaves the board."""
        self.add(notice)
        if notice.message in self._messages[notice.code]:
            self._about[result_id].append(notice)

    def drop_about(self, result_ids: Iterable[str]) -> None:
        for notice in (notice for id in result_ids for notice in self._about.get(id, ())):
            self._messages[notice.code].pop(notice.message, None)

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
            more = self._unlisted[code] if len(messages) == _MOST_OF_A_KIND else 0
            rest = [f"And {more:,} more like these."] if more else []
            found += [Notice(code=code, message=message) for message in (*messages, *rest)]
        return found
