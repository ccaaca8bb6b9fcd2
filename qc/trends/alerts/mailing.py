"""Mailing each new alert once to each editor who has given an address."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from qc.trends.models import Alert
from samplewise import mail
from samplewise.accounts.models import Team, User
from samplewise.accounts.roles import EDITORS
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import Job, Queue, Status
from samplewise.jobs.services import enqueue
from samplewise.site.address import absolute

WORTH_MAILING_FOR = timedelta(days=1)
MOST_LISTED = 50


def queue_mail(after: Job) -> None:
    """Queue the mail that is due, if any. That includes any that could not be sent earlier."""
    team = after.team_id
    if not (mail.is_configured() and any(_unsent(team, user).exists() for user in _recipients(team))):
        return
    if not Job.objects.filter(kind=mail_job.name, team=team, status=Status.QUEUED).select_for_update().first():
        enqueue(mail_job, team, by=after.by, team=team, title="Mail quality alerts", page="/alerts/", queue=Queue.LONG)


@job_kind("trends.mail")
def mail_job(claim: Claim) -> None:
    failure = None
    for user in _recipients(claim.job.team_id):
        # Noted before it is sent, so that neither a second job nor a retry after a crash sends it again.
        with claim.writing():
            team = Team.objects.select_for_update(no_key=True).get(pk=claim.job.team_id)
            alerts = list(_unsent(team.pk, user).order_by("kind", "at"))
            for alert in alerts:
                alert.mailed_to.add(user)
        try:
            if alerts:
                _send(team, user, alerts)
        except mail.NotSent as error:
            failure = error
            with claim.writing():
                for alert in alerts:
                    alert.mailed_to.remove(user)
    if failure:
        raise failure


def _recipients(team_id: int) -> QuerySet[User]:
    editors = User.objects.filter(memberships__team=team_id, memberships__role__in=EDITORS, is_active=True)
    return editors.exclude(email="")


def _unsent(team_id: int, user: User) -> QuerySet[Alert]:
    alerts = Alert.objects.filter(team=team_id, closed_at=None, raised_at__gte=timezone.now() - WORTH_MAILING_FOR)
    return alerts.exclude(mailed_to=user)


def _send(team: Team, user: User, alerts: list[Alert]) -> None:
    lines = [f"{alert.text}\n{absolute(alert.page)}" for alert in alerts[:MOST_LISTED]]
    lines += [f"And {len(alerts) - MOST_LISTED:,} more."] if len(alerts) > MOST_LISTED else []
    closing = (
        f"All open alerts: {absolute('/alerts/')}\n\nYou get this mail as an editor of {team} in Samplewise. "
        "To stop it, remove your address under Name and e-mail."
    )
    subject = alerts[0].text if len(alerts) == 1 else f"{len(alerts):,} quality alerts"
    if len(f"[{team}] {subject}") > mail.LONGEST_HEADER:  # Cut off, the sentence might not say what happened.
        subject = alerts[0].get_kind_display()
    mail.send(to=user.email, subject=f"[{team}] {subject}", body="\n\n".join([*lines, closing]))
