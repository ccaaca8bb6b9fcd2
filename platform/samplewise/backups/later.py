"""What the site that a restore replaces knows of the time since the backup."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from zipfile import ZipFile

from django.db import DatabaseError, connection, connections
from django.db.backends.sqlite3.base import DatabaseWrapper

from samplewise.audit.models import Entry
from samplewise.backups.access import Access, access_now
from samplewise.backups.manifest import Manifest
from samplewise.backups.rows import rows_in
from samplewise.erasure.repeats import erasures_in_trail
from samplewise.site import folder


@dataclass(frozen=True)
class Later:
    erasures: list[Entry]
    went_on: bool
    """Whether it went on from the backup. In any other site, the same id may be someone else's."""
    access: Access | None


def later_state(archive: ZipFile, contents: Manifest) -> Later:
    last = max(((row["id"], row["at"]) for row in rows_in(archive, contents, Entry)), default=None)
    here = _read(last)
    if here.went_on or connection.vendor == "sqlite":
        return here
    with _on_sqlite():  # A site that grows into PostgreSQL has left its file in the data folder.
        return replace(here, access=_read(last).access)


def _read(last: tuple[int, str] | None) -> Later:
    """`last` is the id and the time of the backup's latest entry in the audit trail."""
    with suppress(DatabaseError):
        went_on = last is not None and Entry.objects.filter(pk=last[0], at=last[1]).exists()
        return Later(erasures_in_trail(), went_on, access_now() if went_on else None)
    return Later([], False, None)


@contextmanager
def _on_sqlite() -> Iterator[None]:
    """Queries go to the data folder's file. If there is none they fail, and none is made."""
    usual, name = connections["default"], f"{(folder.data_dir() / folder.SQLITE).as_uri()}?mode=rw"
    connections["default"] = DatabaseWrapper(usual.settings_dict | {"NAME": name, "OPTIONS": {}})
    try:
        yield
    finally:
        connection.close()
        connections["default"] = usual
