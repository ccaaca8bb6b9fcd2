from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from samplestats import InputError
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.models import Team, User
from samplewise.accounts.roles import COLLECTORS, EDITORS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of, search_words
from surveys.fieldwork.cases import rates, services
from surveys.fieldwork.cases.access import case_to_work, cases_in, worklist_of
from surveys.fieldwork.cases.forms import AssignForm, AttemptForm, ContactForm, InterviewForm
from surveys.fieldwork.cases.states import STATES
from surveys.fieldwork.invitations.addresses import personal_path
from surveys.fieldwork.samples.models import CONTACT_DETAILS, CONTACT_FIELDS
from surveys.waves.access import wave_for


def _searched(request: PageRequest) -> list[Q]:
    fields = ["code", *(f"respondent__contact__{name}" for name in CONTACT_DETAILS)]
    return [Q(*((f"{field}__icontains", word) for field in fields), _connector=Q.OR) for word in search_words(request)]


def case_list(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    form = AssignForm(posted(request), wave=wave)
    if form.is_valid():
        with errors_on(form):
            count = services.assign_cases(wave_id=wave_id, by=request.user, **form.cleaned_data)
            messages.info(request, f"Cases assigned: {count:,}." if count else "No open case fits that choice.")
            return redirect("fieldwork:cases", wave_id)
    cases = cases_in(request.user, wave_id).filter(*_searched(request)).order_by("pk")
    if (state := request.GET.get("state")) in STATES:
        cases = cases.filter(state=state)
    context = {
        "wave": wave,
        "form": form,
        "page": page_of(request, cases),
        "states": STATES,
        "any": wave.cases.exists(),
    }
    return render(request, "surveys/fieldwork/cases.html", context)


@never_cache
def worklist(request: PageRequest) -> HttpResponse:
    cases = worklist_of(request.user, current_team(request, COLLECTORS).pk).filter(*_searched(request))
    return render(request, "surveys/fieldwork/worklist.html", {"page": page_of(request, cases)})


def next_cases(user: User, team: Team) -> dict[str, Any]:
    """For the home page."""
    return {"cases": worklist_of(user, team.pk)[:3]}


@never_cache
def one_case(request: PageRequest, case_id: int) -> HttpResponse:
    case = case_to_work(request.user, case_id)
    form = AttemptForm(posted(request), initial={"key": uuid4()})
    editor = request.user.role_in(case.wave.survey.team_id) in EDITORS
    selection = getattr(case, "selection", None)
    if form.is_valid():
        with errors_on(form):
            attempt = services.record_attempt(case_id=case_id, by=request.user, **form.cleaned_data)
            messages.success(request, f"Recorded: {attempt.get_outcome_display().lower()}.")
            theirs = selection and selection.interviewer_id == request.user.pk
            return redirect("fieldwork:worklist") if theirs else redirect("fieldwork:case", case_id)
    context = {
        "case": case,
        "form": form,
        "key": uuid4(),
        "editor": editor,
        "zone": timezone.get_current_timezone_name(),
        "attempts": case.attempts.select_related("by").order_by("-pk"),
        "responses": case.responses.all() if editor else case.responses.filter(by=request.user),
        "link": editor
        and selection
        and request.build_absolute_uri(personal_path(case.wave.survey, case.pk, selection.key)),
    }
    return render(request, "surveys/fieldwork/case.html", context)


@require_POST
def interview(request: PageRequest, case_id: int) -> HttpResponse:
    case_to_work(request.user, case_id)
    if not (form := InterviewForm(request.POST)).is_valid():
        raise InputError(None, "Go back, reload the page and start the interview again.")
    return redirect(
        "surveys:response", services.interview_case(case_id=case_id, by=request.user, **form.cleaned_data).pk
    )


def contact(request: PageRequest, case_id: int) -> HttpResponse:
    case = case_to_work(request.user, case_id)
    known = getattr(case.respondent, "contact", None)
    form = ContactForm(posted(request), initial={name: getattr(known, name, "") for name in CONTACT_FIELDS})
    if form.is_valid():
        services.change_contact(case_id=case_id, by=request.user, details=form.cleaned_data)
        return redirect("fieldwork:case", case_id)
    return render(request, "surveys/fieldwork/contact.html", {"case": case, "form": form})


def response_rates(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    context = {
        "wave": wave,
        "losses": rates.earlier_losses(wave),
        "result": rates.response_rates(rates.states_in(wave)),
        "tables": rates.nonresponse(wave),
    }
    return render(request, "surveys/fieldwork/rates.html", context)
