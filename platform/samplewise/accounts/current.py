"""The signed-in user's request, and the team that their list pages are about."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from samplewise.accounts.access import team_for
from samplewise.accounts.models import Membership, Team, User
from samplewise.accounts.roles import MEMBERS, Roles


class PageRequest(HttpRequest):
    """The type of a request that has passed the sign-in check, as all do unless marked `login_not_required`."""

    user: User
    htmx: HtmxDetails


def current_place(request: PageRequest) -> Membership | None:
    places = request.user.places
    return places.get(request.session.get("team", 0)) or next(iter(places.values()), None)


def current_team(request: PageRequest, roles: Roles) -> Team:
    place = current_place(request)
    if place is None:
        raise PermissionDenied("You are not in a team. Ask an admin for an invitation.")
    return team_for(request.user, place.team_id, roles)


def switch_team(request: PageRequest, team_id: int) -> None:
    request.session["team"] = team_for(request.user, team_id, MEMBERS).pk
