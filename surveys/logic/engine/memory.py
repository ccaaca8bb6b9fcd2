"""Remembers what has been worked out, and keeps long chains of calculations off Python's stack."""

from collections.abc import Callable, Hashable
from typing import TypeVar, cast

T = TypeVar("T")
_DEEPEST = 90


class _TooDeep(Exception):
    def __init__(self, key: Hashable, work: Callable[[], object], blank: object) -> None:
        self.key, self.work, self.blank = key, work, blank


class Memory:
    def __init__(self) -> None:
        self.known: dict[Hashable, object] = {}
        self.depth = 0
        """Roughly how much of the stack the work in progress holds."""

    def recall(self, key: Hashable, work: Callable[[], T], blank: T) -> T:
        """The result of `work`, done at most once. It is `blank` for work that turns out to need its own result."""
        if key not in self.known:
            if self.depth > _DEEPEST:
                raise _TooDeep(key, work, blank)
            if self.depth:
                self._do(key, work)
            else:
                self._do_deepest_first(key, work)
        return cast(T, self.known[key])

    def _do(self, key: Hashable, work: Callable[[], object]) -> None:
        self.depth += 3
        try:
            self.known[key] = work()
        finally:
            self.depth -= 3

    def _do_deepest_first(self, key: Hashable, work: Callable[[], object]) -> None:
        waiting = {key: work}
        while waiting:
            try:
                self._do(*next(reversed(waiting.items())))
                waiting.popitem()
            except _TooDeep as deeper:
                if deeper.key in waiting:
                    self.known[deeper.key] = deeper.blank
                else:
                    waiting[deeper.key] = deeper.work
