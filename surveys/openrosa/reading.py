"""What a submission says, by the form that it was filled in on."""

import hashlib
import json
import logging
from dataclasses import dataclass
from datetime import date
from uuid import NAMESPACE_URL, UUID, uuid5

from django.utils import timezone

from surveys import logic
from surveys.openrosa.models import Submission
from surveys.questionnaire.engine import form_of

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Interview:
    answers: logic.Answers
    flags: list[logic.Flag]
    day: date
    times: dict[str, str]
    """When it `started` and `ended` by the device's clock, if the form records that."""


def interview_in(submission: Submission) -> Interview:
    form = form_of(submission.version_id)
    day = timezone.localdate(submission.sent_at or submission.received_at)
    sent = logic.read_submission(bytes(submission.xml)).answers(form)
    checked = logic.check_answers(form, sent, today=day, refuse=False)
    stamps = {node.item.type: stamp for node in form.stamps if isinstance(stamp := checked.answers.get(node.key), str)}
    if stated := stamps.get("today") or stamps.get("start") or stamps.get("end"):
        day = date.fromisoformat(stated[:10])
    times = {name: stamps[kind] for kind, name in (("start", "started"), ("end", "ended")) if kind in stamps}
    return Interview(checked.answers, checked.flags, day, times)


def interview_if_readable(submission: Submission) -> Interview | None:
    try:
        return interview_in(submission)
    except Exception:
        # Whatever the fault on our side, a refusal would leave the interview stuck on the phone.
        logger.exception("A submission to wave %s could not be checked.", submission.wave_id)
        return None


def key_for(instance_id: str) -> UUID:
    """Clients send `uuid:` and a UUID, but the standard allows any text."""
    try:
        return UUID(instance_id)
    except ValueError:
        return uuid5(NAMESPACE_URL, instance_id)


def digest_for(sent: logic.Submission) -> str:
    """The same however the XML is encoded, indented or prefixed."""
    fields = [(each.tag.rpartition("}")[2], len(each) or each.text or "") for each in sent.root.iter()]
    return hashlib.sha256(json.dumps([sent.form_id, sent.version, fields]).encode()).hexdigest()
