"""One site under load, whose parts are killed in turn. It has database and Redis servers of its own."""

import os
import signal
import time
from contextlib import ExitStack, contextmanager
from uuid import UUID, uuid4

import httpx
import psutil
import pytest

from tests.failures.crowd import KINDS, Crowd, photo
from tests.live import Site, finished
from tests.postgres import Postgres
from tests.programs import eventually, kill_family
from tests.qc.inspecting import table
from tests.redis_server import Redis
from tests.surveys.samples import poll

ROWS = 240


def parts_of(site):
    """The web server and the workers. They are forks of `serve`, so only a listening socket tells them apart."""
    parts = {"web": [], "workers": []}
    for part in psutil.Process(site.process.pid).children():
        if children := part.children():
            listens = any(each.status == psutil.CONN_LISTEN for each in children[0].net_connections())
            parts["web" if listens else "workers"].append(part)
    return parts


@contextmanager
def frozen(processes):
    for each in processes:
        each.suspend()
    yield
    for each in processes:
        each.resume()


@contextmanager
def import_under_way(site, api):
    """It cannot end within the block, where its file is a pipe that nobody writes to. Afterwards it must."""
    survey = api.post("surveys/", json={"name": uuid4().hex}).json()["id"]
    uploads = site.folder / "data/files/uploads"
    eventually(lambda: len(parts_of(site)["workers"]) == 2)
    workers = parts_of(site)["workers"]
    with frozen(workers):
        earlier = set(uploads.glob("*/*"))
        sent = {"file": ("poll.csv", poll([2020], ROWS).to_csv(index=False))}
        queued = api.post(f"surveys/{survey}/imports/", data={"wave": "year"}, files=sent)
        assert queued.status_code == 202, queued.text
        (file,) = set(uploads.glob("*/*")) - earlier
        whole = file.rename(site.folder / "whole")
        os.mkfifo(file)
        pipe = os.open(file, os.O_RDWR)

    def readers():
        family = [(worker, each) for worker in workers for each in worker.children()]
        return [worker for worker, each in family if _has_open(each, file)]

    (worker,) = eventually(readers, seconds=180)
    content = whole.read_bytes()
    whole.replace(file)
    yield worker
    os.write(pipe, content)
    os.close(pipe)
    assert finished(api, queued)["status"] == "done"
    assert [wave["responses"] for wave in api.get(f"surveys/{survey}/waves/").json()["results"]] == [ROWS]


def _has_open(process, file):
    folder = f"/proc/{process.pid}/fd"
    return any(os.path.realpath(each) == str(file) for each in os.scandir(folder))


def lose_redis(crowd, redis):
    api, plan = crowd.api, crowd.plan(1)

    def decide_a_lot():
        """Its verdict queues a job."""
        lot, began = crowd.lot(uuid4().hex, plan), time.monotonic()
        assert api.post(f"lots/{lot}/items/", json={"key": str(uuid4()), "defects": 0}).json()["decision"] == "accept"
        queued = api.post("plans/", json={"name": uuid4().hex, "method": "evaluate_plan", "params": table((1, 0, 1))})
        return time.monotonic() - began, queued

    redis.process.send_signal(signal.SIGSTOP)
    # Whatever waited for a silent Redis would take its time-out of 2 s, every time.
    eventually(lambda: decide_a_lot()[0] < 1.5)
    crowd.gets_through(then=redis.kill)
    queued = decide_a_lot()[1]
    crowd.gets_through()
    assert "Redis does not answer" in api.get("status/").json()["faults"][0]
    redis.start()
    assert finished(api, queued)["status"] == "done"


def lose_postgres(site, crowd, postgres, signed_in):
    with import_under_way(site, crowd.api):
        crowd.gets_through(then=postgres.kill)
        eventually(lambda: crowd.refusals.keys() == set(KINDS))
        for reply in [*crowd.refusals.values(), signed_in.get("/")]:
            assert (reply.status_code, "database does not answer" in reply.text) == (503, True)
        assert crowd.refusals["api"].json()["code"] == "unavailable"
        assert "<OpenRosaResponse" in crowd.refusals["device"].text
        assert signed_in.get("/healthz").status_code == 503
        postgres.start()
        crowd.gets_through()
    assert signed_in.get("/").status_code == 200


def listed(api, path):
    page = api.get(path, params={"limit": 1000}).json()
    assert page["next"] is None
    return page["results"]


def assert_each_is_stored_once(crowd):
    api, sent = crowd.api, crowd.acknowledged
    items = listed(api, f"lots/{crowd.shared_lot}/items/")
    assert sorted(UUID(item["key"]).int for item in items) == sorted(sent["item"])
    assert sorted(item["number"] for item in items) == list(range(1, len(items) + 1))
    assert api.get(f"lots/{crowd.shared_lot}/").json()["n"] == len(items)

    responses = listed(api, f"waves/{crowd.wave}/responses/")
    assert sorted(each["answers"]["age"] for each in responses) == sorted(sent["api"] + sent["web"] + sent["device"])
    assert {each["revision"] for each in responses} == {1}
    assert api.get(f"waves/{crowd.wave}/").json()["responses"] == len(responses)
    assert listed(api, f"waves/{crowd.wave}/public-links/")[0]["started"] == len(sent["web"])
    for response in responses:
        if (number := response["answers"]["age"]) in sent["device"]:
            (file,) = listed(api, f"responses/{response['id']}/attachments/")
            assert api.get(f"attachments/{file['id']}/").content == photo(number)


@pytest.mark.database
@pytest.mark.skipif(not psutil.LINUX, reason="it looks into /proc")
def test_what_was_acknowledged_is_stored_once_and_jobs_finish_whatever_is_killed(tmp_path):
    with ExitStack() as stack:
        settings, large = {"SAMPLEWISE_JOB_SILENCE_SECONDS": "5"}, bool(os.environ.get("TEST_DATABASE_URL"))
        if large:
            postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            settings |= {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        site = stack.enter_context(Site(tmp_path, **settings)).start()
        member = site.member()

        with Crowd(site, member.api()) as crowd:
            with import_under_way(site, crowd.api) as worker:
                crowd.gets_through(then=lambda: kill_family(parts_of(site)["web"][0].pid))
                crowd.gets_through(then=lambda: kill_family(worker.pid))
            if large:
                (signed_in := httpx.Client(base_url=site.url, timeout=60, trust_env=False)).get(member.link)
                parts = parts_of(site)
                lose_redis(crowd, redis)
                lose_postgres(site, crowd, postgres, signed_in)
                assert parts_of(site) == parts, "A process did not ride it out"
            crowd.gets_through()

        assert_each_is_stored_once(crowd)
        eventually(lambda: {job["status"] for job in listed(crowd.api, "jobs/")} == {"done"}, seconds=180)
