"""The one rule behind every access function: a stranger gets 404, and a member without the role 403."""

from typing import TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.db.models import F, Model, QuerySet
from django.http import Http404
from django.utils.text import get_text_list

from samplewise.accounts.models import Team, User
from samplewise.accounts.roles import Role, Roles

M = TypeVar("M", bound=Model)


def team_for(by: User, team_id: int, roles: Roles) -> Team:
    """The team, if `by` has one of `roles` in it."""
    role = by.role_in(team_id)
    if role is None:
        raise Http404
    team = by.places[team_id].team
    if role not in roles:
        needed = get_text_list([each.value for each in Role if each in roles])
        raise PermissionDenied(f"Your role in {team.name} is {role.value}, and this needs {needed}. Ask an admin.")
    by.team_reached = by.team_reached or team_id
    return team


def owned(objects: QuerySet[M], pk: int, *, by: User, roles: Roles, team: str = "team", lock: bool = False) -> M:
    """One of `objects`, if `by` has one of `roles` in its team. `team` is the path to that, such as `lot__team`.

    With `lock`, the row stays locked until the transaction ends.
    """
    found = objects.filter(pk=pk).annotate(owner_team_id=F(team))
    row = next(iter(found.select_for_update(of=("self",), no_key=True) if lock else found), None)
    if row is None:
        raise Http404
    team_for(by, row.owner_team_id, roles)
    return cast(M, row)
