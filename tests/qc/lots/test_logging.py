import random
from uuid import uuid4

import pytest

from qc.lots.draws import _shuffled
from qc.lots.models import DefectTally, Item
from samplewise.audit.models import Entry
from tests.qc.inspecting import WALD, table

BORE = {"name": "Bore", "kind": "measurement", "unit": "mm", "lower": 9.9, "upper": 10.1}
THREAD = {"name": "Thread", "kind": "pass_fail"}
PITS = {"name": "Pits", "kind": "count", "severity": "minor"}


def test_a_resend_stores_nothing_and_other_content_under_its_key_is_a_conflict(plant):
    lot, item = plant.lot(plant.plan()), {"key": str(uuid4()), "defects": 1}

    assert plant.log(lot, item, item) == {"decision": "continue", "n": 1, "defects": 1}
    plant.log(lot, item | {"defects": 0}, status=409)
    assert len(plant.items(lot)) == Entry.objects.filter(action="item.logged").count() == 1
    assert Entry.objects.get(action="item.logged").subject_id == Item.objects.get().pk


@pytest.mark.parametrize(
    "said", [{}, {"defects": None}, {"defects": ""}, {"defects": -1}, {"defects": 0.5}, {"defects": 2}]
)
def test_a_blank_or_impossible_result_is_never_a_pass(plant, said):
    lot = plant.lot(plant.plan())

    assert plant.log(lot, said, status=400)["field"] == "defects"
    assert plant.state(lot)["n"] == 0


def test_counted_defects_can_jump_over_the_reject_line(plant):
    # Wald's reject line starts at 3.17 + 0.144 n.
    assert plant.log(plant.lot(plant.plan(WALD, "sequential_plan")), 3, 2) == {
        "decision": "reject",
        "n": 2,
        "defects": 5,
    }


def test_a_double_plan_decides_only_at_the_end_of_each_sample(plant):
    plan = plant.plan(table((3, 0, 2), (6, 1, 2)))

    assert plant.log(plant.lot(plan), 1, 1)["decision"] == "continue"
    assert plant.log(plant.lot(plan), 1, 0, 0, 0, 0, 0)["decision"] == "accept"


@pytest.mark.parametrize(("reading", "defects"), [(9.9, 0), (10.1, 0), (9.89, 1), (10.11, 1), (0, 1)])
def test_a_reading_outside_its_limits_makes_the_item_defective_whatever_was_tapped(plant, reading, defects):
    plant.part(BORE, THREAD)
    lot = plant.lot(plant.plan())

    assert plant.log(lot, {"defects": 0, "observations": {"bore": reading}})["defects"] == defects
    assert plant.items(lot)[0]["observations"] == {"Bore": reading, "Thread": True}


@pytest.mark.parametrize(
    "said",
    [
        {"defects": 0},
        {"defects": 0, "observations": {"Bore": None}},
        {"defects": 0, "observations": {"Bore": True}},
        {"observations": {"Bore": 10}},
        {"defects": 0, "observations": {"Bore": 10, "Thread": "pass"}},
        {"observations": {"Bore": 10, "Thread": 0, "Pits": 0}},
        {"observations": {"Bore": 10, "Thread": "pass", "Pits": 1.5}},
        {"defects": 0, "observations": {"Bore": 10, "Bores": 10}},
    ],
)
def test_each_characteristic_needs_a_sound_observation(plant, said):
    plant.part(BORE, THREAD, PITS)

    assert plant.log(plant.lot(plant.plan()), said, status=400)["field"] == "observations"


def test_an_item_with_several_defects_is_one_defective_and_each_is_tallied(plant):
    plant.part(THREAD, PITS, types={"Scratch": "minor"})
    item = {"observations": {"Thread": "fail", "Pits": 3}, "defect_types": {"scratch": 1}}

    assert plant.log(plant.lot(plant.plan()), item, item) == {"decision": "reject", "n": 2, "defects": 2}
    assert dict(DefectTally.objects.values_list("name", "count")) == {"Thread": 2, "Pits": 6, "Scratch": 2}


def test_a_lot_keeps_the_limits_that_it_began_with(plant):
    part, plan = plant.part(BORE), plant.plan()
    earlier, bore = plant.lot(plan), plant.get(f"parts/{part}/")["characteristics"][0]
    plant.call(f"characteristics/{bore['id']}/", BORE | {"upper": 11}, method="put")

    assert [plant.log(lot, {"observations": {"Bore": 10.5}})["defects"] for lot in (earlier, plant.lot(plan))] == [1, 0]


def test_a_paused_lot_takes_no_item_until_it_is_resumed(plant, inspector):
    lot = plant.lot(plant.plan())
    inspector.log(lot, 0)
    inspector.call(f"lots/{lot['id']}/pause/")
    plant.log(lot, 0, status=409)
    plant.call(f"lots/{lot['id']}/resume/")

    assert plant.log(lot, 0)["n"] == 2
    assert [item["by"] for item in plant.items(lot)] == ["collector", "editor"]


def test_draws_cover_the_lot_once_and_pass_over_what_a_colleague_logged(plant):
    lot = plant.lot(plant.plan(), size=10)
    first = plant.get(f"lots/{lot['id']}/draws/")["units"]
    plant.log(lot, {"defects": 0, "unit": first[3]})

    assert sorted(first) == list(range(1, 11))
    assert plant.get(f"lots/{lot['id']}/draws/") == {"units": first[:3] + first[4:], "good_items_to_accept": 2}
    plant.log(lot, {"defects": 0, "unit": 11}, status=400)


@pytest.mark.parametrize("size", [9, 700])
def test_inspectors_who_share_a_lot_are_never_told_to_draw_the_same_item(plant, inspector, size):
    lot, drawn = plant.lot(plant.plan(table((9, 0, 1))), size=size), []

    def told(who):
        return who.get(f"lots/{lot['id']}/draws/")["units"]

    in_hand = told(plant)[0]
    for _ in range(8):
        theirs, mine = told(inspector), told(plant)
        assert mine[0] == in_hand
        assert not set(mine) & set(theirs)
        inspector.log(lot, {"defects": 0, "unit": theirs[0]})
        drawn.append(theirs[0])

    assert len({in_hand, *drawn}) == 9


def test_each_item_is_as_likely_as_any_other_to_be_drawn_second():
    seconds = [list(_shuffled(5, random.Random(seed)))[1] for seed in range(500)]

    # 18.5 is the 99.9% point of chi-square with 4 degrees of freedom.
    assert sum((seconds.count(unit) - 100) ** 2 / 100 for unit in range(1, 6)) < 18.5
