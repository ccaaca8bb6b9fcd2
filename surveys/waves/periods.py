"""When in the year a wave took place."""

import re
from calendar import monthrange
from collections.abc import Sequence
from datetime import date

from surveys.waves.models import Wave
from surveys.waves.order import MONTH_OF, SEASONS

_SAME_SEASON = 46
"""Days that the middles of two waves may lie apart in the year: half a quarter."""
_LONGEST_SEASON = 200
_YEAR = 365.25


def period_of(wave: Wave) -> tuple[date, date] | None:
    """The month or quarter in its name, since results are often entered later; else its dates; else its year."""
    name = wave.name.casefold()
    years = [int(year) for year in re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", name)]
    if len(years) == 1 and (months := _months_in(name)):
        return date(years[0], months[0], 1), date(years[0], months[1], monthrange(years[0], months[1])[1])
    if wave.starts_on and (not years or wave.starts_on.year in years):
        return wave.starts_on, wave.ends_on or wave.starts_on
    return (date(min(years), 1, 1), date(max(years), 12, 31)) if years else None


def _months_in(name: str) -> tuple[int, int] | None:
    if quarter := re.search(r"(?<![a-z])q([1-4])(?!\d)", name):
        return int(quarter[1]) * 3 - 2, int(quarter[1]) * 3
    if numbered := re.fullmatch(r"\d{4}[-/](0[1-9]|1[0-2])(?:[-/]\d\d)?", name):
        return int(numbered[1]), int(numbered[1])
    for word in re.findall(r"[a-z]+", name):
        if month := MONTH_OF.get(word):
            return (month - 1, month + 1) if word in SEASONS else (month, month)
    return None


def _middle(wave: Wave) -> float | None:
    """None if it has no season: it is undated, or ran for most of a year."""
    period = period_of(wave)
    if period is None or (period[1] - period[0]).days > _LONGEST_SEASON:
        return None
    return (period[0].toordinal() + period[1].toordinal()) / 2


def seasons_differ(one: Wave, other: Wave) -> bool:
    first, second = _middle(one), _middle(other)
    if first is None or second is None:
        return False
    return _SAME_SEASON < abs(first - second) % _YEAR < _YEAR - _SAME_SEASON


def year_before(wave: Wave, among: Sequence[Wave]) -> Wave | None:
    """The wave from the same season a year earlier."""
    if (middle := _middle(wave)) is None:
        return None
    near = [(abs(middle - _YEAR - then), at) for at, each in enumerate(among) if (then := _middle(each)) is not None]
    return among[min(near)[1]] if near and min(near)[0] <= _SAME_SEASON else None
