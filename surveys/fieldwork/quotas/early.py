"""Ending a web interview as soon as its answers are known to fit a quota that is full."""

import re
from functools import partial

from django.db import transaction
from django.utils import timezone

from samplewise.statements import run
from surveys import logic
from surveys.attachments.services import drop_unused
from surveys.fieldwork.quotas.conditions import questions_of
from surveys.fieldwork.quotas.services import first_full, quotas_fitting
from surveys.interviews.models import Progress, Response
from surveys.interviews.revisions import add_revision
from surveys.interviews.services import PAPER, interview_of
from surveys.waves.models import Wave


def watch_interview(instance: Progress, created: bool, **signal: object) -> None:
    """Follows every saved page. It waits for the commit, since the wave's lock must come before the response's."""
    sql = "SELECT 1 FROM quotas_quota WHERE wave_id = (SELECT wave_id FROM interviews_response WHERE id = %s) LIMIT 1"
    if not created and run((sql, [instance.pk]))[0]:
        transaction.on_commit(partial(_end_if_full, instance.pk), robust=True)


def _end_if_full(response_id: int) -> None:
    """A paper interview is over already, so it is typed in whole."""
    unfinished = Response.objects.filter(pk=response_id, progress__isnull=False).exclude(mode=PAPER)
    if not ((response := unfinished.first()) and _finds_no_room(response)):
        return
    with transaction.atomic():
        wave = Wave.objects.select_for_update(no_key=True).get(pk=response.wave_id)
        response = unfinished.select_for_update(of=("self",), no_key=True).first()
        if not (response and wave.is_open and _finds_no_room(response)):
            return
        interview = interview_of(response)
        answers, state = interview.answers(), interview.state
        response.wave, response.received_at = wave, timezone.now()
        response.paradata = {"started": state["started"], "language": state["language"], "ended_early": True}
        response.progress.delete()
        drop_unused(response, answers)
        add_revision(response, answers, [], by=response.by)


def _finds_no_room(response: Response) -> bool:
    interview = interview_of(response)
    if not (fitting := quotas_fitting(response, interview.answers())):
        return False
    settled = _settled(interview)
    known = {pk for pk, question in questions_of(response.version_id).items() if question.name in settled}
    return bool(first_full(each for each in fitting if all(one["variable"] in known for one in each.conditions)))


def _settled(interview: logic.Interview) -> set[str]:
    """The questions before the current page, less those whose value or relevance rests on one that is still to come."""
    current, settled = {field.name for field in interview.page().fields}, set[str]()
    for node in interview.form.nodes if current else ():
        if node.key in current:
            break
        logic_text = " ".join([node.item.relevant, getattr(node.item, "calculation", "")])
        if not node.repeats and set(re.findall(r"\$\{([^}]+)\}", logic_text)) <= settled:
            settled.add(node.key)
    return settled
