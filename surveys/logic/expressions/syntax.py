"""Parses an expression into a tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from surveys.logic import limits

_GRAMMAR = r"""
?start: either
?either: both (OR both)*
?both: equality (AND equality)*
?equality: comparison (EQUALS comparison)*
?comparison: total (COMPARES total)*
?total: product ((PLUS | MINUS) product)*
?product: signed (TIMES signed)*
?signed: MINUS signed -> negative
    | primary
    | primary predicates ("/" step)* -> filtered
    | primary ("/" step)+ -> continued
    | step ("/" step)* -> relative
    | ("/" step)+ -> absolute
?primary: NUMBER -> number
    | STRING -> string
    | REFERENCE -> reference
    | NAME "(" (either ("," either)*)? ")" -> call
    | "(" either ")"
step: (NAME | DOTS | ANY) predicates?
predicates: ("[" either "]")+

OR: "or"
AND: "and"
EQUALS: "=" | "!="
COMPARES: "<=" | ">=" | "<" | ">"
PLUS: "+"
MINUS: "-"
TIMES: "*" | "div" | "mod"
ANY: "*"
DOTS: ".." | "."
NUMBER.2: /[0-9]+(\.[0-9]*)?|\.[0-9]+/
STRING: /'[^']*'|"[^"]*"/
REFERENCE: /\$\{[^{}\s]+\}/
NAME: /[^\W\d][\w.\-]*(:[^\W\d][\w.\-]*)?/
%ignore /\s+/
"""
# Word processors curl quotes, and pyxform straightens them.
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class ExpressionError(ValueError):
    """An expression cannot be understood."""


@dataclass(frozen=True)
class Constant:
    value: str | float


@dataclass(frozen=True)
class Reference:
    name: str


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple["Tree", ...]


@dataclass(frozen=True)
class Chain:
    """Operators of one precedence, applied from the left. Being flat, a long sum is not a deep tree."""

    operands: tuple["Tree", ...]
    operators: tuple[str, ...]


@dataclass(frozen=True)
class Step:
    name: str
    predicates: tuple["Tree", ...] = ()


@dataclass(frozen=True)
class Path:
    """Steps from `origin`, or from the context where there is none. The first step of an absolute path is `/`."""

    origin: "Tree | None"
    steps: tuple[Step, ...]


Tree = Constant | Reference | Call | Chain | Path


@v_args(inline=True)
class _Builder(Transformer[Token, Tree]):
    def _chain(self, *parts: Tree | Token) -> Tree:
        operands = tuple(part for part in parts if not isinstance(part, Token))
        return Chain(operands, tuple(str(part) for part in parts if isinstance(part, Token)))

    def __default__(self, data: str, children: list[Tree | Token], meta: object) -> object:
        if data in ("either", "both", "equality", "comparison", "total", "product"):
            return self._chain(*children)
        return super().__default__(data, children, meta)  # type: ignore[no-untyped-call]

    def negative(self, _: Token, operand: Tree) -> Tree:
        return Chain((Constant(-1.0), operand), ("*",))

    def number(self, token: Token) -> Tree:
        return Constant(float(token))

    def string(self, token: Token) -> Tree:
        return Constant(token[1:-1])

    def reference(self, token: Token) -> Tree:
        return Reference(token[2:-1])

    def call(self, name: Token, *arguments: Tree) -> Tree:
        return Call(str(name), arguments)

    def predicates(self, *tests: Tree) -> tuple[Tree, ...]:
        return tests

    def step(self, name: Token, predicates: tuple[Tree, ...] = ()) -> Step:
        return Step(str(name), predicates)

    def filtered(self, origin: Tree, predicates: tuple[Tree, ...], *steps: Step) -> Tree:
        return Path(origin, (Step(".", predicates), *steps))

    def continued(self, origin: Tree, *steps: Step) -> Tree:
        return Path(origin, steps)

    def relative(self, *steps: Step) -> Tree:
        return Path(None, steps)

    def absolute(self, *steps: Step) -> Tree:
        return Path(None, (Step("/"), *steps))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


@lru_cache(maxsize=4096)
def parse(text: str) -> Tree:
    if len(text) > limits.EXPRESSION_LENGTH:
        raise ExpressionError(f"It is over {limits.EXPRESSION_LENGTH:,} characters long. Split it into calculations.")
    try:
        tree = _parser().parse(text.translate(STRAIGHT_QUOTES))
    except UnexpectedInput as error:
        raise ExpressionError(_explain(text, error)) from None
    assert isinstance(tree, Tree)
    if depth(tree) > limits.EXPRESSION_DEPTH:
        raise ExpressionError(f"It is nested over {limits.EXPRESSION_DEPTH} deep. Split it into calculations.")
    return tree


def _explain(text: str, error: UnexpectedInput) -> str:
    if getattr(getattr(error, "token", None), "type", "") == "$END":
        return "The expression ends too soon. Look for a missing bracket or value."
    position = error.pos_in_stream or 0
    rest = text[position:]
    if rest[:1] in "'\"" and rest.count(rest[:1]) == 1:
        advice = "Close the quotation."
    elif rest.startswith("=") and text[:position].endswith("="):
        advice = "Write a single = to compare."
    elif rest.startswith(("AND", "OR", "And", "Or", "&", "|")):
        advice = "Write 'and' or 'or', in small letters."
    else:
        advice = "Check the brackets, quotes and operators, and write questions as ${name}."
    return f"The expression cannot be read from character {position + 1}, at “{rest[:20]}”. {advice}"


def branches(tree: Tree) -> Iterator[Tree]:
    match tree:
        case Call(_, parts) | Chain(parts, _):
            yield from parts
        case Path(origin, steps):
            if origin:
                yield origin
            for step in steps:
                yield from step.predicates


def depth(tree: Tree) -> int:
    count, level = 0, [tree]
    while level:
        count, level = count + 1, [branch for part in level for branch in branches(part)]
    return count


def parts(tree: Tree) -> Iterator[Tree]:
    """The tree and everything in it."""
    waiting = [tree]
    while waiting:
        yield (part := waiting.pop())
        waiting.extend(branches(part))
