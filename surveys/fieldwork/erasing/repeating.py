"""Erasing again, in a restored backup, someone who was erased after it was made."""

from samplewise.accounts.models import User
from samplewise.accounts.roles import Role
from samplewise.audit.models import Entry
from samplewise.jobs.running import carry_out, claim_job
from surveys.fieldwork.erasing.services import start_erasure
from surveys.interviews.models import Response
from surveys.waves.models import Wave


def repeat_erasure(entry: Entry) -> bool:
    """A respondent who is newer than the backup may still be on a frame in it, so that is not called done."""
    whom = {name: value for name, value in entry.details.items() if name not in ("wave_id", "responses")}
    if "response_id" in whom and not Response.objects.filter(pk=whom["response_id"]).exists():
        return True
    paths = {"response_id": "responses", "respondent_id": "survey__respondents", "frame_id": "survey__frames"}
    theirs = {path: whom[name] for name, path in paths.items() if name in whom}
    users = User.objects.filter(pk=entry.by_id or 0)
    by = users.first() or User.objects.filter(memberships__team=entry.team_id, memberships__role=Role.ADMIN).first()
    if not (theirs and by and (wave := Wave.objects.filter(**theirs).order_by("pk").last())):
        return False
    job = start_erasure(wave, by, **whom).job
    if not (job and (claim := claim_job(job.pk))):
        return False
    carry_out(claim)
    job.refresh_from_db()
    return job.done
