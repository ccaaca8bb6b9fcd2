"""Finds the remarks and the row of totals under a table."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from samplewise.tables.grid import Grid, Positions, Row
from samplewise.tables.inference import infer
from samplewise.tables.notes import Notes, shortened
from samplewise.tables.spelling import is_value, is_word

_MAX_ROWS = 20
_REMARK = re.compile(
    r"(sources?|notes?|quelle|fuente|fonte|base) ?:|(generated|exported|printed|downloaded)( on| by| at| from|:)"
    r"|end of (report|file|data)|\(?\d+ (rows?|records?)\b[a-z ]*\)?$|```$|©|[*#]+ \w",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r"((grand |overall )?totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|totale?|totaal|suma|somme|合計|合计) ?:?",
    re.IGNORECASE,
)


def without_footer(grid: Grid, rows: Positions, notes: Notes) -> Positions:
    """The positions of the data among `rows`, the filled rows under the header."""
    tail = grid.rows(rows[-(_MAX_ROWS + 10) :])
    end = len(tail)
    while end > max(1, len(tail) - _MAX_ROWS) and _is_remark(tail, end - 1):
        end -= 1
    for row in tail[end:]:
        notes.add(f'Skipped the remark "{shortened(" ".join(row.filled))}" in {grid.unit} {row.line}.')
    rows = rows[: len(rows) - len(tail) + end]
    if end > 1 and _TOTAL.fullmatch((last := tail[end - 1]).filled[0]):
        if _adds_up(grid.take(rows), last):
            notes.add(f"Skipped the totals in {grid.unit} {last.line}.")
            return rows[:-1]
        notes.add(f'Kept "{last.filled[0]}" in {grid.unit} {last.line} as data: it is not the sum of the rows above.')
    return rows


def _is_remark(tail: Sequence[Row], at: int) -> bool:
    row = tail[at]
    start = at
    while start and len(tail[start - 1].filled) == 1:
        start -= 1
    # Rows of one cell may be remarks themselves, so the rows above them say what data look like.
    data = tail[:start]
    announced = bool(_REMARK.match(row.filled[0]))
    if not data:
        return announced and len(row.filled) == 1 and (row.filled[0] == "```" or is_value(tail[0].filled[0]))
    column = row.cells.index(row.filled[0])
    above = [other.cells[column] for other in data if not _TOTAL.fullmatch(other.cells[column])]
    under_values = is_word(row.filled[0]) and any(map(is_value, above)) and not any(map(is_word, above))
    after_gap = row.line - data[-1].line > at - start + 1
    if len(row.filled) > 1:
        return announced and (under_values or after_gap)
    is_sentence = len(row.filled[0].split()) > 2 and not any(any(other.cells[:column]) for other in data)
    return announced or (is_sentence and (under_values or after_gap))


def _adds_up(body: Grid, last: Row) -> bool:
    """Whether some number in the last row is the sum of its column, give or take rounding."""
    for at, cell in enumerate(last.cells):
        if is_value(cell) and (found := infer(body.text[at], body.numbers.get(at), None)).obstacle is None:
            for values in found.readings.values():
                total = values[-1].as_py()
                is_number = isinstance(total, int | float) and total != 0
                if is_number and np.isclose(pc.sum(values[:-1], min_count=0).as_py(), total, rtol=1e-3, atol=0):
                    return True
    return False
