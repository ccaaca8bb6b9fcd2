from django.db import models
from django.urls import reverse

from surveys.questionnaire.models import Survey


class Import(models.Model):
    """A file's way into a survey. All that it writes names it as `batch`, and is hidden until it is `visible`."""

    survey = models.ForeignKey(Survey, models.PROTECT, related_name="imports")
    upload = models.ForeignKey("uploads.Upload", models.PROTECT, related_name="+")
    into = models.ForeignKey("waves.Wave", models.PROTECT, null=True, related_name="+")
    """The wave that it adds responses to. None if it brings waves of its own."""
    layout = models.JSONField(default=dict)
    """The `Layout` that the user has given, or the `Settings` of an import into a wave."""
    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")
    """The latest try. None while the user looks at the preview."""
    visible = models.BooleanField(default=False)
    rows = models.BigIntegerField(default=0)
    notes = models.JSONField(default=list)
    """What the user should know of how the file was taken in."""
    report = models.JSONField(default=dict)
    """Of an import into a wave: the `Report` of what is wrong, by row."""

    def __str__(self) -> str:
        return self.upload.filename

    def get_absolute_url(self) -> str:
        return reverse("surveys:wave_import" if self.into_id else "surveys:import", args=[self.pk])
