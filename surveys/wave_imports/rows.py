"""A sheet's rows as answers for the engine. Each different cell is read once."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cache

import pandas as pd

from samplestats import InputError
from samplestats.core.columns import level_text
from surveys import logic
from surveys.logic.reading import Unreadable
from surveys.logic.xlsform.non_answers import meaning_of_label
from surveys.wave_imports.choices import Choices
from surveys.wave_imports.files import Sheet
from surveys.wave_imports.report import ChoicesAs, Report

Cell = Callable[[int], object]
_TICKED = dict.fromkeys(("1", "x", "y", "yes", "true"), True) | dict.fromkeys(("0", "n", "no", "false"), False)


class Rows:
    def __init__(self, sheet: Sheet, report: Report, choices_as: ChoicesAs | None) -> None:
        self.sheet, self.report, headers = sheet, report, sheet.headers
        self._answers = {h: self._column(h, self._reader(h, v, choices_as)) for h, v in headers.questions.items()}
        self._ticks = {header: self._column(header, _tick) for header in headers.ticks}
        self._facts = {fact: self._column(header, _text) for fact, header in headers.facts.items()}

    def __len__(self) -> int:
        return len(self.sheet.table.frame)

    def fact(self, name: str, row: int) -> str:
        return str(self._facts[name](row) or "") if name in self._facts else ""

    def answers(self, row: int) -> dict[str, object]:
        """A cell that cannot be read is reported, and left blank."""
        headers = self.sheet.headers
        answers = {
            headers.questions[header].name: self._read(cell, header, row) for header, cell in self._answers.items()
        }
        picked: dict[str, list[str]] = {}
        for header, cell in self._ticks.items():
            variable, code = headers.ticks[header]
            picked.setdefault(variable.name, []).extend([code] if self._read(cell, header, row) else [])
        return answers | picked

    def answers_to(self, name: str) -> list[object]:
        """Each row's cell, for a question that is not a set of ticks."""
        header = next((header for header, each in self.sheet.headers.questions.items() if each.name == name), None)
        return [header and self._read(self._answers[header], header, row) for row in range(len(self))]

    def _read(self, cell: Cell, header: str, row: int) -> object:
        if isinstance(value := cell(row), Unreadable):
            self.report.add(self.sheet.place(row), header, str(value))
            return None
        return value

    def _column(self, header: str, read: Callable[[object], object]) -> Cell:
        positions, found = pd.factorize(self.sheet.table.frame[header])
        cells = found.tolist()

        @cache
        def value(position: int) -> object:
            try:
                return None if position < 0 else read(cells[position])
            except Unreadable as error:
                return error.with_traceback(None)

        return lambda row: value(int(positions[row]))

    def _reader(self, header: str, variable: logic.Variable, told: ChoicesAs | None) -> Callable[[object], object]:
        labels = {level_text(code): label for code, label in self.sheet.table.value_labels.get(header, {}).items()}
        if variable.kind in ("integer", "decimal"):
            declared = {level_text(code) for code in self.sheet.table.missing_codes.get(header, [])}
            return lambda cell: _number(cell, variable, labels, declared)
        if not variable.choices:
            return _text
        choices = Choices(variable)
        cells = [
            text for cell in self.sheet.table.frame[header].dropna().unique() if (text := _text(cell)) not in labels
        ]
        if not (reading := told or choices.written_as(cells)):
            raise InputError(
                "choices_as", f'is needed. In column "{header}", some choices\' codes are the labels of others.'
            )

        def read(cell: object) -> object:
            # A file that labels its codes may number the choices in its own way.
            with suppress(Unreadable, KeyError):
                return choices.read(labels[_text(cell)], "labels")
            return choices.read(_text(cell), reading)

        return read


def _text(cell: object) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=\s*[=+\-@])", "", cell.isoformat() if isinstance(cell, datetime) else level_text(cell))


def _number(cell: object, variable: logic.Variable, labels: dict[str, str], declared: set[str]) -> object:
    """What the file calls no answer becomes the questionnaire's code for that, or else blank."""
    text = _text(cell)
    if text in variable.missing:
        return text
    wording = labels.get(text, text)
    meant = [code for code in variable.missing if wording.endswith(f"({code})")]
    meant = meant or [code for code, mark in variable.missing.items() if mark == meaning_of_label({"": wording})]
    return meant[0] if len(meant) == 1 else None if text in declared else text if isinstance(cell, str) else cell


def _tick(cell: object) -> bool:
    if (ticked := _TICKED.get(_text(cell).casefold())) is None:
        raise Unreadable("Write 1 if this choice was picked, and 0 or nothing if it was not.")
    return ticked
