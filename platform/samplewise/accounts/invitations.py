"""Invitations by link. A link admits one person, within a week."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import Invitation, Membership, User
from samplewise.accounts.roles import ADMINS, Role
from samplewise.accounts.teams import grant_role
from samplewise.audit import trail
from samplewise.errors import Conflict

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
    return _open().filter(team=team_for(by, team_id, ADMINS)).order_by("-id")


def invitation_with(secret: str, *, lock: bool = False) -> Invitation:
    found = _open().filter(digest=Invitation.digest_of(secret)).select_related("team", "by")
    if invitation := (found.select_for_update(of=("self",)) if lock else found).first():
        return invitation
    raise Conflict("This invitation has been used, withdrawn or has expired. Ask the team's admin for a new link.")


@transaction.atomic
def invite(*, team_id: int, by: User, role: Role, note: str = "") -> tuple[Invitation, str]:
    """The invitation, and the path of its link, which cannot be shown again."""
    team = team_for(by, team_id, ADMINS)
    invitation = Invitation(team=team, role=role, note=note, by=by, expires_at=timezone.now() + LIFETIME)
    secret = invitation.draw_secret()
    invitation.save()
    trail.record("invitation.created", invitation, by=by, team=team_id)
    return invitation, reverse("accounts:join", args=[secret])


@transaction.atomic
def revoke_invitation(*, invitation_id: int, by: User) -> None:
    invitation = owned(Invitation.objects.all(), invitation_id, by=by, roles=ADMINS, lock=True)
    invitation.revoked_at = timezone.now()
    invitation.save(update_fields=["revoked_at"])
    trail.record("invitation.revoked", invitation, by=by, team=invitation.team_id)


@transaction.atomic
def accept_invitation(*, secret: str, by: User) -> Membership:
    invitation = invitation_with(secret, lock=True)
    if by.role_in(invitation.team_id):
        raise Conflict(f"You are already in {invitation.team.name}. The link still works for someone else.")
    invitation.accepted_by = by
    invitation.save(update_fields=["accepted_by"])
    reason = f"Invited by {invitation.by}"
    return grant_role(team=invitation.team, user=by, role=Role(invitation.role), by=by, reason=reason)
