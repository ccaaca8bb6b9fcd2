"""What stands under a formula's field: the columns to use, and for a model how to write one."""

from collections.abc import Sequence
from dataclasses import dataclass

from samplestats.core import kinds
from samplestats.core.model_formula import as_written
from samplewise.uploads.summary import ColumnSummary

_MOST_NAMES = 500
_FEW_LEVELS = 12
_SIGNS = {
    "y ~ a + b": "y depends on a and on b",
    "y ~ a * b": "and the effect of a may differ with b",
    "log(y) ~ a": "effects multiply, instead of adding up",
}


@dataclass(frozen=True)
class FormulaHelp:
    names: list[tuple[str, str]]
    """Each column as it must be typed, with its label."""
    example: str
    """On the data's own columns."""
    signs: dict[str, str]


def formula_help(kind: kinds.Kind, columns: Sequence[ColumnSummary], *, is_model: bool) -> FormulaHelp | None:
    if not (isinstance(kind, kinds.Formula) and columns and "~" in kind.example):
        return None
    usable = [column for column in columns if column["kind"] != "date" and "`" not in column["name"]]
    names = [(as_written(column["name"]), column["label"]) for column in usable[:_MOST_NAMES]]
    if not is_model or kind.example.startswith("~"):
        return FormulaHelp(names, "", {})
    return FormulaHelp(names, _example(kind.example, usable), _SIGNS)


def _example(declared: str, columns: Sequence[ColumnSummary]) -> str:
    """The last measurement as the outcome. It shows how a model is spelled, not which one is right."""
    few = [each["name"] for each in columns if _has_few_levels(each)]
    measured = [each["name"] for each in columns if each["kind"] == "number" and not _has_few_levels(each)]
    if not (measured and few) or "(" in declared:
        return ""
    return f"{as_written(measured[-1])} ~ {' + '.join(map(as_written, few[:2]))}"


def _has_few_levels(column: ColumnSummary) -> bool:
    return 1 < len(column["levels"] or ()) <= _FEW_LEVELS
