"""Exporting a poll, through HTTP: `python -m benchmarks.speed.survey_exports [ROWS ...] [FORMAT ...]`.

Each export is timed from the request to the finished job, beside a bare read of the same answers: one JSON document a
row, fetched from one SQLite table and parsed. Memory is the most that a process of the site holds meanwhile.
"""

import json
import sqlite3
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import httpx
import psutil

from benchmarks.speed.surveys import DESIGN, bare_insert, once, simulated_poll
from benchmarks.timing import Comparison, print_table
from tests.live import Site
from tests.programs import eventually

FORMATS = ["csv", "parquet", "spss", "stata", "xlsx"]


def bare_read(file: Path) -> None:
    with closing(sqlite3.connect(file.with_suffix(".sqlite3"))) as database:
        for (document,) in database.execute("SELECT document FROM answers"):
            json.loads(document)


def run_job(api: httpx.Client, send: Callable[[], httpx.Response]) -> None:
    path = f"jobs/{send().raise_for_status().json()['job']}/"
    eventually(lambda: api.get(path).json()["status"] not in ("queued", "running"), seconds=1800)
    assert (job := api.get(path).json())["status"] == "done", job


def measured(site: Site, work: Callable[[], object]) -> tuple[float, int]:
    """Its seconds, and the peak in megabytes."""
    done, sizes = threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.2):
            with suppress(psutil.NoSuchProcess):
                sizes.extend(each.memory_info().rss for each in psutil.Process(site.process.pid).children(True))

    threading.Thread(target=watch, daemon=True).start()
    taken = once(work)
    done.set()
    return taken, max(sizes) // 2**20


def compare(site: Site, api: httpx.Client, rows: int, formats: list[str]) -> Iterator[Comparison]:
    file = site.folder / f"{rows}.csv"
    simulated_poll(rows).to_csv(file, index=False)
    bare_insert(file)
    survey = f"surveys/{api.post('surveys/', json={'name': str(rows)}).json()['id']}"
    run_job(api, partial(api.post, f"{survey}/imports/", data=DESIGN, files={"file": file.read_bytes()}))
    bare = once(partial(bare_read, file))
    for name in formats:
        ask = partial(api.post, f"{survey}/exports/", json={"format": name})
        taken, peak = measured(site, partial(run_job, api, ask))
        work = f"Export {rows:,} responses as {name}, in {peak:,} MB"
        yield Comparison(work, taken, "bare read", bare, 0.33 if name == "csv" else None)


def main(arguments: list[str]) -> None:
    sizes = [int(each) for each in arguments if each.isdecimal()] or [10_000, 100_000]
    formats = [each for each in arguments if not each.isdecimal()] or FORMATS
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        api = site.start().member().api()
        print_table(row for rows in sizes for row in compare(site, api, rows, formats))


if __name__ == "__main__":
    main(sys.argv[1:])
