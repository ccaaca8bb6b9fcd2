"""Uploading frames, and drawing from them in a job."""

from collections.abc import Mapping
from typing import Any

from django.core.files import File
from django.db import transaction
from django.urls import reverse

from samplestats import InputError
from samplestats.core.progress import report
from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import ACTIVE, Queue
from samplewise.jobs.services import enqueue
from samplewise.uploads.services import receive, start_reading
from surveys.fieldwork.samples.adding import require_room_for_cases
from surveys.fieldwork.samples.drawing import draw, store
from surveys.fieldwork.samples.models import Frame, Sample
from surveys.fieldwork.samples.plan import Plan
from surveys.waves.access import wave_for

QUICK_ROWS = 5_000


def frame_to_use(by: User, frame_id: int) -> Frame:
    return owned(Frame.objects.select_related("upload__job"), frame_id, by=by, roles=EDITORS, team="survey__team")


def upload_frame(*, wave_id: int, by: User, file: "File[bytes]", options: Mapping[str, Any]) -> Frame:
    """The frame is the survey's, so that its later waves can draw from it too."""
    survey = wave_for(by, wave_id, EDITORS).survey
    upload = receive(team_id=survey.team_id, by=by, file=file, options=options)
    with transaction.atomic():
        upload.save()
        frame = survey.frames.create(upload=upload)
        start_reading(upload, by=by, page=reverse("fieldwork:draw", args=[wave_id, frame.pk]))
        trail.record("frame.uploaded", frame, by=by, team=survey.team_id, survey=survey.name)
    return frame


@transaction.atomic
def start_drawing(*, wave_id: int, by: User, frame_id: int, plan: Plan) -> Sample:
    """Safe to repeat: the same plan with the same seed is drawn once."""
    wave, frame = wave_for(by, wave_id, EDITORS, lock=True), frame_to_use(by, frame_id)
    if frame.survey_id != wave.survey_id:
        raise InputError("frame", "belongs to another survey.")
    if not frame.upload.ready:
        raise Conflict(f"{frame} has not been read yet. Wait for its job, or settle what it asks.")
    stored = plan.model_dump() | plan.columns([column["name"] for column in frame.upload.columns])
    for sample in wave.samples.filter(frame=frame).select_related("job"):
        if Plan(**sample.plan) == Plan.model_validate(stored) and (sample.size or (sample.job and sample.job.active)):
            return sample
    require_room_for_cases(wave)
    if wave.samples.filter(job__status__in=ACTIVE).exists():
        raise Conflict("A sample is being drawn for this wave. Wait for it to finish.")
    sample = wave.samples.create(frame=frame, plan=stored, by=by)
    sample.job = enqueue(
        draw_job,
        sample.pk,
        by=by,
        team=wave.survey.team_id,
        title=f"Draw a sample for {wave.name}",
        page=sample.get_absolute_url(),
        queue=Queue.SHORT if frame.upload.rows <= QUICK_ROWS else Queue.LONG,
    )
    sample.save(update_fields=["job"])
    return sample


@job_kind("sample.draw")
def draw_job(claim: Claim) -> None:
    sample = Sample.objects.select_related("wave__survey", "frame__upload").get(pk=claim.job.subject_id)
    assert sample.frame is not None
    if not sample.frame.upload.ready:
        raise Conflict(f"{sample.frame} is being read again. Draw the sample when that is done.")
    report(0.1, "Drawing the sample")
    table = sample.frame.upload.table()
    frame = table.for_analysis()
    for name, labels in table.value_labels.items():
        frame[name] = frame[name].map(lambda code, labels=labels: labels.get(code, code))
    drawn = draw(sample, frame)
    report(0.6, "Storing the cases")
    with claim.finishing():
        store(sample, drawn)
