"""Reading alerts, and marking them as seen."""

from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.utils import timezone

from qc.lots.access import supervises
from qc.trends.models import Alert
from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS, READERS
from samplewise.audit import trail


def alerts_of(by: User, team_id: int, *, closed: bool = False) -> QuerySet[Alert]:
    """Signals first, then rejected lots. A lot is a single record, so viewers are not told of those."""
    alerts = Alert.objects.filter(team=team_for(by, team_id, READERS), closed_at__isnull=not closed)
    alerts = alerts if supervises(by, team_id) else alerts.exclude(kind=Alert.Kind.REJECTED)
    signals_first = [] if closed else [Case(When(kind=Alert.Kind.REJECTED, then=1), default=0)]
    return alerts.select_related("closed_by").order_by(*signals_first, "-at", "-id")


@transaction.atomic
def mark_seen(*, alert_id: int, by: User) -> Alert:
    """Take an alert off the whole team's home page. Safe to repeat."""
    alert = owned(Alert.objects.all(), alert_id, by=by, roles=EDITORS, lock=True)
    if alert.closed_at is None:
        alert.closed_at, alert.closed_by = timezone.now(), by
        alert.save(update_fields=["closed_at", "closed_by"])
        trail.record("alert.seen", alert, by=by, team=alert.team_id)
    return alert
