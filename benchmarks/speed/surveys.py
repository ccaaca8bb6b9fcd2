"""Importing a poll, exporting it and asking for its trend, through HTTP. Arguments are other numbers of rows.

The import is timed from the upload to the finished job, beside a bare insert of the same rows into one SQLite table,
and the export beside a bare read of them. The trend is timed beside svy, which has the data in memory.
"""

import json
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import httpx
import numpy as np
import pandas as pd

from benchmarks.speed.memory import highest_so_far, watched
from benchmarks.timing import Comparison, once, print_table, seconds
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


def bare_insert(file: Path) -> None:
    """One JSON document a row, in batches of 2,000, as durable as the site's own database."""
    database = sqlite3.connect(file.with_suffix(".sqlite3"))
    database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE answers (document TEXT)")
    for batch in pd.read_csv(file, chunksize=2_000):
        with database:
            database.executemany("INSERT INTO answers VALUES (?)", [[json.dumps(r)] for r in batch.to_dict("records")])
    database.close()


def bare_read(file: Path) -> None:
    with closing(sqlite3.connect(file.with_suffix(".sqlite3"))) as database:
        for (document,) in database.execute("SELECT document FROM answers"):
            json.loads(document)


def svy_shares(data: pd.DataFrame) -> Callable[[], object]:
    import polars
    import svy

    design = svy.Design(stratum=("wave", "stratum"), psu="cluster", wgt="weight", singleton="center")
    sample = svy.Sample(polars.from_pandas(data), design)
    return lambda: sample.estimation.prop("q1", by="wave")


def compare(site: Site, api: httpx.Client, rows: int) -> list[Comparison]:
    """The last is the same trend again."""
    data, file = simulated_poll(rows), site.folder / f"{rows}.csv"
    data.to_csv(file, index=False)
    survey = f"surveys/{api.post('surveys/', json={'name': str(rows)}).json()['id']}"

    def bring() -> None:
        job = finished(api, api.post(f"{survey}/imports/", data=DESIGN, files={"file": file.read_bytes()}))
        assert job["status"] == "done", job

    def export() -> None:
        job = finished(api, api.post(f"{survey}/exports/", json={"format": "csv"}))
        assert job["status"] == "done", job

    def trend(region: int) -> Callable[[], object]:
        asked = {"question": "q1", "where": f"region:{region}"}
        return lambda: api.get(f"{survey}/trend/", params=asked).raise_for_status()

    imported, inserted = once(bring), once(lambda: bare_insert(file))
    with watched(site.process.pid) as megabytes:
        exported = once(export)
    read, export_work = once(lambda: bare_read(file)), f"Export {rows:,} responses as csv, in {max(megabytes):,} MB"
    fresh = float(np.median([once(trend(region)) for region in range(1, REGIONS + 1)]))
    peer, judged = seconds(svy_shares(data), budget=3 if rows == LARGE else 1), rows == LARGE
    return [
        Comparison(f"Import {rows:,} rows", imported, "bare insert", inserted, 0.33 if judged else None),
        Comparison(export_work, exported, "bare read", read, 0.33 if judged else None),
        Comparison(f"Trend with a new filter, {rows:,} rows", fresh, "svy, in memory", peer, 4 if judged else None),
        Comparison(f"The same trend again, {rows:,} rows", seconds(trend(1)), "svy, in memory", peer, None),
    ]


def main(sizes: list[int]) -> None:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        api = site.start().member().api()
        first, *larger = (compare(site, api, rows) for rows in sizes)
        peak = highest_so_far(site.process.pid)
    again = {"peer_name": f"itself at {sizes[0]:,} rows", "peer": first[-1].ours, "target": 0.5}
    print_table([*first, *(row for *others, last in larger for row in (*others, replace(last, **again)))])
    print(f"\nThe site's largest process peaked at {peak:,} MB.")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [10_000, LARGE])
