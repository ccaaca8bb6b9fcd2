import pytest


@pytest.fixture
def rejected(plant, inspector):
    lot = plant.lot(plant.plan(), code="R1")
    inspector.log(lot, 1, 1)
    return f"lots/{lot['id']}/"


def test_a_concession_is_signed_off_and_never_rewrites_the_verdict(plant, inspector, rejected):
    proposed = inspector.call(f"{rejected}dispositions/", {"action": "concession", "reason": "Cosmetic"})
    sign = f"{rejected}dispositions/{proposed['dispositions'][0]['id']}/sign/"
    assert proposed["disposition"] == ""
    assert len(plant.get("lots/?show=attention")["results"]) == 1
    inspector.call(sign, status=403)

    signed = plant.call(sign)
    assert (signed["decision"], signed["disposition"]) == ("reject", "concession")
    assert (signed["dispositions"][0]["by"], signed["dispositions"][0]["signed_by"]) == ("collector", "editor")
    assert plant.get("lots/?show=attention")["results"] == []


def test_a_disposition_needs_a_verdict_and_a_reason(plant, rejected):
    assert plant.call(f"{rejected}dispositions/", {"action": "scrap", "reason": " "}, status=400)["field"] == "reason"
    plant.call(f"lots/{plant.lot(plant.plan())['id']}/dispositions/", {"action": "scrap", "reason": "Ugly"}, status=409)


def test_a_later_disposition_replaces_the_earlier_which_stays_on_record(plant, rejected):
    for action in ("sort", "scrap", "scrap"):
        state = plant.call(f"{rejected}dispositions/", {"action": action, "reason": "So"})

    assert [(each["action"], bool(each["lapsed_at"])) for each in state["dispositions"]] == [
        ("sort", True),
        ("scrap", False),
    ]


def test_a_reworked_lot_comes_back_once_as_a_linked_lot(plant, inspector, rejected):
    inspector.call(f"{rejected}resubmit/", {"size": 990}, status=409)
    first = plant.call(f"{rejected}dispositions/", {"action": "rework", "reason": "Burrs"})
    again = inspector.call(f"{rejected}resubmit/", {"size": 990})

    assert (again["code"], again["resubmits"], again["n"]) == ("R1", first["id"], 0)
    assert inspector.call(f"{rejected}resubmit/", {"size": 990}) == again
    assert inspector.log(again, 0, 0, 0)["decision"] == "accept"
    assert plant.get(rejected)["decision"] == "reject"


def test_a_mean_that_rejected_a_lot_is_judged_again_when_it_comes_back(plant):
    plant.part({"name": "Fill", "kind": "measurement"}, plans={"": plant.plan()})
    mean = plant.plan({"mean_good": 500, "mean_bad": 498, "sigma": 2}, "variables_plan", name="Mean")
    lot, short = plant.lot(mean), {"observations": {"Fill": 480}}
    assert plant.log(lot, short)["decision"] == "reject"
    plant.call(f"lots/{lot['id']}/dispositions/", {"action": "rework", "reason": "Top up"})

    assert plant.log(plant.call(f"lots/{lot['id']}/resubmit/", {"size": 1000}), short)["decision"] == "reject"
