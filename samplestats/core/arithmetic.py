"""Arithmetic formulas, such as `c * (stage - h0)^b`. They are parsed into steps on arrays and never run as code."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import TypeVar

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedInput
from numpy.typing import ArrayLike

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.core.parameters import suggest

T = TypeVar("T")

_LONGEST = 2_000
# Every level of nesting can hold one array in memory while the next is worked out.
_DEEPEST = 40

_GRAMMAR = r"""
equation: name "~" either
expression: either
?either: both | either OR both -> operation
?both: denial | both AND denial -> operation
?denial: comparison | NOT denial -> denied
?comparison: sum | sum COMPARE sum -> operation
?sum: product | sum (PLUS | MINUS) product -> operation
?product: signed | product TIMES signed -> operation
?signed: power | MINUS signed -> negative | "+" signed
?power: atom | atom POWER signed -> operation
?atom: NUMBER -> number | TEXT -> text | name | "(" either ")" | NAME "(" either ("," either)* ")" -> call
name: NAME | QUOTED
OR: /or(?![\w.])/i
AND: /and(?![\w.])/i
NOT.2: /not(?![\w.])/i
COMPARE: /[<>=!]=|<>|[<>=]/
PLUS: "+"
MINUS: "-"
TIMES: "*" | "/"
POWER: "^"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
NAME: /[^\W\d][\w.]*/
QUOTED: /`([^`]|``)+`/
TEXT: /"([^"]|"")*"|'([^']|'')*'|“[^”]*”/
%ignore /\s+/
"""


@dataclass(frozen=True)
class Function:
    """Something a formula can call, with the fewest and the most arguments it takes."""

    apply: Callable[..., ArrayLike]
    fewest: int = 1
    most: float = 1


def _comparison(holds: np.ufunc) -> Function:
    # What is undefined stays so, rather than counting as a no.
    return Function(lambda left, right: np.where(np.isnan(left) | np.isnan(right), np.nan, holds(left, right)))


def _connective(settled_by: bool) -> Function:
    """One side can settle "and" or "or", even if the other is undefined."""

    def apply(left: Floats, right: Floats) -> Floats:
        settled = [~np.isnan(side) & (np.not_equal(side, 0) == settled_by) for side in (left, right)]
        otherwise = np.where(np.isnan(left) | np.isnan(right), np.nan, not settled_by)
        return np.where(settled[0] | settled[1], settled_by, otherwise)

    return Function(apply)


def _choose(test: Floats, yes: Floats, no: Floats | float = np.nan) -> Floats:
    return np.where(np.isnan(test), np.nan, np.where(np.not_equal(test, 0), yes, no))


_BUILT_IN = {
    "exp": Function(np.exp),
    "log": Function(np.log),
    "sqrt": Function(np.sqrt),
    "min": Function(lambda *values: reduce(np.minimum, values), 2, math.inf),
    "max": Function(lambda *values: reduce(np.maximum, values), 2, math.inf),
    "if": Function(_choose, 2, 3),
}
_SPELLINGS = {"=": "==", "<>": "!="}
_OPERATORS = {
    "+": Function(np.add),
    "-": Function(np.subtract),
    "*": Function(np.multiply),
    "/": Function(np.divide),
    "^": Function(np.power),
    "negative": Function(np.negative),
    "<": _comparison(np.less),
    "<=": _comparison(np.less_equal),
    ">": _comparison(np.greater),
    ">=": _comparison(np.greater_equal),
    "==": _comparison(np.equal),
    "!=": _comparison(np.not_equal),
    "and": _connective(False),
    "or": _connective(True),
    "not": Function(lambda test: _choose(test, np.zeros(()), 1)),
}


@dataclass(frozen=True)
class Text:
    """What stands between quotation marks."""

    words: str


@dataclass(frozen=True)
class _Call:
    name: str
    arguments: int
    is_operator: bool = True


_Steps = tuple[float | str | Text | _Call, ...]
"""Numbers, names, texts and calls in postfix order, which takes no recursion to work through."""


@dataclass(frozen=True)
class Expression:
    """A parsed formula. Call it with a value for each of its `names`: arrays broadcast against each other."""

    steps: _Steps
    functions: Mapping[str, Function]
    parameter: str

    @property
    def names(self) -> list[str]:
        """The names it uses, in the order written."""
        return list(dict.fromkeys(step for step in self.steps if isinstance(step, str)))

    def require_names(self, known: Collection[str], *, what: str) -> None:
        """Refuse a name that is not `known`. `what` says what those are, such as "a variable"."""
        for name in self.names:
            if name not in known:
                raise _refusal(self.parameter, f'uses "{name}", which is not {what}. {suggest(name, known)}')

    def __call__(self, values: Mapping[str, ArrayLike]) -> Floats:
        """NaN or an infinity where it is undefined, with no warning. Without names, it has no dimensions."""

        def load(leaf: float | str | Text) -> ArrayLike:
            return np.asarray(values[leaf] if isinstance(leaf, str) else leaf, dtype=np.float64)

        return np.asarray(self.work_out(load, lambda _, function, parts: function.apply(*parts)), dtype=np.float64)

    def work_out(self, load: Callable[[float | str | Text], T], call: Callable[[str, Function, Sequence[T]], T]) -> T:
        """For values other than plain numbers: `load` gives a number, a name or a text its value."""
        stack: list[T] = []
        with np.errstate(all="ignore"):
            for step in self.steps:
                if isinstance(step, _Call):
                    function = (_OPERATORS if step.is_operator else self.functions)[step.name]
                    stack[-step.arguments :] = [call(step.name, function, stack[-step.arguments :])]
                else:
                    stack.append(load(step))
        return stack[0]


def parse_expression(
    text: str, functions: Mapping[str, Function] | None = None, *, parameter: str = "formula", with_text: bool = False
) -> Expression:
    """`functions` add to exp, log, sqrt, min, max and if, or replace them. Errors name `parameter`."""
    steps = _parse(text, "expression", "a * (x - b)^2", parameter)
    return _checked(Expression(steps, {**_BUILT_IN, **(functions or {})}, parameter), with_text=with_text)


def written(value: str | Text) -> str:
    """A name or a text as a formula spells it."""
    if isinstance(value, Text):
        return '"' + value.words.replace('"', '""') + '"'
    bare = value.isidentifier() and value.isascii() and value.lower() not in _OPERATORS
    return value if bare else f"`{value.replace('`', '``')}`"


def parse_equation(text: str) -> tuple[str, Expression]:
    """The name on the left of ~, and the expression on its right."""
    response, *steps = _parse(text, "equation", "y ~ a * (x - b)^2", "formula")
    return str(response), _checked(Expression(tuple(steps), _BUILT_IN, "formula"))


def _refusal(parameter: str, problem: str) -> InputError:
    return InputError(parameter, problem if parameter == "formula" else f"has a formula that {problem}")


def _parse(text: str, start: str, example: str, parameter: str) -> _Steps:
    if len(text) > _LONGEST:
        raise _refusal(parameter, f"is longer than {_LONGEST:,} characters. Shorten it.")
    try:
        steps = _parser().parse(text, start=start)
    except UnexpectedInput as error:
        ended = isinstance(token := getattr(error, "token", None), Token) and token.type == "$END"
        fault = "ends too soon" if ended else f'cannot be read from "{text[error.pos_in_stream :][:30]}" on'
        raise _refusal(
            parameter,
            f"{fault}. Write it like {example}, with + - * /, ^ for powers, brackets, comparisons such as x >= 2 "
            "and a point in decimals. Put a name with spaces between backticks.",
        ) from None
    assert isinstance(steps, tuple)
    return steps


def _checked(expression: Expression, *, with_text: bool = False) -> Expression:
    waiting = 0
    for step in expression.steps:
        waiting += 1 - (step.arguments if isinstance(step, _Call) else 0)
        if waiting > _DEEPEST:
            raise _refusal(expression.parameter, f"is nested more than {_DEEPEST} deep. Simplify it.")
        if isinstance(step, Text) and not with_text:
            raise _refusal(expression.parameter, "has text in quotation marks. Put a name between backticks instead.")
        if step == math.inf:
            raise _refusal(expression.parameter, "has a number too large to work with. Use another unit.")
        if isinstance(step, _Call) and not step.is_operator and (problem := _misuse(step, expression.functions)):
            raise _refusal(expression.parameter, problem)
    return expression


def _misuse(call: _Call, functions: Mapping[str, Function]) -> str | None:
    if (function := functions.get(call.name)) is None:
        return f'calls "{call.name[:60]}", which is not one of {", ".join(functions)}. To multiply, write *.'
    if function.fewest <= call.arguments <= function.most:
        return None
    more = "more" if math.isinf(function.most) else function.most
    wanted = f"{function.fewest} or {more}" if function.most > function.fewest else function.fewest
    return f"gives {call.name} {call.arguments} value{'s' * (call.arguments > 1)}, and it takes {wanted}."


def _unquoted(token: str) -> str:
    return token[1:-1].replace(token[-1] * 2, token[-1])


class _Postfix(Transformer[Token, _Steps]):
    def number(self, tokens: list[Token]) -> _Steps:
        return (float(tokens[0]),)

    def name(self, tokens: list[Token]) -> _Steps:
        return (_unquoted(tokens[0]) if tokens[0].type == "QUOTED" else str(tokens[0]),)

    def text(self, tokens: list[Token]) -> _Steps:
        return (Text(_unquoted(tokens[0])),)

    def denied(self, parts: tuple[Token, _Steps]) -> _Steps:
        return (*parts[1], _Call("not", 1))

    def negative(self, parts: tuple[Token, _Steps]) -> _Steps:
        return (*parts[1], _Call("negative", 1))

    def operation(self, parts: tuple[_Steps, Token, _Steps]) -> _Steps:
        left, sign, right = parts
        return (*left, *right, _Call(_SPELLINGS.get(sign, sign.lower()), 2))

    def call(self, parts: tuple[Token, *tuple[_Steps, ...]]) -> _Steps:
        name, *arguments = parts
        return (*self.expression(arguments), _Call(name.lower(), len(arguments), is_operator=False))

    def expression(self, parts: list[_Steps]) -> _Steps:
        return tuple(step for part in parts for step in part)

    equation = expression


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start=["expression", "equation"], parser="lalr", transformer=_Postfix())
