"""A table's rows as lines of JSON that mean the same to either database."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from datetime import date, time
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

from django.db import connections, models
from django.db.models.functions import Cast

from samplewise.backups.manifest import Manifest, StoredTable, table_member

Table = type[models.Model]

_BATCH = 1000


def write_rows(table: Table, sink: IO[bytes]) -> StoredTable:
    fields, count = table._meta.concrete_fields, 0
    # A document stays text, which keeps its order and tells JSON's null from SQL's.
    read = [
        Cast(each.name, models.TextField()) if isinstance(each, models.JSONField) else each.attname for each in fields
    ]
    rows, encode = (
        table._base_manager.values_list(*read).order_by().iterator(_BATCH),
        json.JSONEncoder(default=_as_text).encode,
    )
    while batch := list(islice(rows, _BATCH)):
        sink.write("".join(f"{encode(row)}\n" for row in batch).encode())
        count += len(batch)
    return StoredTable(columns=[str(each.column) for each in fields], rows=count, last_id=_last_id(table))


def insert_rows(table: Table, stored: StoredTable, lines: Iterator[bytes]) -> None:
    database = connections["default"]
    fields, quote = {each.column: each for each in table._meta.concrete_fields}, database.ops.quote_name
    readers = [(place, read) for place, name in enumerate(stored.columns) if (read := _reader(fields[name]))]
    name, columns = quote(table._meta.db_table), ", ".join(map(quote, stored.columns))
    with database.cursor() as cursor:
        while batch := [json.loads(line) for line in islice(lines, _BATCH)]:
            for place, read in readers:
                for row in batch:
                    row[place] = None if row[place] is None else read(row[place])
            if database.vendor == "sqlite":
                cursor.executemany(f"INSERT INTO {name} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})", batch)
            else:
                with cursor.copy(f"COPY {name} ({columns}) FROM STDIN") as copy:
                    for row in batch:
                        copy.write_row(row)
    if stored.last_id:
        _set_last_id(table, stored.last_id)


def rows_in(archive: ZipFile, contents: Manifest, table: Table) -> Iterator[dict[str, Any]]:
    """As they are stored, by column."""
    name = table._meta.db_table
    with archive.open(table_member(name)) as lines:
        for line in lines:
            yield dict(zip(contents.tables[name].columns, json.loads(line), strict=True))


def files_named_in(tables: list[Table]) -> set[str]:
    return {
        name
        for table in tables
        for field in table._meta.concrete_fields
        if isinstance(field, models.FileField)
        for name in table._base_manager.filter(**{f"{field.name}__gt": ""}).values_list(field.name, flat=True)
    }


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _reader(field: "models.Field[Any, Any]") -> Callable[[Any], object] | None:
    """What turns a stored value into the database's own, unless they are the same."""
    if isinstance(field, models.ForeignKey):
        return _reader(field.target_field)
    if isinstance(field, models.BinaryField):
        return b64decode
    if isinstance(field, models.DateField | models.TimeField | models.UUIDField | models.DecimalField):
        database = connections["default"]
        return lambda text: field.get_db_prep_save(field.to_python(text), database)
    return None


def _last_id(table: Table) -> int | None:
    if not table._meta.auto_field:
        return None
    database, name = connections["default"], table._meta.db_table
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [name])
        else:
            column = table._meta.auto_field.column
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [name, column])
        last: int | None = cursor.fetchone()[0]
    return last


def _set_last_id(table: Table, last: int) -> None:
    database, name = connections["default"], table._meta.db_table
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [name, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [name, table._meta.pk.column, last])
