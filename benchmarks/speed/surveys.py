"""Importing a poll and asking for its trend, through HTTP: `python -m benchmarks.speed.surveys [ROWS ...]`.

The import is timed from the upload to the finished job, beside a bare insert of the same rows into one SQLite table.
The trend is timed beside svy, which is given the data in memory and computes no changes (`uv sync --group bench`).
"""

import json
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import psutil

from benchmarks.timing import Comparison, print_table, seconds
from tests.live import Site, finished

DESIGN = {"wave": "wave", "weights": "weight", "strata": "stratum", "clusters": "cluster"}
WAVES, STRATA, CLUSTERS, REGIONS = 20, 50, 2_000, 12
LARGE = 1_000_000


def simulated_poll(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    cluster = rng.integers(0, CLUSTERS, rows)
    return pd.DataFrame(
        {
            "wave": np.arange(rows) * WAVES // rows + 1,
            "stratum": cluster % STRATA,
            "cluster": cluster,
            "weight": rng.lognormal(0, 0.4, rows).round(4),
            "region": rng.integers(1, REGIONS + 1, rows),
            "sex": rng.choice(["F", "M"], rows),
            "age": rng.integers(18, 90, rows),
            **{f"q{number}": rng.integers(1, 6, rows) for number in range(1, 6)},
        }
    )


def once(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def bare_insert(file: Path) -> None:
    """One JSON document a row, in batches of 2,000, as durable as the site's own database."""
    database = sqlite3.connect(file.with_suffix(".sqlite3"))
    database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE answers (document TEXT)")
    for batch in pd.read_csv(file, chunksize=2_000):
        with database:
            database.executemany("INSERT INTO answers VALUES (?)", [[json.dumps(r)] for r in batch.to_dict("records")])
    database.close()


def svy_shares(data: pd.DataFrame) -> Callable[[], object]:
    import polars
    import svy

    design = svy.Design(stratum=("wave", "stratum"), psu="cluster", wgt="weight", singleton="center")
    sample = svy.Sample(polars.from_pandas(data), design)
    return lambda: sample.estimation.prop("q1", by="wave")


def compare(api: httpx.Client, folder: Path, rows: int) -> list[Comparison]:
    """The last is the same trend again."""
    data, file = simulated_poll(rows), folder / f"{rows}.csv"
    data.to_csv(file, index=False)
    survey = f"surveys/{api.post('surveys/', json={'name': str(rows)}).json()['id']}"

    def bring() -> None:
        job = finished(api, api.post(f"{survey}/imports/", data=DESIGN, files={"file": file.read_bytes()}))
        assert job["status"] == "done", job

    def trend(region: int) -> Callable[[], object]:
        asked = {"question": "q1", "where": f"region:{region}"}
        return lambda: api.get(f"{survey}/trend/", params=asked).raise_for_status()

    imported, inserted = once(bring), once(lambda: bare_insert(file))
    fresh = float(np.median([once(trend(region)) for region in range(1, REGIONS + 1)]))
    peer, judged = seconds(svy_shares(data), budget=5 if rows == LARGE else 1), rows == LARGE
    return [
        Comparison(f"Import {rows:,} rows", imported, "bare insert", inserted, 0.33 if judged else None),
        Comparison(f"Trend with a new filter, {rows:,} rows", fresh, "svy, in memory", peer, 4 if judged else None),
        Comparison(f"The same trend again, {rows:,} rows", seconds(trend(1)), "svy, in memory", peer, None),
    ]


def main(sizes: list[int]) -> None:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        api = site.start().member().api()
        first, *larger = (compare(api, Path(folder), rows) for rows in sizes)
        peak = max(peak_bytes(each.pid) for each in psutil.Process(site.process.pid).children(recursive=True))
    again = {"peer_name": f"itself at {sizes[0]:,} rows", "peer": first[-1].ours, "target": 0.5}
    print_table([*first, *(row for *others, last in larger for row in (*others, replace(last, **again)))])
    print(f"\nThe site's largest process peaked at {peak / 1e6:,.0f} MB.")


def peak_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [10_000, LARGE])
