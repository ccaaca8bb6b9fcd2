"""Teams and who is in them."""

from contextlib import suppress
from itertools import count

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from samplestats import InputError
from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import Membership, Team, User
from samplewise.accounts.roles import ADMINS, Role
from samplewise.accounts.users import create_user, revoke
from samplewise.audit import trail
from samplewise.errors import Conflict


def members_of(by: User, team_id: int) -> QuerySet[Membership]:
    return team_for(by, team_id, ADMINS).memberships.select_related("user").order_by("user__username")


def member_to_manage(by: User, member_id: int) -> Membership:
    return owned(Membership.objects.select_related("team", "user"), member_id, by=by, roles=ADMINS)


def may_create_teams(user: User) -> bool:
    return any(place.role == Role.ADMIN for place in user.places.values())


@transaction.atomic
def create_team(*, by: User, name: str) -> Team:
    """A new team, with its creator as admin."""
    if not may_create_teams(by):
        raise PermissionDenied("Only the admin of a team can start another.")
    return found_team(name=name, admin=by)


@transaction.atomic
def found_team(*, name: str, admin: User | None) -> Team:
    _save_as(team := Team(), name)
    trail.record("team.created", team, by=admin, team=team.pk)
    if admin:
        grant_role(team=team, user=admin, role=Role.ADMIN, by=admin)
    return team


@transaction.atomic
def rename_team(*, team_id: int, by: User, name: str) -> None:
    before = team_for(by, team_id, ADMINS).name
    _save_as(team := Team.objects.get(pk=team_id), name)
    trail.record("team.renamed", team, by=by, team=team_id, before=before)
    by.forget_places()


def _save_as(team: Team, name: str) -> None:
    team.name = " ".join(name.split())
    if not 0 < len(team.name) <= 100:
        raise InputError("name", "of a team needs 1 to 100 characters.")
    if _named(name) in (None, team):
        with suppress(IntegrityError), transaction.atomic():
            return team.save()
    raise InputError("name", f'"{team.name}" belongs to another team. Choose another.')


def _named(name: str) -> Team | None:
    """In any letter case. SQLite itself would take Ä and ä for different letters, and PostgreSQL for the same."""
    wanted = " ".join(name.split()).casefold()
    return next((team for team in Team.objects.order_by("id") if team.name.casefold() == wanted), None)


@transaction.atomic
def add_member(*, username: str, team_name: str, role: Role) -> Membership:
    """For whoever runs the server: the user and the team are created if they are new."""
    user = User.objects.filter(username=User.normalize_username(username)).first() or create_user(username=username)
    return grant_role(team=_named(team_name) or found_team(name=team_name, admin=None), user=user, role=role, by=None)


@transaction.atomic
def change_role(*, member_id: int, by: User, role: Role, reason: str = "") -> Membership:
    member = member_to_manage(by, member_id)
    return grant_role(team=member.team, user=member.user, role=role, by=by, reason=reason)


@transaction.atomic
def remove_member(*, member_id: int, by: User, reason: str = "") -> None:
    member = member_to_manage(by, member_id)
    _step_down(member.team, member.user)
    end_membership(member, by=by, reason=reason)


def end_membership(member: Membership, *, by: User | None, reason: str) -> None:
    """Someone who is left without a team is deactivated, until they are given a role again. Their tokens stay ended."""
    trail.record("member.removed", member, by=by, team=member.team_id, reason=reason)
    member.delete()
    if User.objects.filter(pk=member.user_id, memberships=None).update(is_active=False):
        revoke(member.user.tokens.all(), member.user.resets.all())


def grant_role(*, team: Team, user: User, role: Role, by: User | None, reason: str = "") -> Membership:
    if role != Role.ADMIN:
        _step_down(team, user)
    return set_role(team=team, user=user, role=role, by=by, reason=reason)


def set_role(*, team: Team, user: User, role: str, by: User | None, reason: str) -> Membership:
    """Even if that leaves the team without an admin."""
    member, new = Membership.objects.update_or_create(team=team, user=user, defaults={"role": role})
    User.objects.filter(pk=user.pk).update(is_active=True)
    trail.record("member.added" if new else "member.changed", member, by=by, team=team.pk, reason=reason, role=role)
    user.forget_places()
    return member


def _step_down(team: Team, user: User) -> None:
    """End an admin's powers, unless they are the last."""
    # Two admins who demote each other at the same moment must not both succeed.
    Team.objects.select_for_update(no_key=True).get(pk=team.pk)
    if list(team.memberships.filter(role=Role.ADMIN).values_list("user", flat=True)) == [user.pk]:
        raise Conflict(f"{user} is the only admin of {team.name}. Make someone else admin first.")


def first_admin() -> User:
    """The user whom `serve` signs in. They have no password until they set one."""
    return User.objects.filter(username="admin").first() or create_user(username="admin")


def ensure_a_team(admin: User) -> None:
    if admin.is_active and not admin.memberships.exists():
        names = (f"My team {number}" if number > 1 else "My team" for number in count(1))
        found_team(name=next(name for name in names if not _named(name)), admin=admin)
