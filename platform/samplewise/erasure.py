"""Erasing a person. Apps that could hold a copy of their data register a purge at start-up."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.utils import timezone
from numpy.typing import NDArray

from samplestats import InputError
from samplestats.core.columns import level_text
from samplewise.documents.exports import discard
from samplewise.documents.models import Export
from samplewise.errors import Conflict
from samplewise.files.leftovers import delete_on_commit
from samplewise.jobs.models import ACTIVE, Job, Status
from samplewise.site import folder
from samplewise.tables import Table
from samplewise.uploads.models import Upload
from samplewise.uploads.rewriting import File, Finder, Known, rewritten
from samplewise.uploads.services import read_original, release_table, store_table

Rows = NDArray[np.bool_]
Step = Callable[[], None]
"""Runs in the one transaction that erases the person, so it must be quick."""

FEWEST_BESIDE_ID, FEWEST_WITHOUT_ID, AGREEING = 3, 5, 0.75
_ANYTHINGS = {"", "id", "code", "key", "name", "number", "no"}
"""Headers under which any table may list its own things."""


@dataclass(frozen=True)
class Record:
    """A row that is known to be the person's, by which a copy of it is recognised."""

    cells: Mapping[str, str]
    id_column: str = ""


@dataclass(frozen=True)
class Person:
    team_id: int
    records: Sequence[Record]
    emails: Set[str] = frozenset()
    """Those that are theirs alone."""
    ids: Set[str] = frozenset()
    names: Set[str] = frozenset()
    details: Set[str] = frozenset()
    """Such as a phone number or an address, which a household may share."""

    def rows_in(self, frame: pd.DataFrame) -> Rows:
        """Those with their e-mail address, with their name and one more detail, and copies of their records.

        An id alone could be anyone's.
        """
        names = _folded({*self.names, *filter(_is_distinctive, self.ids)})
        emails = _folded({each for each in self.emails if "@" in each})
        holding = {text: np.zeros(len(frame), bool) for text in names | emails | _folded({*self.ids, *self.details})}
        for _, cells in frame.items() if holding else ():
            codes, texts = _texts(cells)
            for at in np.flatnonzero(texts.isin(list(holding))).tolist():
                holding[texts[at]] |= codes == at
        found, several = np.zeros(len(frame), bool), np.sum(list(holding.values()), axis=0) > 1
        for text in names | emails:
            found |= holding[text] & (several | (text in emails))
        columns = {_plain(str(name)): cells for name, cells in frame.items()}
        for record in self.records:
            found |= _copies(record, columns, len(frame))
        return found

    def rows_in_own(self, frame: pd.DataFrame, id_columns: Sequence[str] = ()) -> Rows:
        """In a table of their own survey, an id is enough where it is plainly a person's, as in `id_columns`."""
        known = {_plain(name) for name in (record.id_column for record in self.records)} - _ANYTHINGS - {"responseid"}
        found = self.rows_in(frame)
        for name, cells in frame.items():
            theirs = name in id_columns or (plain := _plain(str(name))) in known
            for text in self.ids:
                if theirs or (_is_distinctive(text) and plain.endswith(("id", "code", "key"))):
                    found |= equal_cells(cells, text)
        return found


_purges: list[Callable[[Person], Sequence[Step]]] = []


def add_purge(purge: Callable[[Person], Sequence[Step]]) -> None:
    """A purge does its slow reading at once and changes nothing. It gives the steps that do."""
    _purges.append(purge)


def steps_to_erase(person: Person) -> list[Step]:
    own: list[Step] = [partial(_discard_exports, person), partial(_unquote_errors, person), _drop_old_copies]
    return [*(step for purge in _purges for step in purge(person)), *own]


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


def _copies(record: Record, columns: "Mapping[str, pd.Series[Any]]", length: int) -> Rows:
    known = {_plain(name): text for name, text in record.cells.items() if text}
    key, found = _plain(record.id_column), np.zeros(length, bool)
    shared = [name for name in known if name in columns and name != key]
    if key in columns and key in known:
        if shared and len(shared) >= min(FEWEST_BESIDE_ID, len(known) - 1):
            rows = np.flatnonzero(equal_cells(columns[key], known[key]))
            found[rows] = (
                np.mean([equal_cells(columns[name].iloc[rows], known[name]) for name in shared], axis=0) >= AGREEING
            )
    elif not key and len(shared) == len(known) >= FEWEST_WITHOUT_ID:
        # Rows that agree in all that is known are interchangeable, so only one goes.
        found[np.flatnonzero(np.all([equal_cells(columns[name], known[name]) for name in shared], axis=0))[:1]] = True
    return found


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def equal_cells(cells: "pd.Series[Any]", text: str) -> Rows:
    codes, texts = _texts(cells)
    return np.append(texts == text.strip().lower(), False)[codes]


def _texts(cells: "pd.Series[Any]") -> "tuple[NDArray[np.intp], pd.Index[str]]":
    """Each cell's place among the column's different values, and those as lower-case text."""
    codes, levels = pd.factorize(cells)
    texts = levels if isinstance(levels.dtype, pd.StringDtype) else map(level_text, levels.tolist())
    return codes, pd.Index(texts, dtype=str).str.strip().str.lower()


def _folded(texts: Set[str]) -> set[str]:
    return {text.strip().lower() for text in texts}


def _is_distinctive(code: str) -> bool:
    """Whether an id is unlikely to be a number or a word by chance."""
    return len(code) >= 8 or (len(code) >= 4 and bool(re.search(r"\d", code) and re.search(r"[^\W\d]", code)))


def _discard_exports(person: Person) -> None:
    """All the team's, since any can be made again."""
    exports = Export.objects.filter(team=person.team_id)
    running = Job.objects.filter(pk__in=exports.values("job"), status__in=ACTIVE)
    running.update(status=Status.CANCELLED, finished_at=timezone.now())
    discard(exports)


def _unquote_errors(person: Person) -> None:
    """A refusal of a file may quote a cell."""
    quotes = {f'"{text[:60]}"' for record in person.records for text in record.cells.values() if text}
    for job in Job.objects.filter(team=person.team_id, status=Status.FAILED):
        if any(quote in job.problem for quote in quotes):
            Job.objects.filter(pk=job.pk).update(problem=re.sub(r'"[^"]*"', '"…"', job.problem))


def _drop_old_copies() -> None:
    """SQLite keeps earlier copies of changed pages in its write-ahead log, and an upgrade leaves a whole copy."""

    def checkpoint() -> None:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        folder.upgrade_copy().unlink(missing_ok=True)

    if connection.vendor == "sqlite":
        transaction.on_commit(checkpoint, robust=True)
