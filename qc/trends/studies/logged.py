"""What inspectors have logged for a characteristic, as a table that a method can take."""

from collections import Counter
from typing import Any

import pandas as pd
from django.db.models import QuerySet
from django.utils import timezone

from qc.catalog.models import Characteristic, Kind, key_of
from qc.lots.models import Inspection, Item, Lot, Status
from qc.plans.models import Assignment
from qc.trends.models import Study
from samplestats import InputError

MOST_READINGS = 20_000
LOT, DAY, SUPPLIER, INSPECTOR, SERIAL = LABELS = ("Lot", "Day", "Supplier", "Inspector", "Serial")
KINDS_FOR: dict[str, tuple[Kind, ...]] = {
    Study.Method.CHART: (Kind.MEASUREMENT, Kind.COUNT),
    Study.Method.CAPABILITY: (Kind.MEASUREMENT,),
    Study.Method.GAUGE: (Kind.MEASUREMENT,),
    Study.Method.AGREEMENT: (Kind.PASS_FAIL, Kind.COUNT),
}
_OF_INSPECTORS = (Study.Method.GAUGE, Study.Method.AGREEMENT)


def reading_name(characteristic: Characteristic) -> str:
    name = f"{characteristic} ({characteristic.unit})" if characteristic.unit else str(characteristic)
    return f"{name} reading" if name in LABELS else name


def logged_table(study: Study) -> pd.DataFrame:
    """The latest readings, oldest first, indexed by their place among all. For agreement, a column per inspector."""
    items = _items(study)
    columns = ("observations", "lot", "lot__code", "lot__supplier__name", "at", "by__username", "serial")
    latest = items.order_by("-lot__decided_at", "-lot", "-number").values_list(*columns)[:MOST_READINGS]
    rows, key, zone = list(latest)[::-1], str(study.characteristic_id), timezone.get_current_timezone()
    if not rows:
        raise InputError(None, f"Nothing has been logged for {study.reading} in such lots yet. Inspect one first.")
    lots = _lot_names({lot: code for _, lot, code, *_ in rows})
    table = pd.DataFrame(
        [
            (observed[key], lots[lot], str(at.astimezone(zone).date()), supplier, inspector, serial or None)
            for observed, lot, _, supplier, at, inspector, serial in rows
        ],
        columns=[study.reading, *LABELS],
    )
    table.index += items.count() - len(rows) if len(rows) == MOST_READINGS else 0
    if study.method not in _OF_INSPECTORS:
        return table
    if (table := table.dropna(subset=SERIAL)).empty:
        raise InputError(
            None, "No item has a serial. Log each piece with its serial, once for every time it is judged."
        )
    return _by_inspector(table, study.reading) if study.method == Study.Method.AGREEMENT else table


def suggested_params(study: Study, columns: list[str]) -> dict[str, Any]:
    """What the catalog already says."""
    if study.characteristic is None:
        return {"order": "separation"} if study.method == Study.Method.CLASSIFIER else {}
    lower, upper = study.characteristic.lower, study.characteristic.upper
    if study.method == Study.Method.AGREEMENT:
        return {"columns": columns or None}
    if study.method == Study.Method.GAUGE:
        tolerance = None if lower is None or upper is None else float(f"{upper - lower:.12g}") or None
        return {"column": study.reading, "part": SERIAL, "operator": INSPECTOR, "tolerance": tolerance}
    if study.method == Study.Method.CAPABILITY:
        return {"column": study.reading, "subgroup": LOT, "lsl": lower, "usl": upper}
    if study.characteristic.kind == Kind.COUNT:
        return {"chart": "c", "column": study.reading}
    chart = study.params.get("chart") or ("individuals" if _stopped_by_its_mean(study.characteristic) else "xbar_s")
    return {"chart": chart, "column": study.reading, "subgroup": None if chart == "individuals" else LOT}


def _stopped_by_its_mean(characteristic: Characteristic) -> bool:
    """Such lots end just when their mean is extreme, so a chart of lot means would signal far too often."""
    assigned = Assignment.objects.filter(characteristic=characteristic)
    return assigned.exists() or Inspection.objects.filter(characteristic=characteristic).exists()


def _items(study: Study) -> QuerySet[Item]:
    """A process is judged on decided lots as delivered. Inspectors may be compared on any lot."""
    assert study.characteristic
    if study.method in _OF_INSPECTORS:
        lots = Lot.objects.visible().exclude(status=Status.CANCELLED)
    else:
        lots = Lot.objects.decided().filter(attempt=1)
    lots = lots.filter(part=study.characteristic.part_id, code_key__startswith=key_of(study.lot_code))
    lots = lots.filter(supplier=study.supplier_id) if study.supplier_id else lots
    items = Item.objects.filter(lot__in=lots, observations__has_key=str(study.characteristic_id)).exclude(number=None)
    return items.filter(at__date__gte=study.since) if study.since else items


def _lot_names(codes: dict[int, str]) -> dict[int, str]:
    """Two suppliers may use the same code, and their lots must not become one subgroup."""
    seen = Counter[str]()
    names = {}
    for lot, code in codes.items():
        seen[code] += 1
        names[lot] = code if seen[code] == 1 else f"{code} ({seen[code]})"
    return names


def _by_inspector(table: pd.DataFrame, reading: str) -> pd.DataFrame:
    """Each inspector's first judgement of each piece."""
    first = table.drop_duplicates([SERIAL, INSPECTOR])
    if first[reading].dtype == bool:
        first = first.assign(**{reading: first[reading].map({True: "pass", False: "fail"})})
    return first.pivot(index=SERIAL, columns=INSPECTOR, values=reading).reset_index(drop=True).rename_axis(columns=None)
