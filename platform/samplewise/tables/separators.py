"""Finds what separates the cells of a text file."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress

from samplestats import InputError
from samplewise.tables.grid import Row
from samplewise.tables.header import is_comment, is_names, locate
from samplewise.tables.notes import shortened
from samplewise.tables.options import Decimal
from samplewise.tables.questions import AmbiguousTable, Question, Reading
from samplewise.tables.spelling import LIMIT_SIGN, is_value, is_word

NO_SEPARATOR = "\x1f"
"""A control character that no text has, so that each line is one cell."""
SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " ", "none": NO_SEPARATOR}
_WITH_A_COMMA = re.compile(rf"(?:{LIMIT_SIGN})?-?\d+,\d+")
_NAMES = {mark: name for name, mark in SEPARATORS.items()}


def split(lines: Sequence[str], separator: str) -> list[Row]:
    """The rows that are not empty."""
    reader = csv.reader((f"{line.strip(' ')}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    rows = []
    with suppress(csv.Error):  # The wrong separator can make a cell too long for the csv module.
        for cells in reader:
            rows.append(Row(reader.line_num, [cell.strip() for cell in cells]))
    return [row for row in rows if row.filled]


def separator_of_named_rows(lines: Sequence[str], marks: str) -> str | None:
    """If R's `write.table` wrote the file: each row starts with its own name, which the header has no cell for."""
    for mark in marks:
        rows = split(lines, mark)
        if len(rows) < 2 or rows[0].line != 1 or {len(row.cells) for row in rows[1:]} != {len(rows[0].cells) + 1}:
            continue
        header, names = rows[0], [row.cells[0] for row in rows[1:]]
        if len(set(names)) < len(names) or not any(row.cells[-1] for row in rows[1:]):
            continue
        if lines[0].strip() == mark.join(f'"{cell}"' for cell in header.cells) and lines[1].startswith('"'):
            return mark
        if mark in "\t " and len(header.cells) > 1 and names == [str(at + 1) for at in range(len(names))]:
            raise InputError(
                None,
                f"The header has {len(header.cells)} names, but the rows have {len(header.cells) + 1} cells. "
                "Add the missing name: at the start if the first cells are R's row numbers, or else where it belongs.",
            )
    return None


def find_separator(lines: Sequence[str], decimal: Decimal | None, *, may_be_spaces: bool) -> str:
    splits = {mark: split(lines, mark) for mark in "\t;|," if any(mark in line for line in lines)}
    scores = {mark: score for mark, rows in splits.items() if rows and (score := _score(rows))}
    if not scores:
        return " " if may_be_spaces and _is_aligned(lines) else NO_SEPARATOR
    # In a tie the earlier mark wins: cells often hold commas, and seldom tabs.
    best = max(scores, key=lambda mark: scores[mark])
    rows = splits[best]
    at = locate(rows)
    if best == "," and _may_be_decimals(lines, rows[at:]):
        if decimal == "comma" or len(rows[at].cells) == 1:
            return NO_SEPARATOR
        if decimal is None:
            raise _ask(lines, next(row for row in rows[at + 1 :] if len(row.cells) > 1), best)
    elif best in ",;" and _may_be_phrases(rows, at):
        raise _ask(lines, rows[at], best)
    return best


def _score(rows: Sequence[Row]) -> tuple[float, ...] | None:
    """How well a separator makes a table of the rows, or None if it makes none."""
    at = locate(rows)
    header, below = rows[at], rows[at + 1 :] or rows[at:]
    divided = sum(len(row.cells) > 1 for row in below) / len(below)
    if divided <= (0.8 if len(header.cells) == 1 else 0.5 if at else 0):
        return None
    agreement = sum(len(row.cells) == len(header.cells) for row in below) / len(below)
    broken_quotes = sum(cell.count('"') % 2 for row in rows[:20] for cell in row.cells)
    return len(header.cells) > 1, agreement, is_names(header), -broken_quotes, -at


def _may_be_decimals(lines: Sequence[str], rows: Sequence[Row]) -> bool:
    """Whether lines such as `1,5` may be one number each, under no header or one such as `Weight, kg`."""
    header, below = rows[0], rows[1:]
    if len(header.cells) > 1 and is_names(header) and ", " not in lines[header.line - 1]:
        return False
    divided = [lines[row.line - 1].strip() for row in below if len(row.cells) > 1]
    if len(header.cells) == 1:
        return all(map(is_value, divided))
    return len(header.cells) == 2 and bool(divided) and all(map(_WITH_A_COMMA.fullmatch, divided))


def _may_be_phrases(rows: Sequence[Row], at: int) -> bool:
    """Whether `Name` over lines such as `Smith, Jo` may be a header, though it looks like a title."""
    unbroken = at > 0 and rows[at].line - rows[0].line == at and all(len(row.cells) == 1 for row in rows[:at])
    if not unbroken or is_comment(rows[at - 1]):
        return False
    return len(rows[at].cells) <= 3 and all(is_word(cell) for row in rows for cell in row.filled)


def _is_aligned(lines: Sequence[str]) -> bool:
    """Whether spaces make a table of numbers out of lines that are not one value each."""
    rows = split(lines, " ")
    if len(rows) < 2 or len({len(row.cells) for row in rows}) > 1:
        return False
    if all(is_value(" ".join(row.cells)) and len(row.cells[-1]) >= 3 and "." not in row.cells[0] for row in rows[1:]):
        return False
    columns = zip(*(row.cells for row in rows[1:]), strict=True)
    numeric = sum(not any(map(is_word, column)) for column in columns)
    return numeric > 1 or (numeric == 1 and len(rows[0].cells) > 2)


def _ask(lines: Sequence[str], row: Row, mark: str) -> AmbiguousTable:
    readings = (Reading(_NAMES[mark], "separate columns"), Reading("none", "one column"))
    return AmbiguousTable([Question("separator", None, shortened(lines[row.line - 1]), readings)])
