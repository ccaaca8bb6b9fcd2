"""A file's rows as unsaved responses, checked by the questionnaire."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from django.utils import timezone

from samplestats import InputError
from samplestats.core.columns import level_text
from surveys import logic
from surveys.logic.reading import Unreadable, read_day
from surveys.openrosa.reading import key_for
from surveys.wave_imports.files import Sheet
from surveys.wave_imports.headers import hint_for
from surveys.wave_imports.report import Report, Settings
from surveys.wave_imports.rows import Rows

_UNSTORABLE = ("type", "unknown")
_TAKEN = ("response_id", "key", "case_code", "mode", "interviewed_on", "received_at", "wave")
Link = tuple[str, ...]
"""A response's id, then those of the rows that lead to a repeat's row."""


@dataclass(frozen=True)
class Identity:
    key: UUID | None
    exported_as: tuple[str, str]
    """Its id and time of receipt, if the file is one of our exports."""
    case_code: str


@dataclass(frozen=True)
class Entry(Identity):
    place: str
    checked: logic.Checked
    mode: str
    day: date | None


def key_in_export(response_id: str, received: str) -> UUID:
    return key_for(f"{response_id} {received}".strip())


class Checker:
    def __init__(self, sheets: Sequence[Sheet], form: logic.Form, settings: Settings, report: Report) -> None:
        self.form, self.settings, self.report = form, settings, report
        self.notes = [note for sheet in sheets for note in (*sheet.table.notes, *self._check_columns(sheet))]
        self.main, *self.repeats = (Rows(sheet, report, settings.choices_as) for sheet in sheets)
        self.unclaimed = {rows: _by_parent(rows) for rows in self.repeats}

    def entries(self, without: Set[int] = frozenset()) -> Iterator[Entry]:
        """The report says nothing of the rows that it goes `without`, or of their repeats."""
        first_with: dict[object, int] = {}
        passed_over = {self.main.fact("response_id", row) for row in without}
        for row in (row for row in range(len(self.main)) if row not in without):
            entry = self._entry(row)
            for name in ("response_id", "key"):
                if (given := self.main.fact(name, row)) and (first := first_with.setdefault((name, given), row)) != row:
                    self.report.add(entry.place, name, f"The same id is in {self.main.sheet.place(first)}. Keep one.")
            yield entry
        for rows, left in self.unclaimed.items():
            for row in (row for link, each in left.items() if link[0] not in passed_over for row in each):
                self.report.add(rows.sheet.place(row), "response_id", "No response, or row of one, has these ids.")

    def identity(self, row: int) -> Identity:
        """Far quicker than checking the row."""
        response_id, received, key, case_code = (
            self.main.fact(name, row) for name in ("response_id", "received_at", "key", "case_code")
        )
        own = key_for(key) if key else key_in_export(response_id, received) if response_id else None
        return Identity(own, (response_id, received), case_code)

    def _entry(self, row: int) -> Entry:
        main, errors_before = self.main, self.report.error_count
        place, day = main.sheet.place(row), None
        who, mode = self.identity(row), main.fact("mode", row)
        try:
            day = read_day(written) if (written := main.fact("interviewed_on", row)) else None
        except Unreadable as error:
            self.report.add(place, "interviewed_on", str(error))
        if len(mode) > 50:
            self.report.add(place, "mode", "Give a mode of at most 50 characters, such as phone.")
        answers = self._with_repeats(main, row, who.exported_as[:1])
        checked = logic.check_answers(self.form, answers, today=day or timezone.localdate(), refuse=False)
        unread = self.report.error_count > errors_before or any(flag.rule in _UNSTORABLE for flag in checked.flags)
        for flag in checked.flags:
            if flag.rule in _UNSTORABLE:
                self.report.add(place, flag.path, f"“{flag.value[:60]}” cannot be read. {flag.message}")
            elif not unread:  # Rules mean little while an answer is missing from them.
                given = flag.value or checked.answers.get(flag.path)
                quoted = f" It was “{level_text(given)[:60]}”." if isinstance(given, str | int | float) else ""
                self.report.add(place, flag.path, flag.message + quoted, stops=self.settings.strict)
        return Entry(who.key, who.exported_as, who.case_code, place, checked, mode or self.settings.mode, day)

    def _with_repeats(self, rows: Rows, row: int, link: Link) -> dict[str, object]:
        answers = rows.answers(row)
        for inner in self.repeats:
            *around, repeat = inner.sheet.path
            if tuple(around) == rows.sheet.path and (own := self.unclaimed[inner].pop(link, None)):
                ids = [inner.fact(f"{repeat}_row", at) for at in own]
                answers[repeat] = [
                    self._with_repeats(inner, at, (*link, row_id))
                    | ({logic.ROW_ID: int(row_id)} if all(each.isdecimal() and len(each) < 9 for each in ids) else {})
                    for at, row_id in zip(own, ids, strict=True)
                ]
        return answers

    def _check_columns(self, sheet: Sheet) -> list[str]:
        """Notes of what is left out."""
        headers, where = sheet.headers, f"{sheet.path[-1]}, header" if sheet.path else "header"
        if not (sheet.path or headers.questions or headers.ticks):
            names = ", ".join(each.name for each in logic.variables(self.form)[:5])
            raise InputError(None, f"No column is a question of this wave. Head them with names such as {names}.")
        if "wave" in headers.facts and sheet.table.frame[headers.facts["wave"]].nunique() > 1:
            raise InputError(None, "The file holds several waves. Keep the rows of one, or remove the column wave.")
        for header in () if self.settings.skip_unknown else headers.unknown:
            self.report.add(where, header, f"This is not a question of this wave. {hint_for(header, self.form)}")
        unused = [h for fact, h in headers.facts.items() if fact not in _TAKEN and not fact.endswith("_row")]
        left_out = [*headers.unknown, *(header for header in unused if sheet.table.frame[header].notna().any())]
        return [f"Left out these columns: {', '.join(left_out[:30])}{', …' * (len(left_out) > 30)}."] * bool(left_out)


def _by_parent(rows: Rows) -> dict[Link, list[int]]:
    links = ["response_id", *(f"{repeat}_row" for repeat in rows.sheet.path[:-1])]
    if lacking := [name for name in links if name not in rows.sheet.headers.facts]:
        raise InputError(None, f"The table {rows.sheet.path[-1]} needs the column {lacking[0]}, to link its rows.")
    found: dict[Link, list[int]] = {}
    for row in range(len(rows)):
        found.setdefault(tuple(rows.fact(name, row) or "none" for name in links), []).append(row)
    return found
