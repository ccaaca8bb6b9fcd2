from django.conf import settings
from django.db import models

from surveys.interviews.models import Sitting


class Pilot(Sitting):
    version = models.ForeignKey("questionnaire.Version", models.CASCADE, related_name="+", db_index=False)
    edits = models.PositiveIntegerField()
    """The version's count of edits when this began. A later edit ends it."""
    key = models.UUIDField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    finished = models.BooleanField(default=False)
    answers = models.JSONField(default=dict)
    """So far."""
    rejected = models.JSONField(default=dict)
    """By question name: how often the form sent an answer back."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "key"], name="one_pilot_per_key")]

    def __str__(self) -> str:
        return f"Pilot {self.pk}"
