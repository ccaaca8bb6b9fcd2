from django.db import models

from surveys.interviews.models import Response
from surveys.waves.models import Wave


class Quota(models.Model):
    wave = models.ForeignKey(Wave, models.PROTECT, related_name="quotas")
    name = models.CharField(max_length=100)
    limit = models.PositiveIntegerField()
    """0 screens out all who fit."""
    conditions = models.JSONField(default=list)
    """`Condition`s, all of which must hold."""
    members = models.ManyToManyField(Response, related_name="quotas")
    """The finished responses that fit, whether or not they count."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wave", "name"], name="one_quota_per_name")]

    def __str__(self) -> str:
        return self.name
