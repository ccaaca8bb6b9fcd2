"""Turns a parsed expression into a closure. Nothing that a user typed is ever run as Python."""

import difflib
import inspect
import math
import operator
import string as alphabets
import uuid
from collections.abc import Callable
from functools import cache
from random import Random

from surveys.logic.expressions.context import Closure, Context
from surveys.logic.expressions.functions import FUNCTIONS, elements
from surveys.logic.expressions.paths import compile_path
from surveys.logic.expressions.patterns import compile_pattern
from surveys.logic.expressions.syntax import Call, Chain, Constant, ExpressionError, Path, Reference, Step, Tree
from surveys.logic.expressions.values import Element, EvaluationError, Value, boolean, equal, number, string, whole


def _divide(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _remainder(left: float, right: float) -> float:
    return math.fmod(left, right) if right and math.isfinite(left) else math.nan


def _on_numbers(function: Callable[[float, float], float | bool]) -> Callable[[Value, Value], Value]:
    return lambda left, right: function(number(left), number(right))


_OPERATORS: dict[str, Callable[[Value, Value], Value]] = {
    "=": equal,
    "!=": lambda left, right: not equal(left, right),
    "<": _on_numbers(operator.lt),
    "<=": _on_numbers(operator.le),
    ">": _on_numbers(operator.gt),
    ">=": _on_numbers(operator.ge),
    "+": _on_numbers(operator.add),
    "-": _on_numbers(operator.sub),
    "*": _on_numbers(operator.mul),
    "div": _on_numbers(_divide),
    "mod": _on_numbers(_remainder),
}


def _uuid(chance: Random, length: Value | None = None) -> str:
    if length is None:
        return str(uuid.UUID(int=chance.getrandbits(128), version=4))
    return "".join(chance.choices(alphabets.ascii_uppercase + alphabets.digits, k=min(whole(length), 1000)))


def _randomize(chance: Random, rows: Value, seed: Value | None = None) -> list[Element]:
    chance = chance if seed is None else Random(string(seed))
    return sorted(elements(rows), key=lambda _: chance.random())


def _position(context: Context, of: Value | None = None) -> float:
    if of is None:
        return float(context.position or context.element.position())
    return float(found[0].position()) if (found := elements(of)) else math.nan


_OF_CONTEXT: dict[str, Callable[..., Value]] = {
    "today": lambda context: context.place.today(),
    "now": lambda context: context.place.now(),
    "current": lambda context: [context.place],
    "position": _position,
    "once": lambda context, value: value,  # The engine holds on to the first result.
    "instance": lambda context, name: [context.place.table(string(name))],
    "pulldata": lambda context, file, column, key_column, key: context.place.pull(
        string(file), string(column), string(key_column), string(key)
    ),
}
_OF_CHANCE: dict[str, Callable[..., Value]] = {
    "random": lambda chance: chance.random(),
    "uuid": _uuid,
    "randomize": _randomize,
}
FUNCTION_NAMES = sorted([*FUNCTIONS, *_OF_CONTEXT, *_OF_CHANCE, "if", "indexed-repeat", "jr:choice-name"])


@cache
def _takes(function: Callable[..., Value], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def named_question(tree: Tree) -> str:
    """The question that an argument names, as `${name}`, a plain path, or either of them in quotes."""
    match tree:
        case Reference(name):
            return name
        case Constant(str(text)):
            return text.strip().removeprefix("${").removesuffix("}").rpartition("/")[2]
        case Path(None, steps) if not any(step.predicates for step in steps):
            return steps[-1].name
    raise ExpressionError("A question or repeat must be named here, as ${name}.")


def compile_tree(tree: Tree) -> Closure:
    return _Compiler().compile(tree)


class _Compiler:
    def __init__(self) -> None:
        self.draws = 0

    def compile(self, tree: Tree) -> Closure:
        match tree:
            case Constant(value):
                return lambda context: value
            case Reference(name):
                return lambda context: context.place.find(name, context.element)
            case Chain():
                return self.chain(tree)
            case Path():
                return compile_path(tree, self.compile)
            case Call():
                return self.call(tree)

    def chain(self, tree: Chain) -> Closure:
        operands = [self.compile(operand) for operand in tree.operands]
        if tree.operators[0] in ("and", "or"):
            decisive = tree.operators[0] == "or"

            def decide(context: Context) -> Value:
                for operand in operands:
                    if boolean(operand(context)) is decisive:
                        return decisive
                return not decisive

            return decide
        first, rest = operands[0], [(_OPERATORS[sign], operands[at]) for at, sign in enumerate(tree.operators, 1)]

        def fold(context: Context) -> Value:
            value = first(context)
            for apply, operand in rest:
                value = apply(value, operand(context))
            return value

        return fold

    def call(self, tree: Call) -> Closure:
        name, count = tree.name, len(tree.arguments)
        if name not in FUNCTION_NAMES:
            close = difflib.get_close_matches(name.lower(), FUNCTION_NAMES, n=1, cutoff=0.8)
            advice = f"Did you mean {close[0]}()?" if close else "Use one of the functions in the form logic guide."
            raise ExpressionError(f"There is no function {name}(). {advice}")
        if name in ("string-length", "normalize-space") and not count:
            return self.call(Call(name, (Path(None, (Step("."),)),)))
        if name == "regex" and count == 2 and isinstance(pattern := tree.arguments[1], Constant):
            try:
                compile_pattern(string(pattern.value))
            except EvaluationError as error:
                raise ExpressionError(str(error)) from None
        given = [self.compile(argument) for argument in tree.arguments]
        if (plain := FUNCTIONS.get(name)) and _takes(plain, count):
            return lambda context: plain(*[argument(context) for argument in given])
        if (placed := _OF_CONTEXT.get(name)) and _takes(placed, count + 1):
            return lambda context: placed(context, *[argument(context) for argument in given])
        if (drawn := _OF_CHANCE.get(name)) and _takes(drawn, count + 1):
            draw = self.draws = self.draws + 1
            return lambda context: drawn(context.place.chance(draw), *[argument(context) for argument in given])
        return _special_form(tree, given)


def _special_form(tree: Call, given: list[Closure]) -> Closure:
    """The functions that do not take the value of every argument."""
    match tree.name, len(given):
        case "if", 3:
            test, then, otherwise = given
            return lambda context: then(context) if boolean(test(context)) else otherwise(context)
        case "jr:choice-name", 2:
            question = named_question(tree.arguments[1])
            return lambda context: context.place.choice_label(question, string(given[0](context)))
        case "indexed-repeat", 3 | 5 | 7:
            target = named_question(tree.arguments[0])
            rows = list(zip(map(named_question, tree.arguments[1::2]), given[2::2], strict=True))
            return lambda context: context.place.find_in_rows(
                target, [(repeat, whole(index(context))) for repeat, index in rows]
            )
    raise ExpressionError(f"{tree.name}() cannot take {len(given)} value(s). Check the commas and brackets.")
