"""Learning of the erasures that followed a backup when the database that recorded them is gone.

Two things may outlast it: a note in the data folder, and a newer backup. Both hold entries of the audit trail, and
so nothing about the people themselves.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils.dateparse import parse_datetime
from filelock import FileLock

from samplewise.accounts.models import Team, User
from samplewise.audit.models import Entry
from samplewise.backups import manifest
from samplewise.backups.manifest import BACKED_UP, DAMAGED, RESTORED, Manifest
from samplewise.backups.rows import rows_in
from samplewise.erasure.repeats import ERASED, UNDONE
from samplewise.errors import Conflict
from samplewise.site import folder

Row = dict[str, Any]

_ERASURES = (ERASED, UNDONE)
_NOTED = (*_ERASURES, BACKED_UP, RESTORED)
_NOTES = "erasures"


@receiver(post_save, sender=Entry)
def _note_each_erasure(instance: Entry, **signal: object) -> None:
    if instance.action in _ERASURES:
        transaction.on_commit(_write_note, robust=True)


def _write_note() -> None:
    """Each restore starts another, as the trail that it ended is still the one to go on from later backups."""
    notes = folder.subfolder(_NOTES)
    with FileLock(notes / "lock"):
        rows = list(Entry.objects.filter(action__in=_NOTED).order_by("id").values())
        began = max((row["at"] for row in rows if row["action"] == RESTORED), default=rows[0]["at"])
        (draft := notes / "draft").write_text(json.dumps(rows, default=str))
        draft.replace(notes / f"{began:%Y%m%d%H%M%S%f}.json")


def erasures_in_copies(backup: Path, contents: Manifest) -> list[Entry]:
    """Those of the latest trail to be found that went on from this backup. Call it once that is restored."""
    for rows in _trails(backup, contents):
        if any(row["details"].get("made_at") == contents.made_at.isoformat() for row in rows):
            return [_entry(row) for row in rows if row["action"] in _ERASURES]
    return []


def _trails(backup: Path, contents: Manifest) -> Iterator[list[Row]]:
    for note in sorted(folder.subfolder(_NOTES).glob("*.json"), reverse=True):
        with suppress(ValueError):  # A power cut may have emptied it.
            yield json.loads(note.read_text())
    beside = {path: each for path in backup.parent.glob(f"*{backup.suffix}") if (each := _manifest_at(path))}
    for path, other in sorted(beside.items(), key=lambda pair: pair[1].made_at, reverse=True):
        if other.made_at > contents.made_at:
            with suppress(*DAMAGED), ZipFile(path) as archive:
                rows = rows_in(archive, other, Entry)
                yield [row | {"details": json.loads(row["details"])} for row in rows if row["action"] in _NOTED]


def _manifest_at(path: Path) -> Manifest | None:
    with suppress(OSError, Conflict, *DAMAGED):
        if path.is_file():
            with ZipFile(path) as archive:
                return manifest.read(archive)
    return None


def _entry(row: Row) -> Entry:
    entry = Entry(**row | {"at": parse_datetime(row["at"])})
    # Either may be newer than the backup.
    entry.team, entry.by = Team.objects.filter(pk=row["team_id"]).first(), User.objects.filter(pk=row["by_id"]).first()
    return entry
