"""Inspection on the home page."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from qc.lots.access import lots_of, supervises
from qc.lots.finding import narrowed
from qc.lots.models import Decision
from samplewise.accounts.models import Team, User
from samplewise.accounts.roles import COLLECTORS, READERS

LISTED = 5


def panel(user: User, team: Team) -> dict[str, Any]:
    context: dict[str, Any] = {}
    if user.role_in(team.pk) in READERS:
        recent = team.lots.decided().filter(decided_at__gte=timezone.now() - timedelta(days=30))
        context["month"] = recent.aggregate(
            lots=Count("id"),
            accepted=Count("id", filter=Q(decision=Decision.ACCEPT)),
            rejected=Count("id", filter=Q(decision=Decision.REJECT)),
        )
    if user.role_in(team.pk) in COLLECTORS:
        lots = lots_of(user, team.pk)
        wanted = [narrowed(lots, show="open")]
        if supervises(user, team.pk):
            wanted = [narrowed(lots, show="attention"), *wanted, lots]
        context["lots"] = list(dict.fromkeys(lot for each in wanted for lot in each[:LISTED]))[:LISTED]
        context["has_plans"] = team.plans.exists()
    return context
