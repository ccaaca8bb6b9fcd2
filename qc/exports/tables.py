"""The tables of an export. Each maps its columns to the paths that they are read from."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

import pandas as pd
from django.db.models import QuerySet
from django.utils import timezone

from qc.catalog.models import Characteristic, DefectType, Kind
from qc.lots.models import Correction, Disposition, Inspection, Item, Lot, Restart
from qc.lots.standing import defects_in_words
from qc.plans.models import Assignment, PlanVersion
from samplewise.accounts.models import Team

ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Sheet:
    columns: list[str]
    rows: Iterable[tuple[Any, ...]]

    def frames(self) -> Iterator[pd.DataFrame]:
        """At least one, so that an empty table has its header."""
        rows = iter(self.rows)
        yield pd.DataFrame(islice(rows, ROWS_AT_ONCE), columns=self.columns)
        while more := list(islice(rows, ROWS_AT_ONCE)):
            yield pd.DataFrame(more, columns=self.columns)


def sheets_of(team: Team, lots: QuerySet[Lot] | None = None) -> dict[str, Sheet]:
    lots = team.lots.visible() if lots is None else lots
    of_lot = {"lot_id": "lot", "lot": "lot__code"}
    check = {"part": "part__name"}, "name severity instructions retired"
    return {
        "lots": _sheet(
            lots,
            {"lot_id": "id", "lot": "code", "part": "part__name", "supplier": "supplier__name"},
            "size attempt resubmits status decision n defective defects critical disposition opened_at decided_at",
            opened_by="opened_by__username",
        ),
        "inspections": _sheet(
            Inspection.objects.filter(lot__in=lots),
            of_lot | {"plan": "version__plan__name", "version": "version__number", "mean_of": "characteristic__name"},
            "counts severities regime remark decision n defects total single_n",
        ),
        "items": _sheet(
            Item.objects.filter(lot__in=lots),
            of_lot | {"part": "lot__part__name", "supplier": "lot__supplier__name", "lot_decided_after": "lot__n"},
            "key number unit defects found serial note photo at",
            by="by__username",
        ),
        "observations": Sheet(["lot_id", "lot", "key", "number", "characteristic", "value", "unit"], _observed(lots)),
        "corrections": _sheet(
            Correction.objects.filter(lot__in=lots),
            of_lot | {"key": "item__key"},
            "number before after decision_before decision_after reason state at reviewed_at",
            by="by__username",
            reviewed_by="reviewed_by__username",
        ),
        "dispositions": _sheet(
            Disposition.objects.filter(lot__in=lots),
            of_lot,
            "action reason at signed_at lapsed_at",
            by="by__username",
            signed_by="signed_by__username",
        ),
        "restarts": _sheet(
            Restart.objects.filter(part__team=team),
            {"part": "part__name", "supplier": "supplier__name"},
            "reason at",
            by="by__username",
        ),
        "suppliers": _sheet(team.suppliers.all(), {}, "name notes"),
        "parts": _sheet(team.parts.all(), {}, "name instructions"),
        "characteristics": _sheet(
            Characteristic.objects.filter(part__team=team), check[0], f"{check[1]} id kind unit lower upper"
        ),
        "defect_types": _sheet(DefectType.objects.filter(part__team=team), *check),
        "plans": _sheet(
            PlanVersion.objects.filter(plan__team=team),
            {"plan": "plan__name", "version": "number"},
            "method params meets_risks single_n created_at",
        ),
        "assignments": _sheet(
            Assignment.objects.filter(part__team=team),
            {"part": "part__name", "plan": "plan__name", "mean_of": "characteristic__name"},
            "severity",
        ),
    }


def _sheet(objects: QuerySet[Any], first: Mapping[str, str], own: str, **last: str) -> Sheet:
    """`own` lists the fields that keep their names."""
    paths = {**first, **{name: name for name in own.split()}, **last}
    rows = objects.order_by("id").values_list(*paths.values())

    def plain() -> Iterator[tuple[Any, ...]]:
        for row in rows.iterator():
            yield tuple(map(_cell, paths, row))

    return Sheet(list(paths), plain())


def _cell(column: str, value: Any) -> Any:
    if isinstance(value, datetime):
        return timezone.localtime(value).replace(microsecond=0)
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return defects_in_words(value) if column == "found" else str(value) if column == "key" else value


def _observed(lots: QuerySet[Lot]) -> Iterator[tuple[Any, ...]]:
    checklists = {pk: checklist for pk, checklist in lots.values_list("id", "checklist").iterator() if checklist}
    items = Item.objects.filter(lot__in=lots).exclude(number=None).order_by("lot", "number")
    for lot_id, code, key, number, values in items.values_list(
        "lot", "lot__code", "key", "number", "observations"
    ).iterator():
        for each in checklists.get(lot_id, ()):
            if (value := values.get(str(each["id"]))) is not None:
                shown = ("pass" if value else "fail") if each["kind"] == Kind.PASS_FAIL else value
                yield lot_id, code, str(key), number, each["name"], shown, each["unit"]
