"""The signed-in user's request, and the team that their list pages are about."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from samplewise.accounts.access import team_for
from samplewise.accounts.models import Membership, Team, User
from samplewise.accounts.roles import MEMBERS, Roles

TEAM_FIELD = "drawn_in_team"


class PageRequest(HttpRequest):
    """The type of a request that has passed the sign-in check, as all do unless marked `login_not_required`."""

    user: User
    htmx: HtmxDetails


def current_place(request: PageRequest) -> Membership | None:
    """A form acts in the team that it was drawn in, even if another tab has moved on since."""
    places, posted = request.user.places, request.POST.get(TEAM_FIELD)
    drawn_in = next((team for team in places if str(team) == posted), None)
    team = request.user.team_reached or drawn_in or request.session.get("team", 0)
    return places.get(team) or next(iter(places.values()), None)


def follow_into_team(request: PageRequest) -> Membership | None:
    """Opening a page of another of one's teams makes that the current one."""
    place = current_place(request)
    if place and len(request.user.places) > 1 and request.session.get("team") != place.team_id:
        request.session["team"] = place.team_id
    return place


def current_team(request: PageRequest, roles: Roles) -> Team:
    place = current_place(request)
    if place is None:
        raise PermissionDenied("You are not in a team. Ask an admin for an invitation.")
    if request.POST.get(TEAM_FIELD) not in (None, *map(str, request.user.places)):
        raise PermissionDenied("This form was opened in a team that you have since left. Nothing was saved.")
    return team_for(request.user, place.team_id, roles)


def switch_team(request: PageRequest, team_id: int) -> None:
    request.session["team"] = team_for(request.user, team_id, MEMBERS).pk
