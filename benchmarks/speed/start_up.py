"""How long the command takes on a small file, and how soon a site that has run before is ready."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.timing import Comparison, once, print_table, seconds
from tests.live import SAMPLEWISE, Site

ROWS, STARTS = 200, 3


def commands(folder: Path) -> Iterator[Comparison]:
    np.savetxt(
        file := folder / "small.csv", np.random.default_rng(1).gamma(3, 2, ROWS), "%.3f", header="x", comments=""
    )

    def timed(*command: str | Path) -> float:
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True), budget=4)

    bare = timed(sys.executable, "-c", "import pandas, scipy.stats")
    for name in ("describe", "fit"):
        ours = timed(SAMPLEWISE, "analyze", name, file, "--column", "x")
        yield Comparison(
            f"`samplewise analyze {name}`, {ROWS} rows", ours, "importing pandas and scipy.stats", bare, 0.67
        )


def second_serve(folder: Path) -> Comparison:
    """Until it prints its address. The first start, which makes the database, is not counted."""
    times = []
    with Site(folder) as site:
        for _ in range(1 + STARTS):
            times.append(once(site.start))
            site.stop()
    return Comparison("A second `samplewise serve`, until ready", statistics.median(times[1:]), "the aim", 3, 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table([*commands(Path(scratch)), second_serve(Path(scratch))])
