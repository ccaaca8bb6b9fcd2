"""Middleware for devices' addresses. It comes first, so that it also covers what other middleware refuses."""

import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from surveys.attachments.services import FILE_BYTES

PREFIX = "/collect/"


def openrosa_headers(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith(PREFIX):
            return get_response(request)
        # Django logs a failure with `path`, and finds the view by `path_info`.
        request.path = re.sub(f"(?<={PREFIX})[^/]*", "SECRET", request.path)
        response = get_response(request)
        response["X-OpenRosa-Version"] = "1.0"
        response["X-OpenRosa-Accept-Content-Length"] = FILE_BYTES
        response["Cache-Control"] = "no-store"
        return response

    return middleware
