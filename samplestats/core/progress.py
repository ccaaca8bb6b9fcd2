"""How long work tells its caller how far it has come. The caller cancels by raising in its callback."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Progress = Callable[[float, str], None]

_listener: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def reporting_to(callback: Progress | None) -> Iterator[None]:
    """Call `callback(fraction, doing)` as the work inside the block advances."""
    token = _listener.set(callback)
    try:
        yield
    finally:
        _listener.reset(token)


def report(fraction: float, doing: str = "") -> None:
    """Say how much of the current stage is done. Call it from the thread that the method was called on."""
    if listener := _listener.get():
        listener(min(max(fraction, 0.0), 1.0), doing)


def stage(start: float, end: float, doing: str = "") -> AbstractContextManager[None]:
    """Make the reports inside the block count as the stretch from `start` to `end`."""
    report(start, doing)
    outer = _listener.get()
    if outer is None:
        return reporting_to(None)
    return reporting_to(lambda fraction, inner: outer(start + fraction * (end - start), inner or doing))
