from django.db import models

from surveys.questionnaire.models import Survey


class CachedTrend(models.Model):
    """Figures that were computed before. Any row may be deleted at any time."""

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="+", db_index=False)
    asked = models.CharField(max_length=64)
    """A digest of what was asked for."""
    basis = models.CharField(max_length=64)
    """A digest of the waves' revisions and the codebook that the figures rest on."""
    figures = models.TextField()
    """JSON, as text, because a JSON column reorders keys."""
    computed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["survey", "asked"], name="one_trend_per_request")]
