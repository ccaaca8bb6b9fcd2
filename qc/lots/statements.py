"""The statements that every logged item needs, as plain SQL.

The ORM takes several times longer to build each of them than the database takes to run it.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import connections
from django.db.models import Field, Model

from qc.lots.models import Inspection, Item, Lot, Status
from samplewise.accounts.models import User

M = TypeVar("M", bound=Model)


def locked_lot(lot_id: int, by: User) -> tuple[Lot, str | None] | None:
    """A visible lot, locked until the transaction ends, and the user's role in its team."""
    role = "SELECT role FROM accounts_membership WHERE team_id = lots_lot.team_id AND user_id = %s"
    sql = f"SELECT {_columns(Lot)}, ({role}) FROM lots_lot WHERE id = %s AND status <> '{Status.IMPORTING.value}'"
    # SQLite has no row locks. There, the transaction itself keeps other writers out.
    lock = " FOR NO KEY UPDATE" if connections["default"].features.has_select_for_no_key_update else ""
    rows = _run(sql + lock, [by.pk, min(lot_id, 2**63 - 1)])
    return (_built(Lot, rows[0][:-1]), rows[0][-1]) if rows else None


def inspections_and_fingerprint(lot: Lot, key: UUID) -> tuple[list[Inspection], str | None]:
    """The fingerprint is of the lot's item with that key, if there is one.

    They cannot be read along with the lock: a statement that waits for it still sees other tables as they were before.
    """
    earlier = "SELECT fingerprint FROM lots_item WHERE lot_id = %s AND key = %s"
    sql = f"SELECT {_columns(Inspection)}, ({earlier}) FROM lots_inspection WHERE lot_id = %s ORDER BY id"
    rows = _run(sql, [lot.pk, _fields(Item)["key"].get_db_prep_value(key, connections["default"]), lot.pk])
    return [_built(Inspection, row[:-1]) for row in rows], rows[0][-1]


def insert(row: Model) -> None:
    """As `row.save()`, for a new row with no file to store and no field that sets itself."""
    names = list(_fields(type(row)))[1:]
    columns, places = _columns(type(row), start=1), ", ".join(["%s"] * len(names))
    row.pk = _run(f"INSERT INTO {row._meta.db_table} ({columns}) VALUES ({places}) RETURNING id", _stored(row, names))[
        0
    ][0]


def update(*changes: tuple[Model, Sequence[str]]) -> None:
    """As `row.save(update_fields=names)` for each row and its names."""
    statements = []
    for row, names in changes:
        columns = ", ".join(f'"{_fields(type(row))[name].column}" = %s' for name in names)
        statements.append((f"UPDATE {row._meta.db_table} SET {columns} WHERE id = %s", [*_stored(row, names), row.pk]))
    if connections["default"].vendor == "postgresql":
        # One trip to the server instead of several.
        steps = ", ".join(f"step{at} AS ({sql})" for at, (sql, _) in enumerate(statements))
        statements = [(f"WITH {steps} SELECT 1", [param for _, params in statements for param in params])]
    for sql, params in statements:
        _run(sql, params)


def _run(sql: str, params: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connections["default"].cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.description else []


def _stored(row: Model, names: Iterable[str]) -> list[Any]:
    connection, fields = connections["default"], _fields(type(row))
    return [fields[name].get_db_prep_save(getattr(row, fields[name].attname), connection) for name in names]


def _built(model: type[M], values: Sequence[Any]) -> M:
    connection, read = connections["default"], []
    for field, value in zip(_fields(model).values(), values, strict=True):
        column = field.cached_col
        for convert in (*connection.ops.get_db_converters(column), *column.get_db_converters(connection)):
            value = convert(value, column, connection)
        read.append(value)
    return model.from_db("default", list(_fields(model)), read)


@cache
def _fields(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    return {field.name: field for field in model._meta.fields}


@cache
def _columns(model: type[Model], start: int = 0) -> str:
    return ", ".join(f'"{field.column}"' for field in model._meta.fields[start:])
