"""200 respondents and 20 inspectors at once, beside a bare one-row DRF insert.

Every client sends again as soon as it has its reply. Both stacks sync each commit to disk, and the bare insert is a
route added to the same web server. The clients share the machine with the site.
"""

import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import httpx
import psycopg

from benchmarks.speed.load_clients import Client, Tally, Task, under_load
from benchmarks.verdicts import verdict
from tests.live import SAMPLEWISE, Site, finished
from tests.postgres import postgres_server
from tests.programs import eventually, kill_family
from tests.qc.inspecting import table
from tests.redis_server import redis_server
from tests.surveys.samples import small_xlsform

RESPONDENTS, INSPECTORS, SECONDS, JOBS = 200, 20, 8, 24
NAMES = [f"question_{number}" for number in range(20)]
QUESTIONS = [
    ["begin_group", "page", "Your city", "", "", "", "field-list"],
    *(["select_one scale", name, f"How is {name} run?", "yes"] for name in NAMES),
    ["end_group"],
]
JOB = {"method": "sequential_plan", "params": {"p1": 0.001, "p2": 0.002, "alpha": 0.05, "beta": 0.1}}


def answers() -> dict[str, str]:
    return dict(zip(NAMES, random.choices("1238", k=len(NAMES)), strict=True))


class Field:
    """A wave and a lot for each inspector, with the keys of all that was acknowledged."""

    def __init__(self, site: Site, api: httpx.Client) -> None:
        self.site, self.api, self.responses, self.items = site, api, [], []
        form = {"xlsform": ("form.xlsx", small_xlsform(QUESTIONS))}
        self.survey = api.post("surveys/", data={"name": "Poll"}, files=form).json()["id"]
        self.wave = api.post(f"surveys/{self.survey}/waves/", json={"name": "Spring"}).json()["id"]
        self.link = urlsplit(api.post(f"waves/{self.wave}/public-links/", json={"name": "Web"}).json()["url"]).path
        plan = api.post("plans/", json={"name": "Long", "method": "evaluate_plan", "params": table((2000, 0, 1))})
        assert finished(api, plan)["status"] == "done"
        lot = {"part": "Valve", "supplier": "Nordic", "size": 10_000, "plan": plan.json()["id"]}
        self.lots = [api.post("lots/", json=lot | {"code": str(at)}).json()["id"] for at in range(INSPECTORS)]

    async def bare(self, client: Client) -> None:
        await client.api("bare/", {"key": str(uuid4()), "defects": 0})

    async def barer(self, client: Client) -> None:
        await client.api("barer/", {"key": str(uuid4()), "defects": 0})

    async def by_api(self, client: Client) -> None:
        await client.api(f"waves/{self.wave}/responses/", {"key": (key := uuid4().hex), "answers": answers()})
        self.responses.append(key)

    async def on_the_web(self, client: Client) -> None:
        own = await client.submit(self.link, {"key": (key := uuid4().hex)})
        await client.submit(own, {"page": "page"} | {f"answer:{name}": code for name, code in answers().items()})
        await client.submit(own, {"do": "finish"})
        self.responses.append(key)

    def inspector(self, lot: int) -> Task:
        async def log(client: Client) -> None:
            await client.api(f"lots/{lot}/items/", {"key": (key := uuid4().hex), "defects": 0})
            self.items.append(key)

        return log

    def load(self, respondent: Task, seconds: float = SECONDS) -> Tally:
        inspectors = [respondent if respondent in (self.bare, self.barer) else self.inspector(lot) for lot in self.lots]
        token = self.api.headers["Authorization"].removeprefix("Bearer ")
        return under_load(self.site.port, token, [respondent] * RESPONDENTS + inspectors, seconds)

    def column(self, sql: str) -> list:
        url = self.site.environment["DATABASE_URL"]
        database = psycopg.connect(url) if url else sqlite3.connect(self.site.folder / "data/samplewise.sqlite3")
        with closing(database):
            return [value for (value,) in database.execute(sql)]

    def database_bytes(self) -> int:
        if self.site.environment["DATABASE_URL"]:
            return self.column("SELECT pg_database_size(current_database())")[0]
        return self.column("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0]

    def snapshot_bytes(self) -> int:
        self.api.get(f"surveys/{self.survey}/trend/", params={"question": NAMES[0]}).raise_for_status()
        return (self.site.folder / "data/files" / self.column("SELECT file FROM waves_snapshot")[0]).stat().st_size

    def check_nothing_is_lost(self) -> None:
        whole = "interviews_response JOIN interviews_revision ON response_id = interviews_response.id"
        for rows, acknowledged in ((whole, self.responses), ("lots_item", self.items)):
            stored = [str(key).replace("-", "") for key in self.column(f"SELECT key FROM {rows}")]
            assert sorted(stored) == sorted(acknowledged), f"{len(stored)} stored of {len(acknowledged)}"
        assert self.column("SELECT counted FROM waves_wave") == [len(self.responses)]
        assert self.column("SELECT sum(n) FROM lots_lot") == [len(self.items)]


def batch_seconds(api: httpx.Client, jobs: int) -> float:
    """From the first request to the end of the last job. It looks seldom, since looking takes a worker's core."""
    began = datetime.now(UTC)
    for _ in range(jobs):
        api.post("plans/", json=JOB | {"name": uuid4().hex}).raise_for_status()
    batch = [{"finished_at": None}]
    while not all(job["finished_at"] for job in batch):
        time.sleep(1)
        batch = api.get("jobs/", params={"limit": jobs}).json()["results"]
    assert {job["status"] for job in batch} == {"done"}
    return (max(datetime.fromisoformat(job["finished_at"]) for job in batch) - began).total_seconds()


@contextmanager
def running(site: Site, *command: str | Path) -> Iterator[None]:
    process = subprocess.Popen(command, env=site.environment)
    try:
        yield
    finally:
        kill_family(process.pid)
        process.wait()


def measure(stack: str, **settings: str) -> None:
    def is_up() -> bool:
        with suppress(httpx.TransportError):
            return api.get("status/").is_success
        return False

    def add_a_worker(number: int) -> None:
        processes.enter_context(running(site, SAMPLEWISE, "worker"))
        eventually(lambda: api.get("status/").json()["queues"][0]["workers"] == number)
        batch_seconds(api, 2)

    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), **settings) as site, ExitStack() as processes:
        api = site.member().api()
        processes.enter_context(
            running(site, sys.executable, "-m", "benchmarks.speed.bare_site", "web", f"--port={site.port}")
        )
        eventually(is_up)
        add_a_worker(1)
        field = Field(site, api)
        for warming in (field.bare, field.by_api, field.on_the_web):
            field.load(warming, 0.5)
        barer = field.load(field.barer, SECONDS / 2)
        bare, empty, earlier = field.load(field.bare), field.database_bytes(), len(field.responses)
        by_api = field.load(field.by_api)
        # The items of that run are counted in, about one to ten responses, so the figure errs on the high side.
        per_response = (field.database_bytes() - empty) / (len(field.responses) - earlier)
        on_the_web = field.load(field.on_the_web, SECONDS / 2)
        field.check_nothing_is_lost()
        snapshot = field.snapshot_bytes() / len(field.responses)
        one = batch_seconds(api, JOBS)
        add_a_worker(2)
        two = batch_seconds(api, JOBS)

    print(
        f"| On {stack} | Requests a second | 99th percentile | Against the baseline | Target |\n|---|--:|--:|--:|---|"
    )
    loads = {
        "A bare one-row DRF insert": bare,
        "The same with our token check": barer,
        "Responses by API, and items": by_api,
        "Web pages, and items": on_the_web,
    }
    for name, tally in loads.items():
        share = tally.rate / bare.rate
        judged = " | " if tally is bare or tally is barer else f"{share:.2f} | {verdict('0.5', 0.5 / share)}"
        print(f"| {name}, on {stack} | {tally.rate:,.0f} | {tally.p99 * 1000:,.0f} ms | {judged} |")
    print(f"| Two workers against one, on {stack} | | | {one / two:.2f} | {verdict('1.7', 1.7 * two / one)} |\n")
    print(f"A response of {len(NAMES)} answers takes {per_response:,.0f} bytes, and {snapshot:.0f} in its snapshot.\n")


def main() -> None:
    measure("SQLite", DATABASE_URL="", REDIS_URL="")
    with postgres_server(fsync=True) as database, redis_server() as queue:
        measure("PostgreSQL and Redis", DATABASE_URL=database, REDIS_URL=queue)


if __name__ == "__main__":
    main()
