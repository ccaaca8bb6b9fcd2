from uuid import uuid4

import pytest

from qc.lots.models import DefectTally
from tests.browsing import inputs_of


@pytest.fixture
def lot(plant):
    plant.part(types={"Crack": "critical", "Dent": "major"})
    return plant.lot(plant.plan())


def correct(who, lot, number, *, status=None, **said):
    key = next(item["key"] for item in who.items(lot) if item["number"] == number)
    if not said:
        return who.call(f"lots/{lot['id']}/items/{key}/undo/", {}, status=status)
    return who.call(f"lots/{lot['id']}/items/{key}/", said | {"reason": "Slip"}, method="put", status=status)


def review(who, state, outcome, status=None):
    return who.call(f"lots/{state['id']}/corrections/{state['corrections'][-1]['id']}/{outcome}/", status=status)


def brief(state):
    return state["status"], state["decision"], state["n"], state["defects"]


def test_an_undone_item_stays_on_record_and_later_ones_move_up(inspector, lot):
    first = {"key": str(uuid4()), "defects": 1}
    inspector.log(lot, first, 0)
    state = correct(inspector, lot, 1)

    assert brief(state) == ("open", "continue", 1, 0)
    assert state["corrections"][0]["before"]["defects"] == 1
    assert inspector.call(f"lots/{lot['id']}/items/{first['key']}/undo/", {}) == state
    assert inspector.log(lot, first)["n"] == 1
    assert [item["number"] for item in inspector.items(lot)] == [None, 1]
    assert not DefectTally.objects.exists()


def test_a_correction_that_changes_the_verdict_waits_for_an_editor(plant, inspector, lot):
    inspector.log(lot, 0, 1, 1)
    held = correct(inspector, lot, 3, defects=0)

    assert brief(held) == ("held", "reject", 3, 2)
    assert correct(inspector, lot, 3, defects=0) == held
    inspector.log(lot, 0, status=409)
    correct(inspector, lot, 1, status=409)
    review(inspector, held, "confirm", status=403)
    assert brief(review(plant, held, "confirm")) == ("open", "continue", 3, 1)
    assert inspector.log(lot, 0, 0) == {"decision": "accept", "n": 5, "defects": 1}


def test_a_declined_correction_changes_nothing(plant, inspector, lot):
    inspector.log(lot, 1, 1)
    held = correct(inspector, lot, 2)

    assert brief(review(plant, held, "decline")) == ("decided", "reject", 2, 2)
    review(plant, held, "confirm", status=409)
    assert [item["number"] for item in plant.items(lot)] == [1, 2]


def test_a_correction_can_bring_the_verdict_forward(plant, lot):
    plant.log(lot, 1, 0, 0, 1)
    plant.call(f"lots/{lot['id']}/dispositions/", {"action": "scrap", "reason": "Bad"})
    state = review(plant, correct(plant, lot, 1, defects=0), "confirm")

    assert (*brief(state), state["disposition"]) == ("decided", "accept", 3, 0, "")
    assert len(plant.items(lot)) == 4


def test_no_correction_accepts_a_lot_in_which_a_critical_defect_was_seen(plant, lot):
    plant.log(lot, 1, 0, 0, {"defect_types": {"Crack": 1}})

    assert brief(correct(plant, lot, 1, defects=0)) == ("decided", "reject", 4, 1)


def test_an_inspector_changes_only_their_own_items(plant, inspector, lot):
    plant.log(lot, 1)

    correct(inspector, lot, 1, status=403)


def test_the_correction_form_starts_from_the_item_and_reads_a_decimal_comma(plant, pages_as, editor):
    plant.part({"name": "Bore", "kind": "measurement", "upper": 10.1}, types={"Dent": "major"})
    lot, pages = plant.lot(plant.plan()), pages_as(editor)
    plant.log(lot, {"observations": {"Bore": 100.4}, "defect_types": {"Dent": 1}, "serial": "S1"})
    path = f"/lots/{lot['id']}/items/{plant.items(lot)[0]['key']}/"
    sent = inputs_of(pages.get(path).text) | {"defects": 0, "reason": "Typing slip"}
    bore = next(name for name in sent if name.startswith("observed"))

    assert "Give a number" in pages.post(path, sent | {bore: "ten"}).text
    record = pages.post(path, sent | {bore: "10,04"}, follow=True).text
    item = plant.items(lot)[0]
    assert (item["observations"], item["serial"], item["defects"]) == ({"Bore": 10.04}, "S1", 1)
    assert "Bore 100.4" in record
