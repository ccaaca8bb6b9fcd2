"""Reading and writing distributions as text: `gamma(shape=2, rate=0.5)`, `dirichlet(yes=1, "no answer"=1)`."""

import math
import re
from collections.abc import Collection, Mapping
from typing import TypeVar

from samplestats.core.errors import InputError
from samplestats.core.kinds import Number
from samplestats.core.parameters import suggest
from samplestats.distributions.catalog import FAMILIES, NOTATIONS
from samplestats.distributions.family import Family, Parametric
from samplestats.distributions.joint import Dirichlet

T = TypeVar("T", bound=Parametric)

_LONGEST = 100_000
_CALL = re.compile(r"([\w -]+)\((.*)\)", re.DOTALL)
# A quotation mark inside a quoted label is written twice, as in a spreadsheet.
_ARGUMENT = re.compile(r"""\s*+("(?:[^"]|"")*+"|'(?:[^']|'')*+'|[^"'=,][^=,]*+)\s*=([^,]*)(?:,|\Z)""")
_PLAIN_NAME = re.compile(r"[^\W\d]\w*")
_WEIGHT = Number("Weight", above=0)


def parse(text: str, parameter: str, families: Collection[str] = ()) -> Parametric:
    """The distribution that `text` names, among `families` if any are given. Errors name `parameter`."""
    if len(text) > _LONGEST:
        raise InputError(parameter, f"is longer than {_LONGEST:,} characters.")
    allowed = families or NOTATIONS
    if not (call := _CALL.fullmatch(text.strip())):
        form = _form(NOTATIONS[next(iter(allowed))])
        raise InputError(parameter, f'is "{text[:60]}", which is not a distribution. Write it like {form}.')
    name = re.sub(r"[ -]+", "_", call[1].strip().lower())
    if name not in NOTATIONS:
        raise InputError(parameter, f'names "{name[:60]}", which is not a distribution. {suggest(name[:60], allowed)}')
    if name not in allowed:
        forms = " or ".join(_form(NOTATIONS[each]) if len(allowed) < 4 else each for each in allowed)
        raise InputError(parameter, f"cannot be a {name} distribution here. Give {forms}.")
    return build(NOTATIONS[name], _arguments(call[2].strip(), NOTATIONS[name], parameter), parameter)


def parse_as(family: type[T], text: str, parameter: str) -> T:
    """A member of one family, such as a conjugate prior."""
    distribution = parse(text, parameter, [family.name])
    assert isinstance(distribution, family)
    return distribution


def parse_family(text: str, parameter: str, families: Collection[str] = ()) -> Family:
    """A distribution of one number."""
    distribution = parse(text, parameter, families or FAMILIES)
    assert isinstance(distribution, Family)
    return distribution


def build(family: type[Parametric], values: Mapping[str, float], parameter: str) -> Parametric:
    """The member with these values, checked as if they had been typed."""
    for name, value in values.items():
        check_value(family, name, value, parameter)
    if missing := [name for name in family.parameters() if name not in values]:
        raise InputError(parameter, f"lacks {' and '.join(missing)}. Write it like {_form(family)}.")
    distribution = (
        Dirichlet(dict(values)) if family is Dirichlet else family.of(*(values[name] for name in family.parameters()))
    )
    if conflict := distribution.conflict():
        raise InputError(parameter, f"cannot be {write(distribution)}. {conflict}")
    return distribution


def check_value(family: type[Parametric], name: str, value: float, parameter: str) -> None:
    """Refuse a parameter that the family does not have, or a value outside its range."""
    kind = _WEIGHT if family is Dirichlet else family.parameters().get(name)
    if kind is None:
        raise InputError(parameter, f'has "{name[:60]}", which {family.name} does not take. It is {_form(family)}.')
    if not (math.isfinite(value) and kind.allows(value)):
        improper = math.isinf(value) or (kind.above == 0 and value <= 0)
        why = (
            f"which makes {family.name} improper: its probabilities cannot add up to 1" if improper else "out of range"
        )
        wanted = f"a number {ends}" if (ends := kind.range_in_words()) else "a finite number"
        raise InputError(parameter, f"has {name[:60]}={value:g}, {why}. Give {wanted}.")


def write(distribution: Parametric, digits: int | None = None) -> str:
    """The notation, which `parse` reads back exactly unless it is rounded to `digits` significant figures."""
    arguments = (f"{_label(name)}={_number(value, digits)}" for name, value in distribution.values().items())
    return f"{distribution.name}({', '.join(arguments)})"


def digits_for(member: Family) -> int:
    """Enough significant figures for the notation to keep a narrow distribution that is far from 0 in its place."""
    low, high = member.quantile([0.25, 0.75]).tolist()
    ratio = abs(high) / (high - low) if high > low else math.inf if high else 1
    return int(4 + math.log10(min(ratio, 1e11))) if ratio > 1 else 4


def shortened(column: str, *members: Family) -> dict[str, str]:
    """The labels that show these members' notation rounded, while a result keeps every digit of it."""
    return {f"{column}={write(member)}": write(member, digits_for(member) + 1) for member in members}


def _arguments(text: str, family: type[Parametric], parameter: str) -> dict[str, float]:
    values: dict[str, float] = {}
    at = 0
    while at < len(text):
        if not (argument := _ARGUMENT.match(text, at)):
            raise InputError(
                parameter,
                f'cannot be read at "{text[at:].strip()[:30]}". Name every number and use a decimal point: '
                f"{_form(family)}.",
            )
        name, at = argument[1].strip(), argument.end()
        if name[0] in "\"'":
            name = name[1:-1].replace(name[0] * 2, name[0])
        name = name if family is Dirichlet else name.lower()
        if name in values:
            raise InputError(parameter, f'gives "{name[:60]}" twice. Give it once.')
        try:
            values[name] = float(argument[2].replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            given = argument[2].strip()[:30]
            raise InputError(parameter, f'has "{given}" for {name[:60]}. Give a number, such as 0.5.') from None
    return values


def _form(family: type[Parametric]) -> str:
    names = ["label", "other_label"] if family is Dirichlet else family.parameters()
    return f"{family.name}({', '.join(f'{name}=…' for name in names)})"


def _label(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else '"' + name.replace('"', '""') + '"'


def _number(value: float, digits: int | None) -> str:
    return repr(float(value if digits is None else f"{value:.{digits}g}")).removesuffix(".0")
