"""The log: one JSON object to a line, with no secret address and nothing that a person typed."""

import logging
import time
import traceback
from collections.abc import Callable
from types import TracebackType

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from pythonjsonlogger.core import RESERVED_ATTRS
from pythonjsonlogger.json import JsonFormatter

log = logging.getLogger("samplewise.requests")


class Formatter(JsonFormatter):
    def __init__(self) -> None:
        super().__init__(
            "%(levelname)s %(name)s %(message)s",
            rename_fields={"levelname": "level", "name": "logger", "exc_info": "error"},
            reserved_attrs=[*RESERVED_ATTRS, "request", "data"],  # Django and Celery attach what they were given.
            timestamp="time",
        )

    def formatException(
        self, ei: tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]
    ) -> str:
        """Where it was raised and of what kind. Most messages quote the value at fault, which may be an answer."""
        lines, error, seen = [], ei[1], set()
        while error and id(error) not in seen:
            seen.add(id(error))
            about_the_machine = isinstance(error, OperationalError | OSError | ImportError)
            lines += ["Traceback (most recent call last):\n", *traceback.format_tb(error.__traceback__)]
            lines.append(f"{type(error).__name__}: {error}\n" if about_the_machine else f"{type(error).__name__}\n")
            error = error.__cause__ or error.__context__
        return "".join(lines)


def route_of(request: HttpRequest) -> str:
    """Such as `join/<slug:secret>/`, which stands in the log for the path."""
    return request.resolver_match.route if request.resolver_match else "(no route)"


def name_the_route(record: logging.LogRecord) -> bool:
    if request := getattr(record, "request", None):
        record.msg, record.args = "A request failed: %s", (route_of(request),)
    return True


def log_requests(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        started, response = time.perf_counter(), respond(request)
        if log.isEnabledFor(logging.INFO):
            facts = {"method": request.method, "route": route_of(request), "status": response.status_code}
            log.info("request", extra={**facts, "ms": round((time.perf_counter() - started) * 1000)})
        return response

    return middleware
