"""A worker's hold on a job. Once the job is cancelled, overdue or given to another, the holder can write nothing."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime

from django.db import connection, transaction
from django.db.models import Model
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from samplewise.jobs.models import Job, Queue, Status

Writing = Callable[[], AbstractContextManager[object]]
"""Opens a transaction that takes place only while a job may write."""


class ClaimLost(BaseException):
    """Unwinds work that is no longer wanted, past any `except Exception` on the way."""


class Claim:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.progress, self.doing = 0.0, ""
        self.lost = False

    def report(self, fraction: float, doing: str) -> None:
        """Cheap enough for an inner loop: the heartbeat carries it to the database."""
        if self.lost:
            raise ClaimLost
        self.progress, self.doing = fraction, doing[:200]

    def beat(self) -> bool:
        """Show that the work is alive, and learn whether it is still wanted."""
        return self._update(heartbeat_at=timezone.now(), progress=self.progress, doing=self.doing)

    @contextmanager
    def writing(self, *new_files: FieldFile) -> Iterator[None]:
        """A transaction that takes place only while the claim holds. Keep it short.

        If it does not take place, `new_files` are deleted, since no row would ever name them.
        """
        with _transaction():
            if not self.beat():
                for file in new_files:
                    file.delete(save=False)
                raise ClaimLost
            yield

    @contextmanager
    def finishing(self, *new_files: FieldFile) -> Iterator[None]:
        """The last transaction: the outcome is stored and the job is done, or neither."""
        with self.writing(*new_files):
            yield
            self.finish()

    @contextmanager
    def undoing(self, subject: Model) -> Iterator[None]:
        """A transaction that takes back what a try has written, even once its job is cancelled or has failed.

        It does not take place if the `subject`'s `job` is another by now, has gone to another try, or is done.
        """
        ours = type(subject)._default_manager.filter(pk=subject.pk, job=self.job, job__attempt=self.job.attempt)
        with _transaction():
            if not ours.exclude(job__status=Status.DONE).select_for_update().exists():
                raise ClaimLost
            yield

    def finish(self) -> None:
        self._update(status=Status.DONE, progress=1, doing="", finished_at=timezone.now())

    def give_up_for(self, queue: Queue, resend_at: datetime) -> bool:
        """Put the job back to wait, in another queue."""
        moved = self._update(status=Status.QUEUED, queue=queue, progress=0, doing="", resend_at=resend_at)
        self.job.queue, self.lost = queue, True
        return moved

    def fail(self, problem: str, field: str | None = None) -> None:
        # Either may quote a user's cell, and PostgreSQL refuses NUL and a text that is too long.
        problem, field = (text.replace("\0", "\N{REPLACEMENT CHARACTER}") for text in (problem, field or ""))
        self._update(status=Status.FAILED, problem=problem, problem_field=field[:200], finished_at=timezone.now())

    def _update(self, **fields: object) -> bool:
        held = Job.objects.filter(pk=self.job.pk, status=Status.RUNNING, attempt=self.job.attempt).update(**fields)
        self.lost = not held
        return bool(held)


def _transaction() -> AbstractContextManager[None]:
    if not connection.in_atomic_block and connection.connection and not connection.is_usable():
        connection.close()  # The database restarted during the work, which need not be lost for that.
    return transaction.atomic()
