"""Replacing a forgotten password, by a link that is mailed or that an admin makes. A link works once, within a day."""

from datetime import timedelta

from axes.utils import reset as lift_lockout
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from samplewise import mail
from samplewise.accounts.models import Membership, PasswordReset, User
from samplewise.accounts.roles import Role
from samplewise.accounts.teams import member_to_manage
from samplewise.accounts.users import recover_account
from samplewise.audit import trail
from samplewise.errors import SpentLink
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import Job, Queue
from samplewise.jobs.services import enqueue
from samplewise.site.address import absolute

LIFETIME = timedelta(days=1)
MAILS_AN_HOUR = 3


def may_reset(by: User, user: User) -> bool:
    """Whoever holds the link becomes the user, so its maker must already be admin of all the user's teams."""
    return by != user and all(by.role_in(team_id) == Role.ADMIN for team_id in user.places)


@transaction.atomic
def make_link(*, member_id: int, by: User) -> str:
    """The path of the link, which cannot be shown again."""
    member = member_to_manage(by, member_id)
    if not may_reset(by, member.user):
        raise PermissionDenied("A link can be made only for someone else, and only by an admin of all their teams.")
    trail.record("member.reset_link_made", member, by=by, team=member.team_id)
    return _new_link(member.user, by=by)


@transaction.atomic
def ask_by_mail(*, who: str) -> None:
    """`who` is a user name or an e-mail address. The caller is not told whether it is known."""
    named = Q(user__username=User.normalize_username(who)) | Q(user__email__iexact=who.strip())
    places = Membership.objects.filter(named, user__is_active=True).exclude(user__email="").select_related("user")
    recent = Job.objects.filter(kind=_mail_link.name, created_at__gt=timezone.now() - timedelta(hours=1))
    for user, team_id in {place.user: place.team_id for place in places}.items():
        if recent.filter(by=user).count() < MAILS_AN_HOUR:
            title, page = f"Mail {user} a link to set a password", reverse("jobs:list")
            enqueue(_mail_link, user.pk, by=user, team=team_id, title=title, page=page, queue=Queue.SHORT)


@job_kind("password_mail", time_limit=timedelta(minutes=2))
def _mail_link(claim: Claim) -> None:
    user = claim.job.by
    body = f"Someone asked to set a new password for {user.username} on Samplewise.\n\n"
    if user.is_locked:
        body += "The site was restored from a backup, so an admin of your team must make the link. Ask one.\n"
    else:
        with claim.writing():
            body += f"{absolute(_new_link(user, by=None))}\n\n"
        body += "The link works once, within a day. If it was not you, do nothing: your password stays as it is.\n"
    mail.send(to=user.email, subject="Set a new password for Samplewise", body=body)


def reset_with(secret: str, *, lock: bool = False) -> PasswordReset:
    found = PasswordReset.objects.filter(
        digest=PasswordReset.digest_of(secret),
        revoked_at=None,
        created_at__gt=timezone.now() - LIFETIME,
        user__is_active=True,
    )
    reset = (found.select_for_update(of=("self",)) if lock else found).first()
    if reset and (reset.by is None or may_reset(reset.by, reset.user)):
        return reset
    raise SpentLink("This link has been used or has expired. Ask for a new one.")


@transaction.atomic
def use_link(*, secret: str, password: str) -> User:
    user = reset_with(secret, lock=True).user
    recover_account(by=user, password=password)
    lift_lockout(username=user.username)
    return user


def _new_link(user: User, *, by: User | None) -> str:
    reset = PasswordReset(user=user, by=by)
    secret = reset.draw_secret()
    reset.save()
    return reverse("accounts:reset", args=[secret])
