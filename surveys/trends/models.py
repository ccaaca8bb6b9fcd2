from typing import Any

from django.conf import settings
from django.db import models

from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.models import Survey, Variable
from surveys.waves.models import Wave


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


class Grouping(models.Model):
    """How a variable's answers are put together for reading."""

    variable = models.OneToOneField(Variable, models.CASCADE, primary_key=True, related_name="+")
    nets = models.JSONField(default=list)
    """Each has a `label`, the `codes` that it adds up, and the question's `choices` then, as labels by code."""
    edges = models.JSONField(default=list)
    """Where each band of a number starts, after the lowest. Without any, round ones are chosen."""

    def nets_of(self, entry: Entry) -> list[dict[str, Any]]:
        """With the codes that their choices have in `entry`."""
        moves = (entry.moved_since(net.get("choices", {})) for net in self.nets)
        return [
            {"label": net["label"], "codes": [moved.get(code, code) for code in net["codes"]]}
            for net, moved in zip(self.nets, moves, strict=True)
        ]


class Annotation(models.Model):
    """An event that readers of a trend should know of."""

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="annotations")
    variable = models.ForeignKey(Variable, models.CASCADE, null=True, related_name="+")
    """None puts it on every trend of the survey."""
    date = models.DateField()
    text = models.CharField(max_length=200)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.text


class Comparability(models.Model):
    """An editor's word that two waves can be compared in spite of what differs between them."""

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="comparabilities")
    variable = models.ForeignKey(Variable, models.CASCADE, null=True, related_name="+")
    """None stands for every question, and covers only a change of mode."""
    before = models.ForeignKey(Wave, models.CASCADE, related_name="+")
    after = models.ForeignKey(Wave, models.CASCADE, related_name="+")
    differences = models.JSONField()
    """Those that the editor saw. Any other breaks the trend again."""
    reason = models.CharField(max_length=500)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"{self.before} and {self.after}"


class MarkedBreak(models.Model):
    """An editor's word that a question was asked differently from this wave on, which no file or version shows."""

    variable = models.ForeignKey(Variable, models.CASCADE, related_name="+", db_index=False)
    wave = models.ForeignKey(Wave, models.CASCADE, related_name="+")
    difference = models.CharField(max_length=500)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["variable", "wave"], name="one_marked_break_per_wave")]
