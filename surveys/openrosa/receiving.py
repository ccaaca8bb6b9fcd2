"""Taking in what a device sends. Unless it was erased, it is kept: as a response, or for an editor to review."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from samplestats import InputError
from samplewise.audit import trail
from surveys import logic
from surveys.attachments.models import Attachment
from surveys.openrosa.erased import keep_out
from surveys.openrosa.models import Device, Submission
from surveys.openrosa.posts import Post
from surveys.openrosa.reading import Interview, digest_for, interview_if_readable, key_for
from surveys.openrosa.recording import link_files, record, response_for
from surveys.openrosa.xforms import version_named
from surveys.questionnaire.models import Version
from surveys.waves.models import Wave

Reason, Status = Submission.Reason, Submission.Status


def receive(device: Device, post: Post, *, sent_at: datetime | None) -> Submission | None:
    """None if the interview was erased. Safe to repeat: the same XML again only adds the files that come with it."""
    try:
        sent = logic.read_submission(post.xml)
    except logic.AnswersError as error:
        raise InputError(None, str(error)) from None
    digest, (version_id, ours) = digest_for(sent), version_named(device.wave, sent)
    new = Submission(
        wave=device.wave,
        device=device,
        version_id=version_id,
        key=key_for(sent.instance_id or digest),
        edits=key_for(sent.deprecated_id) if sent.deprecated_id else None,
        digest=digest,
        xml=post.xml,
        sent_at=sent_at,
        received_at=timezone.now(),
        status=Status.WAITING,
    )
    interview = interview_if_readable(new)
    foreign = not ours and _is_of_another_form(new, interview)
    with transaction.atomic():
        # Of simultaneous resends, the first to get the lock is stored and the rest find it.
        new.wave = Wave.objects.select_for_update(no_key=True).get(pk=device.wave_id)
        if new.wave.erased_keys.filter(key__in=[new.key, new.edits]).exists():
            keep_out(device.wave_id, [new.key])
            return None
        if not (submission := _sent_before(new, post.files)):
            submission = new
            _settle(new, interview, foreign=foreign)
        _add_files(submission, post.files)
        _release_edits(submission)
    return submission


def _is_of_another_form(submission: Submission, interview: Interview | None) -> bool:
    """For an id that we do not know. A form with no id of its own is named after its file, so its fields tell."""
    unnamed = Version.objects.filter(pk=submission.version_id, definition__settings__form_id="").exists()
    return not (unnamed and interview and all(flag.rule != "unknown" for flag in interview.flags))


def _sent_before(new: Submission, files: Sequence[Attachment]) -> Submission | None:
    """A file that differs from the one sent earlier under its name makes it another submission."""
    same_id = Submission.objects.filter(wave=new.wave, key=new.key).defer("xml")
    if earlier := same_id.filter(digest=new.digest).first():
        held = set(earlier.files.values_list("name", "digest"))
        names = {name for name, _ in held}
        if changed := sorted(
            each.digest for each in files if each.name in names and (each.name, each.digest) not in held
        ):
            new.digest = hashlib.sha256("".join([new.digest, *changed]).encode()).hexdigest()
            return same_id.filter(digest=new.digest).first()
    return earlier


def _settle(new: Submission, interview: Interview | None, *, foreign: bool) -> None:
    new.response = response_for(new)
    new.reason = Reason.UNCHECKED if interview is None else Reason.OTHER_FORM if foreign else _doubt(new)
    new.save()
    if interview and not new.reason:
        record(new, interview, by=new.device.interviewer, status=Status.STORED)
    else:
        trail.record("submission.held", new, by=None, team=new.wave.survey.team_id, reason=new.get_reason_display())


def _doubt(submission: Submission) -> str:
    """Why it must wait for an editor, if it must."""
    others = Submission.objects.filter(wave=submission.wave).exclude(pk=submission.pk)
    response = submission.response
    if others.filter(key=submission.key).exists() or (response and not submission.edits):
        return Reason.DIFFERS
    if not submission.wave.is_open:
        return Reason.LATE
    if not submission.edits:
        return ""
    if not response:
        return Reason.EARLY_EDIT
    current = others.filter(key=submission.edits, device=submission.device, revision=response.revision)
    return "" if current.exists() else Reason.STALE_EDIT


def _add_files(submission: Submission, files: Sequence[Attachment]) -> None:
    held = set(submission.files.values_list("name", "digest"))
    new = {(each.name, each.digest): each for each in files if (each.name, each.digest) not in held}
    submission.files.add(*Attachment.objects.bulk_create(new.values()))
    if new and submission.revision:
        link_files(submission)


def _release_edits(original: Submission) -> None:
    """Apply the edits that overtook it on the way."""
    waiting = Submission.objects.filter(wave=original.wave, status=Status.WAITING, reason=Reason.EARLY_EDIT)
    while original.revision and (edit := waiting.filter(edits=original.key).order_by("pk").first()):
        _settle(edit, interview_if_readable(edit), foreign=False)
        original = edit
