"""Storing responses: whole, or a page at a time."""

import hashlib
import json
from collections.abc import Mapping
from datetime import date, datetime
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils import timezone

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.statements import insertion, run, save_new
from surveys import logic
from surveys.attachments.services import drop_unused
from surveys.interviews import statements
from surveys.interviews.access import response_to_use
from surveys.interviews.models import Progress, Response
from surveys.interviews.revisions import add_revision
from surveys.questionnaire.engine import form_of
from surveys.waves.access import wave_for
from surveys.waves.models import Case, Wave

WEB, PAPER = "web", "paper"


def submit_response(
    *,
    wave_id: int,
    by: User,
    key: UUID,
    answers: Mapping[str, object],
    mode: str = "",
    interviewed_on: date | None = None,
    device_time: datetime | None = None,
) -> tuple[Response, bool]:
    """Store a finished interview, flagging the rules that it breaks. Gives it, and whether it is new."""
    wave, form = statements.wave_to_answer(by, wave_id)
    sent = json.dumps([answers, mode, interviewed_on, device_time], sort_keys=True, default=str)
    digest = hashlib.sha256(sent.encode()).hexdigest()
    day = interviewed_on or (device_time or timezone.localtime()).date()
    response = Response(wave=wave, version_id=wave.version_id, key=key, digest=digest, mode=mode, by=by)
    response.interviewed_on, response.received_at = day, timezone.now()
    response.paradata = {"device_time": device_time.isoformat()} if device_time else None
    try:
        checked = checked_answers(form, answers, day)
        with transaction.atomic():
            add_revision(response, checked.answers, checked.flags, by=by)
            require_open(wave)  # Only now is the wave locked.
            if wave.purges and wave.erased_keys.filter(key=key).exists():
                raise Conflict("The response with this key was erased, and is not stored again.")
    except (IntegrityError, InputError):
        # A resend breaks the key's constraint or, if the wave has changed its questions since, their rules.
        if not (earlier := wave.responses.filter(key=key).first()):
            raise
        return _the_same(earlier, digest), False
    return response, True


def checked_answers(form: logic.Form, answers: Mapping[str, object], day: date) -> logic.Checked:
    try:
        return logic.check_answers(form, answers, today=day)
    except logic.AnswersError as error:
        raise unstorable("answers", error) from None


def unstorable(parameter: str, error: logic.AnswersError) -> InputError:
    return InputError(parameter, "cannot be stored. " + " ".join(map(str, error.problems[:20])))


@transaction.atomic
def start_interview(
    *,
    wave_id: int,
    by: User,
    key: UUID,
    case: Case | None = None,
    preloaded: Mapping[str, object] | None = None,
    mode: str = "",
    language: str = "",
    device_time: datetime | None = None,
    interviewed_on: date | None = None,
) -> Response:
    """Safe to repeat: a double tap starts one."""
    wave = wave_for(by, wave_id, COLLECTORS, lock=True)
    if earlier := wave.responses.filter(key=key).first():
        return response_to_use(by, earlier.pk)
    response = Response(wave=wave, key=key, case=case, mode=mode, by=by, interviewed_on=interviewed_on)
    return _start(response, preloaded or {}, language, device_time)


@transaction.atomic
def start_self_completion(
    *,
    wave_id: int,
    key: UUID,
    case: Case | None = None,
    preloaded: Mapping[str, object] | None = None,
    language: str = "",
    device_time: datetime | None = None,
) -> Response:
    """The caller has checked the respondent's link. The same key again gives the same interview.

    `preloaded` answers are by question name. Those that this version does not ask are left out.
    """
    wave, earlier = statements.wave_to_start(wave_id, key)
    if earlier:
        if not is_self_completion(earlier) or earlier.case_id != (case and case.pk):
            raise Conflict("Go back, reload the page and start again.")
        return earlier
    return begin_self_completion(wave, key, case, preloaded, language=language, device_time=device_time)


def begin_self_completion(
    wave: Wave,
    key: UUID,
    case: Case | None = None,
    preloaded: Mapping[str, object] | None = None,
    *,
    language: str,
    device_time: datetime | None,
) -> Response:
    """Raises `IntegrityError` if the wave has a response with the key."""
    return _start(Response(wave=wave, key=key, case=case, mode=WEB), preloaded or {}, language, device_time)


def is_self_completion(response: Response) -> bool:
    return response.by_id is None and response.mode == WEB and response.batch_id is None


def _start(
    response: Response, preloaded: Mapping[str, object], language: str, device_time: datetime | None
) -> Response:
    wave, by, now = response.wave, response.by, timezone.localtime()
    require_open(wave)
    form = form_of(wave.version_id)
    questions = [each for each in logic.variables(form) if not each.repeats]
    given = {each.name: preloaded[each.name] for each in questions if each.name in preloaded}
    given |= {each.name: by.username for each in questions if by and each.type == "username"}
    # The device says only which zone it is in: its clock may be wrong, but its day must not shift.
    now = now.astimezone(device_time.tzinfo) if device_time else now
    response.interviewed_on = response.interviewed_on or now.date()
    try:
        interview = logic.Interview.start(form, language=language, now=now, today=response.interviewed_on, given=given)
    except logic.AnswersError as error:
        raise InputError("preloaded", f"answers cannot be used. {error}") from None
    response.version_id, response.status, response.received_at = wave.version_id, Response.Status.IN_PROGRESS, now
    save_new(response)
    Progress.objects.create(response=response, state=interview.state)
    noted = trail.entry_for("response.started", response, by=by, team=wave.survey.team_id, details={"wave": wave.name})
    run(insertion(noted))
    return response


def interview_of(response: Response) -> logic.Interview:
    """Of a response that is in progress."""
    return logic.Interview(form_of(response.version_id), response.progress.state)


def finish_interview(response: Response, *, device_time: datetime | None = None) -> logic.Interview | None:
    """Complete it. If an answer breaks a rule, give the interview at that page instead. Safe to repeat.

    The caller has checked its access to the response.
    """
    form = form_of(response.version_id)
    with transaction.atomic():
        response = statements.response_with_wave(response.pk, lock=True)
        if not (progress := statements.progress_of(response.pk)):
            return None
        require_open(response.wave)
        interview = logic.Interview(form, progress.state)
        if (answers := interview.finish()) is None:
            progress.save()
            return interview
        response.paradata = {
            "started": interview.state["started"],
            "device_time": device_time and device_time.isoformat(),
            "language": interview.state["language"],
            # Paper shows its choices in the order that they were printed.
            "choice_orders": {} if response.mode == PAPER else interview.choice_orders(),
            "timings": progress.timings,
        }
        run(("DELETE FROM interviews_progress WHERE response_id = %s", [response.pk]))
        drop_unused(response, answers)
        response.received_at = timezone.now()
        add_revision(response, answers, interview.waived(), by=response.by)
    return None


@transaction.atomic
def discard_interview(*, response_id: int, by: User) -> None:
    response = response_to_use(by, response_id, lock=True)
    if response.complete:
        raise Conflict("This interview is finished, so it cannot be discarded.")
    trail.record("response.discarded", response, by=by, team=response.wave.survey.team_id, wave=response.wave.name)
    response.delete()


def _the_same(earlier: Response, digest: str) -> Response:
    if earlier.digest != digest:
        raise Conflict(
            f"Response {earlier.pk} was sent with this key and other answers. Give a new response a new key."
        )
    return earlier


def require_open(wave: Wave) -> None:
    if not wave.is_open:
        raise Conflict(f"{wave.name} is closed and takes no more responses. Ask an editor to reopen it.")
