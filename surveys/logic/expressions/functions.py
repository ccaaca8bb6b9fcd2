"""The functions whose result follows from their arguments alone. Each one's signature gives its arity."""

import base64
import hashlib
import math
from collections.abc import Callable
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal

from surveys.logic import limits
from surveys.logic.expressions import dates, geometry, patterns
from surveys.logic.expressions.values import (
    Element,
    EvaluationError,
    Scalar,
    Value,
    boolean,
    number,
    scalars,
    settled,
    string,
    whole,
)


def elements(value: Value) -> list[Element]:
    if not isinstance(value, list):
        raise EvaluationError("It needs a question or a repeat, written as ${name}, and was given a plain value.")
    return value


def _real(function: Callable[..., float], *values: Value) -> float:
    """Java answers with not-a-number or infinity where Python raises."""
    numbers = [number(value) for value in values]
    try:
        return float(function(*numbers))
    except OverflowError:
        return math.inf
    except ValueError:
        return math.nan if numbers[0] else math.inf if function is math.pow else -math.inf


def _of_one_number(function: Callable[[float], float]) -> Callable[[Value], float]:
    return lambda value: _real(function, value)


def _numbers(*values: Value) -> list[float]:
    return [found for value in scalars(values) if not math.isnan(found := number(value))]


def _round(value: Value, places: Value = 0.0) -> float:
    found = number(value)
    if not math.isfinite(found):
        return found
    # Halves go towards plus infinity, judged on the decimal digits: 1.005 rounds to 1.01.
    rule = Context(prec=700, rounding=ROUND_HALF_DOWN if found < 0 else ROUND_HALF_UP)
    return float(rule.quantize(Decimal(repr(found)), Decimal(1).scaleb(-max(-320, min(whole(places), 320)))))


def _join(separator: Value, *values: Value) -> str:
    between, pieces = string(separator), [string(value) for value in scalars(values)]
    if sum(map(len, pieces)) + len(between) * (len(pieces) - 1) > limits.TEXT_LENGTH:
        raise EvaluationError(f"Its result is over {limits.TEXT_LENGTH:,} characters long.")
    return between.join(pieces)


def _utf16(value: Value) -> bytes:
    """Java counts text in 16-bit units."""
    return string(value).encode("utf-16-le")


def _substr(value: Value, start: Value, end: Value = math.inf) -> str:
    return _utf16(value)[2 * whole(start) : 2 * whole(end)].decode("utf-16-le", "replace")


def _substring_before(value: Value, mark: Value) -> str:
    return string(value)[: max(string(value).find(string(mark)), 0)]


def _substring_after(value: Value, mark: Value) -> str:
    return string(value).partition(string(mark))[2] if string(mark) else string(value)


def _translate(value: Value, old: Value, new: Value) -> str:
    replacements = string(new)
    # Reversed, so that the first mention of a character wins.
    table = {ord(letter): replacements[at : at + 1] for at, letter in reversed(list(enumerate(string(old))))}
    return string(value).translate(table)


def _selected(value: Value, code: Value) -> bool:
    return f" {string(code).strip()} " in f" {string(value)} "


def _digest(value: Value, algorithm: Value, encoding: Value = "base64") -> str:
    name = string(algorithm).lower().replace("-", "")
    if name not in ("md5", "sha1", "sha256", "sha384", "sha512"):
        raise EvaluationError("digest() takes MD5, SHA-1, SHA-256, SHA-384 or SHA-512.")
    digest = hashlib.new(name, string(value).encode(), usedforsecurity=False).digest()
    return digest.hex() if string(encoding).lower() == "hex" else base64.b64encode(digest).decode()


def _base64_decode(value: Value) -> str:
    try:
        return base64.b64decode(string(value)).decode(errors="replace").replace("\x00", "\ufffd")
    except ValueError:
        return ""


def _selected_at(value: Value, index: Value) -> str:
    codes, at = string(value).split(), whole(index)
    return codes[at] if 0 <= at < len(codes) else ""


def _coalesce(first: Value, second: Value) -> Scalar:
    return settled(second) if (found := settled(first)) == "" else found


def _within(total: float, least: Value, most: Value) -> bool:
    return (number(least) < 0 or total >= number(least)) and (number(most) < 0 or total <= number(most))


def _weighted_checklist(least: Value, most: Value, *values: Value) -> bool:
    pairs = zip(scalars(values[::2]), scalars(values[1::2]), strict=False)
    return _within(sum(number(weight) for ticked, weight in pairs if boolean(ticked)), least, most)


_PLAIN_MATHS = ("sqrt", "exp", "log", "log10", "sin", "cos", "tan", "asin", "acos", "atan")

NUMERIC: dict[str, Callable[..., Value]] = {
    **{name: _of_one_number(getattr(math, name)) for name in _PLAIN_MATHS},
    "number": number,
    "int": _of_one_number(lambda value: math.modf(value)[1]),
    "abs": _of_one_number(abs),
    "round": _round,
    "pow": lambda base, power: _real(math.pow, base, power),
    "exp10": lambda power: _real(math.pow, 10.0, power),
    "atan2": lambda y, x: _real(math.atan2, y, x),
    "pi": lambda: math.pi,
    "count": lambda rows: float(len(elements(rows))),
    "count-non-empty": lambda rows: float(sum(element.value() != "" for element in elements(rows))),
    "count-selected": lambda value: float(len(string(value).split())),
    "sum": lambda rows: float(sum(_numbers(rows))),
    "min": lambda first, *rest: min(_numbers(first, *rest), default=math.nan),
    "max": lambda first, *rest: max(_numbers(first, *rest), default=math.nan),
    "string-length": lambda value: len(_utf16(value)) / 2,
    "decimal-date-time": dates.decimal_date_time,
    "decimal-time": dates.decimal_time,
    "distance": geometry.distance,
    "area": geometry.area,
    "enclosed-area": geometry.area,
    "true": lambda: True,
    "false": lambda: False,
    "not": lambda value: not boolean(value),
    "boolean": boolean,
    "boolean-from-string": lambda value: string(value).lower() in ("true", "1"),
    "selected": _selected,
    "is-selected": _selected,
    "regex": patterns.matches,
    "contains": lambda value, part: string(part) in string(value),
    "starts-with": lambda value, part: string(value).startswith(string(part)),
    "ends-with": lambda value, part: string(value).endswith(string(part)),
    "checklist": lambda least, most, *values: _within(sum(map(boolean, scalars(values))), least, most),
    "weighted-checklist": _weighted_checklist,
}
"""Those that give a number, or true or false, which are stored as 1 and 0."""

FUNCTIONS: dict[str, Callable[..., Value]] = {
    **NUMERIC,
    "string": string,
    "coalesce": _coalesce,
    "concat": lambda *values: _join("", *values),
    "join": _join,
    "substr": _substr,
    "substring-before": _substring_before,
    "substring-after": _substring_after,
    "translate": _translate,
    "normalize-space": lambda value: " ".join(string(value).split()),
    "selected-at": _selected_at,
    "digest": _digest,
    "base64-decode": _base64_decode,
    "date": dates.to_date,
    "date-time": dates.to_date_time,
    "format-date": dates.format_date_time,
    "format-date-time": dates.format_date_time,
}
