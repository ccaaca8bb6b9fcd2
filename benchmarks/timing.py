"""Times a piece of work beside its peer, and prints the table that the benchmarks page shows."""

import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from benchmarks.verdicts import verdict

SLOW = 2.0
"""Work that takes more seconds than this is not run again to leave out its first run."""


def once(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def seconds(work: Callable[[], object], *, budget: float = 0.7) -> float:
    return in_turns(work, budget=budget)[0]


def in_turns(*works: Callable[[], object], budget: float = 0.7) -> list[float]:
    """For each, the median wall time of as many runs as fit the budget. The first warms up, unless it is the only one.

    They take turns, so that a slow spell of the machine meets them alike.
    """

    def wants_more(times: list[float]) -> bool:
        return (sum(times) < budget and len(times) < 50) or (len(times) == 1 and times[0] < SLOW)

    taken = [[once(work)] for work in works]
    while due := [(work, times) for work, times in zip(works, taken, strict=True) if wants_more(times)]:
        for work, times in due:
            times.append(once(work))
    return [statistics.median(times[1:] or times) for times in taken]


@dataclass(frozen=True)
class Comparison:
    work: str
    ours: float
    peer_name: str
    peer: float
    target: float | None = 2
    """How many times as fast as the peer we aim to be."""


def duration(value: float) -> str:
    return f"{value:.3g} s" if value >= 0.9995 else f"{value * 1000:.3g} ms"


def print_table(comparisons: Iterable[Comparison]) -> None:
    print("| Work | Samplewise | Peer or baseline | Its time | Times as fast | Target |\n|---|--:|---|--:|--:|---|")
    for row in comparisons:
        ratio = row.peer / row.ours
        target = "" if row.target is None else verdict(f"{row.target:g}", row.target / ratio)
        speed = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
        cells = [row.work, duration(row.ours), row.peer_name, duration(row.peer), speed, target]
        print(f"| {' | '.join(cells)} |", flush=True)
