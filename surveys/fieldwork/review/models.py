from django.conf import settings
from django.db import models

from surveys.interviews.models import Response
from surveys.waves.models import Wave


class Check(models.Model):
    """The latest search of a wave for flags."""

    wave = models.OneToOneField(Wave, models.PROTECT, primary_key=True, related_name="latest_check")
    job = models.ForeignKey("jobs.Job", models.PROTECT, related_name="+")
    revision = models.PositiveBigIntegerField(null=True)
    """Of the wave, when it was last checked to the end."""
    checked_at = models.DateTimeField(null=True)
    notes = models.JSONField(default=list)
    """What could not be checked, and why."""

    @property
    def id(self) -> int:
        return self.wave_id


class Flag(models.Model):
    """A reason to look at a response, or at an interviewer's work. Each check replaces them all."""

    class Kind(models.TextChoices):
        SPEEDING = "speeding"
        STRAIGHT_LINING = "straight_lining", "Straight-lining"
        NEAR_DUPLICATE = "near_duplicate", "Near-duplicate"
        INTERVIEWER = "interviewer", "Interviewer stands out"

    wave = models.ForeignKey(Wave, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind.choices)
    response = models.ForeignKey(Response, models.CASCADE, null=True, related_name="review_flags")
    twin = models.ForeignKey(Response, models.CASCADE, null=True, related_name="+")
    interviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    evidence = models.TextField()


class Decision(models.Model):
    """The reason may quote an answer, so it is kept here, where erasure reaches it, and not in the audit trail."""

    class Verdict(models.TextChoices):
        APPROVE = "approve", "Approved"
        EXCLUDE = "exclude", "Excluded"

    response = models.ForeignKey(Response, models.CASCADE, related_name="decisions")
    verdict = models.CharField(max_length=10, choices=Verdict.choices)
    reason = models.TextField(blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
