"""The whole months that a scorecard covers."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time

from django.utils import timezone

from samplestats import InputError

USUAL = "12"
HELP = "The last so many months, this one included (12 unless given); a year; a month, such as 2026-03; or all."


@dataclass(frozen=True)
class Period:
    name: str
    words: str
    """Ends a sentence."""
    first: date = date.min
    end: date = date.max
    """The first month after it."""

    @classmethod
    def named(cls, name: str) -> "Period":
        if name == "all":
            return cls(name, "since records began")
        if re.fullmatch(r"[1-9][0-9]?", name):
            now, months = timezone.localdate(), int(name)
            words = "this month" if months == 1 else f"in the last {months} months"
            return cls(name, words, _moved(now, 1 - months), _moved(now, 1))
        if found := re.fullmatch(r"((?:19|20)[0-9]{2})(?:-(0[1-9]|1[0-2]))?", name):
            first = date(int(found[1]), int(found[2] or 1), 1)
            return cls(
                name, f"in {first:%B %Y}" if found[2] else f"in {name}", first, _moved(first, 1 if found[2] else 12)
            )
        raise InputError("period", 'must be a number of months up to 99, a year, a month such as 2026-03, or "all".')

    def holds(self, moment: datetime | None) -> bool:
        return moment is not None and self.first <= timezone.localdate(moment) < self.end

    @property
    def moments(self) -> list[datetime]:
        """When it starts and ends."""
        return [timezone.make_aware(datetime.combine(day, time.min)) for day in (self.first, self.end)]

    @property
    def earlier_first(self) -> date:
        """The start of the equally long period before it."""
        if self.name == "all":
            return self.first
        return _moved(self.first, (self.first.year - self.end.year) * 12 + self.first.month - self.end.month)

    @property
    def choices(self) -> dict[str, str]:
        year = timezone.localdate().year
        months = {"1": "This month", "3": "Last 3 months", "6": "Last 6 months", "12": "Last 12 months"}
        offered = months | {str(each): str(each) for each in (year, year - 1)} | {"all": "All time"}
        return offered | {self.name: offered.get(self.name, self.words.removeprefix("in ").capitalize())}


def _moved(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, 1)
