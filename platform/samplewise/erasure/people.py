"""Recognising a person's rows in any table."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.columns import level_text

Rows = NDArray[np.bool_]

FEWEST_BESIDE_ID, FEWEST_WITHOUT_ID, AGREEING = 3, 5, 0.75
_ANYTHINGS = {"", "id", "code", "key", "name", "number", "no"}
"""Headers under which any table may list its own things."""
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e-\d+)?")
"""As `level_text` writes one."""


@dataclass(frozen=True)
class Record:
    """A row that is known to be the person's, by which a copy of it is recognised."""

    cells: Mapping[str, str]
    id_column: str = ""


@dataclass(frozen=True)
class Person:
    team_id: int
    records: Sequence[Record]
    emails: Set[str] = frozenset()
    """Those that are theirs alone."""
    ids: Set[str] = frozenset()
    names: Set[str] = frozenset()
    details: Set[str] = frozenset()
    """Such as a phone number or an address, which a household may share."""

    def rows_in(self, frame: pd.DataFrame) -> Rows:
        """Those with their e-mail address, with their name and one more detail, and copies of their records.

        An id alone could be anyone's.
        """
        names = _folded({*self.names, *filter(is_distinctive, self.ids)})
        emails = _folded({each for each in self.emails if "@" in each})
        holding = {text: np.zeros(len(frame), bool) for text in names | emails | _folded({*self.ids, *self.details})}
        numbers = [float(text) for text in holding if _NUMBER.fullmatch(text)]
        for _, cells in frame.items() if holding else ():
            # Writing out each number of a column is slow, and few columns hold one of theirs.
            if cells.dtype.kind in "iuf" and not np.isin(cells.to_numpy(float, na_value=np.nan), numbers).any():
                continue
            codes, texts = cell_texts(cells)
            for at in np.flatnonzero(texts.isin(list(holding))).tolist():
                holding[texts[at]] |= codes == at
        found, several = np.zeros(len(frame), bool), np.sum(list(holding.values()), axis=0) > 1
        for text in names | emails:
            found |= holding[text] & (several | (text in emails))
        columns = {_plain(str(name)): cells for name, cells in frame.items()}
        for record in self.records:
            found |= _copies(record, columns, len(frame))
        return found

    def rows_in_own(self, frame: pd.DataFrame, id_columns: Sequence[str] = ()) -> Rows:
        """In a table of their own survey, an id is enough where it is plainly a person's, as in `id_columns`."""
        known = {_plain(name) for name in (record.id_column for record in self.records)} - _ANYTHINGS - {"responseid"}
        by_id = np.zeros(len(frame), bool)
        for name, cells in frame.items():
            theirs = name in id_columns or (plain := _plain(str(name))) in known
            for text in self.ids:
                if theirs or (is_distinctive(text) and plain.endswith(("id", "code", "key"))):
                    by_id |= equal_cells(cells, text)
        by_id[by_id] = ~self._are_others(frame[by_id])
        return self.rows_in(frame) | by_id

    def _are_others(self, rows: pd.DataFrame) -> Rows:
        """Another list may number other people alike. Its names or e-mail addresses then tell."""
        own = _folded({*self.names, *self.emails})
        cells = (each for record in self.records for each in record.cells.items())
        headers = {_plain(name) for name, text in cells if text.strip().lower() in own}
        given = rows[[name for name in rows if _plain(str(name)) in headers]].to_numpy().tolist()
        told = (_folded({level_text(cell) for cell in row if not pd.isna(cell)}) - {""} for row in given)
        return np.array([bool(texts) and not texts & own for texts in told], bool)


def _copies(record: Record, columns: "Mapping[str, pd.Series[Any]]", length: int) -> Rows:
    known = {_plain(name): text for name, text in record.cells.items() if text}
    key, found = _plain(record.id_column), np.zeros(length, bool)
    shared = [name for name in known if name in columns and name != key]
    if key in columns and key in known:
        if shared and len(shared) >= min(FEWEST_BESIDE_ID, len(known) - 1):
            rows = np.flatnonzero(equal_cells(columns[key], known[key]))
            found[rows] = (
                np.mean([equal_cells(columns[name].iloc[rows], known[name]) for name in shared], axis=0) >= AGREEING
            )
    elif not key and len(shared) == len(known) >= FEWEST_WITHOUT_ID:
        # Rows that agree in all that is known are interchangeable, so only one goes.
        found[np.flatnonzero(np.all([equal_cells(columns[name], known[name]) for name in shared], axis=0))[:1]] = True
    return found


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def equal_cells(cells: "pd.Series[Any]", text: str) -> Rows:
    codes, texts = cell_texts(cells)
    return np.append(texts == text.strip().lower(), False)[codes]


def cell_texts(cells: "pd.Series[Any]") -> "tuple[NDArray[np.intp], pd.Index[str]]":
    """Each cell's place among the column's different values, and those as lower-case text."""
    codes, levels = pd.factorize(cells)
    texts = levels if isinstance(levels.dtype, pd.StringDtype) else map(level_text, levels.tolist())
    return codes, pd.Index(texts, dtype=str).str.strip().str.lower()


def _folded(texts: Set[str]) -> set[str]:
    return {text.strip().lower() for text in texts}


def is_distinctive(code: str) -> bool:
    """Whether an id is unlikely to be a number or a word by chance."""
    return len(code) >= 8 or (len(code) >= 4 and bool(re.search(r"\d", code) and re.search(r"[^\W\d]", code)))
