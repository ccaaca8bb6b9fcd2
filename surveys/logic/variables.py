"""The variables that a form's answers documents can hold."""

from dataclasses import dataclass

from surveys.logic.document import Choice, Missing, Text
from surveys.logic.expressions.functions import NUMERIC
from surveys.logic.expressions.syntax import Call, Chain, Constant, Reference, Tree
from surveys.logic.form.compiled import Form
from surveys.logic.form.nodes import METADATA, Kind, Node


@dataclass(frozen=True)
class Variable:
    name: str
    """Its key in an answers document."""
    kind: Kind
    """How it is stored. A calculation is text."""
    type: str
    """Its XLSForm type."""
    label: Text
    choices: list[Choice]
    missing: dict[str, Missing]
    """The codes, chosen or typed, that mean "don't know", "refused" or "not applicable"."""
    repeats: tuple[str, ...]
    """The repeats that it lies in, outermost first."""
    numeric: bool
    """Whether it is a number, or a calculation whose text is one. That text can be `Infinity`."""
    metadata: bool


def variables(form: Form) -> list[Variable]:
    """In the order of the form. Groups, repeats and notes are not variables."""
    numeric: set[str] = set()
    found = []
    for node in form.nodes:
        if not node.stored or node.kind == "repeat":
            continue
        formula = node.calculation or node.on_trigger
        calculates_number = node.kind == "text" and formula is not None and _is_number(formula.tree, numeric)
        if is_numeric := node.kind in ("integer", "decimal") or calculates_number:
            numeric.add(node.name)
        question, choices = node.question, _choices(node)
        found.append(
            Variable(
                name=node.key,
                kind=node.kind,
                type=question.type,
                label=question.label,
                choices=choices,
                missing=question.missing | {choice.name: choice.missing for choice in choices if choice.missing},
                repeats=tuple(repeat.key for repeat in node.repeats),
                numeric=is_numeric,
                metadata=question.type in METADATA,
            )
        )
    return found


def _choices(node: Node) -> list[Choice]:
    source = node.source
    if not (source and source.table):
        return []
    by_code: dict[str, Choice] = {}
    for row in source.table.rows:
        code = row.cells.get(source.code_column, "")
        by_code.setdefault(code, row.choice or Choice(name=code, label={"": row.cells.get(source.label_column, code)}))
    return list(by_code.values())


def _is_number(tree: Tree, numeric: set[str]) -> bool:
    match tree:
        case Constant(value):
            return isinstance(value, float) or value == ""
        case Reference(name):
            return name in numeric
        case Call("if", (_, *results)) | Call("coalesce" | "once", (*results,)):
            return all(_is_number(result, numeric) for result in results)
        case Call("indexed-repeat", (question, *_)):
            return _is_number(question, numeric)
        case Call(name):
            return name in NUMERIC or name in ("position", "random")
    return isinstance(tree, Chain)
