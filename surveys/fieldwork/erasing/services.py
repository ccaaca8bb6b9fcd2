"""Erasing a respondent in a job: everywhere, or nowhere."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import F, Q

from samplestats import InputError
from samplestats.core.progress import report
from samplewise import erasure
from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.erasure import Left, listing
from samplewise.erasure.repeats import ERASED
from samplewise.errors import Conflict
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import ACTIVE, Queue
from samplewise.jobs.services import enqueue
from surveys.fieldwork.erasing import traces
from surveys.fieldwork.erasing.files import Source, sources_of, steps_for_uploads
from surveys.fieldwork.erasing.lookups import steps_for_lookups
from surveys.fieldwork.erasing.models import Erasure
from surveys.fieldwork.erasing.people import person_of, respondents_in, with_doubles
from surveys.fieldwork.erasing.wave_files import steps_for_wave_imports
from surveys.fieldwork.samples.models import Frame, Sample
from surveys.fieldwork.samples.services import frame_to_use
from surveys.imports.clearing import clear_hidden
from surveys.interviews.models import Response, ResponseQuerySet
from surveys.questionnaire.models import Survey
from surveys.waves.access import wave_for
from surveys.waves.models import Case, Respondent, Wave
from surveys.waves.releases import purge_responses


def erasure_to_follow(by: User, erasure_id: int) -> Erasure:
    return owned(
        Erasure.objects.select_related("wave", "job"), erasure_id, by=by, roles=EDITORS, team="wave__survey__team"
    )


def still_left(request: Erasure) -> list[listing.Listed]:
    return listing.listed([Left(**each) for each in request.left])


@transaction.atomic
def empty_file(*, erasure_id: int, by: User, number: int) -> None:
    """One that the erasure listed, under this number, because it could not read it."""
    request = erasure_to_follow(by, erasure_id)
    if number >= len(request.left):
        raise InputError("number", f"is {number:,}, which is not on the erasure's list.")
    listing.empty_unreadable(Left(**request.left[number]), by=by)


def case_to_erase(by: User, case_id: int) -> Case:
    return owned(Case.objects.all(), case_id, by=by, roles=EDITORS, team="wave__survey__team")


def response_to_erase(by: User, response_id: int) -> Response:
    return owned(Response.objects.visible(), response_id, by=by, roles=EDITORS, team="wave__survey__team")


def erase_case(*, case_id: int, by: User) -> Erasure:
    case = case_to_erase(by, case_id)
    return start_erasure(case.wave, by, respondent_id=case.respondent_id)


def erase_response(*, response_id: int, by: User) -> Erasure:
    """With all else of its respondent, if it has one."""
    response = response_to_erase(by, response_id)
    if response.case_id:
        return erase_case(case_id=response.case_id, by=by)
    return start_erasure(response.wave, by, response_id=response.pk)


def erase_frame_row(*, wave_id: int, by: User, frame_id: int, row: int, reading: str) -> Erasure:
    """Someone whom `find_people` found, whether or not they were ever sampled."""
    wave, frame = wave_for(by, wave_id, EDITORS), frame_to_use(by, frame_id)
    if frame.survey_id != wave.survey_id:
        raise InputError("frame", "belongs to another survey.")
    _require_same_rows(frame, reading)
    if row >= frame.upload.rows:
        raise InputError("row", f"is {row:,}, and the frame has {frame.upload.rows:,} rows, counted from 0.")
    return start_erasure(wave, by, frame_id=frame.pk, row=row, reading=reading)


def _require_same_rows(frame: Frame, reading: str) -> None:
    if not frame.upload.ready or frame.reading != reading:
        raise Conflict(f"{frame} has changed since the search. Nothing was erased: search again.")


@transaction.atomic
def start_erasure(wave: Wave, by: User, **whom: int | str) -> Erasure:
    """Safe to repeat."""
    if under_way := Erasure.objects.filter(job__status__in=ACTIVE, **whom).first():
        return under_way
    request, team = Erasure.objects.create(wave=wave, **whom), wave.survey.team_id
    page = request.get_absolute_url()
    request.job = enqueue(
        erase_job, request.pk, by=by, team=team, title="Erase a respondent", page=page, queue=Queue.LONG
    )
    request.save(update_fields=["job"])
    return request


@job_kind("respondent.erase")
def erase_job(claim: Claim) -> None:
    request = Erasure.objects.select_related("wave__survey").get(pk=claim.job.subject_id)
    survey = request.wave.survey
    purges = _purges_so_far(survey)
    for abandoned in survey.imports.filter(visible=False, versions__isnull=False):
        clear_hidden(claim.writing, abandoned)
    whom = _respondents(request)
    cases = list(Case.objects.filter(respondent__in=whom))
    responses = list(_responses(request, whom).select_related("wave", "case"))
    report(0.1, "Searching frames and imported files")
    sources = list(sources_of(survey, cases, responses))
    if (frame := request.frame) and request.row is not None and all(each.upload != frame.upload for each in sources):
        sources.append(Source(frame.upload, frame.upload.table(), [request.row], frame.columns_by_role()))
    person = person_of(survey, cases, responses, sources)
    found = [*steps_for_uploads(survey, sources, person), *steps_for_wave_imports(survey, responses, person)]
    found += [*steps_for_lookups(survey, person), *traces.steps_for_designs(cases, responses)]
    found += [*traces.steps_for_held_submissions(cases), *traces.steps_for_codes(survey, responses)]
    report(0.4, "Searching data sets")
    found += erasure.steps_to_erase(person)
    report(0.7, "Searching answers, notes and titles")
    search = erasure.Search(person)
    report(0.9, "Erasing")
    with claim.finishing():
        list(survey.waves.select_for_update(no_key=True).order_by("pk"))
        if _purges_so_far(survey) != purges:
            raise Conflict("Another respondent was erased at the same time. Try again.")
        traces.forget_choices(survey, responses)
        for step in (each for each in found if not isinstance(each, Left)):
            step()
        count = _delete_rows(request, whom)
        left = [*(each for each in found if isinstance(each, Left)), *search.settle()]
        request.left, request.knew_name = [asdict(each) for each in dict.fromkeys(left)], bool(search.places)
        request.save(update_fields=["left", "knew_name"])
        trail.record(ERASED, request, by=claim.job.by, team=survey.team_id, responses=count, **request.ids)


def _respondents(request: Erasure) -> set[int]:
    whom = {request.respondent_id or 0}
    if request.frame and request.row is not None:
        _require_same_rows(request.frame, request.reading)
        whom = respondents_in(request.frame, request.row)
    return with_doubles(request.wave.survey, whom)


def _purges_so_far(survey: Survey) -> int:
    """Refuses while a job could bring the respondent back from a file that it has read."""
    if survey.imports.filter(job__status__in=ACTIVE) or Sample.objects.filter(
        wave__survey=survey, job__status__in=ACTIVE
    ):
        raise Conflict("A file is being imported or sampled for this survey. Try again afterwards.")
    return sum(survey.waves.values_list("purges", flat=True))


def _responses(request: Erasure, whom: set[int]) -> ResponseQuerySet:
    return Response.objects.filter(
        Q(pk=request.response_id or 0) | Q(case__in=Case.objects.filter(respondent__in=whom))
    )


def _delete_rows(request: Erasure, whom: set[int]) -> int:
    """Revisions, drafts, flags, attachments, attempts and contact details go with what they belong to."""
    responses = _responses(request, whom)
    count = responses.count()
    for wave in Wave.objects.filter(pk__in={*responses.values_list("wave", flat=True), request.wave_id}):
        theirs = responses.filter(wave=wave)
        Wave.objects.filter(pk=wave.pk).update(counted=F("counted") - theirs.counting().count())
        purge_responses(wave, list(theirs.values_list("pk", flat=True)))
    for response in responses:
        traces.keep_from_returning(response)
    responses.delete()
    Case.objects.filter(respondent__in=whom).delete()
    Respondent.objects.filter(pk__in=whom).delete()
    return count
