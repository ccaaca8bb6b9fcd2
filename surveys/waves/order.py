"""The order in which waves took place."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from typing import Protocol, TypeVar

_MONTHS = "january february march april may june july august september october november december"
MONTH_OF = {name[:size]: at for at, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, None)}
# Winter is left out: that of 2024 may come before its spring or after its autumn.
SEASONS = {"spring": 4, "summer": 7, "autumn": 10, "fall": 10}
MONTH_OF |= SEASONS
_FILLER = {"wave", "round", "w", "r", "no"}

Key = tuple[float, ...]


class Dated(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def starts_on(self) -> date | None: ...


W = TypeVar("W", bound=Dated)


def in_order(waves: Sequence[W]) -> list[W]:
    """By their names if those tell, as "Mar 2024" or "Wave 10" do; else by their dates; else as they are given."""
    read = [_read(wave.name) for wave in waves]
    alike = len({pattern for pattern, _ in read}) == 1
    ways: list[Callable[[int], Key | None]] = [
        lambda at: read[at][1] if alike else None,
        lambda at: (day.toordinal(),) if (day := waves[at].starts_on) else None,
        lambda at: read[at][1][:1] if read[at][0].startswith("year") else None,
    ]
    for way in ways:
        keys = [way(at) for at in range(len(waves))]
        if all(keys):
            return [waves[at] for _, at in sorted((key, at) for at, key in enumerate(keys) if key)]
    return list(waves)


def next_name(names: Sequence[str]) -> str:
    """What follows the last of them, where waves are simply numbered. Blank where they are named by their time."""
    found = re.fullmatch(r"(\D*)(\d{1,3})", names[-1] if names else "Wave 0")
    if not found or found[1].strip(" .").casefold() not in {"", *_FILLER}:
        return ""
    return f"{found[1]}{int(found[2]) + 1:0{len(found[2])}}"


def _read(name: str) -> tuple[str, Key]:
    """A name's pattern and its place among names of that pattern. The year counts first, wherever it stands."""
    if re.fullmatch(r"-?\d+(\.\d+)?", name) and not re.fullmatch(r"(19|20)\d\d(\.\d\d)?", name):
        return "number", (float(name),)
    words = re.findall(r"[^\W\d_]+", name.casefold())
    numbers = [float(digits) for digits in re.findall(r"\d+", name)]
    months = [MONTH_OF[word] for word in words if word in MONTH_OF][:1]
    rest = " ".join(word for word in words if word not in MONTH_OF and word not in _FILLER)
    if year := next((number for number in numbers if 1900 <= number <= 2100), None):
        # Of "03/04/2024" only the year is certain.
        if len(numbers) > 2 and numbers[0] != year:
            return f"year {name}", (year,)
        numbers.remove(year)
        return f"year {len(months)} {len(numbers)} {rest}", (year, *months, *numbers)
    # Months without a year may run over New Year, so they tell nothing. Nor do two numbers, as in "Q4 23".
    return (f"unclear {name}" if months or len(numbers) > 1 else rest or "number"), tuple(numbers)
