"""Arithmetic formulas, such as `c * (stage - h0)^b`. They are parsed into steps on arrays and never run as code."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedInput
from numpy.typing import ArrayLike

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.core.parameters import suggest

_LONGEST = 2_000
# Every level of nesting can hold one array in memory while the next is worked out.
_DEEPEST = 40

_GRAMMAR = r"""
equation: name "~" comparison
expression: comparison
?comparison: sum | sum COMPARE sum -> operation
?sum: product | sum (PLUS | MINUS) product -> operation
?product: signed | product TIMES signed -> operation
?signed: power | MINUS signed -> negative | "+" signed
?power: atom | atom POWER signed -> operation
?atom: NUMBER -> number | name | "(" comparison ")" | NAME "(" comparison ("," comparison)* ")" -> call
name: NAME | QUOTED
COMPARE: /[<>=!]=|[<>]/
PLUS: "+"
MINUS: "-"
TIMES: "*" | "/"
POWER: "^"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
NAME: /[^\W\d][\w.]*/
QUOTED: /`[^`]+`/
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


_BUILT_IN = {
    "exp": Function(np.exp),
    "log": Function(np.log),
    "sqrt": Function(np.sqrt),
    "min": Function(lambda *values: reduce(np.minimum, values), 2, math.inf),
    "max": Function(lambda *values: reduce(np.maximum, values), 2, math.inf),
}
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
}


@dataclass(frozen=True)
class _Call:
    name: str
    arguments: int
    is_operator: bool = True


_Steps = tuple[float | str | _Call, ...]
"""Numbers, names and calls in postfix order, which takes no recursion to work through."""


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
        stack: list[ArrayLike] = []
        with np.errstate(all="ignore"):
            for step in self.steps:
                if isinstance(step, _Call):
                    function = (_OPERATORS if step.is_operator else self.functions)[step.name]
                    stack[-step.arguments :] = [function.apply(*stack[-step.arguments :])]
                else:
                    stack.append(np.asarray(values[step], dtype=np.float64) if isinstance(step, str) else step)
        return np.asarray(stack[0], dtype=np.float64)


def parse_expression(
    text: str, functions: Mapping[str, Function] | None = None, *, parameter: str = "formula"
) -> Expression:
    """`functions` add to exp, log, sqrt, min and max, or replace them. Errors name `parameter`."""
    steps = _parse(text, "expression", "a * (x - b)^2", parameter)
    return _checked(Expression(steps, {**_BUILT_IN, **(functions or {})}, parameter))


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


def _checked(expression: Expression) -> Expression:
    waiting = 0
    for step in expression.steps:
        waiting += 1 - (step.arguments if isinstance(step, _Call) else 0)
        if waiting > _DEEPEST:
            raise _refusal(expression.parameter, f"is nested more than {_DEEPEST} deep. Simplify it.")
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
    wanted = f"{function.fewest}{' or more' if function.most > function.fewest else ''}"
    return f"gives {call.name} {call.arguments} value{'s' * (call.arguments > 1)}, and it takes {wanted}."


class _Postfix(Transformer[Token, _Steps]):
    def number(self, tokens: list[Token]) -> _Steps:
        return (float(tokens[0]),)

    def name(self, tokens: list[Token]) -> _Steps:
        return (tokens[0].strip("`"),)

    def negative(self, parts: tuple[Token, _Steps]) -> _Steps:
        return (*parts[1], _Call("negative", 1))

    def operation(self, parts: tuple[_Steps, Token, _Steps]) -> _Steps:
        left, sign, right = parts
        return (*left, *right, _Call(str(sign), 2))

    def call(self, parts: tuple[Token, *tuple[_Steps, ...]]) -> _Steps:
        name, *arguments = parts
        return (*self.expression(arguments), _Call(str(name), len(arguments), is_operator=False))

    def expression(self, parts: list[_Steps]) -> _Steps:
        return tuple(step for part in parts for step in part)

    equation = expression


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start=["expression", "equation"], parser="lalr", transformer=_Postfix())
