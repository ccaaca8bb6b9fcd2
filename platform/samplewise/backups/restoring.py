"""Bringing a backup back, whole or not at all."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader

from samplewise.accounts.models import User
from samplewise.audit import trail
from samplewise.audit.models import Entry
from samplewise.backups import manifest
from samplewise.backups.access import carry_over, end_all
from samplewise.backups.erasures import erasures_in_copies
from samplewise.backups.later import Later, later_state
from samplewise.backups.manifest import Manifest
from samplewise.backups.rows import files_named_in, insert_rows
from samplewise.erasure.repeats import repeat_erasures
from samplewise.errors import Conflict
from samplewise.jobs import presence
from samplewise.jobs.models import Process
from samplewise.site import folder, schema


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    carried: Counter[str] | None
    """What a later state of the site changed about who gets in, unless none was known or wanted."""
    ended: Counter[str] | None
    knew_erasures: bool
    """Whether the database itself was there to tell of them all."""
    erased_again: int
    not_erased: list[Entry]
    """Later erasures whose people may be back."""


def restore_backup(path: Path, *, overwrite: bool, keep_access: bool, end_access: bool = False) -> Restored:
    try:
        with ZipFile(path) as archive:
            contents = _checked(archive, overwrite=overwrite)
            replaced, later = _files_in_use(), later_state(archive, contents)
            with _new_file() if connection.vendor == "sqlite" else _emptied_tables():
                _load(archive, contents)
                schema.migrate(copy_first=False)
                with transaction.atomic():
                    trail.record_of_site(manifest.RESTORED, path.name, made_at=contents.made_at.isoformat())
                    carried = carry_over(later.access) if later.access and not keep_access else None
                    ended = end_all() if end_access else None
                    Process.objects.all().delete()
    except manifest.DAMAGED as error:
        raise Conflict(f"{path.name} is damaged or not a backup ({error}). Nothing was changed.") from None
    folder.private_file("secret").write_text(contents.secret_key)
    erased, left = _erase_again(later, [] if later.went_on else erasures_in_copies(path, contents))
    for name in replaced - set(contents.files):
        default_storage.delete(name)
    return Restored(contents, carried, ended, later.went_on, erased, left)


def _erase_again(later: Later, copied: list[Entry]) -> tuple[int, list[Entry]]:
    noted = {entry.at for entry in copied}
    own, left = repeat_erasures([each for each in later.erasures if each.at not in noted], same_history=later.went_on)
    more, left_too = repeat_erasures(copied, same_history=True)
    return own + more, left + left_too


def _checked(archive: ZipFile, *, overwrite: bool) -> Manifest:
    contents = manifest.read(archive)
    schema.known(MigrationLoader(None), contents.migrations, of="That backup")
    if not overwrite and holds_a_site():
        raise Conflict(
            "There is a site here already, and nothing was changed. Restore into an empty database, "
            "or add --overwrite to replace all its data."
        )
    if damaged := archive.testzip():
        raise BadZipFile(f"in {damaged}")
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


@contextmanager
def _checked_at_the_end() -> Iterator[None]:
    """Tables are filled in any order. PostgreSQL would then refuse to migrate one whose checks wait for the commit."""
    if connection.vendor == "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        yield
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")


def _load(archive: ZipFile, contents: Manifest) -> None:
    tables = schema.create_tables(MigrationLoader(connection), contents.migrations)
    with transaction.atomic(), _checked_at_the_end():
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
