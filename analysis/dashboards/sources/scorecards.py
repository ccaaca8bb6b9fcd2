"""A scorecard of all lots, or of one supplier, one part or both. It holds only sums."""

from typing import cast

import pandas as pd
from django.urls import reverse

from analysis.dashboards.sources.exhibit import Exhibit, Source, Wanted, named, still_there
from qc.catalog.models import Part, Supplier
from qc.trends.scorecards import showing
from qc.trends.scorecards.cards import Card, Side
from qc.trends.scorecards.periods import Period
from qc.trends.scorecards.totals import Totals
from samplestats import Result
from samplestats.core.charts import Spec

_METHOD = [
    "Inspection stops as soon as a lot is decided, so each lot's share of defective items is the unbiased estimate "
    "of Girshick, Mosteller and Savage. The figure shown is the mean over lots, without resubmitted ones.",
    "Its 95% interval is Gaffke's, which allows lots to differ. The chart by month has the narrower pooled "
    "Clopper-Pearson limits, which hold while quality is steady. A slip is signalled by a CUSUM of likelihood ratios.",
]
_LABELS = {
    "lots": "Lots decided",
    "rate": "Items defective",
    "months": "Month by month",
    "defects": "Defects found",
    "running": "Running share",
}
_RATES = ("rate", "lower", "upper")


def source(team_id: int, wanted: Wanted) -> Source:
    supplier = None if wanted.supplier is None else named(Supplier.objects.all(), team_id, wanted.supplier, "supplier")
    part = None if wanted.part is None else named(Part.objects.all(), team_id, wanted.part, "part")
    listed = "part" if supplier else "supplier" if part else wanted.listed or "supplier"
    return {"supplier": supplier, "part": part, "listed": listed}


def exhibit(team_id: int, source: Source, period: Period) -> Exhibit:
    supplier = source["supplier"] and still_there(Supplier.objects.all(), team_id, source["supplier"], "supplier")
    part = source["part"] and still_there(Part.objects.all(), team_id, source["part"], "part")
    listed = cast(Side, source["listed"])
    subject = " from ".join(str(each) for each in (part, supplier) if each)
    scope = {"period": period.name} | {side: source[side] for side in ("supplier", "part") if source[side]}
    side = "supplier" if supplier else "part"
    view, args = (side, [scope.pop(side)]) if subject else (f"{listed}s", [])
    return Exhibit(
        title=subject or f"All {listed}s",
        about=f"Scorecard · lots decided {period.words}",
        result=_result(Card(team_id, period, supplier, part), listed),
        method=_METHOD,
        page=reverse(f"scorecards:{view}", args=args, query=scope),
    )


def _figures(totals: Totals) -> dict[str, float | None]:
    lower, upper = totals.interval or (None, None)
    counts = {"lots": totals.lots, "accepted": totals.accepted, "rejected": totals.rejected}
    return {**counts, "rate": totals.rate, "lower": lower, "upper": upper}


def _result(card: Card, listed: Side) -> Result:
    if not card.totals.lots:
        return Result(summary=showing.finding(card))

    def draw() -> dict[str, Spec]:
        drawn = {"months": showing.monthly_chart(card), "defects": showing.defects_chart(card)}
        return {name: spec for name, spec in drawn.items() if spec}

    defects, months = card.totals.defects, reversed(card.by_month.items())
    lines = [
        {listed: str(each.subject), **_figures(each.totals), "slipping": each.drifting, "watch": each.watched}
        for each in card.lines(listed)
    ]
    tables = {
        "lines": pd.DataFrame(lines),
        "months": pd.DataFrame({"month": f"{month:%b %Y}", **_figures(totals)} for month, totals in months),
    }
    rates = [f"{table}.{column}" for table in tables for column in _RATES]
    return Result(
        summary=showing.finding(card),
        values=_figures(card.totals),
        tables=tables | ({"defects": card.pareto} if defects else {}),
        draw=draw,
        headline=["lots", "accepted", "rejected"],
        labels=_LABELS | {"lines": f"By {listed}"},
        percent=[*_RATES, *rates, "defects.share", "defects.running"],
    )
