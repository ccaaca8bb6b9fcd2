"""What a file's columns can hold, and reading their cells."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from difflib import get_close_matches
from typing import Any, NamedTuple

import pandas as pd
from django.utils import timezone

from qc.catalog.models import key_of, tidy
from samplestats import InputError
from samplestats.core.columns import level_text
from samplewise.tables import Table

MOST_ROWS = 1_000_000
_ALIKE = 0.75
"""Two letters swapped in a name of four."""


class Role(NamedTuple):
    label: str
    headers: str
    """The names by which the column is known without being told."""


ROLES = {
    "code": Role("Lot code", "lot|lot code|code|lot no|lot number|lot id|batch|batch no|batch number"),
    "part": Role("Part", "part|part no|part number|part name|product"),
    "supplier": Role("Supplier", "supplier|supplier name|vendor"),
    "size": Role("Items in the lot", "size|lot size|quantity|qty|items in the lot"),
    "date": Role("Date", "date|inspection date|inspected on|time"),
    "plan_name": Role("Plan's name", "plan|plan name"),
    "defects": Role("Defects found", "defects|defect|defective|defectives|defects found|defective items"),
    "inspected": Role("Items inspected", "inspected|items inspected|sample size|n"),
    "verdict": Role("Verdict", "verdict|decision|lot result"),
    "defect_type": Role("Defect type", "defect type|defect name"),
    "serial": Role("Serial number", "serial|serial no|serial number"),
    "note": Role("Note", "note|notes|comment|comments|remarks"),
}
NEEDED = ("code", "part", "supplier", "size")

_PASSED = {"pass", "passed", "good", "ok", "accept", "accepted"}
_FAILED = {"fail", "failed", "bad", "nok", "not ok", "defective", "reject", "rejected"}


def guessed(names: Iterable[str]) -> dict[str, str]:
    """By role, the columns whose names give them away."""
    plain = {tidy(re.sub(r"[\W_]", " ", name)).casefold(): name for name in names}
    found = {role: [plain[each] for each in about.headers.split("|") if each in plain] for role, about in ROLES.items()}
    return {role: columns[0] for role, columns in found.items() if columns}


def headers_for(name: str, unit: str) -> list[str]:
    """The keys of the headers that name a characteristic. They may add its unit."""
    return [key_of(each) for each in (name, f"{name} ({unit})", f"{name} [{unit}]", f"{name} {unit}")]


def near_miss(name: str, columns: Iterable[str]) -> str | None:
    """The column that looks like a characteristic's, but for a slip or another unit."""
    endings = (r"$", r"\s*[(\[].*", r"[\s_,/]+[^\s_,/]{1,2}$")
    spelt = {re.sub(ending, "", key_of(column)): column for column in columns for ending in endings}
    close = get_close_matches(key_of(name), spelt, n=1, cutoff=_ALIKE)
    return spelt[close[0]] if close else None


class Cells:
    """A table's cells by role and row. A refusal names the cell as its author would find it."""

    def __init__(self, table: Table, chosen: Mapping[str, str]) -> None:
        frame = table.for_analysis()
        if not 0 < len(frame) <= MOST_ROWS:
            raise InputError("file", f"has {len(frame):,} rows. An import takes from 1 to {MOST_ROWS:,}.")
        free = [str(name) for name in frame if name not in chosen.values()]
        self.names = {role: name for role, name in (guessed(free) | dict(chosen)).items() if name}
        for role in (*NEEDED, *self.names):
            if self.names.get(role) not in frame:
                listed = ", ".join(map(str, frame.columns[:30]))
                raise InputError(None, f'Say which column holds "{ROLES[role].label}". The file has: {listed}.')
        self.others = {key_of(str(name)): str(name) for name in frame if name not in self.names.values()}
        self.count, self.place = len(frame), table.place
        self._frame, self._labels = frame, table.value_labels
        self._read: dict[str, list[Any]] = {}

    @property
    def misread(self) -> list[str]:
        """The columns of names that were taken for decimals or dates, so that lot 24.10 would become lot 24.1."""
        naming = (self.names[role] for role in ("code", "part", "supplier", "serial") if role in self.names)
        return [name for name in naming if self._frame[name].dtype.kind in "fM"]

    def column_for(self, name: str, unit: str) -> str | None:
        """A characteristic's column."""
        return next((self.others[key] for key in headers_for(name, unit) if key in self.others), None)

    @property
    def unread(self) -> list[str]:
        """The columns that hold something, and that no cell has been taken from."""
        return [str(name) for name, cells in self._frame.items() if name not in self._read and cells.notna().any()]

    def raw(self, column: str | None, row: int) -> Any:
        if column is None:
            return None
        if column not in self._read:
            cells, labels = self._frame[column].astype(object), self._labels.get(column, {})
            self._read[column] = [labels.get(cell, cell) for cell in cells.where(cells.notna(), None).tolist()]
        return self._read[column][row]

    def text(self, role: str, row: int, longest: int = 100) -> str:
        cell = self.raw(self.names.get(role), row)
        text = "" if cell is None else tidy(level_text(cell))
        if len(text) > longest or "\0" in text or (not text and role in NEEDED):
            raise self.refusal(role, row, f"Give from 1 to {longest:,} characters.")
        return text

    def whole(self, role: str, row: int, least: int, most: int) -> int | None:
        cell = self.observed(self.names.get(role), row)
        if role == "defects" and cell in ("pass", "fail"):
            return int(cell == "fail")
        if cell is not None and (type(cell) not in (int, float) or not least <= cell <= most or cell % 1):
            raise self.refusal(role, row, f"Give a whole number from {least} to {most:,}.")
        return None if cell is None else int(cell)

    def passed(self, row: int) -> bool | None:
        cell = self.observed(self.names.get("verdict"), row)
        if cell not in (None, "pass", "fail"):
            raise self.refusal("verdict", row, 'Give "accept" or "reject".')
        return None if cell is None else bool(cell == "pass")

    def moment(self, row: int) -> datetime | None:
        cell = self.raw(self.names.get("date"), row)
        if cell is None:
            return None
        if not isinstance(cell, pd.Timestamp):
            raise InputError(None, f'Column "{self.names["date"]}" holds more than dates. Write each as 2026-03-31.')
        moment = cell.to_pydatetime(warn=False)
        moment = moment if moment.tzinfo else timezone.make_aware(moment)
        if (moment - timezone.now()).days > 0:
            raise self.refusal("date", row, "That is in the future.")
        return moment

    def observed(self, column: str | None, row: int) -> Any:
        """A cell as "pass", "fail" or a number, if it says one. Numbers come as text when their column has words."""
        cell = self.raw(column, row)
        if isinstance(cell, bool):  # Under "Scratched" it means the opposite of what it means under "Smooth".
            return str(cell).upper()
        if not isinstance(cell, str):
            return cell
        word = key_of(cell)
        if word.isdecimal() and len(word) < 16:
            return int(word)
        return "pass" if word in _PASSED else "fail" if word in _FAILED else cell.strip() or None

    def refusal(self, role: str, row: int, remedy: str) -> InputError:
        if role not in self.names:
            return InputError(None, f'The file needs a column for "{ROLES[role].label}". {remedy}')
        cell = self.raw(self.names[role], row)
        said = "is blank" if cell is None else f'is "{str(cell).removesuffix(".0")[:40]}"'
        return InputError(None, f'In {self.place(row)}, "{self.names[role]}" {said}. {remedy}')
