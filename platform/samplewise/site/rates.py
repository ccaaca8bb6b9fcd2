"""How often a caller may ask, as docs/reference/limits.md lists it.

Each web process counts in its own memory, so that counting costs no write and needs no server to be up.
"""

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import ip_network
from math import ceil
from threading import Lock

from django.http import HttpRequest, HttpResponse

from samplewise.errors import Throttled
from samplewise.site.logs import route_of
from samplewise.site.refusals import refuse

MOST_CALLERS = 20_000


@dataclass(frozen=True)
class Rate:
    """Up to `most` at once, and the allowance grows back evenly over `seconds`."""

    most: int
    seconds: int
    of: str


STARTS = Rate(3_000, 60, "interviews started from your address")
SIGN_INS = Rate(300, 60, "sign-ins from your address")
RESETS = Rate(30, 3600, "requests for a password link from your address")
SHARED_PAGES = Rate(3_000, 60, "requests for shared dashboards from your address")
SHARED_REPORTS = Rate(600, 60, "requests for shared reports from your address")
CALLS = Rate(60_000, 60, "calls with this token")
WRONG_SECRETS = Rate(120, 60, "wrong or outdated links and tokens from your address")

_POSTS = {"s/": STARTS, "o/": STARTS, "sign-in/forgot/": RESETS, "sign-in/": SIGN_INS}
# A used or unknown link to join or to set a password is a conflict. Elsewhere a conflict means a right secret.
_SINGLE_USE = ("join/", "sign-in/reset/")


class Allowances:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, Lock()
        self._left: OrderedDict[tuple[Rate, int], tuple[float, float]] = OrderedDict()

    def spend(self, rate: Rate, caller: str) -> Throttled | None:
        """The refusal, if the caller has nothing left. Being refused costs nothing."""
        key, a_second = (rate, hash(caller)), rate.most / rate.seconds
        with self._lock:
            now = self._clock()
            left, then = self._left.pop(key, (rate.most, now))
            left = min(left + (now - then) * a_second, rate.most)
            self._left[key] = (left - 1 if left >= 1 else left, now)
            if len(self._left) > MOST_CALLERS:
                self._left.popitem(last=False)
        if left >= 1:
            return None
        wait = ceil((1 - left) / a_second)
        return Throttled(f"There have been too many {rate.of}. Wait {wait} s, then try again.", wait)


class RateMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response, self.allowances = get_response, Allowances()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        # Judged by the reply, so that one person's bad link never shuts out the right links of a whole office.
        if _had_wrong_secret(request, response) and (refusal := self.allowances.spend(WRONG_SECRETS, _place(request))):
            return _too_many(request, refusal)
        return response

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        route, refusal = route_of(request), None
        if route.startswith("api/") and (token := request.META.get("HTTP_AUTHORIZATION")):
            refusal = self.allowances.spend(CALLS, token.rpartition(" ")[2])
        elif rate := _public_rate(route, request.method):
            refusal = self.allowances.spend(rate, _place(request))
        return _too_many(request, refusal) if refusal else None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return _too_many(request, exception) if isinstance(exception, Throttled) else None


def _public_rate(route: str, method: str | None) -> Rate | None:
    if route.startswith("shared/"):
        return SHARED_REPORTS if "/report." in route else SHARED_PAGES
    return _POSTS.get(route.partition("<")[0]) if method == "POST" else None


def _had_wrong_secret(request: HttpRequest, response: HttpResponse) -> bool:
    if response.status_code < 401:
        return False
    route = route_of(request)
    if ":secret>" in route:
        return response.status_code in ((409,) if route.startswith(_SINGLE_USE) else (403, 404))
    return response.status_code == 401 and "HTTP_AUTHORIZATION" in request.META


def _place(request: HttpRequest) -> str:
    """An IPv6 subscriber has a whole /64 to choose addresses from."""
    address = str(request.META.get("REMOTE_ADDR", ""))
    return str(ip_network((address, 64), strict=False)) if ":" in address and "." not in address else address


def _too_many(request: HttpRequest, refusal: Throttled) -> HttpResponse:
    reply = refuse(request, 429, "throttled", "Please wait a moment", str(refusal))
    reply["Retry-After"] = refusal.wait
    return reply
