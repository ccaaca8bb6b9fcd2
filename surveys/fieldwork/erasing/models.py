from typing import Any

from django.db import models
from django.urls import reverse

from surveys.waves.models import Wave


class Erasure(models.Model):
    """A request to erase someone. It names them only by ids, which lead nowhere once it is done."""

    wave = models.ForeignKey(Wave, models.PROTECT, related_name="+")
    """Where it was asked for. It covers all the survey's waves."""
    respondent_id = models.BigIntegerField(null=True)
    response_id = models.BigIntegerField(null=True)
    """For an anonymous response, which has no respondent."""
    frame = models.ForeignKey("samples.Frame", models.PROTECT, null=True, related_name="+")
    row = models.BigIntegerField(null=True)
    reading = models.CharField(max_length=100, blank=True, default="")
    """For someone who was found on a frame: their row, and the `Frame.reading` in which it stands there."""
    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")
    left = models.JSONField(default=list)
    """`Left`s: what may be about them and was not removed."""
    knew_name = models.BooleanField(default=False)
    """Whether it had a name, or the like, to search others' words for."""

    def __str__(self) -> str:
        return f"Erasure {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("fieldwork:erasure", args=[self.pk])

    @property
    def ids(self) -> dict[str, Any]:
        """For the audit trail, from which a restore of an earlier backup repeats it."""
        names = ("wave_id", "respondent_id", "response_id", "frame_id", "row", "reading")
        return {name: value for name in names if (value := getattr(self, name)) not in (None, "")}
