from django.conf import settings
from django.db import models

from surveys.waves.models import Case


class Attempt(models.Model):
    """A try at reaching a case that gave no interview. The latest says how the case stands."""

    class Outcome(models.TextChoices):
        NO_ANSWER = "no_answer", "No answer"
        CALL_BACK = "call_back", "Call back"
        REFUSED = "refused", "Refused"
        PARTIAL = "partial", "Answered in part"
        UNABLE = "unable", "Unable to take part"
        NOT_FOUND = "not_found", "Wrong number or address"
        INELIGIBLE = "ineligible", "Not eligible"

    case = models.ForeignKey(Case, models.CASCADE, related_name="attempts", db_index=False)
    key = models.UUIDField()
    outcome = models.CharField(max_length=20, choices=Outcome.choices)
    call_back_at = models.DateTimeField(null=True)
    note = models.TextField(blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "key"], name="one_attempt_per_key")]
