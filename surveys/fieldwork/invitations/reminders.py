"""Reminders that go out by themselves."""

from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from samplewise import mail
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.jobs.models import ACTIVE
from surveys.fieldwork.invitations.mailings import Translations, checked_texts, due_by_plan, queue_mailing
from surveys.fieldwork.invitations.models import ReminderPlan
from surveys.waves.access import wave_for
from surveys.waves.models import Wave

MOST_DAYS, MOST_REMINDERS = 90, 10
_REST = timedelta(hours=1)
"""Between two scheduled mailings of a wave, so that a mail server that is down is not tried every minute."""


@transaction.atomic
def schedule_reminders(
    *,
    wave_id: int,
    by: User,
    after_days: int,
    most: int,
    subject: str,
    body: str,
    site: str,
    translations: Translations | None = None,
) -> ReminderPlan:
    """Set the wave's plan, or replace it."""
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    fields = {"after_days": after_days, "most": most, "site": site, "by": by}
    fields |= checked_texts(wave, subject, body, translations)
    plan, _ = ReminderPlan.objects.update_or_create(wave=wave, defaults=fields)
    trail.record("reminders.scheduled", wave, by=by, team=wave.survey.team_id, after_days=after_days, most=most)
    return plan


@transaction.atomic
def stop_reminders(*, wave_id: int, by: User) -> None:
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    if ReminderPlan.objects.filter(wave=wave).delete()[0]:
        trail.record("reminders.stopped", wave, by=by, team=wave.survey.team_id)


def send_due_reminders() -> None:
    plans = ReminderPlan.objects.filter(wave__status=Wave.Status.OPEN).select_related("wave__survey", "by")
    # Each is looked at before its lock is taken, so that an idle sweeper writes nothing.
    for plan in filter(_is_due, plans if mail.is_configured() else ()):
        with transaction.atomic():
            wave = Wave.objects.select_for_update(no_key=True).get(pk=plan.wave_id)
            if _is_due(plan):
                message = plan.texts | {"site": plan.site}
                queue_mailing(wave.mailings.create(key=uuid4(), reminder=True, scheduled=True, **message), plan.by)


def _is_due(plan: ReminderPlan) -> bool:
    busy = Q(job__status__in=ACTIVE) | Q(scheduled=True, created_at__gt=timezone.now() - _REST)
    return not plan.wave.mailings.filter(busy).exists() and due_by_plan(plan.wave).exists()
