"""Taking a person out of an uploaded file."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from django.core.files.base import ContentFile

from samplestats import InputError
from samplewise.erasure.clues import Clues
from samplewise.erasure.left import Left, Why
from samplewise.erasure.people import Person, Rows
from samplewise.erasure.purges import Finding
from samplewise.erasure.rewriting import File, Finder, Known, rewritten, tables_in
from samplewise.errors import Conflict
from samplewise.files.leftovers import delete_on_commit
from samplewise.tables import Table
from samplewise.uploads.models import Upload
from samplewise.uploads.services import read_original, release_table, store_table

_MOST_ROWS_NAMED = 20


def without_rows(upload: Upload, table: Table, rows: Rows, person: Person, elsewhere: Finder) -> list[Finding]:
    """Replace an upload's file, table and preview, if these rows or any that are found `elsewhere` in it must go."""
    archive = upload.filename.lower().endswith(".zip")
    several = archive or len(table.sheets or upload.sheets) > 1
    if not (rows.any() or several):
        return [*mentions_in(upload, [("", table.frame)], person)]
    # A stored table does not know where on its sheet each row stands.
    main = Known(read_original(upload) if upload.sheets and not table.sheet else table, rows)
    file = rewritten(before := _file_of(upload), main, elsewhere)
    tables = tables_in(file or before) if several or main.table.sheet else [("", main.kept.frame)]
    left: list[Finding] = [*mentions_in(upload, tables, person)]
    if not file:
        return left
    kept = replace(main.kept, notes=["The file was stored anew when a respondent was erased from it."])
    options = upload.options | {"sheet": kept.sheet} if kept.sheet else upload.options if archive else {}
    return [partial(_store, upload, file, options, kept), *left]


def searched(upload: Upload, person: Person, find: Finder) -> list[Finding]:
    """For a file that may never have been read. Nothing ties one that cannot be to them, so it is left."""
    if not upload.size:
        return []
    with suppress(InputError):
        table = upload.table() if upload.ready else read_original(upload)
        return without_rows(upload, table, find(table.frame), person, find)
    before = _file_of(upload)
    try:
        file = rewritten(before, None, find)
    except InputError:
        return [_unreadable(upload, "", before, Clues.sure(person))]
    left: list[Finding] = [*mentions_in(upload, tables_in(file or before), person)]
    return [partial(_store, upload, file, {}, None), *left] if file else left


def mentions_in(upload: Upload, tables: Iterable[tuple[str, pd.DataFrame | File]], person: Person) -> Iterator[Left]:
    """Rows that stay and name them, in tables as `tables_in` gives them."""
    clues = Clues.sure(person)
    for name, table in tables:
        if isinstance(table, File):
            yield _unreadable(upload, name, table, clues)
        elif rows := (np.flatnonzero(clues.rows_in(table)) + 1).tolist():
            numbers = ", ".join(map(str, rows[:_MOST_ROWS_NAMED]))
            more = f" and {len(rows) - _MOST_ROWS_NAMED:,} more" * (len(rows) > _MOST_ROWS_NAMED)
            counted = "" if isinstance(table.columns, pd.RangeIndex) else " below the header"
            within = f" of “{clues.scrubbed(name)}”" * bool(name)
            yield Left.of(upload, Why.NAMED, f"Row{'s' * (len(rows) > 1)} {numbers}{more}{counted}{within}")


def _unreadable(upload: Upload, name: str, file: File, clues: Clues) -> Left:
    what = f"Its part “{clues.scrubbed(name)}”" if name else "The whole file"
    named = clues.are_in([file.content.decode(errors="replace")])
    return Left.of(upload, Why.UNREADABLE, f"{what}{', whose text names them' * named}")


def _file_of(upload: Upload) -> File:
    with upload.original.open("rb") as stored:
        return File(upload.filename, stored.read())


def _store(upload: Upload, file: File, options: dict[str, Any], table: Table | None) -> None:
    was_read = upload.ready
    _replace_original(upload, file.content)
    upload.filename, upload.options = file.name, options
    if table and was_read:
        store_table(upload, table)
    upload.save()


def emptied(upload: Upload) -> list[Finding]:
    """For a file that responses of theirs came from, and in which their rows cannot be found."""
    return [partial(empty, upload), Left.of(upload, Why.EMPTIED, "Their rows in it could not be told from others'")]


def empty(upload: Upload) -> None:
    _replace_original(upload, b"")
    upload.save()


def _replace_original(upload: Upload, content: bytes) -> None:
    now = Upload.objects.select_for_update(no_key=True).get(pk=upload.pk)
    if (now.original, now.table_file) != (upload.original, upload.table_file) or (now.job and now.job.active):
        raise Conflict(f"{upload} is being read. Try again when that is done.")
    delete_on_commit(upload.original.name)
    release_table(upload.table_file.name)  # A data set keeps it if they were only on another sheet.
    upload.original.save("original", ContentFile(content), save=False)
    upload.size, upload.questions, upload.first_rows, upload.notes = len(content), [], [], []
    upload.columns, upload.table_file = [], ""
