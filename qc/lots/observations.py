"""From what an inspector says of an item to the defects that it has. A blank is never a pass."""

import hashlib
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypedDict, cast

from qc.catalog.models import DefectType, Kind, Part, Severity, key_of
from qc.lots.models import Item, Lot
from samplestats import InputError

Value = bool | int | float

MOST_DEFECTS_ON_AN_ITEM = 10_000
LARGEST_READING = 1e15


class Observed(TypedDict):
    """A characteristic on a lot's checklist."""

    id: int
    name: str
    kind: str
    severity: str
    unit: str
    lower: float | None
    upper: float | None
    instructions: str


class Found(TypedDict):
    name: str
    """Of the characteristic or the defect type. Blank if the inspector gave none."""
    severity: str
    count: int
    characteristic: int | None


@dataclass(frozen=True, kw_only=True)
class Entry:
    """What an inspector says of one item."""

    defects: int | None = None
    """Besides those that the next two show. They have no type, and count as major."""
    observations: Mapping[str, object] = field(default_factory=dict)
    """By the characteristic's name."""
    defect_types: Mapping[str, int] = field(default_factory=dict)
    serial: str = ""
    note: str = ""

    def fingerprint(self) -> str:
        # Some clients write 10.0 as 10, and the same reading must not look like another.
        observed = {name: float(v) if type(v) is int and abs(v) < 2**53 else v for name, v in self.observations.items()}
        said = [self.defects, observed, dict(self.defect_types), self.serial, self.note]
        return hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()[:32]


def checklist_of(part: Part) -> list[Observed]:
    return cast(list[Observed], list(part.characteristics.filter(retired=False).values(*Observed.__annotations__)))


def judge(item: Item, lot: Lot, entry: Entry, defect_types: Iterable[DefectType]) -> None:
    """Fill in what the item is, from the entry. `defect_types` are the part's."""
    observed = _observe(lot.checklist, entry)
    found = [defect for each, value in observed if (defect := _defect_in(each, value))]
    found += _typed(entry.defect_types, defect_types, item.found)
    if untyped := entry.defects:
        if untyped > 1 and not lot.counts_defects:
            raise InputError("defects", f"is {untyped}, but this lot's plan counts defective items. Give 0 or 1.")
        found.append(Found(name="", severity=Severity.MAJOR.value, count=untyped, characteristic=None))
    if found and not any(inspection.severities for inspection in lot.tests):
        raise InputError("defects", "cannot be counted, as this lot has only a plan for a mean. Tell an editor.")
    item.observations = {str(each["id"]): value for each, value in observed}
    item.found, item.defects = found, sum(defect["count"] for defect in found)
    item.serial, item.note = entry.serial, entry.note


def _observe(checklist: list[Observed], entry: Entry) -> list[tuple[Observed, Value]]:
    given = {key_of(name): value for name, value in entry.observations.items() if value is not None}
    known = {key_of(each["name"]): each for each in checklist}
    for name in entry.observations:
        if key_of(name) not in known:
            listed = ", ".join(each["name"] for each in checklist) or "none"
            raise InputError("observations", f'name "{name[:100]}". This lot\'s characteristics are: {listed}.')
    if entry.defects is None and not checklist and not entry.defect_types:
        raise InputError("defects", "is missing. Give 0 for a good item: a blank is never a pass.")
    # One count may stand for all the checks that need no reading, which is what makes a good item one tap.
    summed_up = entry.defects is not None and all(known[key]["kind"] == Kind.MEASUREMENT for key in given)
    observed: list[tuple[Observed, Value]] = []
    for key, each in known.items():
        if key in given:
            observed.append((each, _value(each, given[key])))
        elif each["kind"] == Kind.MEASUREMENT or not summed_up:
            raise InputError("observations", f'lack "{each["name"]}". Give it: a blank is never a pass.')
        elif entry.defects == 0:
            observed.append((each, True if each["kind"] == Kind.PASS_FAIL else 0))
    return observed


def _value(observed: Observed, value: object) -> Value:
    if observed["kind"] == Kind.PASS_FAIL:
        if isinstance(value, bool) or value in ("pass", "fail"):
            return value in (True, "pass")
        wanted = '"pass" or "fail"'
    else:
        number = value if isinstance(value, int | float) and not isinstance(value, bool) else math.nan
        if observed["kind"] == Kind.MEASUREMENT and abs(number) <= LARGEST_READING:
            return float(number)
        if observed["kind"] == Kind.COUNT and 0 <= number <= MOST_DEFECTS_ON_AN_ITEM and number % 1 == 0:
            return int(number)
        wanted = f"a whole number up to {MOST_DEFECTS_ON_AN_ITEM:,}" if observed["kind"] == Kind.COUNT else "a number"
    said = "a blank" if value == "" else f'"{str(value)[:40]}"'
    raise InputError("observations", f'give {said} for "{observed["name"]}". Give {wanted}.')


def _defect_in(observed: Observed, value: Value) -> Found | None:
    if observed["kind"] == Kind.MEASUREMENT:
        lower, upper = observed["lower"], observed["upper"]
        count = int((lower is not None and value < lower) or (upper is not None and value > upper))
    else:
        count = int(not value if observed["kind"] == Kind.PASS_FAIL else value)
    name, severity = observed["name"], observed["severity"]
    return Found(name=name, severity=severity, count=count, characteristic=observed["id"]) if count else None


def _typed(counts: Mapping[str, int], defect_types: Iterable[DefectType], earlier: list[Found]) -> list[Found]:
    # Retired types still serve: an item may have waited on a tablet. A corrected item keeps the types that it had.
    known = {each.name_key: (each.name, each.severity) for each in sorted(defect_types, key=lambda t: not t.retired)}
    known |= {key_of(each["name"]): (each["name"], each["severity"]) for each in earlier if is_typed(each)}
    found = []
    for given, count in counts.items():
        if key_of(given) not in known:
            listed = ", ".join(name for name, _ in known.values()) or "none"
            raise InputError("defect_types", f'name "{given[:100]}". This part\'s defect types are: {listed}.')
        name, severity = known[key_of(given)]
        found += [Found(name=name, severity=severity, count=count, characteristic=None)] if count else []
    return found


def is_typed(defect: Found) -> bool:
    return bool(defect["name"]) and defect["characteristic"] is None
