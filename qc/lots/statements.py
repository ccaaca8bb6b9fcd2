"""The statements that every logged item needs, as plain SQL.

The ORM takes several times longer to build each of them than the database takes to run it. On PostgreSQL an item's
reads share one trip to the server, and its writes another.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field, Model

from qc.lots.models import DefectTally, Inspection, Item, Lot, Status
from samplewise.accounts.models import User
from samplewise.audit.models import Entry

M = TypeVar("M", bound=Model)
Statement = tuple[str, list[Any]]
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
    db, lot_id = connections["default"], min(lot_id, 2**63 - 1)
    role = "SELECT role FROM accounts_membership WHERE team_id = lots_lot.team_id AND user_id = %s"
    lock = f"SELECT {_columns(Lot)}, ({role}) FROM lots_lot WHERE id = %s AND status <> '{Status.IMPORTING.value}'"
    # SQLite has no row locks. There, the transaction itself keeps other writers out.
    lock += " FOR NO KEY UPDATE" if db.features.has_select_for_no_key_update else ""
    # A statement of its own: one that waits for the lock still sees other tables as they were before.
    earlier = "SELECT fingerprint FROM lots_item WHERE lot_id = %s AND key = %s"
    rest = f"SELECT {_columns(Inspection)}, ({earlier}) FROM lots_inspection WHERE lot_id = %s ORDER BY id"
    stored_key = _fields(Item)["key"].get_db_prep_value(key, db)
    lots, tests = _run(db, [(lock, [by.pk, lot_id]), (rest, [lot_id, stored_key, lot_id])])
    if not lots:
        return None
    lot = _built(db, Lot, lots[0][:-1])
    lot.tests = [_built(db, Inspection, row[:-1]) for row in tests]
    return Locked(lot, lots[0][-1], tests[0][-1])


def store_item(item: Item, entry: Entry, tallies: Iterable[DefectTally], changes: Iterable[Change]) -> None:
    """Insert a new item that has no photo and its audit entry, add to the tallies, and make the changes."""
    db = connections["default"]
    new_id = "(SELECT currval('lots_item_id_seq'))" if db.vendor == "postgresql" else "last_insert_rowid()"
    add = " ON CONFLICT (lot_id, name, severity) DO UPDATE SET count = lots_defecttally.count + excluded.count"
    statements = [_insert(db, item), _insert(db, entry, subject_id=new_id)]
    statements += [(sql + add, params) for sql, params in (_insert(db, tally) for tally in tallies)]
    _run(db, [*statements, *(_update(db, *change) for change in changes)])


def update(changes: Iterable[Change]) -> None:
    """As `row.save(update_fields=names)` for each row and its names."""
    db = connections["default"]
    _run(db, [_update(db, *change) for change in changes])


def _insert(db: BaseDatabaseWrapper, row: Model, **computed: str) -> Statement:
    """`computed` gives SQL for fields whose values only the database knows."""
    model = type(row)
    fields = model._meta.fields[1:]
    places = ", ".join(computed.get(field.name, "%s") for field in fields)
    values = [field.get_db_prep_save(field.pre_save(row, True), db) for field in fields if field.name not in computed]
    return f"INSERT INTO {model._meta.db_table} ({_columns(model, start=1)}) VALUES ({places})", values


def _update(db: BaseDatabaseWrapper, row: Model, names: Sequence[str]) -> Statement:
    fields = [_fields(type(row))[name] for name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    values = [field.get_db_prep_save(getattr(row, field.attname), db) for field in fields]
    return f"UPDATE {row._meta.db_table} SET {columns} WHERE id = %s", [*values, row.pk]


def _run(db: BaseDatabaseWrapper, statements: Sequence[Statement]) -> list[list[tuple[Any, ...]]]:
    """The rows of each statement. They must be all reads or all writes."""
    together, reads, rows = db.vendor == "postgresql", statements[0][0].startswith("SELECT"), []
    with db.cursor() as cursor:
        if together:
            cursor.execute("; ".join(sql for sql, _ in statements), [each for _, given in statements for each in given])
        for at, (sql, params) in enumerate(statements):
            if not together:
                cursor.execute(sql, params)
            elif at and reads:
                cursor.nextset()
            rows.append(cursor.fetchall() if reads else [])
    return rows


def _built(db: BaseDatabaseWrapper, model: type[M], values: Sequence[Any]) -> M:
    read = list(values)
    for at, column, convert in _converters(model):
        read[at] = convert(read[at], column, db)
    return model.from_db("default", list(_fields(model)), read)


@cache
def _converters(model: type[Model]) -> list[tuple[int, object, Callable[..., Any]]]:
    db = connections["default"]
    return [
        (at, field.cached_col, convert)
        for at, field in enumerate(model._meta.fields)
        for convert in (*db.ops.get_db_converters(field.cached_col), *field.cached_col.get_db_converters(db))
    ]


@cache
def _fields(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    return {field.name: field for field in model._meta.fields}


@cache
def _columns(model: type[Model], start: int = 0) -> str:
    return ", ".join(f'"{field.column}"' for field in model._meta.fields[start:])
