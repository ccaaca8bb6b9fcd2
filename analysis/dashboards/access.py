"""Readers see dashboards, and editors change and share them."""

from django.db.models import Count, QuerySet
from django.db.models.functions import Lower
from django.shortcuts import get_object_or_404

from analysis.dashboards.models import Dashboard, Link, Pin
from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS, READERS, Roles


def dashboards_of(by: User, team_id: int) -> QuerySet[Dashboard]:
    """Each with its `pin_count`."""
    dashboards = Dashboard.objects.filter(team=team_for(by, team_id, READERS))
    return dashboards.annotate(pin_count=Count("pins")).order_by(Lower("name"))


def dashboard_for(by: User, dashboard_id: int, roles: Roles, *, lock: bool = False) -> Dashboard:
    return owned(Dashboard.objects.all(), dashboard_id, by=by, roles=roles, lock=lock)


def pin_for(by: User, pin_id: int, roles: Roles) -> Pin:
    return owned(Pin.objects.select_related("dashboard"), pin_id, by=by, roles=roles, team="dashboard__team")


def links_of(by: User, dashboard_id: int) -> QuerySet[Link]:
    return dashboard_for(by, dashboard_id, EDITORS).links.select_related("by").order_by("-id")


def link_to_edit(by: User, link_id: int) -> Link:
    links = Link.objects.select_related("dashboard")
    return owned(links, link_id, by=by, roles=EDITORS, team="dashboard__team", lock=True)


def link_at(secret: str) -> Link:
    return get_object_or_404(Link.objects.select_related("dashboard__team"), secret=secret, revoked_at=None)
