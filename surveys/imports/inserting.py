"""Storing many rows of a file at once."""

from itertools import chain
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet


def insert(model: type[Model], **columns: Any) -> None:
    """A list gives each row its value, and anything else is the same for all.

    One statement that names a shared value once is several times quicker than model objects or a statement a row.
    """
    lists = {name: values for name, values in columns.items() if isinstance(values, list)}
    shared = {name: value for name, value in columns.items() if name not in lists}
    if not (rows := list(zip(*lists.values(), strict=True))):
        return
    picked = ["%s"] * len(shared) + [f"column{at + 1}" for at in range(len(lists))]
    if connection.vendor == "postgresql":  # It takes a value in a list for text, whatever column it goes into.
        types = {field.column: field.db_type(connection) for field in model._meta.fields}
        picked = [f"CAST({value} AS {types[name]})" for value, name in zip(picked, [*shared, *lists], strict=True)]
    names = ", ".join(map(connection.ops.quote_name, [*shared, *lists]))
    values = ",".join([f"({','.join(['%s'] * len(lists))})"] * len(rows))
    sql = f"INSERT INTO {model._meta.db_table} ({names}) SELECT {', '.join(picked)} FROM (VALUES {values}) AS given"
    with connection.cursor() as cursor:
        cursor.execute(sql, [*shared.values(), *chain.from_iterable(rows)])


def last_ids(rows: QuerySet[Any], count: int) -> list[int]:
    """Of the rows just inserted, in their order. Nobody else adds to an import's rows, and ids only rise."""
    if not count:
        return []
    with connection.cursor() as cursor:
        cursor.execute(*rows.order_by("-pk").values_list("pk")[:count].query.sql_with_params())
        return [pk for (pk,) in reversed(cursor.fetchall())]
