"""Invitations by a link that is mailed or handed over. A link admits one person, within a week."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from samplewise import mail
from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import Invitation, Membership, User
from samplewise.accounts.roles import ADMINS, Role
from samplewise.accounts.teams import grant_role
from samplewise.accounts.users import create_user
from samplewise.audit import trail
from samplewise.errors import Conflict, SpentLink
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import Queue
from samplewise.jobs.services import enqueue
from samplewise.site.address import absolute

LIFETIME = timedelta(days=7)


def _open() -> QuerySet[Invitation]:
    """An invitation lapses with its sender's powers, or a removed admin could let themselves back in."""
    return Invitation.objects.filter(
        accepted_by=None,
        revoked_at=None,
        expires_at__gt=timezone.now(),
        by__memberships__team=F("team"),
        by__memberships__role=Role.ADMIN,
    )


def open_invitations(by: User, team_id: int) -> QuerySet[Invitation]:
    return _open().filter(team=team_for(by, team_id, ADMINS)).select_related("job").order_by("-id")


def invitation_with(secret: str, *, lock: bool = False) -> Invitation:
    found = _open().filter(digest=Invitation.digest_of(secret)).select_related("team", "by")
    if invitation := (found.select_for_update(of=("self",)) if lock else found).first():
        return invitation
    raise SpentLink("This invitation is used, withdrawn or out of date. If you joined, sign in; if not, ask again.")


@transaction.atomic
def invite(*, team_id: int, by: User, role: Role, note: str = "", email: str = "") -> tuple[Invitation, str | None]:
    """The invitation and its secret, which cannot be shown again. One that is mailed keeps its secret to itself."""
    team = team_for(by, team_id, ADMINS)
    invitation = Invitation(team=team, role=role, note=note, email=email, by=by, expires_at=timezone.now() + LIFETIME)
    secret = invitation.draw_secret()
    invitation.save()
    trail.record("invitation.created", invitation, by=by, team=team_id)
    if not (email and mail.is_configured()):
        return invitation, secret
    title, page = f"Mail an invitation as {role}", reverse("accounts:members")
    invitation.job = enqueue(_mail_link, invitation.pk, by=by, team=team_id, title=title, page=page, queue=Queue.SHORT)
    invitation.save(update_fields=["job"])
    return invitation, None


@transaction.atomic
def invite_all(*, team_id: int, by: User, role: Role, people: Iterable[tuple[str, str]]) -> list[str | None]:
    """`people` are pairs of a name and an e-mail address, either of which may be blank."""
    return [invite(team_id=team_id, by=by, role=role, note=name, email=email)[1] for name, email in people]


def link_to(secret: str) -> str:
    return reverse("accounts:join", args=[secret])


@job_kind("invitation_mail", time_limit=timedelta(minutes=2))
def _mail_link(claim: Claim) -> None:
    """The secret is drawn here, since no row may hold it on its way to the worker."""
    with claim.writing():
        if (invitation := _open().filter(pk=claim.job.subject_id).first()) is None:
            return
        link = absolute(link_to(invitation.draw_secret()))
        invitation.save(update_fields=["digest"])
    by, team = invitation.by, invitation.team
    body = (
        f"{by} has invited you to the team {team} on Samplewise, as {invitation.role}.\n\n{link}\n\n"
        "The link admits one person, within a week. If you did not expect it, do nothing.\n"
    )
    mail.send(to=invitation.email, subject=f"Join {team} on Samplewise", body=body, reply_to=by.email)


@transaction.atomic
def revoke_invitation(*, invitation_id: int, by: User) -> None:
    invitation = owned(Invitation.objects.all(), invitation_id, by=by, roles=ADMINS, lock=True)
    invitation.revoked_at = timezone.now()
    invitation.save(update_fields=["revoked_at"])
    trail.record("invitation.revoked", invitation, by=by, team=invitation.team_id)


@transaction.atomic
def join_as_new_user(*, secret: str, name: str, username: str, email: str, password: str) -> Membership:
    """Their mail goes where they say, and never to the address that was invited: the link may have been passed on."""
    email = email or (username if mail.is_address(username) else "")
    return accept_invitation(
        secret=secret, by=create_user(username=username, name=name, email=email, password=password)
    )


@transaction.atomic
def accept_invitation(*, secret: str, by: User) -> Membership:
    invitation = invitation_with(secret, lock=True)
    if by.role_in(invitation.team_id):
        raise Conflict(f"You are already in {invitation.team.name}. The link still works for someone else.")
    invitation.accepted_by = by
    invitation.save(update_fields=["accepted_by"])
    reason = f"Invited by {invitation.by}"
    return grant_role(team=invitation.team, user=by, role=Role(invitation.role), by=by, reason=reason)
