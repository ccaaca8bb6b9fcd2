"""Finding a respondent in the files that were imported into the survey's waves."""

from collections.abc import Callable, Mapping, Sequence, Set
from functools import cache, partial

import numpy as np

from samplestats import InputError
from samplestats.core.columns import level_text
from samplewise.erasure import Finding, Left, Person, Rows, emptied, searched
from surveys.fieldwork.samples.panels import CASE_ID
from surveys.imports.models import Import
from surveys.interviews.models import Response, Revision
from surveys.questionnaire.engine import form_of
from surveys.questionnaire.models import Survey
from surveys.wave_imports.checking import Checker
from surveys.wave_imports.erased import file_without
from surveys.wave_imports.files import read_sheets
from surveys.wave_imports.report import Report, Settings

Checked = Callable[[], Sequence[Mapping[str, object]]]
"""Gives each row's answers as they were stored."""


def steps_for_wave_imports(survey: Survey, responses: Sequence[Response], person: Person) -> list[Finding]:
    steps: list[Finding] = []
    for batch in survey.imports.exclude(into=None).filter(upload__size__gt=0).select_related("upload", "into"):
        steps += (found := _steps(batch, [each for each in responses if each.wave_id == batch.into_id], person))
        if not all(isinstance(each, Left) for each in found):
            steps.append(partial(_drop_report_lines, batch))
    return steps


def _steps(batch: Import, responses: Sequence[Response], person: Person) -> list[Finding]:
    assert batch.into
    stored = batch.into.responses.filter(batch=batch)
    brought = [each for each in responses if each.batch_id == batch.pk]
    form = form_of(stored.values_list("version", flat=True).first() or batch.into.version_id)
    try:
        sheets = read_sheets(batch.upload, batch.survey, form)
        checker = Checker(sheets, form, Settings(**batch.layout), Report())
    except InputError:
        return emptied(batch.upload) if brought else searched(batch.upload, person, person.rows_in_own)
    # Checking every row again is slow, and few files need it.
    checked = cache(lambda: [entry.checked.answers for entry in checker.entries()])
    codes = person.ids | {each.case.code for each in responses if each.case}
    rows = _named(checker, checked, responses, codes) | person.rows_in(sheets[0].table.frame)
    if len(checker.main) == stored.count():
        # They were stored in the order of the rows, and every erasure takes one from both.
        rows[[stored.filter(pk__lt=each.pk).count() for each in brought]] = True
    else:
        # Rows that agree in every answer are interchangeable, so only one goes.
        for first in Revision.objects.filter(response__in=[r for r in responses if not r.key], number=1):
            rows[[at for at, answers in enumerate(checked()) if answers == first.answers][:1]] = True
    if rows.sum() < len(brought):
        return emptied(batch.upload)
    return file_without(batch, checker, rows, person)


def _named(checker: Checker, checked: Checked, responses: Sequence[Response], codes: Set[str]) -> Rows:
    """Those that carry the id of their case, or of a response of theirs."""
    keys = {each.key for each in responses if each.key}
    exported = {each.exported_as for each in responses}
    identities = map(checker.identity, range(len(checker.main)))
    return np.array(
        [
            who.key in keys or who.exported_as in exported or (who.case_code or answered) in codes
            for who, answered in zip(identities, _case_answers(checker, checked), strict=True)
        ],
        bool,
    )


def _case_answers(checker: Checker, checked: Checked) -> list[str | None]:
    """Each row's answer to the question that names its case. Plain text is stored as it stands in the file."""
    node = checker.form.by_key.get(CASE_ID)
    if node and (node.calculation or node.default or node.kind != "text"):
        given = [answers.get(CASE_ID) for answers in checked()]
    else:
        given = checker.main.answers_to(CASE_ID)
    return [None if each is None else level_text(each) for each in given]


def _drop_report_lines(batch: Import) -> None:
    """They quote cells."""
    Import.objects.filter(pk=batch.pk).update(report=batch.report | {"errors": [], "flags": []})
