"""Taking an erased person out of data sets, and out of the analyses that froze them.

Their rows go from each source table, and the steps are applied again, so counts and waits lose them too.
Their name or address goes from formulas and parameters, unless a row that stays has it too.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from analysis.datasets.building import files_of, prepare, replace_table
from analysis.datasets.models import Dataset, stored_name, table_in
from analysis.datasets.steps import StepFailed, apply_steps
from analysis.runs.models import Run
from analysis.runs.services import queue_run
from analysis.runs.wording import Wording
from samplewise.erasure import Finding, Mentions, Person, Rows, Step, searched
from samplewise.errors import Conflict
from samplewise.files.leftovers import delete_on_commit
from samplewise.jobs.models import ACTIVE, Job, Status
from samplewise.tables import Table
from samplewise.uploads.models import Upload
from samplewise.uploads.services import release_table
from surveys.fieldwork.erasing.traces import records_of
from surveys.interviews.models import Response

Finder = Callable[[Table], Rows]


def purge_datasets(person: Person) -> list[Finding]:
    datasets = Dataset.objects.filter(team=person.team_id, example="").select_related("upload")
    responses = _responses_of(person)
    views = datasets.filter(view__survey__in=list({response.wave.survey_id for response in responses}))
    steps: list[Finding] = [partial(_require_no_new_tables, views, _tables_of(views))]
    mentions = Mentions.of(person)
    for dataset in views:
        steps += _without(dataset, partial(_by_id, ids=[response.pk for response in responses]), mentions)
    for dataset in datasets.filter(view__isnull=True):
        if dataset.upload:
            steps += searched(dataset.upload, person, person.rows_in)
        steps += _without(dataset, lambda table: person.rows_in(table.frame), mentions)
    for dataset in Dataset.objects.filter(team=person.team_id).exclude(pk__in=views).exclude(view=None, example=""):
        if mentions.found_in(_typed_for(dataset)):
            steps += _without(dataset, lambda table: np.zeros(len(table.frame), bool), mentions)
    without_data = Run.objects.filter(team=person.team_id, dataset=None)
    return [*steps, partial(_reword, without_data, mentions.only(mentions.unmistakable))]


def _typed_for(dataset: Dataset) -> tuple[list[dict[str, Any]], list[object]]:
    """All the steps that it has or had, and its analyses' parameters."""
    runs = list(dataset.runs.all())
    frozen = (step for run in runs for step in json.loads(run.steps_json))
    return [*dataset.steps, *dataset.wanted_steps, *frozen], [run.params for run in runs]


def _responses_of(person: Person) -> list[Response]:
    """An imported file may have a `response_id` of its own, so a record must be the stored response's to count."""
    named = {each.cells.get("response_id", "") for each in person.records if each.id_column == "response_id"}
    ids = [text for text in named if text.isdecimal() and len(text) < 19]
    found = Response.objects.filter(pk__in=ids, wave__survey__team=person.team_id).select_related("wave")
    return [each for each in found if any(record in person.records for record in records_of([each]))]


def _by_id(table: Table, ids: Sequence[int]) -> Rows:
    """A view's first column is the response's id."""
    return table.frame.iloc[:, 0].isin(ids).to_numpy()


def _tables_of(views: QuerySet[Dataset]) -> set[str]:
    return set(views.values_list("source_table_file", flat=True)) - {""}


def _require_no_new_tables(views: QuerySet[Dataset], searched: set[str]) -> None:
    if _tables_of(views) - searched:
        raise Conflict("A data set was read from this survey at the same time. Try again.")


def _source_of(run: Run) -> FieldFile:
    file: FieldFile = run.source_table_file or run.table_file
    return file


