"""One of our own exports has the names and codes of the version that was the latest when it was made.

The file does not say which that was, only that it is no earlier than its rows' versions.
"""

from collections.abc import Iterator, Sequence, Set

import pandas as pd
from django.db.models import Q

from samplestats import InputError
from samplestats.core.columns import level_text
from surveys.questionnaire.models import Kind, Question
from surveys.questionnaire.recoding import codes_now, labels_of
from surveys.wave_imports.files import Sheet
from surveys.waves.models import Wave
from surveys.waves.spelling import plain_text


def refuse_other_versions(sheets: Sequence[Sheet], wave: Wave) -> None:
    """Where a name or a code in such a file may mean something else in the wave's version."""
    facts, frame = sheets[0].headers.facts, sheets[0].table.frame
    if not {"version", "received_at"} <= facts.keys():
        return
    if pd.isna(earliest := pd.to_numeric(frame[facts["version"]], errors="coerce").max()):
        return
    possible = Q(version__survey=wave.survey_id, version__number__gte=min(earliest, 2**30)) | Q(version=wave.version_id)
    asked = Question.objects.filter(possible).select_related("variable", "version").defer("version__definition")
    own = {each.name: each for each in asked if each.version_id == wave.version_id}
    by_variable = {each.variable_id: each for each in own.values()}
    for other in (each for each in asked if each.version_id != wave.version_id):
        namesake, same = own.get(other.name), by_variable.get(other.variable_id)
        if namesake and namesake is not same and namesake.variable.kind == other.variable.kind:
            _refuse_name(sheets, other)
        if same and same.choices:
            _refuse_codes(sheets, same, other)


def _refuse_name(sheets: Sequence[Sheet], other: Question) -> None:
    if any(other.name in sheet.headers.questions for sheet in sheets):
        raise InputError(
            None,
            f'The file is an export, and "{other.name}" is another question in version {other.version.number} than '
            "in this wave. Head the columns with this wave's names, give choices in words, and remove the column "
            "version.",
        )


def _refuse_codes(sheets: Sequence[Sheet], own: Question, other: Question) -> None:
    ours, theirs = labels_of(own), labels_of(other)
    moved = codes_now(ours, theirs).keys() | codes_now(theirs, ours).keys()
    worded = {plain_text(label) for code, label in ours.items() if label != code}
    if moved and any(code in moved for sheet in sheets for code in _bare_codes(sheet, own, worded)):
        raise InputError(
            None,
            f'The file is an export, and the choices of "{own.name}" have other codes in version '
            f"{other.version.number} than in this wave. Export it again with “Write choices in words”. If its codes "
            "are this wave's, remove the column version.",
        )


def _bare_codes(sheet: Sheet, question: Question, worded: Set[str]) -> Iterator[str]:
    """The question's cells, less those that the file itself labels with one of the `worded` choices."""
    yield from (code for variable, code in sheet.headers.ticks.values() if variable.name == question.name)
    for header in (header for header, variable in sheet.headers.questions.items() if variable.name == question.name):
        labels = sheet.table.value_labels.get(header, {})
        known = {level_text(code) for code, label in labels.items() if plain_text(label) in worded}
        for cell in set(map(level_text, sheet.table.frame[header].dropna().unique())) - known:
            in_codes = question.variable.kind == Kind.CHOICES and ";" not in cell and plain_text(cell) not in worded
            yield from cell.split() if in_codes else [cell]
