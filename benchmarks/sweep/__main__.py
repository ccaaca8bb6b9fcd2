"""Times every feature through every interface, at its usual size and at ten times that."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.sweep.measuring import measure_area
from benchmarks.sweep.ranking import TIMES, ranked, summary, whole_list

AREAS = ("routes", "methods")


def main() -> None:
    # As on the site's workers. It also leaves each of the two processes a core.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        begun = [[pool.submit(measure_area, area, scale) for area in AREAS] for scale in (TIMES, 1)]
        large, usual = ({name: cost for area in size for name, cost in area.result().items()} for size in begun)
    found = ranked(usual, large)
    whole_list(*found).to_csv(Path(__file__).with_name("all.tsv"), sep="\t", index=False, float_format="%.4g")
    print(summary(*found))


if __name__ == "__main__":
    main()
