from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse

from qc.catalog.models import Named, Severity
from samplestats import Result

METHODS = {
    "sequential_plan": "Item by item",
    "single_plan": "One fixed sample",
    "evaluate_plan": "Typed table",
    "standard_plan": "MIL-STD-105E",
    "variables_plan": "Measured mean",
}
_LIMITS = {"optimal": "Optimal sequential plan", "wald": "Wald's lines", "calibrated": "Sequential plan for a mean"}


class Counts(models.TextChoices):
    """What a plan adds up, item by item."""

    DEFECTIVES = "defectives"
    DEFECTS = "defects"
    READINGS = "readings"


class LimitsTable(models.Model):
    """Acceptance and rejection numbers. A table is named by its content, so it never changes and lots can share it."""

    digest = models.CharField(primary_key=True, max_length=64)
    rows = models.JSONField()
    """Lists of item number, acceptance number and rejection number."""
    unit = models.FloatField(null=True)
    """For limits on a sum of readings: their standard deviation, negative if low ones are bad."""


class Plan(Named):
    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="plans")
    current = models.ForeignKey("PlanVersion", models.PROTECT, null=True, related_name="+")
    """The version that new lots get: the latest that has been worked out."""
    retired = models.BooleanField(default=False)

    def get_absolute_url(self) -> str:
        return reverse("plans:plan", args=[self.pk])


class PlanVersion(models.Model):
    """It never changes once its job is done."""

    plan = models.ForeignKey(Plan, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    method = models.CharField(max_length=40)
    params = models.JSONField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")

    table = models.ForeignKey(LimitsTable, models.PROTECT, null=True, related_name="+")
    meets_risks = models.BooleanField(null=True)
    """None for a plan that promises no risks, such as a typed table."""
    single_n = models.PositiveIntegerField(null=True)
    """The size of the single sample that gives the same protection."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["plan", "number"], name="one_plan_version_per_number")]

    def __str__(self) -> str:
        return f"{self.plan.name}, version {self.number}"

    def get_absolute_url(self) -> str:
        return f"{reverse('plans:plan', args=[self.plan_id])}?version={self.number}"

    @property
    def ready(self) -> bool:
        return self.table_id is not None

    @property
    def is_standard(self) -> bool:
        return self.method == "standard_plan"

    @property
    def limits_kind(self) -> str:
        """Optimal, wald, calibrated or single. Blank for a table that was typed or looked up."""
        return "single" if self.method == "single_plan" else str(self.params.get("boundaries", ""))

    @property
    def kind(self) -> str:
        return _LIMITS.get(self.limits_kind) or METHODS[self.method]

    @property
    def counts(self) -> Counts:
        if self.method == "variables_plan":
            return Counts.READINGS
        # Above 10, the standard's AQLs are in defects per hundred items.
        several = self.params.get("model") == "poisson" or self.params.get("aql", 0) > 10
        return Counts.DEFECTS if several else Counts.DEFECTIVES


class Workings(models.Model):
    """What a version's job found. It is large, so it lies apart from what lists and lots read."""

    version = models.OneToOneField(PlanVersion, models.PROTECT, primary_key=True, related_name="workings")
    result_json = models.TextField()
    comparison_json = models.TextField(blank=True)
    """The other plans that the same requirement could have."""

    @cached_property
    def result(self) -> Result:
        return Result.from_json(self.result_json)

    @cached_property
    def comparison(self) -> Result | None:
        return Result.from_json(self.comparison_json) if self.comparison_json else None


class Assignment(models.Model):
    """A plan that each new lot of a part gets: for all defects, for one severity, or for a measurement's mean."""

    part = models.ForeignKey("catalog.Part", models.PROTECT, related_name="assignments")
    plan = models.ForeignKey(Plan, models.PROTECT, related_name="assignments")
    severity = models.CharField(max_length=10, choices=Severity.choices, blank=True)
    characteristic = models.ForeignKey("catalog.Characteristic", models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["part", "severity"], condition=models.Q(characteristic=None), name="one_plan_per_severity"
            ),
            models.UniqueConstraint(fields=["characteristic"], name="one_plan_per_mean"),
        ]

    def __str__(self) -> str:
        return f"{self.plan} for {self.part}"

    @property
    def scope(self) -> str:
        if self.characteristic:
            return f"Mean of {self.characteristic}"
        return f"{self.get_severity_display()} defects" if self.severity else "All defects"
