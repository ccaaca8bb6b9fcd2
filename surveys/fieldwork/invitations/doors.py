"""What a respondent finds at a link. Nothing starts until they press the button, since mail scanners open links.

The address is the credential, so there is nothing for another site to forge a request with.
"""

from datetime import datetime
from uuid import uuid4

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from samplewise.errors import Conflict
from surveys.fieldwork.cases.states import QUOTA_FULL
from surveys.fieldwork.invitations import services
from surveys.fieldwork.invitations.addresses import link_at, selection_at, way_back
from surveys.fieldwork.quotas.services import first_full
from surveys.fieldwork.samples.languages import language_for
from surveys.interviews.conductor import in_language
from surveys.interviews.posted import device_time_in
from surveys.interviews.respondents import address_of, heading_of, preferred_language, remembered_key, send_to
from surveys.interviews.views import key_in
from surveys.interviews.words import ENGLISH
from surveys.questionnaire.engine import form_of
from surveys.waves.models import Wave


@csrf_exempt
@login_not_required
@never_cache
def personal(request: HttpRequest, case_id: int, secret: str) -> HttpResponse:
    selection = selection_at(case_id, secret)
    case, wave, theirs = selection.case, selection.case.wave, language_for(selection.case)
    if services.is_used(case):
        return _refusal(request, wave, ENGLISH["away_used"], theirs)
    if _has_ended(wave):
        return _refusal(request, wave, ENGLISH["away_ended"], theirs)
    if begun := case.responses.filter(key=selection.key).first():
        return redirect(address_of(begun))
    if request.method != "POST":
        return _welcome(request, wave, theirs)
    try:
        return redirect(address_of(services.start_personal(selection, *_chosen(request))))
    except Conflict as conflict:
        return _refusal(request, wave, str(conflict), theirs)


@csrf_exempt
@login_not_required
@never_cache
def provider(request: HttpRequest, link_id: int, secret: str) -> HttpResponse:
    link = link_at(link_id, secret)
    wave, provider_id = link.wave, request.GET.get(link.id_parameter, "").strip()
    if not 0 < len(provider_id) <= 120:
        return _refusal(request, wave, ENGLISH["away_no_id"])
    if _has_ended(wave):
        return _refusal(request, wave, ENGLISH["away_ended"], onward=way_back(link, QUOTA_FULL, provider_id))
    if key := remembered_key(request, secret):
        theirs = link.arrivals.filter(provider_id=provider_id, response__key=key, response__revision=0)
        if begun := theirs.first():
            return redirect(address_of(begun.response))
    if request.method != "POST":
        return _welcome(request, wave)
    try:
        response = services.start_for_provider(link, key_in(request), provider_id, *_chosen(request))
    except Conflict as conflict:
        return _refusal(request, wave, str(conflict))
    return send_to(response, request, secret)


def _chosen(request: HttpRequest) -> tuple[str, datetime | None]:
    return request.POST.get("language", ""), device_time_in(request.POST)


def _has_ended(wave: Wave) -> bool:
    return not wave.is_open or bool(first_full(quota for quota in wave.quotas.all() if not quota.conditions))


def _context(request: HttpRequest, wave: Wave, theirs: str = "") -> dict[str, object]:
    form = form_of(wave.version_id)
    language = request.GET.get("language") or theirs or preferred_language(request, form)
    return {**in_language(form, language), "heading": heading_of(form, wave.survey)}


def _welcome(request: HttpRequest, wave: Wave, language: str = "") -> HttpResponse:
    return render(request, "surveys/interviews/welcome.html", _context(request, wave, language) | {"key": uuid4()})


def _refusal(request: HttpRequest, wave: Wave, why: str, language: str = "", onward: str = "") -> HttpResponse:
    context = _context(request, wave, language) | {"why": why, "onward": onward}
    return render(request, "surveys/fieldwork/turned_away.html", context, status=409)
