from uuid import uuid4

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import EDITORS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of
from surveys.interviews.conductor import in_language
from surveys.interviews.models import Response
from surveys.interviews.posted import device_time_in
from surveys.interviews.respondents import address_of, heading_of, is_local, preferred_language, remembered_key, send_to
from surveys.interviews.views import key_in
from surveys.links import services
from surveys.links.access import link_at, link_to_edit, links_of
from surveys.links.models import Link
from surveys.questionnaire.engine import form_of
from surveys.waves.access import wave_for


class LinkForm(forms.Form):
    name = forms.CharField(
        max_length=100, help_text="Where it will appear, such as “Newsletter”. Only your team sees this."
    )


@never_cache
def links(request: PageRequest, wave_id: int) -> HttpResponse:
    wave, form = wave_for(request.user, wave_id, EDITORS), LinkForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            services.create_link(wave_id=wave_id, by=request.user, **form.cleaned_data)
            return redirect("surveys:links", wave_id)
    page = page_of(request, links_of(request.user, wave_id), 10)
    if not page:
        form.initial["name"] = "Web"
    shown = [(link, request.build_absolute_uri(link.get_absolute_url())) for link in page]
    context = {"wave": wave, "survey": wave.survey, "form": form, "page": page, "links": shown}
    return render(request, "surveys/links/links.html", context | {"local": is_local(request)})


@require_POST
def revoke(request: PageRequest, link_id: int) -> HttpResponse:
    link = services.revoke_link(link_id=link_id, by=request.user)
    messages.success(request, f"The link “{link}” no longer works.")
    return redirect("surveys:links", link.wave_id)


@never_cache
def qr_code(request: PageRequest, link_id: int) -> HttpResponse:
    return qr_reply(request, link_to_edit(request.user, link_id))


def qr_reply(request: HttpRequest, link: Link) -> HttpResponse:
    if link.revoked_at:
        raise Http404
    return HttpResponse(services.qr_code(request.build_absolute_uri(link.get_absolute_url())), "image/png")


@csrf_exempt
@login_not_required
@never_cache
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    """Stores nothing until the respondent starts, so a mail scanner that opens the link leaves no trace."""
    link = link_at(secret)
    if request.method == "POST" and link.wave.is_open:
        return _start(request, link)
    form = form_of(link.wave.version_id)
    begun = remembered_key(request, secret)
    unfinished = Response.objects.filter(wave=link.wave, key=begun, revision=0).first() if begun else None
    context = in_language(form, request.GET.get("language") or preferred_language(request, form)) | {
        "heading": heading_of(form, link.wave.survey),
        "closed": not link.wave.is_open,
        "key": uuid4(),
        "resume": unfinished and address_of(unfinished),
    }
    return render(request, "surveys/interviews/welcome.html", context)


def _start(request: HttpRequest, link: Link) -> HttpResponse:
    language, device_time = request.POST.get("language", ""), device_time_in(request.POST)
    response = services.arrive(link, key=key_in(request), language=language, device_time=device_time)
    return send_to(response, request, link.secret)


urlpatterns = [
    path("s/<slug:secret>/", welcome, name="welcome"),
    path("surveys/waves/<int:wave_id>/public-links/", links, name="links"),
    path("surveys/public-links/<int:link_id>/revoke/", revoke, name="revoke_link"),
    path("surveys/public-links/<int:link_id>/qr.png", qr_code, name="link_qr"),
]
