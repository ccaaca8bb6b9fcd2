"""Where people reach the site. `SAMPLEWISE_URL` says so for a site behind a proxy."""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured, MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from samplewise.site import folder


def checked(address: str) -> str:
    """As a browser writes it in an `Origin` header."""
    if not address:
        return ""
    parts = urlsplit(address.strip().lower())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or parts.query:
        raise ImproperlyConfigured("SAMPLEWISE_URL must be like https://polls.example.org, with no path after it.")
    host = parts.netloc.removesuffix(":443" if parts.scheme == "https" else ":80")
    return f"{parts.scheme}://{host.encode('idna').decode()}"


def absolute(path: str) -> str:
    """A full link, for mail, jobs and commands, which have no request to take the address from."""
    return f"{settings.PUBLIC_URL or folder.last_address()}{path}"


def at_public_address(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Treat each request as sent to the public address, so that links are right whatever the proxy passes on."""
    if not settings.PUBLIC_URL:
        raise MiddlewareNotUsed
    scheme, host = settings.PUBLIC_URL.split("://")

    def middleware(request: HttpRequest) -> HttpResponse:
        request.META.update({"HTTP_HOST": host, "wsgi.url_scheme": scheme})
        # HTTPS implies a proxy, which adds the visitor's address last. Only a peer on our own network can be it.
        with suppress(ValueError):
            if scheme == "https" and ip_address(request.META["REMOTE_ADDR"]).is_private:
                visitor = request.META.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2].strip()
                request.META["REMOTE_ADDR"] = str(ip_address(visitor))
        response = respond(request)
        for cookie in response.cookies.values():
            cookie["secure"] = scheme == "https"
        return response

    return middleware
