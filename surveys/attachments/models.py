from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from samplewise.files.leftovers import delete_on_commit
from surveys.questionnaire.models import stored_name


class Attachment(models.Model):
    """It never changes. Of a response's files with one name, the latest is in force."""

    wave = models.ForeignKey("waves.Wave", models.PROTECT, related_name="+", db_index=False)
    response = models.ForeignKey("interviews.Response", models.CASCADE, null=True, related_name="attachments")
    """None while the submission that brought it waits for review."""
    name = models.CharField(max_length=255)
    """What the answer calls it. It is never part of a path."""
    file = models.FileField(upload_to=stored_name)
    size = models.PositiveBigIntegerField()
    digest = models.CharField(max_length=64)
    """SHA-256."""
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("surveys:attachment", args=[self.pk])


@receiver(post_delete, sender=Attachment)
def _delete_file(instance: Attachment, **signal: object) -> None:
    delete_on_commit(instance.file.name)
