"""A request's body that cannot be read whole is refused, and never taken for an empty one."""

from collections.abc import Callable
from typing import TypeVar

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from samplewise.site.refusals import refuse

View = TypeVar("View", bound=Callable[..., object])


def reads_chunks(view: View) -> View:
    """Marks a view that reads `wsgi.input` itself, and keeps to `MAX_REQUEST_BYTES` as it does."""
    view.__dict__["reads_chunks"] = True
    return view


class BodyMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: object, *arguments: object) -> HttpResponse | None:
        unmeasured = "HTTP_TRANSFER_ENCODING" in request.META and not request.META.get("CONTENT_LENGTH")
        if unmeasured and request.method not in ("GET", "HEAD") and not hasattr(view, "reads_chunks"):
            detail = "The body came in chunks. Send it with a Content-Length header."
            return refuse(request, 411, "invalid", "That request could not be read", detail)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, RequestDataTooBig):
            most = (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) // 2**20
            detail = f"Apart from its files, a request can be at most {most} MB. Send the data as a file."
            return refuse(request, 413, "too_large", "That is too large", detail)
        return None
