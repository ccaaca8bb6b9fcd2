"""What a browser or a program is told when a request cannot be met."""

import sys
from collections.abc import Callable, Mapping

from django.conf import settings
from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from samplestats import InputError
from samplewise.errors import Conflict
from samplewise.outages import outage_behind


def refuse(request: HttpRequest, status: int, code: str, title: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"code": code, "detail": detail, "field": None}, status=status)
    # Drawn without the request, so that the page appears even when the database is what failed.
    page = render_to_string("site/refusal.html", {"status": status, "title": title, "detail": detail})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception | None) -> HttpResponse:
    detail = "It was malformed, too large, or sent to a name that this site does not answer to."
    return refuse(request, 400, "invalid", "That request could not be read", detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, "forbidden", "That is not open to you", str(exception))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "The address may be mistyped or out of date, or belong to a team that you are not in."
    return refuse(request, 404, "not_found", "There is nothing here", detail)


def out_of_service(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if not (outage := outage_behind(error)):
        return None
    reply = refuse(request, outage.status, outage.code, outage.title, outage.detail)
    reply["Retry-After"] = 5
    return reply


def server_error(request: HttpRequest) -> HttpResponse:
    if reply := out_of_service(request, sys.exception()):  # Met in middleware, such as when a session is read.
        return reply
    detail = "What you saved earlier is safe. Try again; if it keeps happening, the server's log has the cause."
    return refuse(request, 500, "server_error", "Something went wrong on our side", detail)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = "Go back, reload the page and send it again. This site needs cookies."
    return refuse(request, 403, "forbidden", "That form has expired", detail)


def locked_out(request: HttpRequest, response: HttpResponse | None, credentials: object = None) -> HttpResponse:
    detail = f"Wait {settings.AXES_COOLOFF_TIME.seconds // 60} minutes, then try again."
    return refuse(request, 429, "throttled", "Too many failed sign-ins", detail)


class RefusalMiddleware:
    """Turns away an oversized or unusable request before it is read, and shows the refusals that no form has caught."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > settings.MAX_REQUEST_BYTES:
            detail = f"An upload can be at most {settings.MAX_REQUEST_BYTES // 2**20} MB. Split the file."
            return refuse(request, 413, "too_large", "That is too large", detail)
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):  # PostgreSQL cannot look for NUL.
            return bad_request(request, None)
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: object, args: object, parts: Mapping[str, object]) -> None:
        if any(isinstance(part, int) and part > BigIntegerField.MAX_BIGINT for part in parts.values()):
            raise Http404  # No database can look for such an id.

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, Conflict):
            return refuse(request, 409, "conflict", exception.title, str(exception))
        if isinstance(exception, InputError):
            return refuse(request, 400, "invalid", "That cannot be used", str(exception))
        return out_of_service(request, exception)
