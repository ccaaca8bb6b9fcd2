"""Making surveys, and drafting and publishing their questionnaires."""

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import F

from samplestats import InputError
from samplewise.accounts.access import team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys import logic
from surveys.logic.limits import FILE_BYTES
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.engine import form_of, questions_in
from surveys.questionnaire.models import Survey, Version
from surveys.questionnaire.publishing import give_number, write_codebook


class FaultyForm(InputError):
    """An XLSForm is refused. Pages list its `faults`, and the message has them all."""

    def __init__(self, faults: list[logic.Fault]) -> None:
        super().__init__("xlsform", "cannot be used. " + " ".join(map(str, faults)))
        self.faults = faults


def create_survey(*, team_id: int, by: User, name: str, xlsform: "File[bytes] | None" = None) -> Survey:
    team = team_for(by, team_id, EDITORS)
    draft = _read(xlsform, by) if xlsform else None
    with transaction.atomic():
        survey = Survey.objects.create(team=team, name=name, by=by)
        trail.record("survey.created", survey, by=by, team=team.pk)
        if draft:
            _replace_draft(survey, draft)
    return survey


@transaction.atomic
def change_survey(*, survey_id: int, by: User, name: str | None = None, smallest_cell: int | None = None) -> Survey:
    survey = survey_to_edit(by, survey_id, lock=True)
    survey.name, survey.smallest_cell = name or survey.name, smallest_cell or survey.smallest_cell
    survey.save(update_fields=["name", "smallest_cell"])
    trail.record("survey.changed", survey, by=by, team=survey.team_id, smallest_cell=survey.smallest_cell)
    return survey


def upload_questionnaire(*, survey_id: int, by: User, xlsform: "File[bytes]") -> Version:
    """Make the file the survey's draft. Published versions, and the waves that ask them, stay as they are."""
    survey_to_edit(by, survey_id)
    draft = _read(xlsform, by)
    with transaction.atomic():
        _replace_draft(survey_to_edit(by, survey_id, lock=True), draft)
    return draft


def draft_of(survey: Survey) -> Version | None:
    return survey.versions.filter(number=None, batch=None).defer("definition").first()


def latest_questionnaire(survey: Survey) -> Version | None:
    """What the next wave would ask: the draft, or else the last that was written, or else the last imported."""
    published = survey.versions.exclude(number=None).defer("definition")
    return draft_of(survey) or published.order_by(F("batch").desc(nulls_first=True), "-number").first()


def version_to_field(survey: Survey, *, by: User) -> Version:
    """The latest questionnaire, published if it was a draft. The caller holds the survey's lock."""
    if (version := latest_questionnaire(survey)) is None:
        raise Conflict(f"{survey.name} has no questionnaire yet. Upload an XLSForm first.")
    try:
        form = form_of(version.pk)
    except logic.FormError as error:
        raise Conflict(f"The questionnaire cannot be asked as it is. Upload an XLSForm. {error}") from None
    if version.number is None:
        write_codebook(version, questions_in(form))
        give_number(version)
        trail.record("questionnaire.published", version, by=by, team=survey.team_id, survey=survey.name)
    return version


def _read(xlsform: "File[bytes]", by: User) -> Version:
    data = xlsform.read(FILE_BYTES + 1)  # One byte more is enough for the reader to refuse it.
    try:
        draft = Version(definition=logic.read_xlsform(data).model_dump(), by=by)
    except logic.FormError as error:
        raise FaultyForm(error.faults) from None
    draft.xlsform.save("xlsform", ContentFile(data), save=False)
    return draft


def _replace_draft(survey: Survey, draft: Version) -> None:
    draft.survey = survey
    if earlier := draft_of(survey):
        draft.pk, draft.edits = earlier.pk, earlier.edits + 1
    draft.save()
    trail.record("questionnaire.uploaded", draft, by=draft.by, team=survey.team_id, survey=survey.name)
