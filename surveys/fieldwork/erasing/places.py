"""Where in a survey's tables a name can be typed."""

from django.db.models import Q

from samplewise.erasure import Place

_SURVEY = "survey__team"
_WAVE, _VERSION = f"wave__{_SURVEY}", f"version__{_SURVEY}"
_RESPONSE = f"response__{_WAVE}"
_DETAILS = {"name": "Name", "email": "E-mail address", "phone": "Phone number", "address": "Address"}
_CONTACT = {f"respondent__contact__{name}": label for name, label in _DETAILS.items()}
_REVISION = {
    "answers": "The answer to {}",
    "flags": "An answer that the form did not count",
    "reason": "The reason for a correction",
}
_MAIL = dict.fromkeys(("subject", "body", "translations"), "A message to respondents")

PLACES = [
    Place("interviews.revision", _RESPONSE, _REVISION),
    Place("interviews.progress", _RESPONSE, {"state": "An unfinished interview"}),
    Place("paper.secondentry", f"paper__{_RESPONSE}", dict.fromkeys(("answers", "state"), "A second entry")),
    Place("attachments.attachment", _WAVE, {"name": "An attached file's name"}),
    Place("openrosa.submission", _WAVE, {"xml": "A submission that was never taken in"}, only=Q(revision=None)),
    Place("pilots.pilot", _VERSION, {"answers": "A pilot's answer to {}"}),
    Place("waves.case", _WAVE, _CONTACT | {"code": "A case's id"}, of_people=True),
    Place("cases.attempt", f"case__{_WAVE}", {"note": "A note on a call"}),
    Place("review.decision", _RESPONSE, {"reason": "The reason for a decision"}),
    Place("coding.category", f"frame__source__{_SURVEY}", {"label": "A category of open answers"}),
    Place("questionnaire.survey", "team", {"name": "A survey's name"}),
    Place("questionnaire.version", _SURVEY, {"definition": "A questionnaire's wording, lists or tables"}),
    Place(
        "questionnaire.change", _VERSION, dict.fromkeys(("summary", "before"), "An edit of the draft"), of_people=True
    ),
    Place("openrosa.deviceform", _VERSION, {"xml": "The form that devices get"}, of_people=True),
    Place("waves.wave", _SURVEY, {"name": "A wave's name"}),
    Place("samples.frame", _SURVEY, {}),
    Place("samples.sample", _WAVE, {"population": "A group of the frame"}, of_people=True),
    Place("imports.import", _SURVEY, dict.fromkeys(("report", "notes"), "An import's report"), of_people=True),
    Place("weighting.weighting", _SURVEY, {"scheme": "A weighting target"}, of_people=True),
    Place("trends.grouping", f"variable__{_SURVEY}", {"nets": "A net of answers"}, of_people=True),
    Place("invitations.mailing", _WAVE, _MAIL),
    Place("invitations.reminderplan", _WAVE, _MAIL),
    Place("quotas.quota", _WAVE, {"name": "A quota's name", "conditions": "A quota's answers"}, titles=True),
    Place("links.link", _WAVE, {"name": "A link's name"}, titles=True),
    Place("waves.release", _WAVE, {"reason": "The reason for a revision"}, titles=True),
    Place("trends.annotation", _SURVEY, {"text": "A note on a trend"}, titles=True),
    Place("trends.comparability", _SURVEY, {"reason": "The reason for comparing two waves"}, titles=True),
]
