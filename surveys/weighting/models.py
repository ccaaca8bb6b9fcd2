from django.conf import settings
from django.db import models

from surveys.questionnaire.models import Survey
from surveys.waves.models import Wave


class Weighting(models.Model):
    """Targets as they were set at one time. It never changes: the latest that covers a wave is in force for it."""

    survey = models.ForeignKey(Survey, models.PROTECT, related_name="weightings")
    wave = models.ForeignKey(Wave, models.PROTECT, null=True, related_name="+")
    """None covers all the survey's waves, later ones included."""
    scheme = models.JSONField()
    """A `Scheme`."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
