"""The database's tables, as this release or an earlier one defines them."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from django.core.management import call_command
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from samplewise.audit.guards import install_guards
from samplewise.errors import Conflict
from samplewise.site import folder

Migrations = Collection[tuple[str, str]]


def migrate(*, copy_first: bool = True) -> None:
    """Bring the database up to date, after copying it if it is SQLite."""
    with _alone():
        executor = MigrationExecutor(connection)
        applied = known(executor.loader, executor.loader.applied_migrations, of="This database")
        sqlite = connection.vendor == "sqlite"
        if not applied:
            create_tables(executor.loader, executor.loader.graph.nodes)
        elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
            with _with_a_copy(folder.upgrade_copy()) if copy_first and sqlite else nullcontext():
                call_command("migrate", verbosity=0, skip_checks=True)
        elif sqlite:  # An upgrade that was cut off may have left the audit trail without its triggers.
            install_guards(using=connection.alias)


def create_tables(loader: MigrationLoader, migrations: Migrations) -> list[type[models.Model]]:
    """Make an empty database what these migrations would make it, in a tenth of the time that running them takes."""
    tables, recorder = tables_after(loader, migrations), MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for table in tables:
            if not table._meta.auto_created:
                editor.create_model(table)
        recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in migrations)
        install_guards(using=connection.alias)
    return tables


def known(loader: MigrationLoader, migrations: Migrations, *, of: str) -> list[tuple[str, str]]:
    """The migrations, unless one comes from a release after this one."""
    if unknown := sorted(set(migrations) - loader.graph.nodes.keys()):
        raise Conflict(
            f"{of} comes from a newer release of Samplewise (it has the migration {'.'.join(unknown[0])}). "
            "Install that release or a later one."
        )
    return sorted(migrations)


def tables_after(loader: MigrationLoader, migrations: Migrations) -> list[type[models.Model]]:
    return loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)


@contextmanager
def _alone() -> Iterator[None]:
    """Processes that start together take turns, on PostgreSQL even from different hosts."""
    if connection.vendor == "sqlite":
        with FileLock(folder.data_dir() / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('samplewise migrate'))")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(hashtext('samplewise migrate'))")


@contextmanager
def _with_a_copy(copy: Path) -> Iterator[None]:
    """Another try at an upgrade that failed halfway keeps the first copy, which is the last whole one."""
    unfinished = copy.with_suffix(".unfinished")
    if not unfinished.exists():
        copy.unlink(missing_ok=True)
        copy.touch(mode=0o600)
        with closing(sqlite3.connect(copy)) as target:
            connection.connection.backup(target)
        unfinished.touch()
    yield
    unfinished.unlink()
