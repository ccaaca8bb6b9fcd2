"""Finding a respondent in their survey's frames and imported files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samplestats import InputError
from samplestats.core.columns import level_text
from samplewise.erasure import Finding, Person, Record, equal_cells, mentions_in, searched, without_rows
from samplewise.tables import Table
from samplewise.uploads.models import Upload
from samplewise.uploads.services import read_original
from surveys.fieldwork.samples.drawing import texts_of
from surveys.fieldwork.samples.models import Frame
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
    columns: dict[str, str]
    """Those that hold an `id`, a `name`, an `email` and so on."""

    @property
    def records(self) -> list[Record]:
        rows = self.table.frame.iloc[self.rows].to_dict("records")
        cells = ({str(name): level_text(cell) for name, cell in row.items() if not pd.isna(cell)} for row in rows)
        return [Record(each, self.columns.get("id", "")) for each in cells]

    @property
    def details(self) -> list[tuple[str, str]]:
        return [(role, each.cells.get(name, "")) for each in self.records for role, name in self.columns.items()]

    def shares(self, email: str) -> bool:
        """Whether another row has this address too."""
        column = self.table.frame.get(self.columns.get("email", ""))
        return column is not None and not set(np.flatnonzero(equal_cells(column, email))) <= set(self.rows)


def sources_of(survey: Survey, cases: Sequence[Case], responses: Sequence[Response]) -> Iterator[Source]:
    for frame in survey.frames.filter(samples__selections__case__in=cases).distinct().select_related("upload"):
        try:
            table = frame.upload.table() if frame.upload.ready else read_original(frame.upload)
        except InputError:
            continue  # It is searched like any other file.
        # Their id on another frame is someone else's on this one.
        drawn = Case.objects.filter(pk__in=[case.pk for case in cases], selection__sample__frame=frame)
        columns, codes = frame.columns_by_role(), set(drawn.values_list("code", flat=True))
        ids = texts_of(table.frame[columns["id"]]) if columns["id"] in table.frame else []
        yield Source(frame.upload, table, [at for at, code in enumerate(ids) if code in codes], columns)
    batches = survey.imports.filter(pk__in=[each.batch_id for each in responses], into=None)
    for batch in batches.select_related("upload"):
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
    return Source(batch.upload, table, rows, {"id": sample.columns.get("respondent", "")})


def steps_for_uploads(survey: Survey, sources: Sequence[Source], person: Person) -> list[Finding]:
    """The files that they came from, and the survey's other frames and files that were never imported."""
    steps: list[Finding] = []
    for each in sources:
        rows = np.isin(each.table.frame.index, each.rows)
        steps += without_rows(each.upload, each.table, rows, person, person.rows_in_own)
    others = [
        *survey.frames.values_list("upload"),
        *survey.imports.filter(visible=False, into=None).values_list("upload"),
    ]
    for upload in Upload.objects.filter(pk__in={pk for (pk,) in others} - {each.upload.pk for each in sources}):
        steps += searched(upload, person, person.rows_in_own)
    # Whether a request covers the team's other surveys is for the team to say.
    for frame in Frame.objects.filter(survey__team=survey.team_id).exclude(survey=survey).select_related("upload"):
        if frame.upload.ready:
            steps += mentions_in(frame.upload, [("", frame.upload.table().frame)], person)
    return steps
