"""What a wave is weighted to. These models are stored, so fields may only be added."""

import math
import re

from pydantic import BaseModel

_NUMBER = r"(-?\d{1,3}(?:,\d{3})+|-?\d+(?:\.\d+)?)"
_ADDS_UP = 0.02


class Target(BaseModel):
    answer: str
    """A code or, for a number, a range such as `18-34`."""
    label: str
    target: float
    merge_with: str = ""
    """Another of the margin's answers, with which it is weighted as one."""


class Margin(BaseModel):
    variable: int
    name: str
    ranges: bool = False
    targets: list[Target]
    recoded: dict[int, dict[str, str]] = {}
    """By version id: its codes for the choices that have another in the targets, each with that one."""

    @property
    def labels(self) -> dict[str, str]:
        return {each.answer: each.label for each in self.targets}

    @property
    def total(self) -> float:
        return math.fsum(each.target for each in self.targets)

    @property
    def in_shares(self) -> bool:
        """Fractions or percentages, allowing for their rounding. Anything else is a head count."""
        return any(is_near(self.total, whole) for whole in (1, 100))

    def categories(self) -> dict[str, list[Target]]:
        """The targets that are weighted as one, under a label of their own."""
        groups = {each.answer: [each] for each in self.targets}
        for each in self.targets:
            mine, other = groups[each.answer], groups[each.merge_with or each.answer]
            if mine is not other:
                other += mine
                groups |= {member.answer: other for member in mine}
        found: dict[str, list[Target]] = {}
        for each in self.targets:
            if (group := groups[each.answer])[0] is each:
                label = " + ".join(member.label for member in self.targets if member in group)
                found[f"{label} ({each.answer})" if label in found else label] = group
        return found


class Scheme(BaseModel):
    margins: list[Margin] = []
    bounds: list[float] | None = None


def is_near(total: float, whole: float) -> bool:
    return math.isclose(total, whole, rel_tol=_ADDS_UP)


def read_range(text: str) -> tuple[float, float] | None:
    """From the first number up to but not including the second. `18-34` takes in 34.5, as an age does."""
    plain = " ".join(text.casefold().replace("–", "-").replace("−", "-").split()).removesuffix(" years")
    if len(plain) > 60:
        return None

    def numbers(pattern: str) -> list[float]:
        found = re.fullmatch(pattern.replace("N", _NUMBER), plain)
        return [float(each.replace(",", "")) for each in found.groups() if each] if found else []

    if ends := numbers("N to under N"):
        return ends[0], ends[1]
    if ends := numbers("N ?(?:-|to) ?N") or numbers("N"):
        return ends[0], ends[-1] + 1 if ends[-1] % 1 == 0 else math.nextafter(ends[-1], math.inf)
    if ends := numbers(r"N ?(?:\+|(?:and|or) (?:over|more|older|above))"):
        return ends[0], math.inf
    if ends := numbers("(?:under|below|less than|<) ?N"):
        return -math.inf, ends[0]
    return None
