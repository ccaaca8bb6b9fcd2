"""Checking a wave in a job, and deciding about its responses."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import Queue
from samplewise.jobs.services import enqueue
from surveys.fieldwork.quotas.services import first_full
from surveys.fieldwork.review.models import Check, Decision, Flag
from surveys.interviews.access import response_to_correct
from surveys.interviews.models import Response
from surveys.waves.access import wave_for
from surveys.waves.models import Wave

FRESH_FOR = timedelta(minutes=5)
QUICK_RESPONSES = 3_000


def flags_of(wave: Wave) -> QuerySet[Flag]:
    return Flag.objects.filter(wave=wave)


def to_review(wave: Wave) -> QuerySet[Response]:
    """Flagged responses that nobody has decided about."""
    flagged = wave.responses.filter(pk__in=flags_of(wave).values("response"))
    return flagged.filter(~Exists(Decision.objects.filter(response=OuterRef("pk"))), excluded=False)


@transaction.atomic
def start_check(*, wave_id: int, by: User) -> Check:
    """Safe to repeat: one that is under way serves."""
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    check = Check.objects.filter(wave=wave).first()
    if check and check.job.active:
        return check
    queue = Queue.SHORT if wave.counted <= QUICK_RESPONSES else Queue.LONG
    page, title = reverse("fieldwork:review", args=[wave.pk]), f"Check the interviews of {wave.name}"
    job = enqueue(check_job, wave.pk, by=by, team=wave.survey.team_id, title=title, page=page, queue=queue)
    return Check.objects.update_or_create(wave=wave, defaults={"job": job})[0]


def current_check(wave: Wave, *, by: User) -> Check | None:
    """The latest check. If responses have changed since, and it is some minutes old, another is started."""
    check = Check.objects.select_related("job").filter(wave=wave).first()
    outdated = not check or (check.revision != wave.revision and check.job.created_at < timezone.now() - FRESH_FOR)
    return start_check(wave_id=wave.pk, by=by) if outdated and wave.counted else check


@job_kind("review.check")
def check_job(claim: Claim) -> None:
    from surveys.fieldwork.review.finding import Search

    wave = Wave.objects.select_related("survey").get(pk=claim.job.subject_id)
    search = Search(wave)
    flags = search.flags()
    with claim.finishing():
        if Wave.objects.select_for_update(no_key=True).get(pk=wave.pk).purges != wave.purges:
            raise Conflict("A respondent was erased meanwhile. Check again.")
        # What was decided about keeps the evidence that it was decided on, even if it no longer raises a flag.
        kept = flags_of(wave).filter(response__decisions__isnull=False)
        known = set(kept.values_list("response", "kind"))
        flags_of(wave).exclude(pk__in=kept).delete()
        Flag.objects.bulk_create(flag for flag in flags if (flag.response_id, flag.kind) not in known)
        Check.objects.filter(wave=wave).update(revision=wave.revision, checked_at=timezone.now(), notes=search.notes)


@transaction.atomic
def decide(*, response_id: int, by: User, verdict: str, reason: str = "") -> Decision:
    """Approve a response, so that it counts, or exclude it. Safe to repeat."""
    wave = wave_for(by, response_to_correct(by, response_id).wave_id, EDITORS, lock=True)
    response, exclude = response_to_correct(by, response_id, lock=True), verdict == Decision.Verdict.EXCLUDE
    reason, changes = reason.strip(), response.excluded != exclude
    if not changes and (last := response.decisions.order_by("pk").last()) and reason in ("", last.reason):
        return last
    if not reason and (exclude or changes):
        raise InputError("reason", f"is needed. Say why it should {'not ' * exclude}count.")
    if changes:
        if not exclude:
            _require_room(response)
        response.excluded = exclude
        response.save(update_fields=["excluded"])
        wave.touch(counted=-1 if exclude else 1)
    decision = response.decisions.create(verdict=verdict, reason=reason, by=by)
    action = "response.excluded" if exclude else "response.approved"
    trail.record(action, response, by=by, team=wave.survey.team_id, revision=response.revision)
    return decision


def _require_room(response: Response) -> None:
    if response.case and (other := response.case.responses.counting().first()):
        raise Conflict(f"{other} already counts for this case. Exclude that one first.")
    if quota := first_full(response.quotas.all()):
        raise Conflict(f"The quota “{quota}” has no room for it. Raise its limit first.")
