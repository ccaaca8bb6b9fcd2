"""Finding a respondent in their survey's frames and imported files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from samplestats import InputError
from samplestats.core.columns import level_text
from samplewise.erasure import Person, Record, Step, emptied, without_rows
from samplewise.tables import Table
from samplewise.uploads.models import Upload
from samplewise.uploads.services import read_original
from surveys.fieldwork.samples.drawing import texts_of
from surveys.imports.layout import Layout
from surveys.imports.models import Import
from surveys.imports.sample import read_sample
from surveys.interviews.models import Response
from surveys.questionnaire.models import Survey
from surveys.waves.models import Case


@dataclass(frozen=True)
class Source:
    """A file that the respondent came from, with their rows in it."""

    upload: Upload
    table: Table
    rows: list[int]
    id_column: str

    @property
    def records(self) -> list[Record]:
        rows = self.table.frame.iloc[self.rows].to_dict("records")
        cells = ({str(name): level_text(cell) for name, cell in row.items() if not pd.isna(cell)} for row in rows)
        return [Record(each, self.id_column) for each in cells]


def sources_of(survey: Survey, cases: Sequence[Case], responses: Sequence[Response]) -> Iterator[Source]:
    for frame in survey.frames.filter(samples__selections__case__in=cases).distinct().select_related("upload"):
        table = _table_of(frame.upload)
        named = {sample.plan["id"] for sample in frame.samples.filter(selections__case__in=cases)}
        column, codes = min(named), {case.code for case in cases}
        rows = (
            [at for at, code in enumerate(texts_of(table.frame[column])) if code in codes]
            if column in table.frame
            else []
        )
        yield Source(frame.upload, table, rows, column)
    for batch in survey.imports.filter(pk__in=[each.batch_id for each in responses], into=None).select_related(
        "upload"
    ):
        yield _imported(batch, [each for each in responses if each.batch_id == batch.pk])


def _imported(batch: Import, responses: Sequence[Response]) -> Source:
    """A wave's responses were stored in the order of its rows, and every erasure takes one from both."""
    table = read_original(batch.upload)
    sample = read_sample(table, Layout(**batch.layout))
    rows_of = {wave.name: wave.rows for wave in sample.waves}
    rows = [
        int(rows_of[each.wave.name][each.wave.responses.filter(batch=batch, pk__lt=each.pk).count()])
        for each in responses
    ]
    return Source(batch.upload, table, rows, sample.columns.get("respondent", ""))


def steps_for_uploads(survey: Survey, sources: Sequence[Source], person: Person) -> list[Step]:
    """The files that they came from, and the survey's other frames and files that were never imported."""
    steps = [without_rows(each.upload, each.table, np.isin(each.table.frame.index, each.rows)) for each in sources]
    others = [
        *survey.frames.values_list("upload"),
        *survey.imports.filter(visible=False, into=None).values_list("upload"),
    ]
    for upload in Upload.objects.filter(pk__in={pk for (pk,) in others} - {each.upload.pk for each in sources}):
        try:
            table = _table_of(upload)
        except InputError:
            steps.append(emptied(upload))
        else:
            if (rows := person.rows_in(table.frame)).any():
                steps.append(without_rows(upload, table, rows))
    return steps


def steps_for_wave_imports(responses: Sequence[Response]) -> list[Step]:
    """Nothing ties the rows of these files to responses, and nothing reads them again, so they go whole."""
    batches = Import.objects.filter(into__in={each.wave_id for each in responses}).select_related("upload")
    return [step for batch in batches for step in (emptied(batch.upload), partial(_drop_report_lines, batch))]


def _drop_report_lines(batch: Import) -> None:
    Import.objects.filter(pk=batch.pk).update(report=batch.report | {"errors": [], "flags": []})


def _table_of(upload: Upload) -> Table:
    return upload.table() if upload.ready else read_original(upload)
