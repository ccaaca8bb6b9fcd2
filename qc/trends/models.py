import json
from dataclasses import replace
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse

from samplestats import Result


class Change(models.Model):
    """A lot whose verdict has changed, and which the scorecards have yet to take in."""

    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    lot = models.ForeignKey("lots.Lot", models.CASCADE, related_name="+")


class Stream(models.Model):
    """One supplier's deliveries of one part."""

    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    supplier = models.ForeignKey("catalog.Supplier", models.PROTECT, related_name="+")
    part = models.ForeignKey("catalog.Part", models.PROTECT, related_name="+")
    drifted_at = models.DateTimeField(null=True)
    """When it last signalled, while that signal stands."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["supplier", "part"], name="one_stream_per_pair")]

    def __str__(self) -> str:
        return f"{self.part} from {self.supplier}"

    def get_absolute_url(self) -> str:
        return f"{reverse('scorecards:supplier', args=[self.supplier_id])}?part={self.part_id}"


class Score(models.Model):
    """What a decided lot adds to the scorecards."""

    lot = models.OneToOneField("lots.Lot", models.CASCADE, primary_key=True, related_name="score")
    stream = models.ForeignKey(Stream, models.CASCADE, related_name="scores", db_index=False)
    decided_at = models.DateTimeField()
    month = models.DateField()
    rate = models.FloatField()
    """The unbiased estimate of the share of its items that are defective."""
    defects_per_item = models.FloatField(null=True)
    """Likewise, if one of its plans counts defects."""
    single_n = models.PositiveIntegerField(null=True)
    steps = models.JSONField(default=dict)
    """What it adds to the stream's CUSUM for each plan, by the severities that the plan counts."""
    levels = models.JSONField(default=dict)
    """Those sums after it."""
    drift = models.PositiveSmallIntegerField(default=0)
    """The highest of the sums that it added to."""

    class Meta:
        indexes = [
            models.Index(fields=["stream", "decided_at"], name="scores_in_order"),
            models.Index(fields=["stream", "month"], name="scores_by_month"),
        ]


class Month(models.Model):
    """A stream's scores for one month, added up, so that a scorecard's time does not grow with its lots."""

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="months", db_index=False)
    month = models.DateField()
    totals = models.JSONField()
    """A `scorecards.totals.Totals`."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stream", "month"], name="one_total_per_month")]


class Alert(models.Model):
    class Kind(models.TextChoices):
        REJECTED = "rejected", "Lot rejected"
        DRIFT = "drift", "Supplier slipping"
        CHART = "chart", "Chart signal"

    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind.choices)
    subject_id = models.BigIntegerField()
    """Of the lot, the stream or the study."""
    occasion = models.CharField(max_length=300, blank=True)
    """Tells one signal of a subject from the next, so that none is raised twice."""
    text = models.TextField()
    page = models.CharField(max_length=200)
    at = models.DateTimeField()
    raised_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)
    closed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    """None if a later signal replaced it, or a correction took its cause away."""
    mailed_to = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject_id", "occasion"], name="one_alert_per_signal")]
        indexes = [models.Index(fields=["team", "closed_at"], name="alerts_open")]

    def __str__(self) -> str:
        return self.text


def result_name(study: "Study", filename: str) -> str:
    return f"studies/{study.team_id}/{uuid4().hex}"


class Study(models.Model):
    """A method kept with its settings and its data: a file, or what inspectors log for one characteristic."""

    class Method(models.TextChoices):
        CHART = "control_chart", "Control chart"
        CAPABILITY = "capability", "Process capability"
        GAUGE = "gauge_rr", "Gauge R&R"
        AGREEMENT = "agreement", "Agreement between inspectors"
        CLASSIFIER = "sequential_classify", "Classifier"

    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.CharField(max_length=150)
    method = models.CharField(max_length=40, choices=Method.choices)

    upload = models.ForeignKey("uploads.Upload", models.PROTECT, null=True, related_name="+")
    replacement = models.ForeignKey("uploads.Upload", models.PROTECT, null=True, related_name="+")
    """A newer file, which takes the place of `upload` only once the study has been worked out on it."""
    characteristic = models.ForeignKey("catalog.Characteristic", models.PROTECT, null=True, related_name="+")
    reading = models.CharField(max_length=150, blank=True)
    """The name of the column of readings, which stays when the characteristic is renamed."""
    supplier = models.ForeignKey("catalog.Supplier", models.PROTECT, null=True, related_name="+")
    lot_code = models.CharField(max_length=100, blank=True)
    """Only lots whose code starts with this."""
    since = models.DateField(null=True)

    params_json = models.TextField(blank=True)
    revision = models.PositiveIntegerField(default=0)
    """Rises whenever the settings change, which puts a job under way out of date."""
    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")
    frozen = models.JSONField(null=True)
    """A control chart's centre and sigma, the number of points that they rest on, and what weakens them."""
    frozen_at = models.DateTimeField(null=True)
    frozen_table = models.CharField(max_length=100, blank=True)
    """The stored table that they were estimated from."""
    classifier = models.JSONField(null=True)
    """A `Trained` classifier."""
    result_file = models.FileField(upload_to=result_name, blank=True)
    result_job = models.BigIntegerField(default=0)
    result_table = models.CharField(max_length=100, blank=True)
    """The stored table that the result was made from."""
    exact_edges = models.BooleanField(db_default=False)
    """Its histogram was stored when the bars still ended on the least and the greatest reading."""
    summary = models.TextField(blank=True)
    signalling = models.BooleanField(default=False)
    updated_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("studies:study", args=[self.pk])

    @property
    def params(self) -> dict[str, Any]:
        params: dict[str, Any] = json.loads(self.params_json or "{}")
        return params

    def result(self) -> Result | None:
        if not self.result_file:
            return None
        try:
            file = self.result_file.open("rb")
        except FileNotFoundError:  # A newer result replaced it just now.
            self.refresh_from_db()
            file = self.result_file.open("rb")
        with file:
            result = Result.from_json(file.read())
        return replace(result, row_level=[*result.row_level, "histogram"]) if self.exact_edges else result
