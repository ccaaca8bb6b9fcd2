"""Follows a path through the interview or a table, and tests its predicates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from surveys.logic.expressions.context import Closure, Context
from surveys.logic.expressions.functions import elements
from surveys.logic.expressions.syntax import Call, Chain, Path, Reference, Step, Tree, parts
from surveys.logic.expressions.values import Element, Indexed, Value, scalar


@dataclass(frozen=True)
class Shortcut:
    """A test that starts `column = value`, which an index can answer without visiting every row."""

    column: str
    value: Closure

    def text(self, context: Context) -> str | None:
        """The text to look up. None for a number, which `07` and `7.0` also equal."""
        value = self.value(context)
        if isinstance(value, list) and len(value) > 1:
            return None
        return text if isinstance(text := scalar(value), str) else None


def find_shortcut(test: Tree, compile_tree: Callable[[Tree], Closure]) -> Shortcut | None:
    if isinstance(test, Chain) and test.operators[0] == "and":
        test = test.operands[0]
    if isinstance(test, Chain) and test.operators == ("=",):
        for column, value in (test.operands, reversed(test.operands)):
            match column:
                case Path(None, (Step(name, ()),)) if name not in (".", "..", "*") and _same_for_every_row(value):
                    return Shortcut(name, compile_tree(value))
    return None


def _same_for_every_row(tree: Tree) -> bool:
    return not any(
        (isinstance(part, Path) and not part.origin)
        or (isinstance(part, Call) and not part.arguments and part.name != "current")
        for part in parts(tree)
    )


def compile_path(path: Path, compile_tree: Callable[[Tree], Closure]) -> Closure:
    origin = compile_tree(path.origin) if path.origin else None
    if isinstance(reference := path.origin, Reference) and path.steps[0].predicates:
        # With a predicate, a repeat means all of its rows even from inside one of them.
        origin = lambda context: context.place.find_all(reference.name, context.element)  # noqa: E731
    steps = [
        (step, [compile_tree(test) for test in step.predicates], find_shortcut(step.predicates[0], compile_tree))
        if step.predicates
        else (step, [], None)
        for step in path.steps
    ]

    def follow(context: Context) -> Value:
        found = elements(origin(context)) if origin else [context.element]
        stays_in_row = path.steps[0].name == "/"
        for step, tests, shortcut in steps:
            if step.name in (".", "..", "/"):
                found = _keep(_move(found, step, context), tests, context)
                continue
            below = [_children(element, step.name, shortcut, context) for element in found]
            found = [element for siblings in below for element in _keep(siblings, tests, context)]
            stays_in_row = stays_in_row and not tests
            found = context.place.own_row(found) if stays_in_row else found
        return found

    return follow


def _move(found: list[Element], step: Step, context: Context) -> list[Element]:
    if step.name == "..":
        return list(dict.fromkeys(parent for element in found if (parent := element.parent()) is not None))
    return [context.place.document()] if step.name == "/" else found


def _children(element: Element, name: str, shortcut: Shortcut | None, context: Context) -> Sequence[Element]:
    if shortcut and name == "item" and isinstance(element, Indexed) and (text := shortcut.text(context)) is not None:
        return element.where(shortcut.column, text)
    return element.children(name)


def _keep(candidates: Sequence[Element], tests: Sequence[Closure], context: Context) -> list[Element]:
    """As in JavaRosa, only true passes: `[2]` selects nothing, and `[position() = 2]` the second."""
    kept, place = list(candidates), context.place
    for test in tests:
        place.spend(len(kept))
        kept = [element for at, element in enumerate(kept, 1) if scalar(test(Context(place, element, at))) is True]
    return kept
