"""What one use of a feature costs, on a scratch site in this process."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module

PAGE, ANALYSIS, JOB = 0.1, 0.5, 2.0
"""The seconds that a reply, an analysis, and an import, export or other job may take at the usual size."""
SLOW = 5.0
"""More seconds than any one-off work takes, such as making the charts' script for the first page that needs it."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    queries: int
    first: float
    """The CPU seconds of its first use, which finds no cache."""
    target: float


Costs = dict[str, Cost | str]
"""By feature. A text says why it was not reached."""


def start_site() -> None:
    """Models can be imported only after this."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # They keep the data in a scratch folder.
    import django
    import django.test.client
    from django.conf import settings
    from django.test.utils import setup_test_environment

    from samplewise.site.schema import migrate

    django.setup()
    setup_test_environment()
    settings.EMAIL_HOST, settings.DEFAULT_FROM_EMAIL = "unused", "site@example.org"
    # The test client would keep a copy of each component's context.
    django.test.client.store_rendered_templates = lambda *given, **named: None
    migrate()


def measure_area(area: str, scale: int) -> Costs:
    """Each area and size needs a process of its own, as Django takes its database once."""
    start_site()
    return import_module(f"benchmarks.sweep.{area}").sweep(scale)


def cost(work: Callable[[], object], target: float, *, warm: bool = False) -> Cost:
    """Of the better of two uses, unless the first is slow. `warm` says that its libraries are loaded already."""
    from tests.guards.calls import statements

    def use() -> Cost:
        with statements() as counts:
            began, cpu = time.perf_counter(), time.process_time()
            work()
            taken, cpu = time.perf_counter() - began, time.process_time() - cpu
            return Cost(taken, cpu, counts.total(), cpu, target)

    first = use()
    if first.cpu > (target if warm else SLOW):
        return first
    second = use()
    return replace(second, seconds=min(first.seconds, second.seconds), cpu=min(first.cpu, second.cpu), first=first.cpu)
