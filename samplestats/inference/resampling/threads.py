"""Random work spread over threads, so that the answer does not depend on how many there are."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from samplestats.core.errors import InputError

T = TypeVar("T")

_MOST_THREADS = 8
_DRAWS_WORTH_THREADS = 4_000_000
_MOST_DRAWS = 200_000_000_000


def stream(seed: int, *key: int) -> np.random.Generator:
    """Random numbers that belong to one piece of work, whichever thread does it."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=key)))


def check_workload(draws_each: int, resamples: int) -> None:
    if draws_each * resamples > _MOST_DRAWS:
        most = _MOST_DRAWS // draws_each
        raise InputError("resamples", f"is {resamples:,}, too many for this much data. Give at most {most:,}.")


def in_order(tasks: Iterable[Callable[[], T]], *, draws: int) -> Iterator[T]:
    """Each task's result. Only a few run ahead, which bounds memory and the wait after a cancellation."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    if threads == 1 or draws < _DRAWS_WORTH_THREADS:
        yield from (task() for task in tasks)
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[T]] = deque()
        for task in tasks:
            running.append(pool.submit(task))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
