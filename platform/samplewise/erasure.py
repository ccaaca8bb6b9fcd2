"""Erasing a person. Apps that could hold a copy of their data register a purge at start-up."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone
from numpy.typing import NDArray

from samplestats.core.columns import level_text
from samplewise.documents.exports import discard
from samplewise.documents.models import Export
from samplewise.errors import Conflict
from samplewise.jobs.models import ACTIVE, Job, Status
from samplewise.tables import Table
from samplewise.uploads.models import Upload
from samplewise.uploads.services import store_table

Rows = NDArray[np.bool_]
Step = Callable[[], None]
"""Runs in the one transaction that erases the person, so it must be quick."""

FEWEST_BESIDE_ID, FEWEST_WITHOUT_ID, AGREEING = 3, 5, 0.75


@dataclass(frozen=True)
class Record:
    """A row that is known to be the person's, by which a copy of it is recognised."""

    cells: Mapping[str, str]
    id_column: str = ""


@dataclass(frozen=True)
class Person:
    team_id: int
    records: Sequence[Record]
    email: str = ""
    """Given only if it is theirs alone."""

    def rows_in(self, frame: pd.DataFrame) -> Rows:
        """Those with their e-mail address, and copies of their records. An id alone could be anyone's."""
        found, columns = np.zeros(len(frame), bool), {_plain(str(name)): cells for name, cells in frame.items()}
        for cells in columns.values():
            if "@" in self.email and cells.dtype.kind not in "iufbM":
                found |= _equal(cells, self.email)
        for record in self.records:
            found |= _copies(record, columns, len(frame))
        return found


_purges: list[Callable[[Person], Sequence[Step]]] = []


def add_purge(purge: Callable[[Person], Sequence[Step]]) -> None:
    """A purge does its slow reading at once and changes nothing. It gives the steps that do."""
    _purges.append(purge)


def steps_to_erase(person: Person) -> list[Step]:
    own: list[Step] = [partial(_discard_exports, person), partial(_unquote_errors, person), _empty_the_log]
    return [*(step for purge in _purges for step in purge(person)), *own]


def without_rows(upload: Upload, table: Table, rows: Rows) -> Step:
    """Replace an upload's file, table and preview. The file becomes Parquet, since few formats can be rewritten."""
    kept = replace(table, frame=table.frame[~rows].reset_index(drop=True), sheets=[])
    kept = replace(kept, notes=["The file was stored anew when a respondent was erased from it."])
    content = kept.to_parquet()

    def step() -> None:
        _replace_original(upload, content)
        upload.filename, upload.options = f"{upload.filename.rsplit('.', 1)[0][-240:]}.parquet", {}
        if upload.ready:
            store_table(upload, kept)
        upload.save()

    return step


def emptied(upload: Upload) -> Step:
    """For a file in which the person's rows cannot be found."""

    def step() -> None:
        _replace_original(upload, b"")
        upload.save()

    return step


def delete_on_commit(name: str | None) -> None:
    if name:
        transaction.on_commit(partial(default_storage.delete, name))


def _replace_original(upload: Upload, content: bytes) -> None:
    now = Upload.objects.select_for_update(no_key=True).get(pk=upload.pk)
    if (now.original, now.table_file) != (upload.original, upload.table_file) or (now.job and now.job.active):
        raise Conflict(f"{upload} is being read. Nothing was erased: try again when that is done.")
    delete_on_commit(upload.original.name)
    delete_on_commit(upload.table_file.name)
    upload.original.save("original", ContentFile(content), save=False)
    upload.size, upload.questions, upload.first_rows, upload.notes = len(content), [], [], []
    upload.columns = []


def _copies(record: Record, columns: "Mapping[str, pd.Series[Any]]", length: int) -> Rows:
    known = {_plain(name): text for name, text in record.cells.items() if text}
    key, found = _plain(record.id_column), np.zeros(length, bool)
    shared = [name for name in known if name in columns and name != key]
    if key in columns and key in known:
        if shared and len(shared) >= min(FEWEST_BESIDE_ID, len(known) - 1):
            rows = np.flatnonzero(_equal(columns[key], known[key]))
            found[rows] = (
                np.mean([_equal(columns[name].iloc[rows], known[name]) for name in shared], axis=0) >= AGREEING
            )
    elif not key and len(shared) == len(known) >= FEWEST_WITHOUT_ID:
        # Rows that agree in all that is known are interchangeable, so only one goes.
        found[np.flatnonzero(np.all([_equal(columns[name], known[name]) for name in shared], axis=0))[:1]] = True
    return found


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _equal(cells: "pd.Series[Any]", text: str) -> Rows:
    codes, levels = pd.factorize(cells)
    same = [level_text(level).strip().casefold() == text.strip().casefold() for level in levels.tolist()]
    return np.array([*same, False])[codes]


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


def _empty_the_log() -> None:
    """SQLite keeps earlier copies of changed pages in its write-ahead log."""

    def checkpoint() -> None:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    if connection.vendor == "sqlite":
        transaction.on_commit(checkpoint, robust=True)
