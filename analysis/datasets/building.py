"""Making a data set's table from its source and its steps."""

from collections.abc import Iterable
from functools import partial

from django.core.files.base import ContentFile
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from analysis.datasets.models import Dataset, table_in
from analysis.datasets.profiles import preview_rows, profiles
from analysis.datasets.sources.standing import mark_of, view_of
from analysis.datasets.steps import StepFailed, apply_steps
from samplestats.core.progress import report, stage
from samplewise.errors import Conflict
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.tables import Table
from samplewise.uploads.models import Upload
from samplewise.uploads.services import Sequel, release_table

BUILT = [
    *("source_table_file", "mark", "read_at", "design", "steps"),
    *("table_file", "rows", "columns", "first_rows", "step_notes", "problem"),
]


def prepare(dataset: Dataset, source: Table, *, is_new: bool, must_fit: bool = True) -> list[FieldFile]:
    """Apply the steps, write the files and fill in the row, unsaved. Gives the files that it wrote.

    Without `must_fit`, steps that fail leave the data set without a table until they are removed.
    """
    table: Table | None = None
    try:
        (table, dataset.step_notes), dataset.problem = apply_steps(source, dataset.steps), ""
    except StepFailed as failure:
        if must_fit:
            raise
        dataset.step_notes, dataset.problem = {}, str(failure)
    report(0.8, "Summarising the columns")
    dataset.rows, dataset.columns, dataset.first_rows = (
        (len(table.frame), profiles(table), preview_rows(table)) if table else (0, [], [])
    )
    content = table.to_parquet() if table and dataset.steps else None
    if is_new:
        dataset.source_table_file.save("source", ContentFile(source.to_parquet()), save=False)
    dataset.table_file = dataset.source_table_file.name if table else ""
    if content:
        dataset.table_file.save("table", ContentFile(content), save=False)
    return [*([dataset.source_table_file] if is_new else []), *([dataset.table_file] if content else [])]


def files_of(dataset: Dataset) -> tuple[str, str]:
    return dataset.source_table_file.name or "", dataset.table_file.name or ""


def replace_table(dataset: Dataset, earlier: tuple[str, str]) -> None:
    """Save what `prepare` made, unless the data set has left its `earlier` files since. Call it in a transaction."""
    now = Dataset.objects.select_for_update(no_key=True).filter(pk=dataset.pk).first()
    if now is None or files_of(now) != earlier:
        raise Conflict(f'The data set "{dataset}" was changed at the same time. Try again.')
    dataset.save(update_fields=BUILT)
    for name in set(earlier):
        release_table(name)


def discard(files: Iterable[FieldFile]) -> None:
    for file in files:
        file.delete(save=False)


def after_reading(upload: Upload) -> Sequel | None:
    if (dataset := Dataset.objects.filter(upload=upload).first()) is None:
        return None
    earlier, dataset.source_table_file = files_of(dataset), upload.table_file.name
    with stage(0.8, 1, "Preparing the table"):
        files = prepare(dataset, table_in(upload.table_file), is_new=False, must_fit=False)
    return files, partial(replace_table, dataset, earlier)


def bring_up_to_date(dataset: Dataset, claim: Claim) -> None:
    """Read a view's source again, within any job. Other data sets are left as they are."""
    if (view := view_of(dataset)) is None:
        return
    # Read before the rows, so that a view is never older than it says.
    earlier, erasures = files_of(dataset), view.erasures()
    dataset.mark, dataset.read_at = mark_of(view, dataset.team_id), timezone.now()
    with stage(0, 0.7, "Reading the source"):
        table, design = view.read(dataset.team_id)
    dataset.design = design and design.model_dump()
    with stage(0.7, 1, "Preparing the table"):
        # By way of its stored form, so that the steps see the same types every time.
        files = prepare(dataset, Table.from_parquet(table.to_parquet()), is_new=True)
    try:
        with claim.writing(*files):
            if view.erasures(lock=True) != erasures:
                raise Conflict("A respondent was erased at the same time. Try again.")
            replace_table(dataset, earlier)
    except Conflict:
        discard(files)
        raise


@job_kind("dataset.view")
def view_job(claim: Claim) -> None:
    bring_up_to_date(Dataset.objects.get(pk=claim.job.subject_id), claim)


@job_kind("dataset.steps")
def steps_job(claim: Claim) -> None:
    dataset = Dataset.objects.get(pk=claim.job.subject_id)
    earlier, known = files_of(dataset), {step["id"] for step in dataset.steps}
    dataset.steps = dataset.wanted_steps
    try:
        files = prepare(dataset, table_in(dataset.source_table_file), is_new=False, must_fit=not dataset.problem)
    except StepFailed as failure:
        # A new step's refusal goes beside its field.
        raise failure if failure.step.id in known else failure.cause from None
    try:
        with claim.finishing(*files):
            replace_table(dataset, earlier)
    except Conflict:
        discard(files)
        raise
