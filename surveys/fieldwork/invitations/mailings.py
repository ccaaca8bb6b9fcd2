"""Mailing personal links. A message is sent at most once, whatever happens to the job."""

import re
from collections.abc import Mapping
from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPServerDisconnected
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.urls import reverse
from django.utils import timezone

from samplestats import InputError
from samplestats.core.progress import report
from samplewise import mail
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import ACTIVE, Queue
from samplewise.jobs.services import enqueue
from surveys.fieldwork.cases.states import OPEN, with_states
from surveys.fieldwork.invitations.addresses import personal_path
from surveys.fieldwork.invitations.models import Delivery, Mailing, ReminderPlan
from surveys.fieldwork.samples.languages import language_called, language_for
from surveys.questionnaire.engine import form_of
from surveys.waves.access import wave_for
from surveys.waves.models import Case, Wave

Status = Delivery.Status
Translations = Mapping[str, Mapping[str, str]]


def due(wave: Wave, *, reminder: bool) -> QuerySet[Any]:
    """Open cases with an address: for a reminder those who were invited, and otherwise those who were not."""
    invited = Exists(Delivery.objects.filter(case=OuterRef("pk")).exclude(status=Status.REFUSED))
    cases = with_states(wave.cases.exclude(selection=None).filter(respondent__contact__email__gt=""))
    return cases.filter(invited if reminder else ~invited, state__in=OPEN)


def due_by_plan(wave: Wave) -> QuerySet[Any]:
    """Those to remind whose last message is old enough, and who have not had all their reminders."""
    if not (plan := ReminderPlan.objects.filter(wave=wave).first()):
        return due(wave, reminder=True).none()
    theirs = Delivery.objects.filter(case=OuterRef("pk"))
    lately = theirs.filter(mailing__created_at__gt=timezone.now() - timedelta(days=plan.after_days))
    reminded = theirs.filter(mailing__reminder=True).exclude(status=Status.REFUSED).values("case")
    enough = reminded.annotate(count=Count("pk")).filter(count__gte=plan.most)
    return due(wave, reminder=True).filter(~Exists(lately), ~Exists(enough), wave__status=Wave.Status.OPEN)


def checked_texts(wave: Wave, subject: str, body: str, translations: Translations | None) -> dict[str, Any]:
    """As a `Message` stores them."""
    if "{link}" not in body:
        raise InputError("body", "must have {link} where each respondent's link goes.")
    named = {}
    for language, texts in (translations or {}).items():
        if not (name := language_called(language, form_of(wave.version_id))):
            raise InputError("translations", f'name "{language[:60]}", which is not a language of the questionnaire.')
        if not (texts["subject"] and "{link}" in texts["body"]):
            raise InputError(None, f"The message in {name} needs a subject, and {{link}} where the link goes.")
        named[name] = dict(texts)
    return {"subject": subject, "body": body, "translations": named}


def mailings_of(wave: Wave) -> QuerySet[Any]:
    """Each with how many messages were `sent`, `refused` and `unconfirmed`."""
    counts = {status.value: Count("deliveries", filter=Q(deliveries__status=status)) for status in Status}
    return wave.mailings.select_related("job").annotate(**counts).order_by("-pk")


@transaction.atomic
def start_mailing(
    *,
    wave_id: int,
    by: User,
    key: UUID,
    subject: str,
    body: str,
    site: str,
    reminder: bool = False,
    translations: Translations | None = None,
) -> Mailing:
    """Safe to repeat. `{link}` and `{name}` stand for each respondent's own."""
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    texts = checked_texts(wave, subject, body, translations)
    if earlier := wave.mailings.filter(key=key).first():
        if (earlier.texts, earlier.reminder) != (texts, reminder):
            raise Conflict("Another mailing was sent with this key. Reload the page, or use a new key.")
        return earlier
    if not mail.is_configured():
        raise Conflict(mail.NOT_CONFIGURED)
    if wave.mailings.filter(job__status__in=ACTIVE).exists():
        raise Conflict("A mailing is under way for this wave. Wait for it to finish.")
    if not (wave.is_open and due(wave, reminder=reminder).exists()):
        whom = "invited and has yet to answer" if reminder else "left to invite, with an e-mail address"
        raise Conflict(f"Nobody is {whom}." if wave.is_open else f"{wave.name} is closed. Reopen it first.")
    return queue_mailing(wave.mailings.create(key=key, reminder=reminder, site=site, **texts), by)


def queue_mailing(mailing: Mailing, by: User) -> Mailing:
    """The caller holds the wave's lock."""
    wave = mailing.wave
    team, page = wave.survey.team_id, reverse("fieldwork:invitations", args=[wave.pk])
    title = f"Mail {str(mailing).lower()}s for {wave.name}"
    mailing.job = enqueue(mail_job, mailing.pk, by=by, team=team, title=title, page=page, queue=Queue.LONG)
    mailing.save(update_fields=["job"])
    trail.record("mailing.started", mailing, by=by, team=team, wave=wave.name)
    return mailing


@job_kind("links.mail", time_limit=timedelta(hours=12))
def mail_job(claim: Claim) -> None:
    mailing = Mailing.objects.select_related("wave__survey").get(pk=claim.job.subject_id)
    cases = due_by_plan(mailing.wave) if mailing.scheduled else due(mailing.wave, reminder=mailing.reminder)
    waiting = cases.exclude(deliveries__mailing=mailing).order_by().values_list("pk", flat=True)
    if not (ids := sorted(waiting)):
        return
    # Building this query takes several times as long as all else that a message needs, so it is built once.
    sql, given = waiting.query.sql_with_params()
    addressed = Case.objects.select_related("selection", "respondent__contact", "wave")
    for done, pk in enumerate(ids):
        report(done / len(ids), f"Sent {done:,} of {len(ids):,}")
        with claim.writing():
            # They may have answered, refused or been erased since the list was made.
            still = RawSQL(f"SELECT pk FROM ({sql}) AS waiting WHERE pk = %s", [*given, pk])
            if not (case := addressed.filter(pk__in=still).first()):
                continue
            delivery = mailing.deliveries.create(case=case, status=Status.UNCONFIRMED)
        _deliver(claim, delivery)


def _deliver(claim: Claim, delivery: Delivery) -> None:
    mailing, case = delivery.mailing, delivery.case
    contact, link = (
        case.respondent.contact,
        mailing.site + personal_path(mailing.wave.survey, case.pk, case.selection.key),
    )
    texts = mailing.translations.get(language_for(case), mailing.texts)
    subject, body = (_addressed(texts[part].replace("{link}", link), contact.name) for part in ("subject", "body"))
    status, problem, server_failed = Status.SENT, "", False
    try:
        mail.send(to=contact.email, subject=subject, body=body, sender_name=claim.job.team.name)
    except mail.NotSent as error:
        server_failed = not isinstance(error.__cause__, SMTPRecipientsRefused | SMTPDataError | None)
        broke_off = isinstance(error.__cause__, SMTPServerDisconnected)
        status, problem = Status.UNCONFIRMED if broke_off else Status.REFUSED, str(error)
    with claim.writing():
        Delivery.objects.filter(pk=delivery.pk).update(status=status, problem=problem)
    if server_failed:
        raise Conflict(f"{problem} Send again once it works: nobody is invited twice.")


def _addressed(text: str, name: str) -> str:
    """Without a name, "Hello {name}," becomes "Hello,"."""
    return text.replace("{name}", name) if name else re.sub(r",? ?\{name\}", "", text)
