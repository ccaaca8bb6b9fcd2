"""Narrowing a list of lots."""

from django.db.models import F, Q, QuerySet

from qc.catalog.models import key_of
from qc.lots.models import UNDER_WAY, Decision, Disposition, Lot, Status

_NO_DISPOSITION = Q(status=Status.DECIDED, decision=Decision.REJECT, disposition="")
_HISTORIC = Q(source__isnull=False, decided_at=F("opened_at"))
_PROPOSALS = Disposition.objects.filter(signed_at=None, lapsed_at=None).values("lot")

SHOWN = {
    "open": ("Under way", Q(status__in=UNDER_WAY)),
    "attention": (
        "Awaiting an editor",
        Q(status=Status.HELD) | (_NO_DISPOSITION & ~_HISTORIC) | Q(pk__in=_PROPOSALS),
    ),
    "accepted": ("Accepted", Q(decision=Decision.ACCEPT)),
    "rejected": ("Rejected", Q(decision=Decision.REJECT)),
    "cancelled": ("Cancelled", Q(status=Status.CANCELLED)),
}


def narrowed(
    lots: QuerySet[Lot], *, q: str = "", show: str = "", part: int | None = None, supplier: int | None = None
) -> QuerySet[Lot]:
    for word in key_of(q).split()[:8]:
        lots = lots.filter(
            Q(code_key__contains=word) | Q(part__name_key__contains=word) | Q(supplier__name_key__contains=word)
        )
    lots = lots.filter(SHOWN[show][1]) if show else lots
    return lots.filter(**{name: pk for name, pk in {"part": part, "supplier": supplier}.items() if pk is not None})
