"""Storing responses: whole, or a page at a time."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import date
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys import logic
from surveys.interviews.access import response_to_use
from surveys.interviews.models import Progress, Response
from surveys.questionnaire.engine import form_of
from surveys.waves.access import wave_for
from surveys.waves.models import Wave


def submit_response(
    *,
    wave_id: int,
    by: User,
    key: UUID,
    answers: Mapping[str, object],
    mode: str = "",
    interviewed_on: date | None = None,
) -> tuple[Response, bool]:
    """Store a finished interview, flagging the rules that it breaks. Gives it, and whether it is new."""
    wave = wave_for(by, wave_id, COLLECTORS)
    sent = json.dumps([answers, mode, interviewed_on], sort_keys=True, default=str)
    digest = hashlib.sha256(sent.encode()).hexdigest()
    # A repeat is looked for first: the wave may have closed, or changed its questions, since the reply got lost.
    if earlier := _sent_before(wave, key, digest):
        return earlier, False
    version_id, day = wave.version_id, interviewed_on or timezone.localdate()
    try:
        checked = logic.check_answers(form_of(version_id), answers, today=day)
    except logic.AnswersError as error:
        raise InputError("answers", "cannot be stored. " + " ".join(map(str, error.problems[:20]))) from None
    with transaction.atomic():
        # Of simultaneous resends, the first to get the lock stores the response and the rest find it.
        wave = wave_for(by, wave_id, COLLECTORS, lock=True)
        if earlier := _sent_before(wave, key, digest):
            return earlier, False
        _require_open(wave)
        response = Response(
            wave=wave, version_id=version_id, key=key, digest=digest, mode=mode, by=by, interviewed_on=day
        )
        _complete(response, checked.answers, checked.flags, by=by)
    return response, True


@transaction.atomic
def start_interview(*, wave_id: int, by: User, key: UUID) -> Response:
    """Safe to repeat: a double tap starts one."""
    wave = wave_for(by, wave_id, COLLECTORS, lock=True)
    if earlier := wave.responses.filter(key=key).first():
        return response_to_use(by, earlier.pk)
    _require_open(wave)
    form, now = form_of(wave.version_id), timezone.localtime()
    given = {each.name: by.username for each in logic.variables(form) if each.type == "username" and not each.repeats}
    response = wave.responses.create(
        version_id=wave.version_id,
        key=key,
        status=Response.Status.IN_PROGRESS,
        by=by,
        interviewed_on=now.date(),
        received_at=now,
    )
    Progress.objects.create(response=response, state=logic.Interview.start(form, now=now, given=given).state)
    trail.record("response.started", response, by=by, team=wave.survey.team_id, wave=wave.name)
    return response


def interview_of(response: Response) -> logic.Interview:
    """Of a response that is in progress."""
    return logic.Interview(form_of(response.version_id), response.progress.state)


@contextmanager
def interviewing(*, response_id: int, by: User) -> Iterator[logic.Interview]:
    """The interview, saved when the block ends. It is locked meanwhile, so two tabs each add their own page."""
    with transaction.atomic():
        response = response_to_use(by, response_id, lock=True)
        if response.complete:
            raise Conflict("This interview is already finished, so that page was not saved.")
        yield interview_of(response)
        response.progress.save()


@transaction.atomic
def finish_interview(*, response_id: int, by: User) -> logic.Interview | None:
    """Complete it. If an answer breaks a rule, give the interview at that page instead. Safe to repeat."""
    response = response_to_use(by, response_id, lock=True)
    if response.complete:
        return None
    _require_open(wave_for(by, response.wave_id, COLLECTORS, lock=True))
    interview = interview_of(response)
    if (answers := interview.finish()) is None:
        response.progress.save()
        return interview
    state, orders = interview.state, interview.choice_orders()
    response.paradata = {"started": state["started"], "language": state["language"], "choice_orders": orders}
    response.progress.delete()
    _complete(response, answers, [], by=by)
    return None


@transaction.atomic
def discard_interview(*, response_id: int, by: User) -> None:
    response = response_to_use(by, response_id, lock=True)
    if response.complete:
        raise Conflict("This interview is finished, so it cannot be discarded.")
    trail.record("response.discarded", response, by=by, team=response.wave.survey.team_id, wave=response.wave.name)
    response.delete()


def _sent_before(wave: Wave, key: UUID, digest: str) -> Response | None:
    earlier = wave.responses.filter(key=key).first()
    if earlier and earlier.digest != digest:
        raise Conflict(
            f"Response {earlier.pk} was sent with this key and other answers. Give a new response a new key."
        )
    return earlier


def _require_open(wave: Wave) -> None:
    if not wave.is_open:
        raise Conflict(f"Wave {wave.name} is closed and takes no more responses. Ask an editor to reopen it.")


def _complete(response: Response, answers: logic.Answers, flags: Sequence[logic.Flag], *, by: User) -> None:
    response.status, response.revision, response.received_at = Response.Status.COMPLETE, 1, timezone.now()
    response.save()
    response.revisions.create(
        number=1, answers=answers, flags=[asdict(flag) for flag in flags], by=by, created_at=response.received_at
    )
    wave = response.wave
    wave.touch(counted=1)
    trail.record("response.completed", response, by=by, team=wave.survey.team_id, wave=wave.name, revision=1)
