"""Going through the draft as a respondent would. Nothing is stored: the page carries the answers so far."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from samplewise.accounts.current import PageRequest
from surveys import logic
from surveys.designer.access import work_for
from surveys.interviews.controls import controls_on
from surveys.interviews.posted import answers_in


def page_context(interview: logic.Interview) -> dict[str, Any]:
    page, spoken = interview.page(), interview.state["language"]
    language = next(each for each in interview.form.languages if each.name == spoken)
    return {"page": page, "controls": controls_on(page), "language": language}


@never_cache
def try_out(request: PageRequest, survey_id: int) -> HttpResponse:
    work = work_for(request.user, survey_id)
    if logic.find_faults(work.draft.questionnaire, through_pyxform=False):
        messages.warning(request, "The questionnaire can be tried once its faults are corrected.")
        return redirect("surveys:review", survey_id)
    # Answers to an earlier revision may not fit this one, so their signature fails and the trial starts again.
    form, salt = logic.Form(work.draft.questionnaire), f"trial {survey_id} {work.revision}"
    interview = logic.Interview.start(form)
    with suppress(signing.BadSignature):
        interview = logic.Interview(form, signing.loads(request.POST.get("state", ""), salt=salt))
        _act(interview, request.POST)
    context = {"survey": work.survey, "languages": form.languages, **page_context(interview)}
    state = signing.dumps(interview.state, salt=salt, compress=True)
    return render(request, "surveys/designer/try.html", context | {"state": state})


def _act(interview: logic.Interview, posted: QueryDict) -> None:
    action, _, subject = posted.get("do", "next").partition(":")
    if action == "next":
        interview.submit(answers_in(posted))
        return
    interview.save(answers_in(posted))
    if action == "back":
        interview.back()
    elif action == "add":
        interview.add_row()
    elif action == "language":
        interview.set_language(subject)
