"""From a file's rows to lots and items, in memory.

Without a column of items inspected, a row is an item if it has characteristics, or defects and most lots have several
rows. Otherwise it is a lot: a past one with its totals and verdict, or one that is yet to be inspected.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cache
from statistics import median
from typing import TypeVar
from uuid import uuid4

from qc.catalog.models import DefectType, Kind, Part, Severity, Supplier, key_of
from qc.imports.columns import Cells, near_miss
from qc.lots.items import tallies_of
from qc.lots.models import Decision, DefectTally, Inspection, Item, Lot, LotImport
from qc.lots.observations import MOST_DEFECTS_ON_AN_ITEM, Entry, Observed, checklist_of, judge
from qc.lots.opening import LARGEST_LOT, new_lot
from qc.lots.scheme import inspections_for
from qc.lots.switching import regimes_to_inspect
from qc.lots.verdicts import replay
from qc.plans.assignments import assignments_for
from qc.plans.models import Counts, Plan
from qc.plans.tables import freeze
from samplestats import InputError
from samplestats.quality.limits import MOST_ITEMS
from samplestats.quality.plans.single import single_limits
from samplewise.accounts.models import User
from samplewise.errors import Conflict

T = TypeVar("T")
Built = tuple[Lot, list[Item], list[DefectTally]]


class Builder:
    """Parts, suppliers and defect types that the file is the first to name are collected unsaved, in `new`."""

    def __init__(self, batch: LotImport, cells: Cells, by: User) -> None:
        self.batch, self.cells, self.by = batch, cells, by
        self.parts = {each.name_key: each for each in batch.team.parts.all()}
        self.suppliers = {each.name_key: each for each in batch.team.suppliers.all()}
        self.new: list[Part | Supplier | DefectType] = []
        self._checklist = cache(lambda key: checklist_of(self.parts[key]) if self.parts[key].pk else [])
        self._types = cache(
            lambda key: {t.name_key: t for t in DefectType.objects.filter(part=self.parts[key].pk).order_by("-retired")}
        )
        self._fixed_sample = cache(lambda n, accept: freeze(single_limits(n, accept)))
        self._planned = cache(self._plan)

    def lots(self) -> Iterator[Built]:
        """Each lot, with its inspections in `tests`, all of its items and its tallies."""
        rows_by_lot = defaultdict[tuple[str, ...], list[int]](list)
        for row in range(self.cells.count):
            rows_by_lot[tuple(key_of(self.cells.text(role, row)) for role in ("code", "part", "supplier"))].append(row)
        known = self.batch.team.lots.on_record().values_list("code_key", "part__name_key", "supplier__name_key")
        for key in known.iterator():
            if key in rows_by_lot:
                raise self.cells.refusal("code", rows_by_lot[key][0], "That lot is on record already. Take it out.")
        if "inspected" not in self.cells.names:
            self._refuse_near_misses([part for _, part, _ in rows_by_lot if part in self.parts])
        by_item = "defects" in self.cells.names and median(map(len, rows_by_lot.values())) > 1
        for rows in rows_by_lot.values():
            lot = self._lot(rows)
            observed = [each for each in lot.checklist if self.cells.column_for(each["name"], each["unit"])]
            if "inspected" not in self.cells.names and (by_item or observed):
                items = self._from_items(lot, rows, observed)
                yield lot, items, tallies_of(lot, items[: lot.n])
            else:
                self._from_totals(lot, rows)
                yield lot, [], self._tallies_of_totals(lot, rows[0])

    def _refuse_near_misses(self, part_keys: list[str]) -> None:
        checks = [(self.parts[key], each) for key in dict.fromkeys(part_keys) for each in self._checklist(key)]
        columns = [self.cells.column_for(each["name"], each["unit"]) for _, each in checks]
        spare = [column for column in self.cells.others.values() if column not in columns]
        for (part, each), column in zip(checks, columns, strict=True):
            if column is None and (slip := near_miss(each["name"], spare)):
                header = f"{each['name']} ({each['unit']})" if each["unit"] else each["name"]
                remedy = "Give it that header, or take it out if it holds something else."
                raise InputError(None, f'Column "{slip}" looks like "{header}", a characteristic of {part}. {remedy}')

    def _lot(self, rows: list[int]) -> Lot:
        cells, first = self.cells, rows[0]
        size = self._same("size", rows, lambda row: cells.whole("size", row, 1, LARGEST_LOT))
        if size is None:
            raise cells.refusal("size", first, "Give the number of items in the lot.")
        part, supplier = cells.text("part", first), cells.text("supplier", first)
        if key_of(part) not in self.parts:
            self.parts[key_of(part)] = self._note(Part(team=self.batch.team, name=part, name_key=key_of(part)))
        if (key := key_of(supplier)) not in self.suppliers:
            self.suppliers[key] = self._note(Supplier(team=self.batch.team, name=supplier, name_key=key))
        lot = new_lot(cells.text("code", first), self.parts[key_of(part)], self.suppliers[key], size=size, by=self.by)
        lot.source, lot.checklist = self.batch, self._checklist(key_of(part))
        lot.opened_at = next(filter(None, map(cells.moment, rows)), lot.opened_at)
        return lot

    def _from_totals(self, lot: Lot, rows: list[int]) -> None:
        cells, row = self.cells, rows[0]
        if len(rows) > 1:
            remedy = f"That lot is in {cells.place(row)} too. If a row is an item, say which column has its defects."
            if cells.others and not lot.part.pk:
                remedy += f' The team has no part named "{lot.part}", so no column is read as a characteristic.'
            raise cells.refusal("code", rows[1], remedy)
        n, passed = cells.whole("inspected", row, 1, min(lot.size, MOST_ITEMS)), cells.passed(row)
        defective = cells.whole("defects", row, 0, n or lot.size)
        if (n, defective, passed) == (None, None, None):
            with self._at(row):
                supplier = lot.supplier.name_key if lot.supplier.pk and lot.part.pk else None
                lot.tests = [*map(copy, self._planned(lot.part.name_key, self._plan_name(rows), lot.size, supplier))]
        elif n is None or defective is None or passed is None:
            role = "inspected" if n is None else "defects" if defective is None else "verdict"
            raise cells.refusal(role, row, "A past lot needs its items inspected, its defects and its verdict.")
        else:
            lot.checklist, lot.defective = [], defective
            self._as_recorded(lot, n, defective, passed)

    def _tallies_of_totals(self, lot: Lot, row: int) -> list[DefectTally]:
        if not (name := self.cells.text("defect_type", row)):
            return [DefectTally(lot=lot, severity=Severity.MAJOR, count=lot.defects)] if lot.defects else []
        if not lot.defects:
            raise self.cells.refusal("defect_type", row, "That lot has no defects. Leave its defect type blank.")
        kind = self._type(lot.part, name)
        return [DefectTally(lot=lot, name=kind.name, severity=kind.severity, count=lot.defects)]

    def _from_items(self, lot: Lot, rows: list[int], observed: list[Observed]) -> list[Item]:
        cells, plan_name, passed = self.cells, self._plan_name(rows), self._same("verdict", rows, self.cells.passed)
        if len(rows) > lot.size:
            raise cells.refusal("size", rows[0], f"The file has {len(rows):,} items of that lot.")
        lot.checklist = observed
        if passed is not None and not (plan_name or self.batch.plan):
            lot.tests = [Inspection(counts=Counts.DEFECTS, severities=" ".join(Severity.values))]
            items = [self._item(lot, row, number) for number, row in enumerate(rows, start=1)]
            lot.defective = sum(bool(item.defects) for item in items)
            self._as_recorded(lot, len(items), sum(item.defects for item in items), passed)
            return items
        with self._at(rows[0]):
            lot.tests = [*map(copy, self._planned(lot.part.name_key, plan_name, lot.size, None))]
            for each in lot.tests:
                each.regime = ""  # The past does not count towards switching.
                if each.characteristic and not cells.column_for(each.characteristic.name, each.characteristic.unit):
                    raise InputError(None, f'A plan judges the mean of "{each.characteristic}". Add its column.')
        items = [self._item(lot, row, number) for number, row in enumerate(rows, start=1)]
        self._refuse_unchecked(lot, rows)
        replay(lot, items)
        if passed is not None and lot.decision != _decision(passed):
            raise cells.refusal("verdict", rows[0], f"By its plan, that lot is {lot.get_decision_display().lower()}.")
        if lot.decision == Decision.CONTINUE:  # The bench goes on with it, and must ask for what the file left out.
            lot.checklist = self._checklist(lot.part.name_key)
        else:
            lot.decided_at = lot.opened_at
        return items

    def _refuse_unchecked(self, lot: Lot, rows: list[int]) -> None:
        """A plan counts every characteristic that can fail. Only an item's count of defects can stand in for one."""
        lacking = [each for each in self._checklist(lot.part.name_key) if each not in lot.checklist and _can_fail(each)]
        for row in rows if lacking else ():
            if self.cells.observed(self.cells.names.get("defects"), row) is None:
                raise InputError(
                    None,
                    f'The file has no column for "{lacking[0]["name"]}", which the plan for {lot.part} needs. '
                    f"Add it, or give each item's number of defects, which {self.cells.place(row)} lacks.",
                )

    def _item(self, lot: Lot, row: int, number: int) -> Item:
        cells = self.cells
        defects, name = cells.whole("defects", row, 0, MOST_DEFECTS_ON_AN_ITEM), cells.text("defect_type", row)
        if name and defects == 0:
            raise cells.refusal("defect_type", row, "That item has no defects. Leave its defect type blank.")
        if defects is None and not (name or lot.checklist):
            raise cells.refusal("defects", row, "Give 0 for a good item: a blank is never a pass.")
        entry = Entry(
            defects=0,
            observations={
                each["name"]: _not_blank(cells.observed(cells.column_for(each["name"], each["unit"]), row))
                for each in lot.checklist
            },
            serial=cells.text("serial", row),
            note=cells.text("note", row, 2000),
        )
        item = Item(lot=lot, key=uuid4(), number=number, by=self.by, at=cells.moment(row) or lot.opened_at)
        with self._at(row):
            judge(item, lot, entry, ())
            # The file's count is of all the item's defects, those that its characteristics show included.
            others = max((defects or 0) - item.defects, 0)
            if name and all(key_of(each["name"]) != key_of(name) for each in item.found):
                judge(item, lot, replace(entry, defect_types={name: others or 1}), [self._type(lot.part, name)])
            elif others:
                judge(item, lot, replace(entry, defects=others), ())
        return item

    def _type(self, part: Part, name: str) -> DefectType:
        """A defect that is named after a characteristic is as grave as that."""
        types, key = self._types(part.name_key), key_of(name)
        for each in self._checklist(part.name_key):
            if key_of(each["name"]) == key:
                return DefectType(name=each["name"], name_key=key, severity=each["severity"])
        if key not in types:
            types[key] = self._note(DefectType(part=part, name=name, name_key=key))
        return types[key]

    def _as_recorded(self, lot: Lot, n: int, defects: int, passed: bool) -> None:
        """A fixed sample whose acceptance number is not known, beyond what its verdict implies."""
        lot.decision, lot.decided_at, lot.n, lot.defects = _decision(passed), lot.opened_at, n, defects
        inspection = Inspection(decision=lot.decision, n=n, defects=defects, severities=" ".join(Severity.values))
        inspection.counts = Counts.DEFECTIVES if defects == lot.defective else Counts.DEFECTS
        inspection.table_id = self._fixed_sample(n, max(defects - (not passed), 0))
        inspection.remark = "A past inspection, imported with its verdict."
        lot.tests = [inspection]

    def _plan_name(self, rows: list[int]) -> str:
        return self._same("plan_name", rows, lambda row: self.cells.text("plan_name", row) or None) or ""

    def _plan(self, part_key: str, plan_name: str, size: int, supplier_key: str | None) -> list[Inspection]:
        part, plan = self.parts[part_key], self.batch.plan
        if plan_name:
            plans = Plan.objects.filter(team=self.batch.team, name_key=key_of(plan_name)).select_related("current")
            if len(plans) != 1:
                raise InputError(None, f'The team has {len(plans)} plans named "{plan_name}", and needs exactly one.')
            plan = plans[0]
        regimes = regimes_to_inspect(self.suppliers[supplier_key], part) if supplier_key else {}
        return inspections_for(assignments_for(part, plan), size, regimes)

    def _same(self, role: str, rows: list[int], read: Callable[[int], T | None]) -> T | None:
        """What a lot's rows say of the lot. It may stand in one of them or in all."""
        said = [(row, value) for row in rows if (value := read(row)) is not None]
        for row, value in said:
            if value != said[0][1]:
                raise self.cells.refusal(
                    role, row, f"That differs from {self.cells.place(said[0][0])}, of the same lot."
                )
        return said[0][1] if said else None

    def _note(self, thing: T) -> T:
        assert isinstance(thing, Part | Supplier | DefectType)
        self.new.append(thing)
        return thing

    @contextmanager
    def _at(self, row: int) -> Iterator[None]:
        try:
            yield
        except (InputError, Conflict) as error:
            raise InputError(None, f"In {self.cells.place(row)}: {error}") from None


def _can_fail(check: Observed) -> bool:
    return check["kind"] != Kind.MEASUREMENT or (check["lower"], check["upper"]) != (None, None)


def _decision(passed: bool) -> Decision:
    return Decision.ACCEPT if passed else Decision.REJECT


def _not_blank(cell: object) -> object:
    """An empty cell must be refused, and not left for the count of defects to stand for."""
    return "" if cell is None else cell
