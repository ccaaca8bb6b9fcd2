"""Making surveys, and drafting and publishing their questionnaires."""

from dataclasses import replace

from django.core.files import File
from django.db import transaction

from samplestats import InputError
from samplewise.accounts.access import team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys import logic
from surveys.logic.limits import FILE_BYTES
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.drafts import (
    Work,
    change_draft,
    forget_history,
    latest_questionnaire,
    refuse_if_changed,
    work_on,
)
from surveys.questionnaire.engine import faults_of, form_of, questions_in
from surveys.questionnaire.models import Survey, Version
from surveys.questionnaire.publishing import give_number, rename_variables, write_codebook


class FaultyForm(InputError):
    """An XLSForm is refused. Pages list its `faults`, and the message has them all."""

    def __init__(self, faults: list[logic.Fault]) -> None:
        super().__init__("xlsform", "cannot be used. " + " ".join(map(str, faults)))
        self.faults = faults


def create_survey(*, team_id: int, by: User, name: str, xlsform: "File[bytes] | None" = None) -> Survey:
    team = team_for(by, team_id, EDITORS)
    questionnaire = _read(xlsform) if xlsform else None
    with transaction.atomic():
        survey = Survey.objects.create(team=team, name=name, by=by)
        trail.record("survey.created", survey, by=by, team=team.pk)
        if questionnaire:
            _replace_draft(survey.pk, by, None, questionnaire)
    return survey


@transaction.atomic
def change_survey(*, survey_id: int, by: User, name: str | None = None, smallest_cell: int | None = None) -> Survey:
    survey = survey_to_edit(by, survey_id, lock=True)
    survey.name, survey.smallest_cell = name or survey.name, smallest_cell or survey.smallest_cell
    survey.save(update_fields=["name", "smallest_cell"])
    trail.record("survey.changed", survey, by=by, team=survey.team_id, smallest_cell=survey.smallest_cell)
    return survey


def upload_questionnaire(*, survey_id: int, by: User, xlsform: "File[bytes]", revision: int | None = None) -> Work:
    """Make the file the survey's draft, which keeps its lookup files. Published versions stay as they are."""
    survey_to_edit(by, survey_id)
    return _replace_draft(survey_id, by, revision, _read(xlsform))


def publish(*, survey_id: int, by: User, revision: int | None = None) -> Version:
    """Freeze the draft as the next version. Safe to repeat."""
    if version := latest_questionnaire(survey_to_edit(by, survey_id)):
        faults_of(version.pk)  # The check is slow and remembered, so it is made before the lock is taken.
    with transaction.atomic():
        survey = survey_to_edit(by, survey_id, lock=True)
        refuse_if_changed(work_on(survey), revision)
        return version_to_field(survey, by=by)


def version_to_field(survey: Survey, *, by: User) -> Version:
    """The latest questionnaire, published if it was a draft. The caller holds the survey's lock."""
    if (version := latest_questionnaire(survey)) is None:
        raise Conflict(f"{survey.name} has no questionnaire yet. Write one, or upload an XLSForm.")
    if faults := faults_of(version.pk):
        listed = " ".join(str(replace(fault, sheet="")) for fault in faults)
        raise Conflict(f"The questionnaire cannot be asked until its faults are corrected. {listed}")
    if version.number is None:
        questions = questions_in(form_of(version.pk))
        rename_variables(version, questions)
        write_codebook(version, questions)
        give_number(version)
        forget_history(version)
        trail.record("questionnaire.published", version, by=by, team=survey.team_id, survey=survey.name)
    return version


def _read(xlsform: "File[bytes]") -> logic.Questionnaire:
    try:
        return logic.read_xlsform(xlsform.read(FILE_BYTES + 1))  # One byte more is enough for the reader to refuse it.
    except logic.FormError as error:
        raise FaultyForm(error.faults) from None


def _replace_draft(survey_id: int, by: User, revision: int | None, questionnaire: logic.Questionnaire) -> Work:
    def edit(work: Work) -> str:
        refuse_if_changed(work, revision)
        draft, names = work.draft, {item.name for item in logic.walk(questionnaire.items)}
        questionnaire.lookups, draft.questionnaire = draft.questionnaire.lookups, questionnaire
        # A file that still has a renamed question's old name continues the variable under that name.
        draft.renamed = {new: old for new, old in draft.renamed.items() if new in names or old not in names}
        return "Import an XLSForm"

    return change_draft(survey_id=survey_id, by=by, revision=revision, edit=edit)
