import json
from typing import Any
from uuid import uuid4

import pandas as pd
from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from analysis.datasets.models import table_in
from analysis.runs.handling import Handling
from samplestats import Result


def stored_name(run: "Run", filename: str) -> str:
    return f"results/{run.team_id}/{uuid4().hex}"


class Run(models.Model):
    """One call of a method. All that decides its result is fixed when it is made."""

    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    key = models.UUIDField(default=uuid4)
    title = models.CharField(max_length=200)
    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")

    method = models.CharField(max_length=100)
    params_json = models.TextField()
    """With the defaults and the seed. Text, because a JSON column reorders keys and their order can matter."""
    dataset = models.ForeignKey("datasets.Dataset", models.PROTECT, null=True, related_name="runs")
    table_file = models.FileField(blank=True)
    """The data set's table as it then was. Reading the file again makes another."""
    source_table_file = models.FileField(blank=True)
    """What `steps_json` made that table from, if there were steps."""
    steps_json = models.TextField(default="[]")
    handling_json = models.TextField(default="{}")
    frozen_at = models.DateTimeField(default=timezone.now)
    """When its table was taken from the data set. An exact repeat keeps it."""
    original = models.BigIntegerField(null=True)
    """For a repeat, exact or on later data, the id of the run that began the series. That may have been deleted."""
    erased_at = models.DateTimeField(null=True)
    """When someone was last erased from its table, so that it no longer gives its first result."""
    library_version = models.CharField(max_length=60)

    summary = models.TextField(blank=True)
    result_file = models.FileField(upload_to=stored_name, blank=True)
    short_result_file = models.FileField(upload_to=stored_name, blank=True)
    """The result with its long tables cut, if it has any, so that no page loads a million scores."""
    for_editors_alone = models.BooleanField(db_default=False)
    """It has a group of one row, or was stored before its method marked all that gives away single rows."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "key"], name="one_run_for_a_key")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("runs:run", args=[self.pk])

    @property
    def params(self) -> dict[str, Any]:
        params: dict[str, Any] = json.loads(self.params_json)
        return params

    @property
    def handling(self) -> Handling:
        return Handling.model_validate_json(self.handling_json)

    @property
    def asked(self) -> dict[str, Any]:
        """The parameters without those that a survey's design supplied, as a run on newer data needs them."""
        filled = self.handling.filled
        return {name: value for name, value in self.params.items() if name not in filled}

    @property
    def series(self) -> int:
        return self.original or self.pk

    @property
    def survey_id(self) -> int | None:
        """Of the survey whose responses it analysed."""
        view = self.dataset.view if self.dataset else None
        return view["survey"] if view and view["kind"] == "survey" else None

    @property
    def quantiles(self) -> list[float]:
        """Those that it reads off the sorted rows, so that each is one row's value."""
        params = self.params
        if params.get("statistic") not in ("median", "quantile"):
            return []
        return sorted(params.get("quantiles") or [params.get("quantile") or 0.5])

    @property
    def has_open_summary(self) -> bool:
        """A survey's finding or a quantile may rest on a small cell, and a list cannot open every table to see."""
        return self.survey_id is None and not self.quantiles and not self.for_editors_alone

    @property
    def awaits_data(self) -> bool:
        """A run on the latest data is frozen by its job, once the data set is up to date."""
        return self.dataset_id is not None and not self.table_file

    def rows(self) -> int:
        import pyarrow.parquet as pq

        with self.table_file.storage.open(str(self.table_file.name)) as file:
            return int(pq.read_metadata(file).num_rows)

    def data(self) -> pd.DataFrame | None:
        if not self.table_file:
            return None
        handling = self.handling
        source = table_in(self.source_table_file, handling.design_columns) if handling.design_columns else None
        return handling.frame(table_in(self.table_file), source)

    def result(self, *, in_full: bool = True) -> Result | None:
        if not self.result_file:
            return None
        with (self.result_file if in_full else self.short_result_file or self.result_file).open("rb") as file:
            return Result.from_json(file.read())


class Outcome(models.Model):
    """What was measured on one unit of an experiment plan. A blank has no row."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="outcomes")
    unit = models.PositiveIntegerField()
    value = models.FloatField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "unit"], name="one_outcome_for_a_unit")]

    def __str__(self) -> str:
        return f"Unit {self.unit} of {self.run}"
