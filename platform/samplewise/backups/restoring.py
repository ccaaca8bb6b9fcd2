"""Bringing a backup back, whole or not at all."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from pydantic import ValidationError

from samplewise.accounts.models import User
from samplewise.audit.guards import install_guards
from samplewise.audit.models import Entry
from samplewise.backups import manifest
from samplewise.backups.manifest import Manifest
from samplewise.backups.rows import files_named_in, insert_rows
from samplewise.erasure.repeats import erasures_in_trail, repeat_erasures
from samplewise.errors import Conflict
from samplewise.jobs import presence
from samplewise.jobs.models import Process
from samplewise.site import folder, schema


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    erased_again: int
    not_erased: list[Entry]
    """Erasures in the trail that was replaced, whose people may be back."""


def restore_backup(path: Path, *, overwrite: bool) -> Restored:
    try:
        with ZipFile(path) as archive:
            contents = _manifest_of(archive)
            if not overwrite and holds_a_site():
                raise Conflict(
                    "There is a site here already, and nothing was changed. Restore into an empty database, "
                    "or add --overwrite to replace all its data."
                )
            if damaged := archive.testzip():
                raise BadZipFile(f"in {damaged}")
            replaced, (erasures, same_history) = _files_in_use(), _trail_now(archive, contents)
            with _new_file() if connection.vendor == "sqlite" else _emptied_tables():
                _load(archive, contents)
    except (BadZipFile, zlib.error, EOFError) as error:
        raise Conflict(f"{path.name} is damaged or not a backup ({error}). Nothing was changed.") from None
    folder.private_file("secret").write_text(contents.secret_key)
    for name in replaced - set(contents.files):
        default_storage.delete(name)
    schema.migrate(copy_first=False)
    install_guards(using=connection.alias)  # Even if nothing was left to migrate.
    Process.objects.all().delete()
    return Restored(contents, *repeat_erasures(erasures, same_history=same_history))


def _manifest_of(archive: ZipFile) -> Manifest:
    try:
        contents = Manifest.model_validate_json(archive.read(manifest.NAME))
    except (KeyError, ValidationError):
        raise Conflict("That is not a backup, or it comes from a newer release of Samplewise.") from None
    schema.known(MigrationLoader(None), contents.migrations, of="That backup")
    return contents


def holds_a_site() -> bool:
    return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()


def _files_in_use() -> set[str]:
    """Those of the site that is to be replaced, as far as its database can still be read."""
    with suppress(DatabaseError):
        if presence.alive():
            raise Conflict("Workers of this site are running. Stop the site, wait a minute, and try again.")
        loader = MigrationLoader(connection)
        return files_named_in(schema.tables_after(loader, loader.applied_migrations.keys() & loader.graph.nodes.keys()))
    return set()


def _trail_now(archive: ZipFile, contents: Manifest) -> tuple[list[Entry], bool]:
    """The erasures of the site that is to be replaced, and whether its trail has the backup's latest entry."""
    with suppress(DatabaseError):
        if erasures := erasures_in_trail():
            table = Entry._meta.db_table
            id_, at = map(contents.tables[table].columns.index, ("id", "at"))
            with archive.open(manifest.table_member(table)) as lines:
                last = max(((row[id_], row[at]) for row in map(json.loads, lines)), default=None)
            return erasures, last is not None and Entry.objects.filter(pk=last[0], at=last[1]).exists()
    return [], False


@contextmanager
def _emptied_tables() -> Iterator[None]:
    """PostgreSQL brings the present tables back unless all goes well."""
    loader = MigrationLoader(connection)
    if loader.applied_migrations.keys() - loader.graph.nodes.keys():
        raise Conflict("This database has tables of a newer release or another program. Restore into an empty one.")
    ours = [table._meta.db_table for table in schema.tables_after(loader, loader.applied_migrations)]
    with transaction.atomic(), connection.cursor() as cursor:
        for table in [*ours, "django_migrations"]:
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")
        yield


@contextmanager
def _new_file() -> Iterator[None]:
    """An empty SQLite database, which takes the present one's place only if all goes well."""
    present = Path(connection.settings_dict["NAME"])
    draft = present.with_suffix(".restoring")
    connection.close()
    _remove(draft)
    draft.touch(mode=0o600)
    connection.settings_dict["NAME"] = str(draft)
    try:
        yield
        connection.close()
        _remove(present)
        draft.replace(present)
    finally:
        connection.close()
        connection.settings_dict["NAME"] = str(present)
        _remove(draft)


def _remove(database: Path) -> None:
    for ending in ("-wal", "-shm", ""):
        database.with_name(database.name + ending).unlink(missing_ok=True)


def _load(archive: ZipFile, contents: Manifest) -> None:
    tables = schema.create_tables(MigrationLoader(connection), contents.migrations)
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # Creating the tables made some immediate.
        for table in tables:
            with archive.open(manifest.table_member(table._meta.db_table)) as lines:
                insert_rows(table, contents.tables[table._meta.db_table], lines)
    for name in contents.files:
        # Names are random, so a file that is there in full is the same one.
        member = archive.getinfo(manifest.file_member(name))
        if not (default_storage.exists(name) and default_storage.size(name) == member.file_size):
            default_storage.delete(name)
            with archive.open(member) as content:
                default_storage.save(name, File(content))
