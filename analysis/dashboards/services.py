"""Making, arranging and sharing dashboards."""

from django.db import IntegrityError, transaction
from django.utils import timezone

from analysis.dashboards.access import dashboard_for, link_to_edit, pin_for
from analysis.dashboards.models import Dashboard, Link, Pin
from analysis.dashboards.sources.exhibit import Exhibit, Source, Wanted
from analysis.dashboards.tiles import KINDS
from qc.trends.scorecards.periods import Period
from samplestats import InputError
from samplewise.accounts.access import team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict

MOST_PINS = 60


@transaction.atomic
def create_dashboard(*, team_id: int, by: User, name: str, period: str = "all") -> Dashboard:
    dashboard = Dashboard(team=team_for(by, team_id, EDITORS), name=name, period=period)
    return _save(dashboard, by, "dashboard.created")


@transaction.atomic
def change_dashboard(*, dashboard_id: int, by: User, name: str = "", period: str = "") -> Dashboard:
    dashboard = dashboard_for(by, dashboard_id, EDITORS, lock=True)
    dashboard.name, dashboard.period = name or dashboard.name, period or dashboard.period
    return _save(dashboard, by, "dashboard.changed")


def _save(dashboard: Dashboard, by: User, action: str) -> Dashboard:
    Period.named(dashboard.period)
    try:
        dashboard.save()
    except IntegrityError:
        raise InputError("name", "is that of another dashboard. Choose a different one.") from None
    trail.record(action, dashboard, by=by, team=dashboard.team_id)
    return dashboard


@transaction.atomic
def delete_dashboard(*, dashboard_id: int, by: User) -> None:
    """With its pins and links. What was pinned stays."""
    dashboard = dashboard_for(by, dashboard_id, EDITORS, lock=True)
    trail.record("dashboard.deleted", dashboard, by=by, team=dashboard.team_id)
    dashboard.delete()


def try_out(*, team_id: int, by: User, wanted: Wanted) -> tuple[Source, Exhibit]:
    """What a pin would store and show. It refuses what cannot be pinned."""
    team_for(by, team_id, EDITORS)
    kind = KINDS[wanted.kind]
    source = kind.source(team_id, wanted)
    return source, kind.exhibit(team_id, source, Period.named("all"))


def add_pin(
    *, dashboard_id: int, by: User, wanted: Wanted, title: str = "", width: str = Pin.Width.HALF, chart: str = ""
) -> Pin:
    """At the end. Safe to repeat: what the dashboard already shows is not pinned twice."""
    # Estimating can be slow, so it is done before the transaction.
    source, exhibit = try_out(team_id=dashboard_for(by, dashboard_id, EDITORS).team_id, by=by, wanted=wanted)
    if chart:
        exhibit.check_chart(chart)
    with transaction.atomic():
        dashboard = dashboard_for(by, dashboard_id, EDITORS, lock=True)
        pins = list(dashboard.pins.all())
        for pin in pins:
            if (pin.kind, pin.source, pin.chart) == (wanted.kind, source, chart):
                return pin
        if len(pins) >= MOST_PINS:
            raise Conflict(f"{dashboard} has {MOST_PINS} pins, which is the limit. Remove one, or start another.")
        shown = {"title": title or exhibit.title[:200], "width": width, "chart": chart}
        position = pins[-1].position + 1 if pins else 1
        pin = dashboard.pins.create(position=position, kind=wanted.kind, source=source, **shown)
        trail.record("pin.added", pin, by=by, team=dashboard.team_id, dashboard=dashboard.name)
    return pin


@transaction.atomic
def change_pin(*, pin_id: int, by: User, title: str = "", width: str = "", position: int | None = None) -> Pin:
    """`position` counts from 1, and the other pins make room."""
    pin, others = _locked(by, pin_id)
    pin.title, pin.width = title or pin.title, width or pin.width
    pin.save(update_fields=["title", "width"])
    others.insert(max((pin.position if position is None else position) - 1, 0), pin)
    _renumber(others)
    trail.record("pin.changed", pin, by=by, team=pin.dashboard.team_id, position=pin.position)
    return pin


@transaction.atomic
def remove_pin(*, pin_id: int, by: User) -> None:
    pin, others = _locked(by, pin_id)
    trail.record("pin.removed", pin, by=by, team=pin.dashboard.team_id, dashboard=pin.dashboard.name)
    pin.delete()
    _renumber(others)


def _locked(by: User, pin_id: int) -> tuple[Pin, list[Pin]]:
    """The pin and the others on its dashboard, as they are once that is locked."""
    dashboard = dashboard_for(by, pin_for(by, pin_id, EDITORS).dashboard_id, EDITORS, lock=True)
    return pin_for(by, pin_id, EDITORS), list(dashboard.pins.exclude(pk=pin_id))


def _renumber(pins: list[Pin]) -> None:
    for position, pin in enumerate(pins, start=1):
        pin.position = position
    Pin.objects.bulk_update(pins, ["position"])


@transaction.atomic
def create_link(*, dashboard_id: int, by: User, name: str, period: str = "") -> Link:
    dashboard = dashboard_for(by, dashboard_id, EDITORS, lock=True)
    link = dashboard.links.create(name=name, period=Period.named(period or dashboard.period).name, by=by)
    trail.record("dashboard.shared", link, by=by, team=dashboard.team_id, dashboard=dashboard.name)
    return link


@transaction.atomic
def revoke_link(*, link_id: int, by: User) -> Link:
    """For good. Safe to repeat."""
    link = link_to_edit(by, link_id)
    if link.revoked_at is None:
        link.revoked_at = timezone.now()
        link.save(update_fields=["revoked_at"])
        trail.record("dashboard.link_revoked", link, by=by, team=link.dashboard.team_id, dashboard=link.dashboard.name)
    return link
