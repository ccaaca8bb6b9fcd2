"""Finds the header among a file's first rows that are not empty."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from samplewise.tables.calendar import is_date
from samplewise.tables.grid import Row
from samplewise.tables.notes import shortened
from samplewise.tables.questions import AmbiguousTable, Question, Reading
from samplewise.tables.spelling import is_unit, is_value, is_word

_LOOK_AHEAD = 20


def is_names(row: Row) -> bool:
    """Whether a row could name columns: it has words, and any values are a run of years, numbers or dates."""
    values = [cell for cell in row.filled if not is_word(cell)]
    if not values:
        return True
    if len(values) < 2 or (len(values) == len(row.filled) and row.cells[0]):
        return False
    if all(re.fullmatch(r"(19|20)\d\d", cell) for cell in values):
        return all(earlier < later for earlier, later in pairwise(values))
    return len(values) > 2 and (values == [str(at + 1) for at in range(len(values))] or all(map(is_date, values)))


def _words_over_values(row: Row, below: Sequence[Row]) -> list[str]:
    """The row's words that stand over numbers or dates: the surest sign of a header."""
    found = []
    for at, cell in enumerate(row.cells[:100]):
        if is_word(cell):
            column = [other.cells[at] for other in below[:_LOOK_AHEAD] if at < len(other.cells)]
            values = [is_value(other) for other in column if is_value(other) or is_word(other)]
            if values and values[0] and 3 * sum(values) >= 2 * len(values) and cell not in column:
                found.append(cell)
    return found


def is_comment(row: Row) -> bool:
    """Whether a row is a program's comment, or the fence of a table that was copied from Markdown."""
    return len(row.filled) == 1 and bool(re.match(r"```|#.*: ", row.filled[0]))


def locate(rows: Sequence[Row]) -> int:
    """The position of the row that best serves as the header. Rows above it are titles."""
    header = next((at for at, row in enumerate(rows) if not is_comment(row)), 0)
    widest = len(rows[header].filled)
    for at in range(header + 1, len(rows) - 1):
        row, below = rows[at], rows[at + 1 : at + 1 + _LOOK_AHEAD]
        width, after_gap = len(row.filled), row.line > rows[at - 1].line + 1
        if width > widest and is_names(row):
            used = {column for other in below for column, cell in enumerate(other.cells) if cell}
            under_titles = widest == 1 and 2 * sum(len(other.filled) > 1 for other in below) > len(below)
            set_apart = after_gap and 2 * widest <= width
            if len(used) > widest and (under_titles or set_apart or _words_over_values(row, below)):
                header = header if _is_index_header(rows[header], row) and not _words_over_values(row, below) else at
        elif width == widest and after_gap and _starts_table(rows[header:], at - header):
            header = at
        widest = max(widest, width)
    return header


def _is_index_header(row: Row, below: Row) -> bool:
    """Whether a row names every column but the first, as R and pandas write it."""
    return not row.cells[0] and bool(below.cells[0]) and len(row.filled) == len(below.filled) - 1


def _starts_table(rows: Sequence[Row], at: int) -> bool:
    """Whether a table starts here, below details that are as wide as it but are no table themselves."""
    if at > 10 or not is_names(rows[at]) or not _words_over_values(rows[at], rows[at + 1 :]):
        return False
    return all(is_word(row.filled[0]) for row in rows[:at]) and not _words_over_values(rows[0], rows[1:at])


def find_header(rows: Sequence[Row], unit: str) -> int | None:
    """The header's position, or None if there is none. Asks where a row could be a header as well as data."""
    at = locate(rows)
    header, below = rows[at], rows[at + 1 :]
    one_column = all(len(row.filled) == 1 for row in rows[at:])
    if one_column and is_value(header.filled[0]):
        return None
    if below and not is_names(header) and not _words_over_values(header, below):
        if any(is_value(cell) and is_value(other) for cell, other in zip(header.cells, below[0].cells, strict=False)):
            raise _ask(header, unit, [Reading(str(header.line), "column names"), Reading("0", "data with no header")])
    elif rival := _rival(header, below, one_column=one_column):
        readings = [Reading(str(header.line), "column names"), Reading(str(rival.line), "a title above the header")]
        raise _ask(header, unit, readings)
    return at


def _rival(header: Row, below: Sequence[Row], *, one_column: bool) -> Row | None:
    """A later row that may be the true header."""
    if len(below) < 2:
        return None
    if one_column:
        return _rival_in_one_column(header, below) if " " in header.filled[0] else None
    wider = [row for row in below if len(row.filled) > 1]
    if len(header.filled) == 1 and header.cells[0] and 2 * len(wider) > len(below):
        return wider[0]
    for at, (above, row) in enumerate(pairwise([header, *below[:10]])):
        is_new = row.line > above.line + 1 and len(row.filled) >= len(header.filled) and row.filled != header.filled
        if is_new and is_names(row) and _words_over_values(row, below[at + 1 :]):
            return row
    return None


def _rival_in_one_column(header: Row, below: Sequence[Row]) -> Row | None:
    words = list(takewhile(lambda row: is_word(row.filled[0]), below[:5]))
    if not words or is_unit(words[-1].filled[0]):
        return None
    if len(below) >= 2 * len(words) and _words_over_values(words[-1], below[len(words) :]):
        return words[-1]
    is_set_apart = below[0].line > header.line + 1 and below[1].line == below[0].line + 1
    return below[0] if is_set_apart else None


def _ask(row: Row, unit: str, readings: Sequence[Reading]) -> AmbiguousTable:
    example = shortened(", ".join(row.filled))
    return AmbiguousTable([Question("header_row", None, example, tuple(readings), f"{unit} {row.line}")])


def count_label_rows(header: Row, below: Sequence[Row]) -> int:
    """How many rows under the header describe the columns: units, or the questions' wording."""
    if len(below) < 2 or below[0].filled == header.filled:
        return 0
    if len(below) > 2 and all(cell.startswith('{"ImportId"') for cell in below[1].filled):  # A Qualtrics export.
        return 2
    if len(below[0].filled) > 1 and not "".join(below[0].filled).strip("-:"):  # A rule, or "no unit" throughout.
        return 1
    if any(map(is_value, below[0].filled)):
        return 0
    words = _words_over_values(below[0], below[1:])
    cells = below[0].filled
    are_units = bool(words) and all(is_unit(cell) or not is_word(cell) for cell in cells)
    are_wording = len(set(words)) == len(words) > 1 and sum(len(cell.split()) for cell in cells) >= 4 * len(cells)
    return int(are_units or are_wording)
