"""The values of expressions, and JavaRosa's conversions between them."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Protocol

Scalar = str | float | bool | date
"""Blank is the empty string. A `datetime` keeps the clock time and offset with which it was given."""

EPOCH = date(1970, 1, 1)
TOLERANCE = 1e-12
_NUMBER = re.compile(r"-?([0-9]+[.,]?[0-9]*|[.,][0-9]+)")


class EvaluationError(ValueError):
    """A well-formed expression has no value for these answers."""


class Element(Protocol):
    """What a path selects: a question, group or row of the interview, or a part of a choice list."""

    def value(self) -> Scalar: ...
    def children(self, name: str) -> Sequence["Element"]: ...
    def parent(self) -> "Element | None": ...
    def position(self) -> int: ...


class Indexed(ABC):
    """An element whose rows can be found by the text in one column."""

    @abstractmethod
    def where(self, column: str, text: str) -> Sequence[Element]: ...


Value = Scalar | list[Element]


def scalar(value: Value) -> Scalar:
    if not isinstance(value, list):
        return value
    if len(value) > 1:
        raise EvaluationError("It reads several rows where one value is needed. Use indexed-repeat, sum or join.")
    return value[0].value() if value else ""


def scalars(values: Sequence[Value]) -> list[Scalar]:
    """The values of arguments that may each stand for many rows."""
    found: list[Scalar] = []
    for value in values:
        found.extend([element.value() for element in value] if isinstance(value, list) else [value])
    return found


def boolean(value: Value) -> bool:
    value = scalar(value)
    return abs(value) > TOLERANCE if isinstance(value, float) else bool(value)


def number(value: Value) -> float:
    value = scalar(value)
    if isinstance(value, str):
        return float(value.replace(",", ".")) if _NUMBER.fullmatch(value.strip()) else math.nan
    if isinstance(value, date):
        return float(value.toordinal() - EPOCH.toordinal())
    return float(value)


def string(value: Value) -> str:
    value = scalar(value)
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, date):
        return date.isoformat(value)
    if math.isfinite(value) and abs(value - int(value)) < TOLERANCE:
        return str(int(value))
    return format(Decimal(repr(value)), "f")


def whole(value: Value) -> int:
    """A number used as an index or count. As in Java, not-a-number is 0 and the rest is clipped to 32 bits."""
    found = number(value)
    return 0 if math.isnan(found) else int(max(-(2**31), min(found, 2**31 - 1)))


def settled(value: Value) -> Scalar:
    """A result as a calculated field holds it: not-a-number is blank, and a nearly whole number is whole."""
    value = scalar(value)
    if not isinstance(value, float) or math.isinf(value):
        return value
    return "" if math.isnan(value) else float(int(value)) if abs(value - int(value)) < 1e-9 else value


def stored_text(value: Scalar) -> str:
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return str(int(value)) if isinstance(value, bool) else string(value)


def equal(left: Value, right: Value) -> bool:
    left, right = scalar(left), scalar(right)
    if isinstance(left, bool) or isinstance(right, bool):
        return boolean(left) == boolean(right)
    if isinstance(left, float) or isinstance(right, float):
        return abs(number(left) - number(right)) < TOLERANCE
    return string(left) == string(right)
