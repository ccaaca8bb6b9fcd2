"""The steps of an erasure. Apps that could hold a copy of a person's data register a purge at start-up."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from django.db import connection, transaction
from django.utils import timezone

from samplewise.documents.exports import discard
from samplewise.documents.models import Export
from samplewise.erasure.left import Left
from samplewise.erasure.mentions import Mentions
from samplewise.erasure.people import Person
from samplewise.jobs.models import ACTIVE, Job, Status
from samplewise.site import folder

Step = Callable[[], None]
"""Runs in the one transaction that erases the person, so it must be quick."""
Finding = Step | Left

_purges: list[Callable[[Person], Sequence[Finding]]] = []


def add_purge(purge: Callable[[Person], Sequence[Finding]]) -> None:
    """A purge does its slow reading at once and changes nothing. It gives the steps that do, and what it leaves."""
    _purges.append(purge)


def steps_to_erase(person: Person) -> list[Finding]:
    own: list[Step] = [partial(_discard_exports, person), partial(_unquote_errors, person), _drop_old_copies]
    return [*(step for purge in _purges for step in purge(person)), *own]


def _discard_exports(person: Person) -> None:
    """All the team's, since any can be made again."""
    exports = Export.objects.filter(team=person.team_id)
    running = Job.objects.filter(pk__in=exports.values("job"), status__in=ACTIVE)
    running.update(status=Status.CANCELLED, finished_at=timezone.now())
    discard(exports)


def _unquote_errors(person: Person) -> None:
    """A refusal of a file may quote a cell, and one of an analysis what was typed."""
    quotes = {f'"{text[:60]}"' for record in person.records for text in record.cells.values() if text}
    mentions = Mentions.of(person)
    for job in Job.objects.filter(team=person.team_id, status=Status.FAILED):
        quoting = any(quote in job.problem for quote in quotes)
        problem = mentions.scrubbed(re.sub(r'"[^"]*"', '"…"', job.problem) if quoting else job.problem)
        if problem != job.problem:
            Job.objects.filter(pk=job.pk).update(problem=problem)


def _drop_old_copies() -> None:
    """SQLite keeps earlier copies of changed pages in its log, and an upgrade or a move leaves a whole copy."""

    def checkpoint() -> None:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    transaction.on_commit(lambda: folder.upgrade_copy().unlink(missing_ok=True), robust=True)
    if connection.vendor == "sqlite":
        transaction.on_commit(checkpoint, robust=True)
