"""A scorecard's finding in words, and its charts."""

import pandas as pd
from django.utils import timezone

from qc.trends.models import Score, Stream
from qc.trends.scorecards.cards import Card
from qc.trends.scorecards.recording import NO_TYPE, latest_scores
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
    # After a supplier's name, the figure must not be taken for that supplier's.
    about = "Over all lots, about" if (drift := _drift(card)) and len(card.streams) > 1 else "About"
    return (
        f"{drift}{about} {percent(totals.rate)} of items were defective {card.period.words} "
        f"(95% interval {lower} to {upper}), and {totals.accepted:,} of {counted(totals.lots, 'lot')} passed."
    )


def _drift(card: Card) -> str:
    slipped = f"Quality has slipped for {_named(card.drifting)}. " if card.drifting else ""
    return slipped + (f"{_named(list(card.watched))} may be slipping, short of a signal. " if card.watched else "")


def _named(streams: list[Stream]) -> str:
    named = [str(stream) for stream in streams[:_NAMED]]
    named += [counted(len(streams) - _NAMED, "other")] if len(streams) > _NAMED else []
    return " and ".join(named)


def monthly_chart(card: Card) -> Spec | None:
    rows = [
        (f"{month:%b %Y}", totals.rate, *totals.steady_interval, totals.lots, totals.rejected)
        for month, totals in card.by_month.items()
        if totals.steady_interval
    ]
    columns = ["month", "rate", "lower", "upper", "lots", "rejected"]
    return drawing.monthly_chart(pd.DataFrame(rows, columns=columns)) if len(rows) > 1 else None


def defects_chart(card: Card) -> Spec | None:
    return drawing.pareto_chart(card.pareto) if card.totals.defects.keys() - {NO_TYPE} else None


def followed(card: Card) -> tuple[Stream, list[Score]] | None:
    """The card's most worrying stream, or its only one, with its latest lots in the period. For editors."""
    only = list(card.streams.values()) if len(card.streams) == 1 else []
    if (stream := next(iter([*card.drifting, *card.watched, *only]), None)) is None:
        return None
    scores = latest_scores(stream).select_related("lot")
    if card.period.name != "all":
        first, end = card.period.moments
        scores = scores.filter(decided_at__gte=first, decided_at__lt=end)
    return stream, list(scores[:LOTS_ON_A_DRIFT_CHART])


def drift_chart(stream: Stream, latest: list[Score]) -> Spec | None:
    rows = [(s.lot.code, f"{timezone.localdate(s.decided_at)}", s.drift / THRESHOLD) for s in latest if s.steps]
    table = pd.DataFrame(rows[::-1], columns=["lot", "day", "drift"])
    return drawing.drift_chart(f"Evidence of a slip: {stream}", table) if rows else None
