"""What an inspector's latest lots were, so that the next one need not be typed."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.db.models import Exists, OuterRef, Subquery

from qc.lots.access import lots_of
from qc.lots.models import Inspection, Lot
from qc.plans.models import Assignment
from samplewise.accounts.models import User

_OFFERED, _LOOKED_AT = 6, 200


@dataclass(frozen=True)
class Delivery:
    part: str
    supplier: str
    size: int
    plan: int | None
    """The one that was chosen, if the part has none of its own."""

    @property
    def query(self) -> str:
        """Fills in the form that opens a lot."""
        return urlencode({name: value for name, value in vars(self).items() if value})


def recent_deliveries(by: User, team_id: int, *, first: Lot | None = None) -> list[Delivery]:
    """One for each part and supplier, as its latest lot was. With `first`, that lot's leads."""
    lots = lots_of(by, team_id).annotate(
        chosen=Subquery(Inspection.objects.filter(lot=OuterRef("pk")).values("version__plan")[:1]),
        assigned=Exists(Assignment.objects.filter(part=OuterRef("part"))),
    )
    rows = lots.values_list("part__name", "supplier__name", "size", "chosen", "assigned")
    leading = rows.filter(pk=first.pk) if first else rows.none()
    latest = Lot.objects.filter(team=team_id).order_by("-id").values("pk")[:_LOOKED_AT]
    found: dict[tuple[str, str], Delivery] = {}
    for part, supplier, size, chosen, assigned in [*leading, *rows.filter(pk__in=latest, attempt=1)]:
        found.setdefault((part, supplier), Delivery(part, supplier, size, None if assigned else chosen))
    return list(found.values())[:_OFFERED]
