"""Times a piece of work beside its peer, and prints the table that the benchmarks page shows."""

import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass


def seconds(work: Callable[[], object], *, budget: float = 2.0) -> float:
    """The median wall time of as many runs as fit the budget. The first run warms up, unless it is the only one."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 50:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:] or times)


@dataclass(frozen=True)
class Comparison:
    work: str
    ours: float
    peer_name: str
    peer: float
    target: float | None = 2
    """How many times as fast as the peer we aim to be."""


def _duration(value: float) -> str:
    return f"{value:.3g} s" if value >= 1 else f"{value * 1000:.3g} ms"


def print_table(comparisons: Iterable[Comparison]) -> None:
    print("| Work | Samplewise | Peer or baseline | Its time | Times as fast | Target |\n|---|--:|---|--:|--:|---|")
    for row in comparisons:
        ratio = row.peer / row.ours
        target = "" if row.target is None else f"{row.target:g}, {'met' if ratio >= row.target else '**missed**'}"
        speed = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
        cells = [row.work, _duration(row.ours), row.peer_name, _duration(row.peer), speed, target]
        print(f"| {' | '.join(cells)} |", flush=True)
