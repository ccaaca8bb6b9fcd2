"""Model formulas, such as `log(ozone) ~ month * temp + I(wind^2)`. They are parsed and never evaluated."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Literal

from lark import Lark, Token, Transformer, UnexpectedInput

from samplestats.core.errors import InputError

_LONGEST = 5_000
_MOST_TERMS = 500

_GRAMMAR = r"""
formula: variable "~" sum
?sum: crossing | "-" crossing -> leading_minus | sum "+" crossing -> plus | sum "-" crossing -> minus
?crossing: interaction | crossing "*" interaction -> cross
?interaction: atom | interaction ":" atom -> interact
?atom: variable -> single | "0" -> zero | "1" -> one | "(" sum ")"
    | _ERROR (sum | nesting) ")" -> error | "(" sum "|" name ")" -> random | _SMOOTH variable ")" -> smooth
nesting: (atom | nesting) "/" atom
variable: name -> plain | _LOG name ")" -> log | _POWER name "^" EXPONENT ")" -> power
name: NAME | QUOTED
_LOG.2: /log\s*\(/
_POWER.2: /I\s*\(/
_ERROR.2: /Error\s*\(/
_SMOOTH.2: /s\s*\(/
NAME: /[^\W\d][\w.]*/
QUOTED: /`[^`]+`/
EXPONENT: /[2-9]/
%ignore /\s+/
"""


@dataclass(frozen=True)
class Variable:
    """A column, its logarithm or one of its powers."""

    column: str
    log: bool = False
    power: int = 1

    def __str__(self) -> str:
        if self.log:
            return f"log({self.column})"
        return self.column if self.power == 1 else f"I({self.column}^{self.power})"


Term = tuple[Variable, ...]
Extension = Literal["strata", "random", "smooths"]

_EXTENSIONS: dict[Extension, tuple[str, str]] = {
    "strata": ("Error(block/plot)", "Analysis of variance"),
    "random": ("(1 | group)", "Mixed model"),
    "smooths": ("s(x)", "Additive model"),
}
_HINTS = {
    r"factor\s*\(": "Write factor(x) as x, and list it among the numbers that are codes if the method asks. ",
    r"%in%|~[^(]*/": "For b nested in a, write a + a:b. ",
    r"\)\s*\^": "For all pairs, write a * b * c - a:b:c. ",
    r"~\s*\.": "Name each column, in place of the dot. ",
}
"""What to write for the parts of R's formulas that the grammar lacks."""


def as_written(column: str) -> str:
    """A column's name as it must be typed in a formula."""
    return column if re.fullmatch(r"[^\W\d]\w*", column) else f"`{column}`"


def term_name(term: Term) -> str:
    return ":".join(map(str, term))


@dataclass(frozen=True)
class RandomPart:
    """Each level of `group` has its own intercept, and its own `slope` if there is one."""

    group: str
    slope: Variable | None


@dataclass(frozen=True)
class ModelFormula:
    response: Variable
    terms: tuple[Term, ...]
    """Main effects first, then interactions by their size; otherwise in the order written."""
    intercept: bool
    strata: tuple[Term, ...] = ()
    """What `Error(...)` expands to, largest units first."""
    random: RandomPart | None = None
    smooths: tuple[Variable, ...] = ()

    @property
    def predictors(self) -> list[Variable]:
        return list(dict.fromkeys(variable for term in self.terms for variable in term))

    @property
    def columns(self) -> list[str]:
        variables = [self.response, *self.predictors, *self.smooths, *(each for term in self.strata for each in term)]
        if self.random:
            variables += [Variable(self.random.group), *filter(None, [self.random.slope])]
        return list(dict.fromkeys(variable.column for variable in variables))


def parse_formula(text: str, allow: Extension | None = None) -> ModelFormula:
    """Errors name the parameter `formula`. A column name with spaces or signs goes between backticks.

    `Error(a/b)`, `(x | g)` and `s(x)` are refused, but for the one that the method can `allow`.
    """
    if len(text) > _LONGEST:
        raise InputError("formula", f"is longer than {_LONGEST:,} characters.")
    try:
        formula = _parser().parse(text)
    except UnexpectedInput as error:
        ended = isinstance(token := getattr(error, "token", None), Token) and token.type == "$END"
        fault = "ends too soon" if ended else f'cannot be read from "{text[error.pos_in_stream :][:30]}" on'
        raise InputError(
            "formula",
            f"{fault}. {''.join(hint for sign, hint in _HINTS.items() if re.search(sign, text))}"
            "Write it like y ~ x + group, with + * : -, brackets, 0, 1, log(x) and I(x^2). "
            f"{f'This method also takes {_EXTENSIONS[allow][0]}. ' if allow else ''}"
            "Put a name with spaces between backticks.",
        ) from None
    assert isinstance(formula, ModelFormula)
    for extension, (written, taker) in _EXTENSIONS.items():
        if getattr(formula, extension) and extension != allow:
            raise InputError(
                "formula", f"has a part like {written}, which this method does not take. Remove it, or use {taker}."
            )
    return formula


@dataclass(frozen=True)
class _Part:
    """Part of a right-hand side. `intercept` is None where the part says nothing about it."""

    terms: tuple[frozenset[Variable], ...] = ()
    variables: tuple[Variable, ...] = ()
    intercept: bool | None = None
    strata: tuple[Term, ...] = ()
    random: RandomPart | None = None
    smooths: tuple[Variable, ...] = ()

    def ordered_terms(self) -> tuple[Term, ...]:
        return tuple(tuple(each for each in self.variables if each in term) for term in sorted(self.terms, key=len))


def _require_ordinary(*parts: _Part) -> None:
    if any(part.strata or part.random or part.smooths for part in parts):
        raise InputError("formula", "can only add Error(...), (1 | group) or s(x) with +, as a term of its own.")


def _joined(left: _Part, right: _Part, terms: Iterable[frozenset[Variable]], intercept: bool | None) -> _Part:
    distinct: dict[frozenset[Variable], None] = {}
    for term in terms:
        distinct[term] = None
        if len(distinct) > _MOST_TERMS:
            raise InputError("formula", f"expands to more than {_MOST_TERMS} terms. Cross fewer columns.")
    variables = tuple(dict.fromkeys(left.variables + right.variables))
    if (left.strata and right.strata) or (left.random and right.random):
        raise InputError("formula", f"has more than one {'random part' if left.random else 'Error(...)'}. Keep one.")
    return _Part(
        tuple(distinct),
        variables,
        left.intercept if intercept is None else intercept,
        left.strata or right.strata,
        left.random or right.random,
        tuple(dict.fromkeys(left.smooths + right.smooths)),
    )


class _Expand(Transformer[Token, ModelFormula]):
    def name(self, tokens: list[Token]) -> str:
        return tokens[0].strip("`")

    def plain(self, names: list[str]) -> Variable:
        return Variable(names[0])

    def log(self, names: list[str]) -> Variable:
        return Variable(names[0], log=True)

    def power(self, texts: list[str]) -> Variable:
        return Variable(texts[0], power=int(texts[1]))

    def single(self, variables: list[Variable]) -> _Part:
        return _Part((frozenset(variables),), tuple(variables))

    def zero(self, _: list[Token]) -> _Part:
        return _Part(intercept=False)

    def one(self, _: list[Token]) -> _Part:
        return _Part(intercept=True)

    def smooth(self, variables: list[Variable]) -> _Part:
        return _Part(smooths=tuple(variables))

    def nesting(self, parts: list[_Part]) -> _Part:
        outer, inner = parts
        return self.plus([outer, self.interact([replace(outer, terms=(frozenset(outer.variables),)), inner])])

    def error(self, parts: list[_Part]) -> _Part:
        _require_ordinary(*parts)
        if not parts[0].terms:
            raise InputError("formula", "has no column in Error(...). Write it like Error(block/variety).")
        return _Part(strata=parts[0].ordered_terms())

    def random(self, sides: tuple[_Part, str]) -> _Part:
        varying, group = sides
        _require_ordinary(varying)
        slopes = [variable for term in varying.terms for variable in term]
        if varying.intercept is False or len(slopes) > 1:
            raise InputError("formula", "has a random part that is neither like (1 | group) nor like (x | group).")
        return _Part(random=RandomPart(group, slopes[0] if slopes else None))

    def plus(self, parts: list[_Part]) -> _Part:
        left, right = parts
        return _joined(left, right, left.terms + right.terms, right.intercept)

    def minus(self, parts: list[_Part]) -> _Part:
        left, right = parts
        _require_ordinary(right)
        kept = (term for term in left.terms if term not in right.terms)
        return _joined(left, right, kept, None if right.intercept is None else not right.intercept)

    def leading_minus(self, parts: list[_Part]) -> _Part:
        return self.minus([_Part(), *parts])

    def interact(self, parts: list[_Part]) -> _Part:
        left, right = parts
        _require_ordinary(left, right)
        if left.intercept is not None or right.intercept is not None:
            raise InputError("formula", "crosses 0 or 1 with a column. Add them with + instead.")
        return _joined(left, right, (one | other for one, other in product(left.terms, right.terms)), None)

    def cross(self, parts: list[_Part]) -> _Part:
        return self.plus([self.plus(parts), self.interact(parts)])

    def formula(self, sides: tuple[Variable, _Part]) -> ModelFormula:
        response, right = sides
        grouping = (Variable(right.random.group), right.random.slope) if right.random else ()
        if any(response in term for term in (*right.terms, *right.strata, right.smooths, grouping)):
            raise InputError("formula", f'has "{response}" on both sides of ~. Remove it from the right.')
        if not right.terms and not right.smooths and right.intercept is False:
            raise InputError("formula", "has nothing on the right of ~. Add a column, or 1.")
        intercept = right.intercept is not False
        return ModelFormula(response, right.ordered_terms(), intercept, right.strata, right.random, right.smooths)


@cache
def _parser() -> Lark:
    # Expanding while parsing needs no recursion, however deep the brackets go.
    return Lark(_GRAMMAR, start="formula", parser="lalr", transformer=_Expand())
