"""Model formulas, such as `log(ozone) ~ month * temp + I(wind^2)`. They are parsed and never evaluated."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import product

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
variable: name -> plain | _LOG name ")" -> log | _POWER name "^" EXPONENT ")" -> power
name: NAME | QUOTED
_LOG.2: /log\s*\(/
_POWER.2: /I\s*\(/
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


@dataclass(frozen=True)
class ModelFormula:
    response: Variable
    terms: tuple[Term, ...]
    """Main effects first, then interactions by their size; otherwise in the order written."""
    intercept: bool

    @property
    def predictors(self) -> list[Variable]:
        return list(dict.fromkeys(variable for term in self.terms for variable in term))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(variable.column for variable in (self.response, *self.predictors)))


def parse_formula(text: str) -> ModelFormula:
    """Errors name the parameter `formula`. A column name with spaces or signs goes between backticks."""
    if len(text) > _LONGEST:
        raise InputError("formula", f"is longer than {_LONGEST:,} characters.")
    try:
        formula = _parser().parse(text)
    except UnexpectedInput as error:
        ended = isinstance(token := getattr(error, "token", None), Token) and token.type == "$END"
        fault = "ends too soon" if ended else f'cannot be read from "{text[error.pos_in_stream :][:30]}" on'
        raise InputError(
            "formula",
            f"{fault}. Write it like y ~ x + group, with + * : -, brackets, 0, 1, log(x) and I(x^2). "
            "Put a name with spaces between backticks.",
        ) from None
    assert isinstance(formula, ModelFormula)
    return formula


@dataclass(frozen=True)
class _Part:
    """Part of a right-hand side. `intercept` is None where the part says nothing about it."""

    terms: tuple[frozenset[Variable], ...] = ()
    variables: tuple[Variable, ...] = ()
    intercept: bool | None = None


def _joined(left: _Part, right: _Part, terms: Iterable[frozenset[Variable]], intercept: bool | None) -> _Part:
    distinct: dict[frozenset[Variable], None] = {}
    for term in terms:
        distinct[term] = None
        if len(distinct) > _MOST_TERMS:
            raise InputError("formula", f"expands to more than {_MOST_TERMS} terms. Cross fewer columns.")
    variables = tuple(dict.fromkeys(left.variables + right.variables))
    return _Part(tuple(distinct), variables, left.intercept if intercept is None else intercept)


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

    def plus(self, parts: list[_Part]) -> _Part:
        left, right = parts
        return _joined(left, right, left.terms + right.terms, right.intercept)

    def minus(self, parts: list[_Part]) -> _Part:
        left, right = parts
        kept = (term for term in left.terms if term not in right.terms)
        return _joined(left, right, kept, None if right.intercept is None else not right.intercept)

    def leading_minus(self, parts: list[_Part]) -> _Part:
        return self.minus([_Part(), *parts])

    def interact(self, parts: list[_Part]) -> _Part:
        left, right = parts
        if left.intercept is not None or right.intercept is not None:
            raise InputError("formula", "crosses 0 or 1 with a column. Add them with + instead.")
        return _joined(left, right, (one | other for one, other in product(left.terms, right.terms)), None)

    def cross(self, parts: list[_Part]) -> _Part:
        return self.plus([self.plus(parts), self.interact(parts)])

    def formula(self, sides: tuple[Variable, _Part]) -> ModelFormula:
        response, right = sides
        if any(response in term for term in right.terms):
            raise InputError("formula", f'has "{response}" on both sides of ~. Remove it from the right.')
        if not right.terms and right.intercept is False:
            raise InputError("formula", "has nothing on the right of ~. Add a column, or 1.")
        terms = (tuple(each for each in right.variables if each in term) for term in sorted(right.terms, key=len))
        return ModelFormula(response, tuple(terms), right.intercept is not False)


@cache
def _parser() -> Lark:
    # Expanding while parsing needs no recursion, however deep the brackets go.
    return Lark(_GRAMMAR, start="formula", parser="lalr", transformer=_Expand())
