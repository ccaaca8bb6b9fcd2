"""Tags and filters that every template has."""

from functools import cache
from importlib.resources import files
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from django import template
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from samplestats.core import display
from samplewise.accounts import roles
from samplewise.accounts.current import TEAM_FIELD, PageRequest, current_place, follow_into_team
from samplewise.accounts.models import User
from samplewise.accounts.teams import may_create_teams
from samplewise.ui.navigation import sections_for

register = template.Library()


@cache
def _icons() -> ZipFile:
    """Lucide's own tag indexes the whole archive again for each icon. In memory, forked processes can share it."""
    return ZipFile(BytesIO((files("lucide") / "lucide.zip").read_bytes()))


@register.simple_tag
@cache
def icon(name: str, size: int = 18) -> str:
    """A Lucide icon beside text. Screen readers skip it."""
    svg = " ".join(_icons().read(f"{name}.svg").decode().split())
    own = format_html('<svg width="{0}" height="{0}" aria-hidden="true" class="icon" ', size)
    return own + mark_safe(svg[svg.index("viewBox") :].replace("> <", "><"))


@register.inclusion_tag("ui/sidebar.html")
def sidebar(request: PageRequest) -> dict[str, Any]:
    place = follow_into_team(request)
    return {
        "request": request,
        "place": place,
        "other_places": [other for other in request.user.places.values() if other != place],
        "may_create_teams": may_create_teams(request.user),
        "sections": sections_for(roles.Role(place.role), request.path) if place else [],
    }


@register.simple_tag(takes_context=True)
def team_field(context: template.Context) -> str:
    """Ties a form to the current team, for someone who is in several."""
    request: Any = context.get("request")
    if len(getattr(getattr(request, "user", None), "places", ())) < 2 or not (place := current_place(request)):
        return ""
    return format_html('<input type="hidden" name="{}" value="{}">', TEAM_FIELD, place.team_id)


@register.filter
def edits(user: User, team_id: int) -> bool:
    """For hiding what a role cannot use: `{% if request.user|edits:lot.team_id %}`. Services do the refusing."""
    return user.role_in(team_id) in roles.EDITORS


@register.filter
def collects(user: User, team_id: int) -> bool:
    return user.role_in(team_id) in roles.COLLECTORS


@register.filter
def figure(value: float | None, digits: int = 4) -> str:
    return "–" if value is None else display.figure(value, digits)


@register.filter
def percent(fraction: float | None, decimals: int = 1) -> str:
    return "–" if fraction is None else display.percent(fraction, decimals)


@register.filter
def paired(first: list[Any], second: list[Any]) -> list[tuple[Any, Any]]:
    return list(zip(first, second, strict=True))


@register.filter
def escaped(attrs: Any) -> str:
    """A component's remaining attributes. Cotton's own `{{ attrs }}` would let a variable's markup through."""
    return flatatt(attrs.attrs_dict())
