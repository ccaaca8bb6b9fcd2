"""Assigning cases, recording attempts and starting a case's interview."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from uuid import UUID

from django.db import transaction

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS, EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys.fieldwork.cases.access import case_to_work
from surveys.fieldwork.cases.models import Attempt
from surveys.fieldwork.cases.states import OPEN, with_states
from surveys.fieldwork.samples.languages import language_for
from surveys.fieldwork.samples.models import Contact, Selection
from surveys.fieldwork.samples.panels import preloaded_for
from surveys.interviews.models import Response
from surveys.interviews.services import start_interview
from surveys.waves.access import interviewers_in, wave_for

_BATCH = 5_000


@transaction.atomic
def assign_cases(
    *,
    wave_id: int,
    by: User,
    interviewers: Sequence[str],
    stratum: str = "",
    taken_from: str = "",
    cases: Sequence[int] | None = None,
) -> int:
    """Share cases evenly among interviewers, keeping each cluster together, and say how many. None unassigns them.

    Unless `cases` names them, they are the open ones that nobody has, or that the user `taken_from` has.
    """
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    known = {user.username: user.pk for user in interviewers_in(wave.survey.team_id)}
    for name in set(interviewers) - known.keys():
        raise InputError("interviewers", f'names "{name[:80]}", who is not a collector or editor of this team.')
    chosen = with_states(wave.cases.exclude(selection=None))
    if cases is not None:
        chosen = chosen.filter(pk__in=cases)
    else:
        chosen = chosen.filter(state__in=OPEN, selection__interviewer__username=taken_from or None)
    if stratum:
        chosen = chosen.filter(selection__stratum=stratum)
    together = defaultdict(list)
    for pk, own_stratum, cluster in chosen.values_list("pk", "selection__stratum", "selection__cluster").order_by("pk"):
        together[own_stratum, cluster or pk].append(pk)
    loads: dict[int | None, list[int]] = {known[name]: [] for name in interviewers} or {None: []}
    for _, members in sorted(together.items(), key=lambda group: (-len(group[1]), group[0][0])):
        min(loads.values(), key=len).extend(members)
    for interviewer, load in loads.items():
        for start in range(0, len(load), _BATCH):
            Selection.objects.filter(pk__in=load[start : start + _BATCH]).update(interviewer=interviewer)
    if count := sum(map(len, loads.values())):
        trail.record("cases.assigned", wave, by=by, team=wave.survey.team_id, cases=count, to=", ".join(interviewers))
    return count


@transaction.atomic
def record_attempt(
    *, case_id: int, by: User, key: UUID, outcome: str, call_back_at: datetime | None = None, note: str = ""
) -> Attempt:
    """Safe to repeat."""
    case = case_to_work(by, case_id)
    if outcome == Attempt.Outcome.CALL_BACK and not call_back_at:
        raise InputError("call_back_at", "is needed. Say when to call back.")
    if call_back_at and outcome not in OPEN:
        raise InputError("call_back_at", "cannot go with an outcome that ends the case. Leave it out.")
    given = {"outcome": outcome, "call_back_at": call_back_at, "note": note}
    attempt, new = case.attempts.get_or_create(key=key, defaults=given | {"by": by})
    if new:
        trail.record("case.attempted", case.wave, by=by, team=case.wave.survey.team_id, case=case.pk, outcome=outcome)
    elif any(getattr(attempt, name) != value for name, value in given.items()):
        raise Conflict("Another attempt was recorded with this key. Reload the page, or use a new key.")
    return attempt


@transaction.atomic
def interview_case(*, case_id: int, by: User, key: UUID, mode: str = "") -> Response:
    """Start the case's interview, or take up the one that `by` has begun."""
    case = case_to_work(by, case_id)
    wave_for(by, case.wave_id, COLLECTORS, lock=True)
    if case.responses.counting().exists():
        raise Conflict("This case has been interviewed already.")
    if begun := case.responses.filter(by=by, status=Response.Status.IN_PROGRESS).first():
        return begun
    return start_interview(
        wave_id=case.wave_id,
        by=by,
        key=key,
        case=case,
        preloaded=preloaded_for(case),
        mode=mode,
        language=language_for(case),
    )


@transaction.atomic
def change_contact(*, case_id: int, by: User, details: Mapping[str, str]) -> None:
    case = case_to_work(by, case_id)
    Contact.objects.update_or_create(respondent_id=case.respondent_id, defaults=details)
    trail.record("case.contact_changed", case.wave, by=by, team=case.wave.survey.team_id, case=case.pk)
