"""Working something out once for a value that never changes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

Answer = TypeVar("Answer")


@dataclass(frozen=True, slots=True)
class Memoized:
    """A base for frozen dataclasses. A copy made by `replace` starts with nothing remembered."""

    _answers: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def memo(self, key: Hashable, compute: Callable[[], Answer]) -> Answer:
        """What `compute` returned the first time that this key was asked for."""
        if key not in self._answers:
            self._answers[key] = compute()
        answer: Answer = self._answers[key]
        return answer
