from collections.abc import Sequence
from uuid import uuid4

from django.conf import settings
from django.db import models

from samplestats.core.display import TableView
from samplewise.tables import Table


def stored_name(upload: "Upload", filename: str) -> str:
    """The user's own name for the file never becomes a path."""
    return f"uploads/{upload.team_id}/{uuid4().hex}"


class Upload(models.Model):
    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    filename = models.CharField(max_length=255)
    original = models.FileField(upload_to=stored_name)
    size = models.BigIntegerField()
    options = models.JSONField(default=dict)
    """The `ReadOptions` that the user has set."""
    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")
    """The latest reading, unless the file is read as part of other work."""
    questions = models.JSONField(default=list)
    """What the latest reading could not settle: `Question`s, as dicts."""

    table_file = models.FileField(upload_to=stored_name, blank=True)
    """The table as Parquet. Another reading writes another file, so what refers to this one stays true."""
    rows = models.BigIntegerField(default=0)
    columns = models.JSONField(default=list)
    """`ColumnSummary`s."""
    first_rows = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    sheets = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.filename

    @property
    def ready(self) -> bool:
        return bool(self.table_file)

    def table(self, columns: Sequence[str] | None = None) -> Table:
        with self.table_file.open("rb") as file:
            return Table.from_parquet(file, columns)

    @property
    def preview(self) -> TableView:
        shown = self.columns[: len(self.first_rows[0])] if self.first_rows else self.columns
        return TableView(
            title=f"The first rows of {self.filename}",
            headers=[column["name"] for column in shown],
            numeric=[column["kind"] == "number" for column in shown],
            rows=self.first_rows,
            total_rows=self.rows,
        )
