"""Going through the draft as a respondent would. The answers stay in the editor's session, and enter no report."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from samplewise.accounts.current import PageRequest
from surveys import logic
from surveys.attachments.services import storable_name
from surveys.designer.access import work_for
from surveys.interviews.conductor import in_language, sheet_of
from surveys.interviews.turning import turn


@never_cache
def try_out(request: PageRequest, survey_id: int) -> HttpResponse:
    """An address that names no page starts again, as does a change to the draft."""
    work = work_for(request.user, survey_id)
    if not work.version or logic.find_faults(work.draft.questionnaire, through_pyxform=False):
        once = "its faults are corrected" if work.version else "it has a question"
        messages.warning(request, f"The questionnaire can be tried once {once}.")
        return redirect("surveys:review", survey_id)
    form, draft = logic.Form(work.draft.questionnaire), [survey_id, work.revision]
    page, (tried, state) = (request.POST or request.GET).get("page"), request.session.get("trial", (None, None))
    resumed = page is not None and tried == draft
    interview = logic.Interview(form, state) if resumed else logic.Interview.start(form, now=timezone.localtime())
    found = resumed and interview.go_to(page or "")
    onward = _act(request, interview) if found and request.method == "POST" else None
    request.session["trial"] = [draft, interview.state]
    if onward:
        return onward
    return render(request, "surveys/designer/try.html", {"survey": work.survey, **sheet_of(interview, work.version.pk)})


def _act(request: PageRequest, interview: logic.Interview) -> HttpResponse | None:
    """None if the page must be shown again."""
    if request.POST.get("do") == "finish":
        if interview.finish() is None:
            return None
        messages.success(request, "That is the end of the trial. It starts again here.")
        return redirect(request.path)
    words = in_language(interview.form, interview.state["language"])["words"]
    if not turn(interview, request, words, lambda upload: storable_name(upload.name or ""), on_paper=False):
        return None
    return redirect(f"{request.path}?{urlencode({'page': interview.state['page']})}")
