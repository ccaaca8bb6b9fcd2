"""Finding the files that a failure leaves with no row to name them, where erasure would never reach them.

A file store has no transactions. So a request or job puts an empty note in the store before it writes a file or drops
a file's row, and takes the note away once the outcome is known. Only a file with a note is ever cleared away, and only
by a site on the database that the note names: the store is never compared with the database as a whole.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import quote, unquote

from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import Error as DatabaseFailure
from django.db import connection, models, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse

NOTES = "unsettled"


@dataclass
class _Writer:
    name: str
    notes: dict[str, str] = field(default_factory=dict)
    """By the name of their file."""


_writer: ContextVar[_Writer | None] = ContextVar("writer", default=None)


@contextmanager
def writing_as(name: str) -> Iterator[None]:
    """When the block ends, each file that it wrote is either named by a row or deleted."""
    writer = _Writer(name)
    outer = _writer.set(writer)
    try:
        yield
    finally:
        _writer.reset(outer)
        with suppress(DatabaseFailure, OSError):  # The notes then stay, for the sweeper.
            # Within a caller's transaction no outcome is known yet, so nothing may be deleted.
            _clear(writer.notes, keep_all=connection.in_atomic_block)


def clear_after_requests(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        with writing_as(f"request-{time.time():.0f}"):
            return respond(request)

    return middleware


def clear_abandoned(has_ended: Callable[[str], bool]) -> None:
    """Do for writers that were killed what they would have done. `has_ended` is given a writer's name."""
    with suppress(FileNotFoundError):
        ours, listed = _this_database(), default_storage.listdir(NOTES)[1]
        parts = {f"{NOTES}/{note}": note.split("_", 2) for note in listed if note.startswith(f"{ours}_")}
        _clear({unquote(name): note for note, (_, writer, name) in parts.items() if has_ended(writer)})


def is_note(name: str) -> bool:
    return name.startswith(f"{NOTES}/")


def watch(name: str) -> None:
    if (writer := _writer.get()) and not is_note(name) and name not in writer.notes:
        note = f"{NOTES}/{_this_database()}_{writer.name}_{quote(name, safe='')}"
        writer.notes[name] = default_storage.save(note, ContentFile(b""))


def settle(name: str) -> None:
    """A committed row names the file, or the file is gone. `Model.save` sees to this, but `bulk_create` does not."""
    if (writer := _writer.get()) and (note := writer.notes.pop(name, None)):
        default_storage.delete(note)


def delete_on_commit(name: str | None, delete: Callable[[str], None] | None = None) -> None:
    """For a file that no row will name once this transaction commits. `delete` may look whether one still does."""
    if name:
        with suppress(OSError):  # A full disk must not stand in the way of deleting.
            watch(name)
        transaction.on_commit(partial(delete or default_storage.delete, name))


@receiver(post_save)
def _settle_saved(instance: models.Model, update_fields: frozenset[str] | None, **signal: object) -> None:
    if (writer := _writer.get()) and writer.notes:
        for each in _file_fields(type(instance)):
            name = str(vars(instance).get(each))
            if name in writer.notes and (update_fields is None or each in update_fields):
                transaction.on_commit(partial(settle, name), robust=True)


def _clear(notes: dict[str, str], *, keep_all: bool = False) -> None:
    unnamed = set() if keep_all else set(notes)
    for model in apps.get_models() if unnamed else ():
        for each in _file_fields(model):
            unnamed -= set(model._base_manager.filter(**{f"{each}__in": unnamed}).values_list(each, flat=True))
    for name in [*unnamed, *notes.values()]:
        default_storage.delete(name)


def _file_fields(model: type[models.Model]) -> list[str]:
    return [each.name for each in model._meta.fields if isinstance(each, models.FileField)]


def _this_database() -> str:
    """The microsecond at which its first table was made. A backup restored elsewhere gets its own."""
    made = MigrationRecorder(connection).migration_qs.order_by("id").values_list("applied", flat=True)[0]
    return f"{made:%Y%m%d%H%M%S%f}"
