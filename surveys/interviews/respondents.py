"""The secret address at which a respondent fills in their own interview."""

from typing import Any
from urllib.parse import urlsplit

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation.trans_real import parse_accept_lang_header
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from surveys import logic
from surveys.interviews.conductor import ResponseConductor, in_language
from surveys.interviews.gates import admit, ending_of
from surveys.interviews.models import Response
from surveys.interviews.services import is_self_completion
from surveys.interviews.statements import response_with_wave
from surveys.questionnaire.models import Survey

_COOKIE, _COOKIE_SECONDS = "samplewise_interview", 30 * 86_400


def address_of(response: Response) -> str:
    return reverse("surveys:answer", args=[response.pk, _secret(response)])


def send_to(response: Response, request: HttpRequest, link_secret: str) -> HttpResponse:
    """From a link that many share. This browser remembers the interview, so that the link can lead back to it."""
    reply = redirect(address_of(response))
    reply.set_signed_cookie(
        _COOKIE, str(response.key), link_secret, max_age=_COOKIE_SECONDS, path=request.path,
        secure=request.is_secure(), httponly=True, samesite="Lax",
    )  # fmt: skip
    return reply


def remembered_key(request: HttpRequest, link_secret: str) -> str | None:
    return request.get_signed_cookie(_COOKIE, default=None, salt=link_secret)


def response_at(response_id: int, secret: str) -> Response:
    response = response_with_wave(response_id)
    if not (is_self_completion(response) and constant_time_compare(secret, _secret(response))):
        raise Http404
    if not response.complete:
        admit(response)
    return response


def _secret(response: Response) -> str:
    """160 bits, worked out afresh so that the database holds no address. A restore may reuse an id, but not a key."""
    return salted_hmac("respondent", f"{response.pk} {response.key}", algorithm="sha256").hexdigest()[:40]


class RespondentConductor(ResponseConductor):
    template = "surveys/interviews/respondent.html"

    def context(self) -> dict[str, Any]:
        wave = self.response.wave
        return {"heading": heading_of(self.form, wave.survey), "closed": not wave.is_open}

    def finish(self) -> logic.Interview | None:
        if not self.response.wave.is_open and (sitting := self.sitting()):
            return logic.Interview(self.form, sitting.state)
        return super().finish()

    def ended(self) -> HttpResponse:
        if self.request.method == "POST":
            return redirect(self.request.path)
        language = (self.response.paradata or {}).get("language", "")
        return self._notice("thanks", language, ending=ending_of(self.response))

    def paused(self) -> HttpResponse:
        return redirect(f"{self.request.path}?saved")

    def reply(self) -> HttpResponse:
        if self.request.method == "GET" and "saved" in self.request.GET and (sitting := self.sitting()):
            return self._notice("saved", sitting.state["language"], address=self.request.build_absolute_uri("./"))
        return super().reply()

    def _notice(self, template: str, language: str, **more: object) -> HttpResponse:
        context = self.context() | in_language(self.form, language) | more
        return render(self.request, f"surveys/interviews/{template}.html", context)


def preferred_language(request: HttpRequest, form: logic.Form) -> str:
    """The first of the browser's languages that the questionnaire has."""
    offered = {each.code.lower().partition("-")[0]: each.name for each in reversed(form.languages) if each.code}
    wanted = (
        code.partition("-")[0] for code, _ in parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    )
    return next((offered[code] for code in wanted if code in offered), "")


def is_local(request: HttpRequest) -> bool:
    """Whether an address made from this request would work on this computer alone."""
    return urlsplit(request.build_absolute_uri()).hostname in ("127.0.0.1", "localhost", "::1")


def heading_of(form: logic.Form, survey: Survey) -> str:
    return form.questionnaire.settings.title or survey.name


# The address is the credential and no cookie is, so another site has nothing to forge a request with.
@csrf_exempt
@login_not_required
@never_cache
def answer(request: HttpRequest, response_id: int, secret: str) -> HttpResponse:
    return RespondentConductor(request, response_at(response_id, secret)).reply()
