from uuid import uuid4

from django.db import models
from django.urls import reverse


def stored_name(export: "Export", filename: str) -> str:
    return f"exports/{export.team_id}/{uuid4().hex}"


class Export(models.Model):
    """A file that a job makes. It is deleted after a week, as it can be made again."""

    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    kind = models.CharField(max_length=60)
    subject_id = models.BigIntegerField()
    """What it is an export of, such as a survey."""
    options = models.JSONField(default=dict)
    filename = models.CharField(max_length=255)
    file = models.FileField(upload_to=stored_name, blank=True)
    back = models.CharField(max_length=200)
    """The path of the page that it was asked for on."""
    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.filename

    def get_absolute_url(self) -> str:
        return reverse("exports:export", args=[self.pk])
