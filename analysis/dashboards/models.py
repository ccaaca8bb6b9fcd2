from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from samplewise.links import PublicLink


class Dashboard(models.Model):
    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    name = models.CharField(max_length=100)
    period = models.CharField(max_length=7, default="all")
    """The name of the `Period` that it opens on."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("team", Lower("name"), name="one_dashboard_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dashboards:dashboard", args=[self.pk])


class Pin(models.Model):
    class Kind(models.TextChoices):
        TREND = "trend", "Survey trend"
        SCORECARD = "scorecard", "Scorecard"
        STUDY = "study", "Control chart or study"
        ANALYSIS = "analysis", "Analysis"

    class Width(models.TextChoices):
        HALF = "half", "Half the page"
        FULL = "full", "The whole page"

    dashboard = models.ForeignKey(Dashboard, models.CASCADE, related_name="pins")
    position = models.PositiveIntegerField()
    title = models.CharField(max_length=200)
    width = models.CharField(max_length=10, choices=Width.choices, default=Width.HALF)
    kind = models.CharField(max_length=20, choices=Kind.choices)
    source = models.JSONField()
    """Ids and settings, as the kind's module in `sources` wrote them. No foreign key, so a pin blocks no deletion."""
    chart = models.CharField(max_length=100, blank=True)
    """Which of the result's charts to draw. Otherwise it is the first that the reader may see."""

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.title


class Link(PublicLink):
    """Shows one dashboard, for one period, to anyone who has it."""

    dashboard = models.ForeignKey(Dashboard, models.CASCADE, related_name="links")
    period = models.CharField(max_length=7)

    def get_absolute_url(self) -> str:
        return reverse("shared:dashboard", args=[self.secret])
