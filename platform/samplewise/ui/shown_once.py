"""Showing a new secret on the page after a redirect, so that a reload neither repeats the action nor the secret."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers

# A cookie carries it, because the database must never hold the secret itself.
_COOKIE, _SECONDS = "samplewise_once", 60


def show_once(request: HttpRequest, secret: str) -> HttpResponse:
    response = redirect(request.path)
    response.set_signed_cookie(_COOKIE, secret, max_age=_SECONDS, path=request.path, httponly=True, samesite="Strict")
    return response


def secret_to_show(request: HttpRequest) -> str | None:
    return request.get_signed_cookie(_COOKIE, default=None, max_age=_SECONDS)


def shown_once(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """Draw the page with the `secret` that `show_once` passed on, if there is one."""
    response = render(request, template, context | {"secret": secret_to_show(request)})
    response.delete_cookie(_COOKIE, path=request.path)
    add_never_cache_headers(response)
    return response
