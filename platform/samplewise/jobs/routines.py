"""What the sweeper looks into about once a minute, such as whether mail is due. Apps add theirs at start-up."""

import logging
from collections.abc import Callable

from samplewise.outages import riding_out

ROUTINE_SECONDS = 60

_routines: list[Callable[[], None]] = []


def add_routine(routine: Callable[[], None]) -> None:
    """It must be quick, leave real work to a job, and be harmless when two sweepers run it at once."""
    _routines.append(routine)


def run_routines(*more: Callable[[], None]) -> None:
    for routine in (*_routines, *more):
        try:
            with riding_out():
                routine()
        except Exception:  # Every job depends on the sweeper, so no routine may take it down.
            logging.getLogger(__name__).exception("%s failed", routine.__name__)