def _without(dataset: Dataset, find: Finder, mentions: Mentions) -> list[Step]:
    earlier, runs = files_of(dataset), list(dataset.runs.exclude(table_file=""))
    cleaned: dict[str, Table] = {}
    files = {str(file.name): file for file in (dataset.source_table_file, *map(_source_of, runs)) if file}
    wording = Wording(*_typed_for(dataset), mentions)
    for name, file in files.items():
        rows = find(table := table_in(file))
        wording.compare(table.frame, rows)
        if rows.any():
            cleaned[name] = _kept(table, rows)
        elif dataset.upload and earlier[0] in cleaned and _of_one_sheet(dataset.upload, table, cleaned[earlier[0]]):
            # An earlier reading of the same file, in which their row cannot be told.
            cleaned[name] = cleaned[earlier[0]]
    steps: list[Step] = []
    if mentions := wording.theirs_alone:
        # A formula can have written their name into a table, so each is made anew.
        cleaned |= {name: table_in(file) for name, file in files.items() if name not in cleaned}
        dataset.steps = mentions.scrubbed(dataset.steps)
        steps.append(partial(_reword_steps, dataset, mentions))
    if earlier[0] in cleaned:
        steps.append(_replacing(dataset, cleaned[earlier[0]]))
    frozen = {(str(_source_of(run).name), run.steps_json, str(run.table_file.name)) for run in runs}
    # A run that is started before the erasure ends will freeze the table as it is now.
    frozen.add((earlier[0], json.dumps(dataset.steps), earlier[1]))
    for source, steps_json, table_name in sorted(frozen):
        if source in cleaned and table_name:
            steps.append(_refreezing(dataset, table_name, cleaned[source], mentions.scrubbed(json.loads(steps_json))))
    return [*steps, partial(_reword, dataset.runs.all(), mentions)]


def _reword_steps(dataset: Dataset, mentions: Mentions) -> None:
    now = Dataset.objects.select_for_update(no_key=True).filter(pk=dataset.pk)
    for steps, wanted in now.values_list("steps", "wanted_steps"):
        now.update(steps=mentions.scrubbed(steps), wanted_steps=mentions.scrubbed(wanted))


def _reword(runs: QuerySet[Run], mentions: Mentions) -> None:
    for run in runs.select_related("job") if mentions else ():
        if mentions.found_in(typed := [run.params, json.loads(run.steps_json)]):
            run.params_json, run.steps_json = map(json.dumps, mentions.scrubbed(typed))
            run.title = mentions.scrubbed(run.title)[:200]
            _run_again(run)


def _run_again(run: Run) -> None:
    active = Job.objects.filter(pk=run.job_id or 0, status__in=ACTIVE)
    active.update(status=Status.CANCELLED, finished_at=timezone.now())
    delete_on_commit(run.result_file.name)
    delete_on_commit(run.short_result_file.name)
    run.result_file, run.short_result_file, run.summary, run.erased_at = "", "", "", timezone.now()
    run.save()
    queue_run(run)


def _of_one_sheet(upload: Upload, earlier: Table, latest: Table) -> bool:
    """Within a sheet only a misplaced header hides their row, and that leaves as many columns under other names."""
    then, now = list(earlier.frame), list(latest.frame)
    return len(upload.sheets) < 2 or (len(then) == len(now) and set(then) != set(now))


def _kept(table: Table, rows: Rows) -> Table:
    """An import lists each text as a choice, so one that only they gave must leave the codebook too."""
    frame, labels = table.frame[~rows].reset_index(drop=True), {}
    for name, words in table.value_labels.items():
        theirs = set(table.frame[name][rows].dropna()) - set(frame[name].dropna().unique())
        labels[name] = {code: label for code, label in words.items() if code not in theirs or code != label}
    return replace(table, frame=frame, value_labels=labels)


def _replacing(dataset: Dataset, source: Table) -> Step:
    """Files are kept in memory until the step, so that an erasure that fails leaves none behind."""
    earlier = files_of(dataset)
    prepare(dataset, source, is_new=True, must_fit=False)
    contents = {}
    for name in filter(None, set(files_of(dataset))):
        with default_storage.open(name) as file:
            contents[name] = file.read()
        default_storage.delete(name)

    def step() -> None:
        replace_table(dataset, earlier)
        for name, content in contents.items():
            default_storage.save(name, ContentFile(content))

    return step


def _refreezing(dataset: Dataset, table_name: str, source: Table, steps: list[dict[str, Any]]) -> Step:
    """A result can show single rows, so each is worked out anew without the person."""
    contents = [source.to_parquet()]
    if steps:
        try:
            contents.append(apply_steps(source, steps)[0].to_parquet())
        except StepFailed:
            contents.append(Table(source.frame.head(0)).to_parquet())

    def step() -> None:
        if not (runs := list(dataset.runs.filter(table_file=table_name))):
            return
        names = [default_storage.save(stored_name(dataset, ""), ContentFile(content)) for content in contents]
        for run in runs:
            earlier = {run.source_table_file.name, run.table_file.name}
            run.source_table_file, run.table_file = names[0] if steps else "", names[-1]
            _run_again(run)
            for name in earlier:
                release_table(name)

    return step
