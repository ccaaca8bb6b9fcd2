"""The statements that every logged item needs. On PostgreSQL its reads share one trip, and its writes another."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import Model

from qc.lots.models import DefectTally, Inspection, Item, Lot, Status
from samplewise.accounts.models import User
from samplewise.audit.models import Entry
from samplewise.statements import LARGEST_ID, built, change, columns, insertion, locking, parameter, run

Change = tuple[Model, Sequence[str]]
"""A row, and the names of its fields to store."""


class Locked(NamedTuple):
    lot: Lot
    role: str | None
    """The user's, in the lot's team."""
    fingerprint: str | None
    """Of the lot's item with the key, if there is one."""


def locked_lot(lot_id: int, by: User, key: UUID) -> Locked | None:
    """A visible lot with its inspections, locked until the transaction ends."""
    lot_id = min(lot_id, LARGEST_ID)
    role = "SELECT role FROM accounts_membership WHERE team_id = lots_lot.team_id AND user_id = %s"
    lock = f"SELECT {columns(Lot)}, ({role}) FROM lots_lot WHERE id = %s AND status <> '{Status.IMPORTING.value}'"
    # A statement of its own: one that waits for the lock still sees other tables as they were before.
    earlier = "SELECT fingerprint FROM lots_item WHERE lot_id = %s AND key = %s"
    rest = f"SELECT {columns(Inspection)}, ({earlier}) FROM lots_inspection WHERE lot_id = %s ORDER BY id"
    lots, tests = run((lock + locking(), [by.pk, lot_id]), (rest, [lot_id, parameter(Item, "key", key), lot_id]))
    if not lots:
        return None
    lot = built(Lot, lots[0][:-1])
    lot.tests = [built(Inspection, row[:-1]) for row in tests]
    return Locked(lot, lots[0][-1], tests[0][-1])


def store_item(item: Item, entry: Entry, tallies: Iterable[DefectTally], changes: Iterable[Change]) -> None:
    """Insert a new item that has no photo and its audit entry, add to the tallies, and make the changes."""
    new_id = "(SELECT currval('lots_item_id_seq'))" if connection.vendor == "postgresql" else "last_insert_rowid()"
    add = " ON CONFLICT (lot_id, name, severity) DO UPDATE SET count = lots_defecttally.count + excluded.count"
    statements = [insertion(item), insertion(entry, subject_id=new_id)]
    statements += [(sql + add, params) for sql, params in map(insertion, tallies)]
    run(*statements, *(change(*each) for each in changes))


def update(changes: Iterable[Change]) -> None:
    run(*(change(*each) for each in changes))
