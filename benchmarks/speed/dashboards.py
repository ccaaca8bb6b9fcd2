"""How long the demo's dashboards and home page take to load, idle and while long jobs fill the workers."""

import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx
import numpy as np

from benchmarks.timing import Comparison, print_table, seconds
from tests.live import Site, finished
from tests.programs import eventually

CONNECTIONS = 6
"""As many as a browser opens."""
SLOW = {"column": "x", "statistic": "mean", "resamples": 1_000_000}


def load(web: httpx.Client, path: str) -> None:
    """The page, and then its tiles side by side."""
    tiles = re.findall(r'class="tile" hx-get="([^"]+)"', web.get(path).raise_for_status().text)
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        assert all("tile-finding" in reply.text for reply in pool.map(web.get, tiles))


def statuses(api: httpx.Client, jobs: list[int]) -> list[str]:
    return [api.get(f"jobs/{job}/").json()["status"] for job in jobs]


def fill_the_workers(api: httpx.Client) -> list[int]:
    """More bootstraps than there are workers. Returns once the long queue's are all at work."""
    rows = "x\n" + "\n".join(map(str, np.random.default_rng(1).lognormal(size=200_000)))
    upload = api.post("datasets/", files={"file": ("slow.csv", rows.encode())})
    finished(api, upload)
    workers = min(os.cpu_count() or 1, 4)
    body = {"method": "bootstrap", "params": SLOW, "dataset": upload.json()["id"]}
    jobs = [api.post("analyses/", json=body).raise_for_status().json()["job"] for _ in range(workers + 10)]
    eventually(lambda: statuses(api, jobs).count("running") > workers, seconds=180)
    return jobs


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        api = site.start("--demo").member("editor", "Demo").api()
        web = httpx.Client(base_url=site.url, follow_redirects=True, timeout=60, trust_env=False)
        web.get(site.member("viewer", "Demo").link)
        boards = api.get("dashboards/").json()["results"]
        pages = {"Home page": "/"} | {f"“{each['name']}”, all tiles": f"/dashboards/{each['id']}/" for each in boards}

        def timed() -> list[float]:
            return [seconds(partial(load, web, path), budget=1.5) for path in pages.values()]

        timed()  # Each of the web server's processes has its first request, and the estimates are cached.
        idle, jobs = timed(), fill_the_workers(api)
        busy = timed()
        assert "queued" in statuses(api, jobs), "The workers ran out of work before the timing ended."
        for job in jobs:
            api.post(f"jobs/{job}/cancel/")
    print_table(
        Comparison(f"{name}, with every worker busy", ours, "the same, idle", alone, None)
        for name, ours, alone in zip(pages, busy, idle, strict=True)
    )


if __name__ == "__main__":
    main()
