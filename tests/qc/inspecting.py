"""Plans, lots and items made through the API, as briefly as a test can say them."""

from base64 import b64decode
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile

WALD = {"p1": 0.1, "p2": 0.2, "alpha": 0.1, "beta": 0.1, "model": "poisson", "boundaries": "wald"}
PNG = b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==")


def table(*rows):
    return {"limits": [dict(zip(("n", "accept", "reject"), row, strict=True)) for row in rows]}


# Rejects at the second defective item. Accepts at item 3 with none, or at item 5 with one.
SHORT = table((1, None, 2), (2, None, 2), (3, 0, 2), (4, 0, 2), (5, 1, 2))


class Plant:
    def __init__(self, api, run_jobs):
        self.api, self.run_jobs = api, run_jobs

    def call(self, path, body=None, *, status=None, method="post"):
        reply = getattr(self.api, method)(f"/api/v1/{path}", body, format="json")
        assert reply.status_code == status if status else reply.status_code < 300, reply.content
        return reply.json() if reply.content else None

    def get(self, path):
        return self.call(path, method="get")

    def plan(self, params=SHORT, method="evaluate_plan", name="Short"):
        plan = self.call("plans/", {"name": name, "method": method, "params": params})["id"]
        self.run_jobs()
        return plan

    def part(self, *characteristics, name="Valve", types=(), plans=()):
        part = self.call("parts/", {"name": name})["id"]
        for each in characteristics:
            self.call(f"parts/{part}/characteristics/", each)
        for each, severity in dict(types).items():
            self.call(f"parts/{part}/defect-types/", {"name": each, "severity": severity})
        for severity, plan in dict(plans).items():
            self.call(f"parts/{part}/assignments/", {"plan": plan, "severity": severity})
        return part

    def lot(self, plan=None, *, status=None, **given):
        new = {"code": uuid4().hex[:8], "part": "Valve", "supplier": "Nordic", "size": 1000, "plan": plan}
        return self.call("lots/", new | given, status=status)

    def log(self, lot, *items, status=None):
        """Each item is its number of defects, or a whole body. Returns the last reply."""
        for item in items:
            body = {"key": str(uuid4())} | (item if isinstance(item, dict) else {"defects": item})
            reply = self.call(f"lots/{lot['id']}/items/", body, status=status)
        return reply

    def items(self, lot):
        return self.get(f"lots/{lot['id']}/items/")["results"][::-1]

    def photograph(self, lot, content):
        """Attach a photo to the lot's first item."""
        path = f"/api/v1/lots/{lot['id']}/items/{self.items(lot)[0]['key']}/photo/"
        return self.api.post(path, {"photo": SimpleUploadedFile("photo.html", content)}, format="multipart")

    def state(self, lot):
        return self.get(f"lots/{lot['id']}/")
