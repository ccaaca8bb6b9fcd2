"""The kinds of job. Apps declare theirs in a module that they import at start-up."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from samplewise.jobs.claim import Claim

Work = Callable[[Claim], None]


@dataclass(frozen=True)
class JobKind:
    name: str
    time_limit: timedelta
    work: Work
    for_readers: bool
    """Whether it touches no single record, so that a viewer may start one and follow it."""


KINDS: dict[str, JobKind] = {}


def job_kind(
    name: str, *, time_limit: timedelta = timedelta(minutes=30), for_readers: bool = False
) -> Callable[[Work], JobKind]:
    """Declare a kind of job. Its name is stored with each job, so it must not change.

    The work may run again after a crash. It writes only inside `claim.writing()` or `claim.finishing()`, and
    reports through `samplestats.core.progress`, where it also learns that it was cancelled.
    """

    def declare(work: Work) -> JobKind:
        KINDS[name] = JobKind(name, time_limit, work, for_readers)
        return KINDS[name]

    return declare
