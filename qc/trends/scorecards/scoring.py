"""From a decided lot to its score."""

from collections import defaultdict
from functools import lru_cache

from django.db.models import QuerySet
from django.utils import timezone

from qc.lots.models import Inspection, Item, Lot
from qc.lots.verdicts import count_for, critical_defects, reading_for
from qc.plans.models import Counts
from qc.plans.tables import limits_of, sum_limits_of
from qc.trends.models import Score
from samplestats.quality.suppliers.beside_means import rate_beside_means
from samplestats.quality.suppliers.drift import Watch
from samplestats.quality.suppliers.unbiased import Finding, LotRate, fraction_defective, lot_rate


def scores_of(lots: QuerySet[Lot]) -> list[Score]:
    """Unsaved, and without their stream. A resubmitted lot has been sorted or reworked, so it has none."""
    decided = Lot.objects.decided().filter(pk__in=lots, attempt=1, n__gt=0)
    counted = list(decided.prefetch_related("inspections__version"))
    items = defaultdict(list)
    needed = Item.objects.filter(lot__in=[lot for lot in counted if not _told_by_its_counts(lot)]).exclude(number=None)
    for item in needed.only("lot", "found", "defects", "observations").order_by("number"):
        items[item.lot_id].append(item)
    return [_score(lot, items[lot.pk]) for lot in counted]


def _counting(lot: Lot) -> list[Inspection]:
    return [inspection for inspection in lot.tests if inspection.counts != Counts.READINGS]


def _told_by_its_counts(lot: Lot) -> bool:
    return not lot.critical and [(each.counts, each.n) for each in lot.tests] == [(Counts.DEFECTIVES, lot.n)]


def _score(lot: Lot, items: list[Item]) -> Score:
    assert lot.decided_at
    tests = _counting(lot)
    rate, per_item = lot.defective / lot.n, lot.defects / lot.n  # All that an import without items can say.
    if _told_by_its_counts(lot):
        rate = per_item = _fraction_defective(tests[0].table_id, lot.n, lot.defective)
    elif tests and items:
        rate, per_item = _from_items(lot, items[: min(test.n for test in tests)])
    singles = [test.single_n for test in lot.tests if test.single_n]
    return Score(
        lot=lot,
        decided_at=lot.decided_at,
        month=timezone.localdate(lot.decided_at).replace(day=1),
        rate=rate,
        defects_per_item=per_item if lot.counts_defects else None,
        single_n=min(max(singles), lot.size) if singles and len(singles) == len(lot.tests) else None,
        steps={test.severities: int(watch.steps(test.n, test.defects)) for test in tests if (watch := _watch(test))},
    )


def _from_items(lot: Lot, items: list[Item]) -> LotRate:
    tests = _counting(lot)
    plans = [limits_of(test.table_id) for test in tests]
    findings = [
        Finding(tuple(count_for(test, item) for test in tests), item.defects, bool(critical_defects(item)))
        for item in items
    ]
    means = [
        (sum_limits_of(test.table_id), [reading_for(test, item) for item in items])
        for test in lot.tests
        if test.counts == Counts.READINGS
    ]
    return rate_beside_means(plans, findings, means) if means else lot_rate(plans, findings)


@lru_cache(maxsize=50_000)
def _fraction_defective(table: str, n: int, defective: int) -> float:
    return fraction_defective(limits_of(table), n, defective)


def _watch(inspection: Inspection) -> Watch | None:
    if inspection.version is None:
        return None
    params = inspection.version.params
    good = params["aql"] / 100 if "aql" in params else params.get("p1")
    return _calibrated(inspection.table_id, inspection.counts == Counts.DEFECTS, good, params.get("p2"))


@lru_cache(maxsize=2048)
def _calibrated(table: str, counts_defects: bool, good: float | None, bad: float | None) -> Watch | None:
    return Watch.of(limits_of(table), counts_defects=counts_defects, good=good, bad=bad)
