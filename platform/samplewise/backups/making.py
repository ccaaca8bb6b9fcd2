"""Making a backup while the site runs."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from samplewise.audit import trail
from samplewise.audit.models import Entry
from samplewise.backups import manifest
from samplewise.backups.manifest import BACKED_UP, RESTORED, Manifest
from samplewise.backups.rows import Table, files_named_in, write_rows
from samplewise.errors import Conflict
from samplewise.site import folder, schema

_TRIES = 10


@dataclass(frozen=True)
class Made:
    manifest: Manifest
    lost: set[str]
    """Files that rows name and the file store lacks."""


def make_backup(path: Path) -> Made:
    """The database is not migrated first, so a backup can be made just before an upgrade."""
    loader = MigrationLoader(connection)
    migrations = schema.known(loader, loader.applied_migrations, of="This database")
    if not migrations:
        raise Conflict(f"There is no site in {folder.data_dir()}. Set SAMPLEWISE_DATA_DIR and DATABASE_URL as for it.")
    # The file gets its name only when it is whole.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".samplewise-") as scratch:
        draft = Path(scratch, "backup")
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            made = _fill(archive, schema.tables_after(loader, migrations), migrations)
        with draft.open("rb") as written:
            os.fsync(written.fileno())  # Or a power cut could leave an empty file in an older backup's place.
        draft.replace(path)
    trail.record_of_site(BACKED_UP, path.name, made_at=made.manifest.made_at.isoformat())
    return made


def last_backup_at() -> datetime | None:
    """A backup's own entry is not in it, so after a restore it is the one that was restored."""
    last = Entry.objects.filter(subject_type="site", action__in=(BACKED_UP, RESTORED)).last()
    if last is None:
        return None
    return datetime.fromisoformat(last.details["made_at"]) if last.action == RESTORED else last.at


def _fill(archive: ZipFile, tables: list[Table], migrations: list[tuple[str, str]]) -> Made:
    """Files never change, but the site deletes one as soon as no row names it.

    So most are copied beforehand, which leaves few to lose between fixing the moment and copying the rest. If one is
    gone even so, a later moment is taken. One that is gone at two moments is lost, and no reason to have no backup.
    """
    copied: set[str] = set()
    gone = _copy_files(files_named_in(tables), archive, copied)
    for _ in range(_TRIES):
        with _one_moment():
            names, gone_before = files_named_in(tables), gone
            gone = _copy_files(names, archive, copied)
            if gone - gone_before:
                continue
            stored = {}
            for table in tables:
                with archive.open(manifest.table_member(table._meta.db_table), "w", force_zip64=True) as member:
                    stored[table._meta.db_table] = write_rows(table, member)
        contents = Manifest(
            release=version("samplewise"),
            made_at=timezone.now(),
            secret_key=settings.SECRET_KEY,
            migrations=migrations,
            tables=stored,
            files=sorted(names - gone),
        )
        archive.writestr(manifest.NAME, contents.model_dump_json())
        return Made(contents, gone)
    raise Conflict("Stored files were replaced faster than they could be copied. Try again.")


def _copy_files(names: set[str], archive: ZipFile, copied: set[str]) -> set[str]:
    """Adds to `copied`, and gives the names that were not found."""
    for name in sorted(names - copied):
        try:
            with (
                default_storage.open(name) as file,
                archive.open(manifest.file_member(name), "w", force_zip64=True) as member,
            ):
                shutil.copyfileobj(file, member)
        except FileNotFoundError:
            continue
        copied.add(name)
    return names - copied


@contextmanager
def _one_moment() -> Iterator[None]:
    """Every read sees the same state, and nobody waits. `atomic` would take SQLite's write lock."""
    with connection.cursor() as cursor:
        sqlite = connection.vendor == "sqlite"
        cursor.execute("BEGIN DEFERRED" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
