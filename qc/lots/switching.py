"""MIL-STD-105E's regime for each supplier and part. It is read off their lots, so a corrected verdict counts."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.http import Http404

from qc.catalog.access import part_for, supplier_for
from qc.catalog.models import Part, Severity, Supplier
from qc.lots.models import Decision, Inspection, Lot, Regime, Restart
from samplestats.quality.plans.switching import regime_after
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict


def regimes_of(supplier: Supplier, part: Part | None = None) -> dict[int, dict[str, str]]:
    """By part's id, then by the severities that a plan counts, since the standard switches each class by itself."""
    lots = Lot.objects.decided().filter(supplier=supplier, attempt=1)
    restarts = dict(Restart.objects.filter(supplier=supplier).order_by("at").values_list("part", "at"))
    inspections = Inspection.objects.filter(lot__in=lots.filter(part=part) if part else lots).exclude(regime="")
    rows = inspections.order_by("lot__decided_at", "id").values_list(
        "lot__part", "severities", "regime", "decision", "lot__critical", "lot__decided_at"
    )
    histories = defaultdict[tuple[int, str], list[tuple[str, bool]]](list)
    for part_id, severities, regime, decision, critical, decided_at in rows:
        assert decided_at
        history = histories[part_id, severities]
        if critical and Severity.CRITICAL in severities:
            decision = Decision.REJECT
        if decision != Decision.CONTINUE and (part_id not in restarts or decided_at > restarts[part_id]):
            history.append((regime, decision == Decision.ACCEPT))
    regimes = defaultdict[int, dict[str, str]](dict)
    for (part_id, severities), history in histories.items():
        regimes[part_id][severities] = regime_after(history, "tightened" if part_id in restarts else "normal")
    return regimes


def regimes_to_inspect(supplier: Supplier, part: Part) -> dict[str, str]:
    """For a new lot, which is refused while inspection is stopped, whatever its plan."""
    regimes = regimes_of(supplier, part)[part.pk]
    if _strictest(regimes.values()) == Regime.STOPPED:
        raise Conflict(
            f"Inspection of {part} from {supplier} is stopped, after five rejections under tightened inspection. "
            "Once the supplier has put things right, an editor can restart it on the supplier's page."
        )
    return regimes


def regimes_by_part(supplier: Supplier) -> list[tuple[Part, str]]:
    regimes = regimes_of(supplier)
    parts = Part.objects.filter(pk__in=regimes).order_by("name_key")
    return [(part, _strictest(regimes[part.pk].values())) for part in parts]


def _strictest(regimes: Iterable[str]) -> str:
    return max(regimes, key=Regime.values.index, default=Regime.NORMAL.value)


@transaction.atomic
def restart_inspection(*, supplier_id: int, part_id: int, by: User, reason: str) -> Restart:
    """Go from stopped to tightened inspection."""
    supplier, part = supplier_for(by, supplier_id, EDITORS), part_for(by, part_id, EDITORS, lock=True)
    if supplier.team_id != part.team_id:
        raise Http404
    if _strictest(regimes_of(supplier, part)[part.pk].values()) != Regime.STOPPED:
        raise Conflict(f"Inspection of {part} from {supplier} is not stopped, so there is nothing to restart.")
    restart = Restart.objects.create(supplier=supplier, part=part, reason=reason, by=by)
    trail.record("inspection.restarted", restart, by=by, team=part.team_id, reason=reason)
    return restart
