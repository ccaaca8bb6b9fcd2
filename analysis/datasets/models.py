from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models.fields.files import FieldFile
from django.urls import reverse

from samplestats.core.display import TableView
from samplewise.jobs.models import Job
from samplewise.tables import Table


def stored_name(dataset: "Dataset", filename: str) -> str:
    return f"datasets/{dataset.team_id}/{uuid4().hex}"


def table_in(stored: FieldFile, columns: list[str] | None = None) -> Table:
    with stored.storage.open(str(stored.name)) as file:
        return Table.from_parquet(file, columns)


class Dataset(models.Model):
    """A source's table, and what a list of steps makes of it. A file never changes: a new one takes its place."""

    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    name = models.CharField(max_length=200)
    example = models.CharField(max_length=200, blank=True)
    """For simulated data: the method whose example they are, and the library's version."""

    upload = models.OneToOneField("uploads.Upload", models.PROTECT, null=True, related_name="+")
    view = models.JSONField(null=True)
    """For a view, what it is a view of: one of `sources.standing.View`."""
    mark = models.CharField(max_length=64, blank=True)
    """How the view's source stood when it was read."""
    read_at = models.DateTimeField(null=True)
    design = models.JSONField(null=True)
    """For a view of a survey, a `SurveyDesign`."""
    source_table_file = models.FileField(upload_to=stored_name, blank=True)

    steps = models.JSONField(default=list)
    """Those that made `table_file`: `steps.Step`s."""
    table_file = models.FileField(upload_to=stored_name, blank=True)
    """The source's own file, if there are no steps."""
    rows = models.BigIntegerField(default=0)
    columns = models.JSONField(default=list)
    """`ColumnProfile`s."""
    first_rows = models.JSONField(default=list)
    step_notes = models.JSONField(default=dict)
    """What each step did, by its id."""
    problem = models.TextField(blank=True)
    """Why there is no table: the steps no longer fit the source."""

    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")
    """The latest that read a view or changed the steps."""
    wanted_steps = models.JSONField(default=list)
    """What that job was to apply. If it fails, the data set stays as it was."""

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("datasets:dataset", args=[self.pk])

    @property
    def latest_job(self) -> Job | None:
        jobs = filter(None, [self.job, self.upload.job if self.upload else None])
        return max(jobs, key=lambda job: (job.active, job.pk), default=None)

    @property
    def busy(self) -> bool:
        return bool(self.latest_job and self.latest_job.active)

    @property
    def has_table(self) -> bool:
        return bool(self.table_file) and (self.upload is None or self.upload.ready)

    @property
    def ready(self) -> bool:
        return self.has_table and not self.busy

    def table(self) -> Table:
        return table_in(self.table_file)

    def head(self) -> Table:
        with self.table_file.storage.open(str(self.table_file.name)) as file:
            return Table.head_of(file)

    @property
    def preview(self) -> TableView:
        shown = self.columns[: len(self.first_rows[0])] if self.first_rows else self.columns
        return TableView(
            title=f"The first rows of {self.name}",
            headers=[column["name"] for column in shown],
            numeric=[column["kind"] == "number" and not column.get("coded") for column in shown],
            rows=self.first_rows,
            total_rows=self.rows,
        )
