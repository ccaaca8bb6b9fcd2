from django.http import Http404

from samplewise.accounts.models import User
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.drafts import Work, work_on


def work_for(by: User, survey_id: int, version: str = "draft") -> Work:
    """`version` is a published version's number, or `draft` for the questionnaire as it now stands."""
    survey = survey_to_edit(by, survey_id)
    if version == "draft":
        return work_on(survey)
    numbered = version.isdecimal() and len(version) < 10
    if not (found := numbered and survey.versions.filter(number=int(version)).defer("definition").first()):
        raise Http404
    return work_on(survey, found)
