"""What a parameter is to its user. Each kind has one widget on a form and one spelling on the command line.

A parameter is declared as `Annotated[TYPE, KIND]`. The type says what shape the value has, and whether it may be
a list or left out; the kind says what it means.
"""

from collections import abc
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Literal

LevelValue = str | bool | int | float


@dataclass(frozen=True, eq=False)
class Kind:
    label: str
    help: str = ""
    _: KW_ONLY
    advanced: bool = False
    """Folded away on a form."""
    when: abc.Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Shown on a form only while each of these choices has one of these values."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Column(Kind):
    """The name of a column of `data`: `str` or `list[str]`."""

    holds: Literal["anything", "numbers", "categories"] = "anything"
    """What a form offers. For categories it leaves out measurements."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Kind):
    """`int`, `float` or a list of either."""

    above: float | None = None
    at_least: float | None = None
    below: float | None = None
    at_most: float | None = None
    percent: bool = False
    """A fraction to the library, the API and the command, which a form asks for in percent."""

    def allows(self, value: float) -> bool:
        return (
            (self.above is None or value > self.above)
            and (self.at_least is None or value >= self.at_least)
            and (self.below is None or value < self.below)
            and (self.at_most is None or value <= self.at_most)
        )

    def range_in_words(self, *, in_percent: bool = False) -> str:
        ends = {"above": self.above, "at least": self.at_least, "below": self.below, "at most": self.at_most}
        scale, unit = (100, "%") if in_percent else (1, "")
        return " and ".join(f"{word} {end * scale:,.12g}{unit}" for word, end in ends.items() if end is not None)


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Kind):
    """One of `options` (value to label), or a list of them."""

    options: abc.Mapping[str, str]


@dataclass(frozen=True, eq=False, kw_only=True)
class Flag(Kind):
    """`bool`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Level(Kind):
    """A `LevelValue`, or a list of them, found in the column that the parameter `of` names."""

    of: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Distribution(Kind):
    """A distribution in notation, such as `gamma(shape=2, rate=0.5)`. No `families` means any."""

    families: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Formula(Kind):
    """Text for one of the library's grammars."""

    example: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Mapping(Kind):
    """A `dict` from names to values of kind `value`, which may be a mapping itself.

    `key` is a `Column`, a `Choice`, a `Level` (whose `of` may be "key": the column that the enclosing
    mapping's key names), or a plain `Kind` for names that the user makes up.
    """

    key: Kind
    value: Kind


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows(Kind):
    """A `list` of `dict`s with these `columns`."""

    columns: abc.Mapping[str, Kind]


Confidence = Annotated[
    float,
    Number(
        "Confidence",
        "How often intervals made this way hold the true value.",
        above=0,
        below=1,
        percent=True,
        advanced=True,
    ),
]
Seed = Annotated[
    int | None,
    Number(
        "Seed",
        "The same seed gives the same result. Left out, one is drawn and reported.",
        at_least=0,
        below=2**53,
        advanced=True,
    ),
]
