from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.urls import reverse

from samplewise.accounts.models import Secret


class Device(Secret):
    """A phone or tablet in one wave. Its address holds the secret, so it needs no password."""

    wave = models.ForeignKey("waves.Wave", models.PROTECT, related_name="+")
    name = models.CharField(max_length=100)
    interviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    """Whose interviews it sends. The address stops working when they may no longer collect."""
    mode = models.CharField(max_length=50, default="in person")
    """How its interviews are held."""

    def __str__(self) -> str:
        return self.name


class DeviceForm(models.Model):
    """A version as devices get it. It is stored, since a device refuses other bytes under the same id and label."""

    version = models.OneToOneField("questionnaire.Version", models.PROTECT, primary_key=True, related_name="+")
    form_id = models.TextField()
    label = models.TextField()
    """The XForm's `version`. No other form of the survey has the same id and label."""
    title = models.TextField()
    xml = models.BinaryField()
    md5 = models.CharField(max_length=32)
    media = models.JSONField(default=list)
    """The names of the `MediaFile`s that it shows."""


class FormFile(models.Model):
    """A lookup table that a form's manifest lists."""

    form = models.ForeignKey(DeviceForm, models.CASCADE, related_name="files")
    name = models.TextField()
    content = models.BinaryField()
    md5 = models.CharField(max_length=32)


class Submission(models.Model):
    """What a device sent, as it sent it. It holds answers, and is deleted with its response."""

    class Status(models.TextChoices):
        STORED = "stored"
        WAITING = "waiting"
        ACCEPTED = "accepted"
        DISMISSED = "dismissed"

    class Reason(models.TextChoices):
        LATE = "late", "It came after the wave closed"
        DIFFERS = "differs", "It differs from an earlier one with the same id"
        STALE_EDIT = "stale_edit", "It edits a response that someone else sent or has changed"
        EARLY_EDIT = "early_edit", "It edits an interview that is not stored"
        OTHER_FORM = "other_form", "It was filled in on another form"
        UNCHECKED = "unchecked", "It could not be checked"

    wave = models.ForeignKey("waves.Wave", models.PROTECT, related_name="+", db_index=False)
    device = models.ForeignKey(Device, models.PROTECT, related_name="submissions")
    version = models.ForeignKey("questionnaire.Version", models.PROTECT, related_name="+", db_index=False)
    key = models.UUIDField()
    """From its `instanceID`."""
    edits = models.UUIDField(null=True)
    """From its `deprecatedID`: the key of the submission that it corrects."""
    digest = models.CharField(max_length=64)
    """Of its content, however the XML is laid out."""
    xml = models.BinaryField()
    files = models.ManyToManyField("attachments.Attachment", related_name="+")
    sent_at = models.DateTimeField(null=True)
    """By the device's clock."""
    received_at = models.DateTimeField()
    status = models.CharField(max_length=10, choices=Status.choices)
    reason = models.CharField(max_length=20, choices=Reason.choices, blank=True)
    """Why it was kept for review."""
    response = models.ForeignKey("interviews.Response", models.CASCADE, null=True, related_name="+")
    """The one that it made or changed, or that it would change."""
    revision = models.PositiveIntegerField(null=True)
    """The number of the revision that it became."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wave", "key", "digest"], name="one_submission_per_content")]
        indexes = [
            models.Index(fields=["wave", "edits"], condition=Q(edits__isnull=False), name="submissions_by_edited"),
            models.Index(fields=["wave", "status"], name="submissions_by_status"),
        ]

    def __str__(self) -> str:
        return f"Submission {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("surveys:submission", args=[self.pk])

    @property
    def waiting(self) -> bool:
        return self.status == self.Status.WAITING


@receiver(pre_delete, sender=Submission)
def _delete_held_files(instance: Submission, **signal: object) -> None:
    instance.files.filter(response=None).delete()
