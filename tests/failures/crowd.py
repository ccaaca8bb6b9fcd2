"""Inspectors and respondents who keep sending to a live site, each thing until it is acknowledged."""

import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from uuid import UUID

import httpx

from tests.live import finished
from tests.programs import eventually
from tests.qc.inspecting import table
from tests.surveys.openrosa.phone import entries, filled, multipart
from tests.surveys.samples import QUESTIONS, small_xlsform

KINDS = ("item", "api", "web", "device")
PAUSE = 1


def photo(number):
    return b"%08d" % number * 2000


class Crowd:
    """Every thing has a number of its own, which is both its key and its content."""

    def __init__(self, site, api):
        self.api, self.web = api, httpx.Client(base_url=site.url, timeout=60, trust_env=False)
        self.acknowledged, self.refusals = defaultdict(list), {}
        self.pause, self._numbers, self._leaving = PAUSE, count(100), threading.Event()

        form = small_xlsform([QUESTIONS[0], QUESTIONS[3]])
        self.survey = api.post("surveys/", data={"name": "Poll"}, files={"xlsform": ("f.xlsx", form)}).json()["id"]
        self.wave = api.post(f"surveys/{self.survey}/waves/", json={"name": "Spring"}).json()["id"]
        self.link = api.post(f"waves/{self.wave}/public-links/", json={"name": "Web"}).json()["url"]
        self.device = api.post(f"waves/{self.wave}/devices/", json={"name": "Tablet"}).json()["url"]
        (self.form,) = entries(self.web.get(f"{self.device}/formList"))
        self.shared_lot = self.lot("Shared", self.plan(2000))

    def plan(self, items):
        """It accepts at that many good items."""
        body = {"name": str(items), "method": "evaluate_plan", "params": table((items, 0, 1))}
        queued = self.api.post("plans/", json=body)
        assert finished(self.api, queued)["status"] == "done"
        return queued.json()["id"]

    def lot(self, code, plan):
        lot = {"code": code, "part": "Valve", "supplier": "Nordic", "size": 200_000, "plan": plan}
        return self.api.post("lots/", json=lot).json()["id"]

    def __enter__(self):
        self._given_up = None
        self._pool = ThreadPoolExecutor(2 * len(KINDS))
        self._people = [self._pool.submit(self._keep_sending, kind) for kind in KINDS * 2]
        return self

    def __exit__(self, failure, *more):
        self._given_up = failure
        self._leaving.set()
        self._pool.shutdown()
        for person in () if failure else self._people:
            person.result()

    def gets_through(self, then=lambda: None):
        """Wait until each kind has had three more acknowledged, and call `then` while all are sending flat out."""
        before, self.pause = {kind: len(self.acknowledged[kind]) for kind in KINDS}, 0

        def moved():
            for person in self._people:
                assert not person.done(), person.result()
            return all(len(self.acknowledged[kind]) >= before[kind] + 3 for kind in KINDS)

        eventually(moved, seconds=180)
        then()
        self.pause = PAUSE

    def _keep_sending(self, kind):
        while not self._leaving.wait(self.pause):
            number = next(self._numbers)
            for _ in range(1 + (number % 3 == 0)):  # As if the reply had been lost.
                getattr(self, f"_{kind}")(number)
            self.acknowledged[kind].append(number)

    def _item(self, number):
        body = {"key": str(UUID(int=number)), "defects": 0}
        self._post("item", self.api, f"lots/{self.shared_lot}/items/", json=body)

    def _api(self, number):
        body = {"key": str(UUID(int=number)), "answers": {"trust": "yes", "age": number}}
        self._post("api", self.api, f"waves/{self.wave}/responses/", json=body)

    def _web(self, number):
        own = self._post("web", self.web, self.link, data={"key": UUID(int=number)}).headers["Location"]
        for name, answer in {"trust": "yes", "age": number}.items():
            self._post("web", self.web, own, data={"page": name, f"answer:{name}": answer})
        self._post("web", self.web, own, data={"do": "finish"})

    def _device(self, number):
        xml = filled(self.form, number).replace("<about><age>40</age><moved/></about>", f"<age>{number}</age>")
        body, content_type = multipart(xml, {"photo.jpg": photo(number)})
        self._post(
            "device", self.web, f"{self.device}/submission", content=body, headers={"Content-Type": content_type}
        )

    def _post(self, kind, client, address, **body):
        """Only a dead connection or a 503 is a reason to send it again. Any other refusal is a fault."""
        while not self._given_up:
            try:
                reply = client.post(address, **body)
                if reply.status_code != 503:
                    assert reply.status_code in (200, 201, 302), reply.text
                    return reply
                self.refusals[kind] = reply
            except httpx.TransportError:
                pass
            time.sleep(0.2)
        raise TimeoutError
