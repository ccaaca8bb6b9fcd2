from django.conf import settings
from django.db import models


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (Status.QUEUED, Status.RUNNING)


class Queue(models.TextChoices):
    SHORT = "short"
    LONG = "long"


class Job(models.Model):
    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=60)
    subject_id = models.BigIntegerField()
    """The row that says what to do, in the table that the kind works on."""
    title = models.CharField(max_length=200)
    page = models.CharField(max_length=200)
    """The path where a user sees its progress and its outcome."""
    queue = models.CharField(max_length=10, choices=Queue.choices)

    status = models.CharField(max_length=10, choices=Status.choices, default=Status.QUEUED)
    progress = models.FloatField(default=0)
    doing = models.CharField(max_length=200, blank=True)
    problem = models.TextField(blank=True)
    problem_field = models.CharField(max_length=200, blank=True)
    """The parameter at fault, if any. `problem` then continues a sentence that starts with it."""

    attempt = models.PositiveSmallIntegerField(default=0)
    """Rises with each claim. A worker's writes count only while this is the number that it claimed."""
    sends = models.PositiveIntegerField(default=1)
    resend_at = models.DateTimeField()
    heartbeat_at = models.DateTimeField(null=True)
    deadline = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status"], name="jobs_by_status")]

    def __str__(self) -> str:
        return self.title

    @property
    def active(self) -> bool:
        return self.status in ACTIVE

    @property
    def done(self) -> bool:
        return self.status == Status.DONE

    @property
    def error(self) -> str | None:
        return f"{self.problem_field} {self.problem}".strip() or None


class Process(models.Model):
    """A worker's process or a sweeper, as it last reported itself."""

    name = models.CharField(max_length=300, primary_key=True)
    """Its host and process id."""
    serves = models.CharField(max_length=30)
    """Its queues, with commas between, or "sweeper"."""
    seen_at = models.DateTimeField()
