"""A scorecard's finding in words, and its charts."""

import pandas as pd
from django.utils import timezone

from qc.trends.models import Stream
from qc.trends.scorecards.cards import Card
from qc.trends.scorecards.recording import latest_scores
from samplestats.core.charts import Spec
from samplestats.core.display import percent
from samplestats.quality.plans.wording import counted
from samplestats.quality.suppliers import drawing
from samplestats.quality.suppliers.drift import THRESHOLD

LOTS_ON_A_DRIFT_CHART = 60
_NAMED = 2


def finding(card: Card) -> str:
    totals = card.totals
    if totals.rate is None or totals.interval is None:
        return f"No lot was decided {card.period.words}."
    lower, upper = map(percent, totals.interval)
    return (
        f"{_drift(card.drifting)}About {percent(totals.rate)} of items were defective {card.period.words} "
        f"(95% interval {lower} to {upper}), and {totals.accepted:,} of {counted(totals.lots, 'lot')} passed."
    )


def _drift(streams: list[Stream]) -> str:
    named = [str(stream) for stream in streams[:_NAMED]]
    named += [counted(len(streams) - _NAMED, "other")] if len(streams) > _NAMED else []
    return f"Quality has slipped for {' and '.join(named)}. " if named else ""


def monthly_chart(card: Card) -> Spec | None:
    rows = [
        (f"{month:%b %Y}", totals.rate, *totals.steady_interval, totals.lots, totals.rejected)
        for month, totals in card.by_month.items()
        if totals.steady_interval
    ]
    columns = ["month", "rate", "lower", "upper", "lots", "rejected"]
    return drawing.monthly_chart(pd.DataFrame(rows, columns=columns)) if rows else None


def drift_chart(card: Card) -> Spec | None:
    """Of the card's one stream, or the first that drifts. It names lots, so it is for editors."""
    if not card.drifting and len(card.streams) != 1:
        return None
    stream = (card.drifting or list(card.streams.values()))[0]
    scores = latest_scores(stream)
    if card.period.name != "all":
        first, end = card.period.moments
        scores = scores.filter(decided_at__gte=first, decided_at__lt=end)
    latest = scores.values_list("lot__code", "decided_at", "drift", "steps")[:LOTS_ON_A_DRIFT_CHART]
    rows = [(code, f"{timezone.localdate(at)}", drift / THRESHOLD) for code, at, drift, steps in latest if steps]
    table = pd.DataFrame(rows[::-1], columns=["lot", "day", "drift"])
    return drawing.drift_chart(f"Evidence of a slip: {stream}", table) if rows else None
