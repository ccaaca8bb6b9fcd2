"""Taking a person out of an uploaded file."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from django.core.files.base import ContentFile

from samplestats import InputError
from samplewise.erasure.people import Person, Rows
from samplewise.erasure.purges import Step
from samplewise.errors import Conflict
from samplewise.files.leftovers import delete_on_commit
from samplewise.tables import Table
from samplewise.uploads.models import Upload
from samplewise.uploads.rewriting import File, Finder, Known, rewritten
from samplewise.uploads.services import read_original, release_table, store_table


def without_rows(upload: Upload, table: Table, rows: Rows, elsewhere: Finder) -> list[Step]:
    """Replace an upload's file, table and preview, if these rows or any that are found `elsewhere` in it must go."""
    archive = upload.filename.lower().endswith(".zip")
    if not (rows.any() or archive or len(table.sheets or upload.sheets) > 1):
        return []
    # A stored table does not know where on its sheet each row stands.
    main = Known(read_original(upload) if upload.sheets and not table.sheet else table, rows)
    if not (file := rewritten(_file_of(upload), main, elsewhere)):
        return []
    kept = replace(main.kept, notes=["The file was stored anew when a respondent was erased from it."])
    options = upload.options | {"sheet": kept.sheet} if kept.sheet else upload.options if archive else {}
    return [partial(_store, upload, file, options, kept)]


def searched(upload: Upload, person: Person) -> list[Step]:
    """For a file of their own survey. One that cannot be read is emptied."""
    try:
        return without_found(upload, person.rows_in_own)
    except InputError:
        return [emptied(upload)]


def without_found(upload: Upload, find: Finder) -> list[Step]:
    """For a file that may never have been read. It refuses one that cannot be."""
    with suppress(InputError):
        table = upload.table() if upload.ready else read_original(upload)
        return without_rows(upload, table, find(table.frame), find)
    file = rewritten(_file_of(upload), None, find)
    return [partial(_store, upload, file, {}, None)] if file else []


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


def emptied(upload: Upload) -> Step:
    """For a file in which the person's rows cannot be found."""

    def step() -> None:
        _replace_original(upload, b"")
        upload.save()

    return step


def _replace_original(upload: Upload, content: bytes) -> None:
    now = Upload.objects.select_for_update(no_key=True).get(pk=upload.pk)
    if (now.original, now.table_file) != (upload.original, upload.table_file) or (now.job and now.job.active):
        raise Conflict(f"{upload} is being read. Nothing was erased: try again when that is done.")
    delete_on_commit(upload.original.name)
    release_table(upload.table_file.name)  # A data set keeps it if they were only on another sheet.
    upload.original.save("original", ContentFile(content), save=False)
    upload.size, upload.questions, upload.first_rows, upload.notes = len(content), [], [], []
    upload.columns, upload.table_file = [], ""
