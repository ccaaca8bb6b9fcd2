"""Storing scores, and bringing the monthly totals and the CUSUMs that rest on them up to date."""

from collections import defaultdict
from datetime import date, datetime

from django.db.models import QuerySet, Sum

from qc.lots.models import Decision, DefectTally, Lot
from qc.trends.models import Month, Score, Stream
from qc.trends.scorecards.totals import Totals
from samplestats.quality.suppliers.drift import THRESHOLD, advance, has_recovered

DRIFTING_FOR_LOTS = 10
NO_TYPE = "No type given"


def record_scores(lots: QuerySet[Lot], scores: list[Score]) -> list[Stream]:
    """Replace whatever `lots` had scored with `scores`, and return the streams that this touches."""
    earlier = Score.objects.filter(lot__in=lots)
    replaced = list(earlier)
    earlier.delete()
    streams = {
        (supplier, part): Stream.objects.get_or_create(team_id=team, supplier_id=supplier, part_id=part)[0]
        for team, supplier, part in {(s.lot.team_id, s.lot.supplier_id, s.lot.part_id) for s in scores}
    }
    for score in scores:
        score.stream = streams[score.lot.supplier_id, score.lot.part_id]
    Score.objects.bulk_create(scores)
    changed = defaultdict(list)
    for score in [*replaced, *scores]:
        changed[score.stream_id].append(score)
    touched = list(Stream.objects.filter(pk__in=changed).select_related("supplier", "part"))
    for stream in touched:
        for month in {score.month for score in changed[stream.pk]}:
            _add_up(stream, month)
        _follow_drift(stream, min(score.decided_at for score in changed[stream.pk]))
    return touched


def latest_scores(stream: Stream) -> QuerySet[Score]:
    return stream.scores.order_by("-decided_at", "-lot")


def _add_up(stream: Stream, month: date) -> None:
    scores, totals = stream.scores.filter(month=month), Totals()
    columns = ("rate", "defects_per_item", "single_n", "lot__decision", "lot__n", "lot__defective")
    for rate, per_item, single_n, decision, n, defective in scores.values_list(*columns):
        totals.lots += 1
        totals.accepted += decision == Decision.ACCEPT
        totals.items += n
        totals.defective += defective
        totals.single_items += single_n or 0
        totals.compared_items += n if single_n else 0
        totals.rates[_rounded(rate)] += 1
        totals.per_item.update([] if per_item is None else [_rounded(per_item)])
    tallies = DefectTally.objects.filter(lot__in=scores.values("lot")).values_list("name").annotate(Sum("count"))
    for name, count in tallies:
        totals.defects[name or NO_TYPE] += int(count)
    if totals.lots:
        Month.objects.update_or_create(stream=stream, month=month, defaults={"totals": totals.stored()})
    else:
        stream.months.filter(month=month).delete()


def _rounded(estimate: float) -> float:
    """To four figures, so that a month holds few distinct estimates however many lots it has."""
    return float(f"{estimate:.4g}")


def _follow_drift(stream: Stream, since: datetime) -> None:
    before = latest_scores(stream).filter(decided_at__lt=since).first()
    levels, changed = before.levels if before else {}, []
    for score in stream.scores.filter(decided_at__gte=since).order_by("decided_at", "lot"):
        moved = {plan: advance(levels.get(plan, 0), steps) for plan, steps in score.steps.items()}
        levels, drift = levels | moved, max(moved.values(), default=0)
        if (levels, drift) != (score.levels, score.drift):
            score.levels, score.drift = levels, drift
            changed.append(score)
    Score.objects.bulk_update(changed, ["levels", "drift"], batch_size=200)
    signal = recent_signal(stream)
    stream.drifted_at = signal.decided_at if signal else None
    stream.save(update_fields=["drifted_at"])


def recent_signal(stream: Stream) -> Score | None:
    """The lot that signalled last, unless that was long ago or the lots since have made up for it."""
    latest = list(latest_scores(stream)[:DRIFTING_FOR_LOTS])
    for at, score in enumerate(latest):
        signalled = [plan for plan in score.steps if score.levels[plan] >= THRESHOLD]
        if not all(has_recovered(later.steps.get(plan, 0) for later in latest[:at]) for plan in signalled):
            return score
    return None
