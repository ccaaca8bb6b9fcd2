"""Rules simple enough for menus and for plain words: tests of one answer each, joined by "and" or by "or"."""

import re
from dataclasses import dataclass
from operator import eq, ge, gt, le, lt, ne
from typing import Literal

from surveys.logic.expressions.syntax import Call, Chain, Constant, ExpressionError, Path, Reference, Tree, parse
from surveys.logic.expressions.values import string

Test = Literal["=", "!=", "<", "<=", ">", ">=", "has", "lacks", "answered", "blank"]
Join = Literal["and", "or"]
THIS = "."
_COMPARISONS: dict[str, Test] = {"=": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_COMPARE = {"=": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


@dataclass(frozen=True)
class Condition:
    question: str
    """A question's name, or THIS."""
    test: Test
    value: str = ""
    form: Literal["text", "number", "date"] = "text"
    measure: Literal["", "count-selected", "string-length"] = ""
    """The function of the answer that is compared, if not the answer itself."""

    def __str__(self) -> str:
        subject = THIS if self.question == THIS else f"${{{self.question}}}"
        quoted = f'"{self.value}"' if "'" in self.value else f"'{self.value}'"
        if self.test in ("answered", "blank"):
            return f"{subject} {'=' if self.test == 'blank' else '!='} ''"
        if self.test in ("has", "lacks"):
            return f"selected({subject}, {quoted})" if self.test == "has" else f"not(selected({subject}, {quoted}))"
        value = "today()" if self.value == "today" else f"date({quoted})"
        value = {"text": quoted, "number": self.value, "date": value}[self.form]
        return f"{self.measure}({subject}) {self.test} {value}" if self.measure else f"{subject} {self.test} {value}"

    def passed_by(self, answer: tuple[str, ...]) -> bool | None:
        """The answer is nothing, one value, or a multiple choice's codes. None where only the engine can tell."""
        test, value = self.test, self.value
        if test in ("answered", "blank"):
            return bool(answer) == (test == "answered")
        if test in ("has", "lacks"):
            return (value.strip() in answer) == (test == "has")
        if self.measure or self.form == "date" or len(answer) > 1:
            return None
        if not answer:
            return test == "!="
        if NUMBER.fullmatch(answer[0]) and NUMBER.fullmatch(value):
            return bool(_COMPARE[test](float(answer[0]), float(value)))
        return bool(_COMPARE[test](answer[0], value)) if test in ("=", "!=") else None


@dataclass(frozen=True)
class Conditions:
    parts: tuple[Condition, ...] = ()
    join: Join = "and"

    def __str__(self) -> str:
        return f" {self.join} ".join(map(str, self.parts))


def tree_of(expression: str) -> Tree | None:
    """None if it is empty or cannot be read."""
    try:
        return parse(expression) if expression.strip() else None
    except ExpressionError:
        return None


def joined(tree: Tree, join: Join) -> tuple[Tree, ...]:
    return tree.operands if isinstance(tree, Chain) and tree.operators[0] == join else (tree,)


def condition_in(tree: Tree) -> Condition | None:
    match tree:
        case Call("selected", (subject, Constant(code))) if name := _subject(subject):
            return Condition(name, "has", string(code))
        case Call("not", (inner,)) if (found := condition_in(inner)) and found.test == "has":
            return Condition(found.question, "lacks", found.value)
        case Chain((subject, Constant("")), ("=" | "!=" as operator,)) if name := _subject(subject):
            return Condition(name, "blank" if operator == "=" else "answered")
        case Chain((Constant() as value, Reference() as subject), (operator,)) if operator in _COMPARISONS:
            return condition_in(Chain((subject, value), (operator.translate(str.maketrans("<>", "><")),)))
        case Chain((left, right), (operator,)) if operator in _COMPARISONS:
            return _comparison(left, _COMPARISONS[operator], right)
    return None


def _comparison(left: Tree, test: Test, right: Tree) -> Condition | None:
    measure: Literal["", "count-selected", "string-length"] = ""
    match left:
        case Call("count-selected" | "string-length" as called, (inner,)):
            left, measure = inner, called
    if not (name := _subject(left)):
        return None
    match right:
        case Constant(str(text)):
            return Condition(name, test, text, "text", measure)
        case Constant(number):
            return Condition(name, test, string(number), "number", measure)
        case Chain((Constant(-1.0), Constant(float(number))), ("*",)):
            return Condition(name, test, string(-number), "number", measure)
        case Call("date", (Constant(str(day)),)):
            return Condition(name, test, day, "date", measure)
        case Call("today", ()):
            return Condition(name, test, "today", "date", measure)
    return None


def _subject(tree: Tree) -> str:
    match tree:
        case Reference(name):
            return name
        case Path(None, (step,)) if step.name == THIS and not step.predicates:
            return THIS
    return ""
