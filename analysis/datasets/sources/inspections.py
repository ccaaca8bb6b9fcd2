"""Lots, or their items with a column for each characteristic."""

from datetime import date
from typing import Literal

import pandas as pd
from django.db.models import Count, Max, QuerySet, Sum, TextChoices
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from pydantic import BaseModel

from qc.catalog.models import Part, Supplier
from qc.exports.tables import Sheet, sheets_of
from qc.lots.models import Action, Decision, Lot, Status
from samplestats import InputError
from samplestats.core.progress import report
from samplewise.accounts.models import Team
from samplewise.errors import Conflict
from samplewise.tables import Code, Table
from surveys.exports.names import ANY

_LABELS = {
    "size": "Items in the lot",
    "attempt": "1, unless the lot was resubmitted",
    "n": "Items inspected up to the verdict",
    "defective": "Items with a defect",
    "critical": "Critical defects",
    "number": "Place in the order of inspection",
    "unit": "Place in the lot",
    "found": "The item's defects",
    "counted": "Whether the item counts towards the verdict",
}
_CODED: dict[str, type[TextChoices]] = {"status": Status, "decision": Decision, "disposition": Action}


class InspectionsView(BaseModel):
    kind: Literal["inspections"] = "inspections"
    rows: Literal["lots", "items"] = "lots"
    part: int | None = None
    supplier: int | None = None
    first: date | None = None
    last: date | None = None
    """A lot belongs to the day of its verdict, or until then to the day when it was opened."""

    def _lots(self, team_id: int) -> QuerySet[Lot]:
        lots = Lot.objects.filter(team=team_id).on_record().alias(at=Coalesce("decided_at", "opened_at"))
        wanted = {"part": self.part, "supplier": self.supplier, "at__date__gte": self.first, "at__date__lte": self.last}
        return lots.filter(**{name: value for name, value in wanted.items() if value is not None})

    def check(self, team_id: int) -> None:
        for name, model, pk in (("part", Part, self.part), ("supplier", Supplier, self.supplier)):
            if pk is not None and not model.objects.filter(team=team_id, pk=pk).exists():
                raise InputError(name, f"is {pk}, which is not the id of one of this team's {name}s.")
        if not self._lots(team_id).exists():
            raise InputError(None, "No lot matches. Choose another part or supplier, or a longer period.")

    def title(self, team_id: int) -> str:
        parts = {
            "of": self.part and Part.objects.filter(pk=self.part).first(),
            "from": self.supplier and Supplier.objects.filter(pk=self.supplier).first(),
            "since": self.first,
            "up to": self.last,
        }
        return " ".join([f"Inspected {self.rows}", *(f"{word} {value}" for word, value in parts.items() if value)])

    def link(self) -> str:
        return reverse("lots:list", query=self.model_dump(include={"part", "supplier"}, exclude_none=True))

    def standing(self, team_id: int) -> object:
        return self._lots(team_id).aggregate(Count("pk"), Max("pk"), Sum("revision"))

    def erasures(self, *, lock: bool = False) -> int:
        return 0

    def read(self, team_id: int) -> tuple[Table, None]:
        sheets = sheets_of(Team.objects.get(pk=team_id), self._lots(team_id))
        frame = _frame(sheets["lots"]) if self.rows == "lots" else _items(sheets)
        if frame.empty:
            raise Conflict(f"There are no {self.title(team_id).replace('Inspected', 'inspected', 1)} yet.")
        frame = frame.replace("", None).dropna(axis="columns", how="all").infer_objects()
        for name in {"opened_at", "decided_at", "at"}.intersection(frame.columns):
            frame[name] = pd.to_datetime(frame[name], utc=True).dt.tz_convert(timezone.get_default_timezone())
        words = {
            name: dict[Code, str](zip(kind.values, map(str, kind.labels), strict=True)) for name, kind in _CODED.items()
        }
        return Table(frame, _LABELS, words), None


def _frame(sheet: Sheet) -> pd.DataFrame:
    parts = []
    for part in sheet.frames():
        report(0.5, "Reading the inspections")
        parts.append(part)
    return pd.concat(parts, ignore_index=True)


def _items(sheets: dict[str, Sheet]) -> pd.DataFrame:
    """In the order of inspection, without those that were undone."""
    items, seen = _frame(sheets["items"]).dropna(subset="number"), _frame(sheets["observations"])
    items = items.astype({"number": "int64"}).sort_values(["lot_id", "number"]).set_index(["lot_id", "key"], drop=False)
    items["defective"], items["counted"] = items["defects"] > 0, items["number"] <= items["lot_decided_after"]
    items = items.drop(columns=["key", "photo", "lot_decided_after"])
    for (name, unit), own in seen.groupby(["characteristic", "unit"], sort=False):
        values = own.set_index(["lot_id", "key"])["value"].infer_objects()
        # One part's reading may be named like another's pass or fail.
        values = values.astype(str) if values.dtype == object else values
        items[ANY.unique([*items.columns, f"{name} ({unit})" if unit else str(name)])[-1]] = values
    return items.reset_index(drop=True)
