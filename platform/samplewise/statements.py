"""Plain SQL for the few paths that every item and response takes.

The ORM takes several times longer to build a small statement than the database takes to run it. On PostgreSQL the
statements of one `run` also share a trip to the server.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, Field, Model

M = TypeVar("M", bound=Model)
Statement = tuple[str, list[Any]]
Rows = list[tuple[Any, ...]]

LARGEST_ID = 2**63 - 1


def run(*statements: Statement) -> list[Rows]:
    """The rows of each statement."""
    db, rows = connections["default"], []
    together = db.vendor == "postgresql"
    with db.cursor() as cursor:
        if together:
            cursor.execute("; ".join(sql for sql, _ in statements), [each for _, given in statements for each in given])
        for at, (sql, params) in enumerate(statements):
            if not together:
                cursor.execute(sql, params)
            elif at:
                cursor.nextset()
            rows.append(cursor.fetchall() if sql.startswith("SELECT") or " RETURNING " in sql else [])
    return rows


def save_new(row: Model, *more: Statement) -> list[Rows]:
    """As `row.save()` without its signals, followed by more statements, whose rows it gives."""
    sql, params = insertion(row)
    [(row.pk,)], *rows = run((f"{sql} RETURNING id", params), *more)
    row._state.adding, row._state.db = False, "default"
    return rows


def insertion(row: Model, **computed: str) -> Statement:
    """`computed` gives SQL for fields whose values only the database knows."""
    db, model = connections["default"], type(row)
    fields = model._meta.fields[1:]
    places = ", ".join(computed.get(field.name, "%s") for field in fields)
    values = [_stored(db, row, field) for field in fields if field.name not in computed]
    return f"INSERT INTO {model._meta.db_table} ({columns(model, start=1)}) VALUES ({places})", values


def _stored(db: BaseDatabaseWrapper, row: Model, field: "Field[Any, Any]") -> object:
    if isinstance(value := field.pre_save(row, True), Expression):  # It stands for the column's default.
        setattr(row, field.attname, value := field.db_default)
    return field.get_db_prep_save(value, db)


def change(row: Model, names: Sequence[str]) -> Statement:
    """As `row.save(update_fields=names)`."""
    db, fields = connections["default"], [_fields(type(row))[name] for name in names]
    settings = ", ".join(f'"{field.column}" = %s' for field in fields)
    values = [field.get_db_prep_save(getattr(row, field.attname), db) for field in fields]
    return f"UPDATE {row._meta.db_table} SET {settings} WHERE id = %s", [*values, row.pk]


def parameter(model: type[Model], name: str, value: object) -> object:
    return _fields(model)[name].get_db_prep_value(value, connections["default"])


def locking() -> str:
    """SQLite has no row locks. There, the transaction itself keeps other writers out."""
    return " FOR NO KEY UPDATE" if connections["default"].features.has_select_for_no_key_update else ""


def built(model: type[M], values: Sequence[Any]) -> M:
    """From the values of its `columns`."""
    db, read = connections["default"], list(values)
    for at, column, convert in _converters(model):
        read[at] = convert(read[at], column, db)
    return model.from_db("default", list(_fields(model)), read)


@cache
def columns(model: type[Model], start: int = 0) -> str:
    return ", ".join(f'"{field.column}"' for field in model._meta.fields[start:])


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
