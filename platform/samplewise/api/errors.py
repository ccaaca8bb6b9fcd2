"""Every refusal has the same form: a stable `code`, a `detail` to read, and the `field` at fault or null."""

from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from samplestats import InputError
from samplewise.errors import Conflict

_CODES = {401: "not_signed_in", 403: "forbidden", 404: "not_found", 409: "conflict", 429: "throttled"}


def reply_to(error: Exception, context: dict[str, Any]) -> Response | None:
    field = None
    reply: Response | None
    if isinstance(error, InputError):
        reply, field, detail = Response(status=400), error.parameter, str(error)
    elif isinstance(error, Conflict):
        reply, detail = Response(status=409), str(error)
    elif isinstance(error, RecursionError):
        reply, detail = Response(status=400), "The request is nested too deeply."
    elif isinstance(error, ValidationError):
        faults = _faults(error.detail)
        reply, field = Response(status=400), faults[0][0] or None
        detail = " ".join(f"{name}: {text}" if name else text for name, text in faults)
    elif reply := exception_handler(error, context):
        detail = "There is no such thing in your teams." if reply.status_code == 404 else str(reply.data["detail"])
    else:
        return None
    reply.data = {"code": _CODES.get(reply.status_code, "invalid"), "detail": detail, "field": field}
    return reply


def _faults(detail: object, field: str = "") -> list[tuple[str, str]]:
    if isinstance(detail, dict):
        inner = {key: field if key == "non_field_errors" else f"{field}.{key}".lstrip(".") for key in detail}
        return [fault for key, value in detail.items() for fault in _faults(value, inner[key])]
    if isinstance(detail, list):
        return [fault for value in detail for fault in _faults(value, field)]
    return [(field, str(detail))]
