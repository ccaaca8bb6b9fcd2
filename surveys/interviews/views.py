from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from samplestats import InputError
from samplestats.core.columns import level_text
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import COLLECTORS
from samplewise.ui.paging import page_of
from surveys import logic
from surveys.interviews import services
from surveys.interviews.access import response_to_use, responses_in
from surveys.interviews.controls import answers_in, controls_on
from surveys.interviews.models import Response
from surveys.interviews.worklist import work_of
from surveys.questionnaire.models import Question
from surveys.waves.access import wave_for


class StartForm(forms.Form):
    key = forms.UUIDField()


@never_cache
def worklist(request: PageRequest) -> HttpResponse:
    return render(request, "surveys/worklist.html", work_of(request.user, current_team(request, COLLECTORS)))


@require_POST
def start(request: PageRequest, wave_id: int) -> HttpResponse:
    wave_for(request.user, wave_id, COLLECTORS)
    if not (form := StartForm(request.POST)).is_valid():
        raise InputError(None, "Go back, reload the page and start the interview again.")
    response = services.start_interview(wave_id=wave_id, by=request.user, key=form.cleaned_data["key"])
    return redirect("surveys:response", response.pk)


@never_cache
def one_response(request: PageRequest, response_id: int) -> HttpResponse:
    """The page that the address names, so that the browser's Back goes a page back. Once finished, the answers."""
    response = response_to_use(request.user, response_id)
    if request.method == "POST":
        return _finish(request, response) if request.POST.get("do") == "finish" else _turn_page(request, response)
    if response.complete:
        return _answers(request, response)
    interview = services.interview_of(response)
    if "page" in request.GET:
        interview.go_to(request.GET["page"])
    return _page(request, response, interview)


@require_POST
def discard(request: PageRequest, response_id: int) -> HttpResponse:
    services.discard_interview(response_id=response_id, by=request.user)
    messages.success(request, "The interview was discarded.")
    return redirect("surveys:worklist")


def response_list(request: PageRequest, wave_id: int) -> HttpResponse:
    responses = responses_in(request.user, wave_id).select_related("by", "case").order_by("-id")
    context = {"wave": wave_for(request.user, wave_id, COLLECTORS), "page": page_of(request, responses)}
    return render(request, "surveys/responses.html", context)


def _turn_page(request: PageRequest, response: Response) -> HttpResponse:
    with services.interviewing(response_id=response.pk, by=request.user) as interview:
        if not (found := interview.go_to(request.POST.get("page", ""))):
            messages.warning(request, "An earlier answer has changed, so that page is no longer asked.")
        stays = found and not _act(interview, request.POST)
    if stays:
        return _page(request, response, interview)
    if request.POST.get("do") == "pause":
        messages.success(request, "The interview is saved. Take it up again here.")
        return redirect("surveys:worklist")
    address = reverse("surveys:response", args=[response.pk])
    return redirect(f"{address}?{urlencode({'page': interview.state['page']})}")


def _act(interview: logic.Interview, posted: QueryDict) -> bool:
    """Do what the button says. False if the page must be shown again with its errors."""
    action, _, subject = posted.get("do", "next").partition(":")
    if action == "add":
        interview.add_row()
    elif action == "delete":
        interview.delete_row(subject)
    elif action == "next":
        return interview.submit(answers_in(posted))
    else:
        # Leaving a page keeps its good answers, and is never refused for one that is still to come.
        page = interview.state["page"]
        interview.submit(answers_in(posted))
        interview.go_to(page)
        if action == "back":
            interview.back()
        elif action == "language":
            interview.set_language(subject)
    return True


def _finish(request: PageRequest, response: Response) -> HttpResponse:
    if refused := services.finish_interview(response):
        return _page(request, response, refused)
    messages.success(request, f"The interview is finished, and counts in {response.wave.name}.")
    return redirect("surveys:worklist")


def _page(request: PageRequest, response: Response, interview: logic.Interview) -> HttpResponse:
    page, languages = interview.page(), interview.form.languages
    context = {
        "response": response,
        "page": page,
        "controls": controls_on(page),
        "languages": languages,
        "language": next(each for each in languages if each.name == interview.state["language"]),
    }
    return render(request, "surveys/interview.html", context)


def _answers(request: PageRequest, response: Response) -> HttpResponse:
    revision = response.revisions.get(number=response.revision)
    questions = {question.name: question for question in Question.objects.filter(version=response.version_id)}
    context = {"response": response, "flags": revision.flags, "answers": _in_words(revision.answers, questions)}
    return render(request, "surveys/response.html", context)


def _in_words(answers: dict[str, Any], questions: dict[str, Question], row: str = "") -> list[tuple[str, str]]:
    """Each question that was asked with its answer, in the questionnaire's order. Repeats' rows follow."""
    lines = []
    for question in sorted((questions[name] for name in answers if name in questions), key=lambda each: each.position):
        labels = {str(choice["code"]): choice["label"] for choice in question.choices}
        given = answers[question.name]
        codes = [level_text(code) for code in (given if isinstance(given, list) else [given]) if code is not None]
        lines.append((row + (question.label or question.name), ", ".join(labels.get(code, code) for code in codes)))
    for name in sorted(answers.keys() - questions.keys() - {logic.ROW_ID}):
        for number, inner in enumerate(answers[name], 1):
            lines += _in_words(inner, questions, f"{row}{name} {number}: ")
    return lines
