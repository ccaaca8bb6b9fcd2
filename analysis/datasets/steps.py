"""The steps between a source and the table that is analysed. They are stored as JSON, so fields may only be added."""

import calendar
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, time
from secrets import token_hex
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import pandas as pd
from django.conf import settings
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from samplestats import InputError
from samplestats.core.columns import level_text
from samplestats.core.parameters import suggest
from samplestats.core.progress import report
from samplestats.preparing import events
from samplestats.preparing.formulas import compute
from samplestats.preparing.observed import Hours
from samplewise.tables import Code, Table
from samplewise.tables.censored import Marks, read_limits
from samplewise.tables.converting import KINDS_IN_WORDS, ColumnKind, converted, misfits
from samplewise.tables.labels import in_words, words_for
from samplewise.tables.options import DateOrder, Decimal

Done = tuple[Table, list[str]]
"""A step's table, and what it has to say."""


class _Step(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    id: str = Field(default_factory=lambda: token_hex(4), pattern=r"^[\w-]{1,40}$")

    def check(self, head: Table) -> None:
        """Refuse what the columns alone show to be wrong."""
        if (column := getattr(self, "column", None)) is not None and column not in head.frame:
            raise InputError("column", f'"{column}" is not in the table. {suggest(column, head.frame.columns)}')


def _computed(formula: str, table: Table) -> "pd.Series[Any]":
    """A code for no answer is a blank, except to a formula that asks for it by its label."""
    answers = table.for_analysis()

    def labelled(name: str, wanted: str) -> "pd.Series[Any] | None":
        words = words_for(table, name)
        asked_for = wanted in (words.get(level_text(code)) for code in table.missing_codes.get(name, []))
        return in_words(table, name, None if asked_for else answers[name])

    return compute(formula, answers, labelled)


class Filter(_Step):
    """Keeps the rows for which a formula holds."""

    kind: Literal["filter"]
    formula: str

    def __str__(self) -> str:
        return "Keep the rows where"

    def check(self, head: Table) -> None:
        if _computed(self.formula, head).dtype.kind != "b":
            raise InputError("formula", 'must give yes or no, as age >= 18 and region = "North" does.')

    def apply(self, table: Table) -> Done:
        holds = _computed(self.formula, table)
        kept = table.frame[holds.fillna(False).to_numpy(bool)].reset_index(drop=True)
        if kept.empty:
            raise InputError("formula", "holds for no row. Check its spelling and letter case, or loosen it.")
        blanks = [f"A blank left it open for {count:,}, which were dropped."] if (count := holds.isna().sum()) else []
        return replace(table, frame=kept), [f"Kept {len(kept):,} of {len(holds):,} rows.", *blanks]


class Derive(_Step):
    """Adds a column."""

    kind: Literal["derive"]
    name: str = Field(min_length=1, max_length=200)
    formula: str

    def __str__(self) -> str:
        return f"Add “{self.name}” as"

    def check(self, head: Table) -> None:
        if self.name in head.frame:
            raise InputError("name", f'"{self.name}" is taken by another column. Choose a new one.')
        _computed(self.formula, head)

    def apply(self, table: Table) -> Done:
        frame = table.frame.copy(deep=False)
        frame[self.name] = _computed(self.formula, table)
        blanks = frame[self.name].isna().sum()
        return replace(table, frame=frame), [
            f"Blank or undefined in {blanks:,} of {len(frame):,} rows."
        ] if blanks else []


class Retype(_Step):
    """Corrects a column's type."""

    kind: Literal["retype"]
    column: str
    to: ColumnKind
    decimal: Decimal | None = None
    date_order: DateOrder | None = None
    blank_misfits: bool = Field(default=False, description="Blank the cells that do not convert, instead of refusing.")

    def __str__(self) -> str:
        return f"Read “{self.column}” as {KINDS_IN_WORDS[self.to]}"

    def apply(self, table: Table) -> Done:
        name, frame = self.column, table.frame.copy(deep=False)
        cells = table.for_analysis()[name]
        words = in_words(table, name, cells) if self.to == "text" else None
        frame[name] = words if words is not None else self._converted(cells)
        notes = misfits(cells, frame[name], self.to, blank=self.blank_misfits)
        labels = {column: each for column, each in table.value_labels.items() if column != name}
        missing: dict[str, list[Code]] = {
            column: each for column, each in table.missing_codes.items() if column != name
        }
        return replace(table, frame=frame, value_labels=labels, missing_codes=missing), notes

    def _converted(self, cells: "pd.Series[Any]") -> "pd.Series[Any]":
        return converted(cells, self.to, decimal=self.decimal, date_order=self.date_order)


class Censored(_Step):
    """Reads a column with cells such as ">1200" as numbers, and adds columns that say which are limits."""

    kind: Literal["censored"]
    column: str
    decimal: Decimal | None = None
    blank_misfits: bool = False

    def __str__(self) -> str:
        return f"Read “{self.column}” as numbers, some of them censored"

    def check(self, head: Table) -> None:
        super().check(head)
        Marks.of(self.column).check_free(head)

    def apply(self, table: Table) -> Done:
        return read_limits(table, self.column, self.decimal, blank_misfits=self.blank_misfits)


class _Events(_Step):
    column: str
    zone: str = Field(default_factory=lambda: settings.TIME_ZONE, description="Such as Europe/Berlin.")
    opens: time = time()
    closes: time = Field(default=time(), description="On the next day, if it is not after `opens`.")
    weekdays: list[Annotated[int, Field(ge=1, le=7)]] = Field(default=[1, 2, 3, 4, 5, 6, 7], min_length=1)
    gaps: list[tuple[datetime, datetime]] = Field(default=[], max_length=1_000, description="Each from and until.")
    start: datetime | None = None
    end: datetime | None = None

    @property
    def hours(self) -> Hours:
        return Hours(self.zone, self.opens, self.closes, self.weekdays, self.gaps, self.start, self.end)

    @property
    def observed(self) -> str:
        days = ", ".join(calendar.day_abbr[day - 1] for day in sorted(set(self.weekdays)))
        parts = ["every day" if len(set(self.weekdays)) == 7 else days]
        parts += [f"{self.opens:%H:%M} to {self.closes:%H:%M}"] if self.opens != self.closes else []
        parts += [f"less {len(self.gaps)} stated gap{'s' * (len(self.gaps) > 1)}"] if self.gaps else []
        return f"{'; '.join(parts)}; {self.zone}"

    def check(self, head: Table) -> None:
        super().check(head)
        try:
            ZoneInfo(self.zone)
        except (KeyError, ValueError, OSError):
            raise InputError("zone", f'"{self.zone[:60]}" is not known. Write it like Europe/Berlin, or UTC.') from None
        if self.opens.tzinfo or self.closes.tzinfo:
            raise InputError("opens", "must be a plain time of day, such as 08:30. The time zone is given apart.")
        stated: dict[str, list[datetime | None]] = {
            "gaps": [time for gap in self.gaps for time in gap],
            "start": [self.start],
            "end": [self.end],
        }
        for name, times in stated.items():
            if any(time and not 1700 <= time.year <= 2250 for time in times):
                raise InputError(name, "must lie in the years 1700 to 2250.")
        spans = [("gaps", *gap) for gap in self.gaps] + (
            [("end", self.start, self.end)] if self.start and self.end else []
        )
        for name, start, end in spans:
            if self.hours.moments([start])[0] >= self.hours.moments([end], late=True)[0]:
                raise InputError(name, f"must end after {start:%Y-%m-%d %H:%M}, where it starts.")


class Waits(_Events):
    """Adds the time since the event before."""

    kind: Literal["waits"]
    unit: events.Unit = "minutes"

    def __str__(self) -> str:
        return f"Work out the {self.unit} between the events in “{self.column}” ({self.observed})"

    def apply(self, table: Table) -> Done:
        frame, notes = events.waiting_times(table.frame, self.column, self.unit, self.hours)
        return replace(table, frame=frame), notes


class Counts(_Events):
    """Replaces the events by how many there were in each period."""

    kind: Literal["counts"]
    period: events.Period = "hour"

    def __str__(self) -> str:
        return f"Count the events in “{self.column}” per {self.period} ({self.observed})"

    def apply(self, table: Table) -> Done:
        frame, notes = events.counts_per_period(table.frame, self.column, self.period, self.hours)
        return Table(frame, labels={"count": f"Events per {self.period}, where it was observed in full"}), notes


Step = Filter | Derive | Retype | Censored | Waits | Counts
_STEP: TypeAdapter[Step] = TypeAdapter(Annotated[Step, Field(discriminator="kind")])


def read_step(given: Mapping[str, Any]) -> Step:
    try:
        return _STEP.validate_python(given)
    except ValidationError as error:
        fault = error.errors()[0]
        if len(fault["loc"]) < 2:
            raise InputError("kind", "must be filter, derive, retype, censored, waits or counts.") from None
        raise InputError(str(fault["loc"][1]), f"cannot be used. {fault['msg']}.") from None


class StepFailed(InputError):
    def __init__(self, number: int, step: Step, cause: InputError) -> None:
        super().__init__(
            None, f"Step {number} does not work. {cause.naming(f'Its {cause.parameter}'.replace('_', ' '))}"
        )
        self.step, self.cause = step, cause


def apply_steps(table: Table, steps: Sequence[Mapping[str, Any]]) -> tuple[Table, dict[str, list[str]]]:
    """The table, and each step's notes by its id."""
    notes = {}
    for at, step in enumerate(map(read_step, steps)):
        report(at / len(steps), f"Step {at + 1}")
        try:
            step.check(replace(table, frame=table.frame.head(0)))
            table, notes[step.id] = step.apply(table)
        except InputError as error:
            raise StepFailed(at + 1, step, error) from None
    return table, notes
