"""A manager makes a plan and an inspector takes lots to their verdicts, through the API of a running site."""

from uuid import uuid4

import pytest

from tests.live import finished
from tests.qc.inspecting import WALD


def test_walds_lines_accept_at_item_22_without_a_defect_and_at_29_with_one(site):
    manager = site.member()
    managers, inspectors = manager.api(), site.member("collector", manager.team).api()
    queued = managers.post("plans/", json={"name": "Castings", "method": "sequential_plan", "params": WALD})
    assert finished(managers, queued)["status"] == "done"
    plan = managers.get(f"plans/{queued.json()['id']}/").json()
    assert plan["meets_risks"] is False
    assert plan["result"]["values"]["consumer_risk"] == pytest.approx(0.1046, abs=5e-5)

    for code, counts in {"A": [0] * 22, "B": [1] + [0] * 28}.items():
        new = {"code": code, "part": "Casting", "supplier": "Nordic", "size": 2000, "plan": plan["id"]}
        lot = inspectors.post("lots/", json=new).json()
        assert (lot["decision"], lot["n"], lot["defects"]) == ("continue", 0, 0)
        items = [{"key": str(uuid4()), "defects": count} for count in counts]
        *earlier, last = [inspectors.post(f"lots/{lot['id']}/items/", json=item).json() for item in items]

        assert {reply["decision"] for reply in earlier} == {"continue"}
        assert last == {"decision": "accept", "n": len(counts), "defects": sum(counts)}
        assert inspectors.post(f"lots/{lot['id']}/items/", json=items[-1]).json() == last
        assert inspectors.post(f"lots/{lot['id']}/items/", json=items[-1] | {"key": str(uuid4())}).status_code == 409
        assert inspectors.get(f"lots/{lot['id']}/").json().items() >= last.items()
