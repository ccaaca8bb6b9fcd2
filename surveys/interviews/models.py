from datetime import UTC
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse

from surveys.questionnaire.models import Version
from surveys.waves.models import NOT_HIDDEN, Case, Wave


class ResponseQuerySet(models.QuerySet["Response"]):
    def visible(self) -> "ResponseQuerySet":
        return self.filter(NOT_HIDDEN)

    def counting(self) -> "ResponseQuerySet":
        """Those that enter estimates."""
        return self.visible().filter(status=Response.Status.COMPLETE, excluded=False)

    def with_flagged(self) -> "ResponseQuerySet":
        """With `flagged`: whether the current revision breaks a rule of the form."""
        current = Revision.objects.filter(response=OuterRef("pk"), number=OuterRef("revision"))
        return self.annotate(flagged=Exists(current.exclude(flags=[])))

    def with_answers(self) -> "ResponseQuerySet":
        """Those that have a revision, with the current one's `answers` and `flags`."""
        current = self.filter(revisions__number=F("revision"))
        return current.annotate(answers=F("revisions__answers"), flags=F("revisions__flags"))


class Response(models.Model):
    """One interview. It keeps its id through every correction.

    Imports write this table in SQL, so give a new column `null=True` or a `db_default`.
    """

    class Status(models.TextChoices):
        IN_PROGRESS = "in_progress"
        COMPLETE = "complete"

    wave = models.ForeignKey(Wave, models.PROTECT, related_name="responses")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="responses", db_index=False)
    batch = models.ForeignKey("imports.Import", models.PROTECT, null=True, related_name="+", db_index=False)
    key = models.UUIDField(null=True)
    """Chosen by the sender, so that sending it again stores nothing new."""
    digest = models.CharField(max_length=64, blank=True, db_default="")
    """Of what was sent under the key, which a correction does not change."""
    status = models.CharField(max_length=20, choices=Status.choices)
    excluded = models.BooleanField(db_default=False)
    revision = models.PositiveIntegerField(db_default=0)
    """The number of its current revision: 0 until it is complete."""
    mode = models.CharField(max_length=50, blank=True, db_default="")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False)
    """The interviewer. Self-completion has none."""
    interviewed_on = models.DateField(null=True)
    """The day where the interview took place, which no time zone shifts."""
    received_at = models.DateTimeField()
    paradata = models.JSONField(null=True)
    """How it went, where that is known: when it `started`, the `device_time` when it was finished, its `language`,
    the `choice_orders` shown, the `timings` in seconds by page, and its `ending`."""

    latest: "Revision | None" = None
    """The revision that this object was last saved with, which then need not be read back."""

    objects = ResponseQuerySet.as_manager()

    class Meta:
        # Partial, so that imported rows, which have none of these, cost no index entries.
        constraints = [
            models.UniqueConstraint(fields=["wave", "key"], condition=Q(key__isnull=False), name="one_response_per_key")
        ]
        indexes = [
            models.Index(fields=["case"], condition=Q(case__isnull=False), name="responses_by_case"),
            models.Index(fields=["by", "status"], condition=Q(by__isnull=False), name="responses_by_interviewer"),
        ]

    def __str__(self) -> str:
        return f"Response {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("surveys:response", args=[self.pk])

    @property
    def complete(self) -> bool:
        return self.status == self.Status.COMPLETE

    @property
    def exported_as(self) -> tuple[str, str]:
        """Its id and time of receipt, by which its row in an export is known."""
        return str(self.pk), f"{self.received_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}"

    def current_revision(self) -> "Revision":
        return self.revisions.get(number=self.revision)


class Revision(models.Model):
    """A response's answers at one time. A correction adds another. Imports write this table in SQL too."""

    response = models.ForeignKey(Response, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    answers = models.JSONField()
    """Codes by question name. Absent means not asked, and null unanswered."""
    flags = models.JSONField(db_default=[])
    """The form's rules that the answers break."""
    reason = models.TextField(blank=True, db_default="")
    """Why it was corrected."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["response", "number"], name="one_revision_per_number")]

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A revision never changes. Add another.")
        super().save(**options)


class ErasedKey(models.Model):
    """A key under which an erased interview could be sent or imported again. Nothing else of it is kept."""

    wave = models.ForeignKey(Wave, models.CASCADE, related_name="erased_keys", db_index=False)
    key = models.UUIDField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wave", "key"], name="each_erased_key_once")]


class Sitting(models.Model):
    """One person's way through a questionnaire on the web, saved at every page."""

    state = models.JSONField()
    """The interview, in the stored form of `surveys.logic`."""
    timings = models.JSONField(default=dict)
    """By page: the seconds spent on it, over all visits."""
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True


class Progress(Sitting):
    """An interview under way. Completing it turns this into the first revision."""

    response = models.OneToOneField(Response, models.CASCADE, primary_key=True, related_name="progress")
