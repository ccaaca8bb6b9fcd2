import json
from typing import Any
from uuid import uuid4

import pandas as pd
from django.conf import settings
from django.db import models
from django.urls import reverse

from samplestats import Result
from samplewise.tables import Table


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
    library_version = models.CharField(max_length=60)

    summary = models.TextField(blank=True)
    result_file = models.FileField(upload_to=stored_name, blank=True)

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

    def data(self) -> pd.DataFrame | None:
        if not self.table_file:
            return None
        with self.table_file.open("rb") as file:
            return Table.from_parquet(file).for_analysis()

    def result(self) -> Result | None:
        if not self.result_file:
            return None
        with self.result_file.open("rb") as file:
            return Result.from_json(file.read())
