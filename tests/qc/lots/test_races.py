from contextlib import suppress
from threading import Barrier
from types import SimpleNamespace
from uuid import uuid4

import pytest

from qc.lots import items
from qc.lots.models import Lot
from qc.lots.observations import Entry
from samplewise.errors import Conflict
from tests.qc.inspecting import table
from tests.racing import together

WRITERS = 8


@pytest.fixture
def lot(committing_db, plant):
    return Lot.objects.get(pk=plant.lot(plant.plan(table((13, 0, 1))))["id"])


def race(lot, by, keys, log=items.record_item):
    """Each writer logs a good item for each of its keys. Returns the verdicts that they were told."""

    def write(own):
        told = []
        for key in own:
            with suppress(Conflict):
                told.append(log(lot_id=lot.pk, by=by, key=key, entry=Entry(defects=0)).decision)
        return told

    return [decision for told in together(write, keys) for decision in told]


def test_eight_writers_give_one_verdict_and_no_item_past_it(lot, collector):
    told = race(lot, collector, [[uuid4() for _ in range(4)] for _ in range(WRITERS)])

    lot.refresh_from_db()
    assert sorted(told) == ["accept"] + ["continue"] * 12
    assert sorted(lot.items.values_list("number", flat=True)) == list(range(1, 14))
    assert (lot.decision, lot.n, lot.inspections.get().n) == ("accept", 13, 13)


def test_eight_copies_of_one_item_count_once(lot, collector):
    assert race(lot, collector, [[uuid4()]] * WRITERS) == ["continue"] * WRITERS
    assert lot.items.count() == 1


def test_without_the_lock_the_same_race_loses_count(lot, collector, monkeypatch):
    all_have_read = Barrier(WRITERS)

    def unlocked(by, lot_id, key):
        found = Lot.objects.get(pk=lot_id)
        all_have_read.wait()
        return found, None

    monkeypatch.setattr(items, "lot_to_log", unlocked)
    monkeypatch.setattr(items.trail, "connection", SimpleNamespace(in_atomic_block=True))
    race(lot, collector, [[uuid4()] for _ in range(WRITERS)], log=items.record_item.__wrapped__)

    lot.refresh_from_db()
    assert (lot.n, lot.items.count()) == (1, WRITERS)
