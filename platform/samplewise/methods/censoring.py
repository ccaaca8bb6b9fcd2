"""Seeing to it that no method takes a limit for a value, on the site and from the command alike."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from samplestats import InputError
from samplestats.core import kinds
from samplestats.core.registry import Method
from samplestats.inference.fitting.status import Status
from samplewise.tables.censored import Marks
from samplewise.tables.notes import listed

_FOR_A_LOOK = {"describe", "plot_columns"}
_MOST_ASKED_ABOUT = 4


class OpenStatus(InputError):
    """Asks which rows have not failed yet."""

    def __init__(self, statuses: Sequence[Status]) -> None:
        self.statuses = statuses[:_MOST_ASKED_ABOUT]
        first, others = statuses[0], [each.column for each in self.statuses[1:]]
        which = f"that seems to be {listed(first.marks)}" if first.marks else f"it has {listed(first.levels)}"
        rivals = f" Or is the status among {listed(others)}?" if others else ""
        super().__init__(
            None,
            f'Which value of "{first.column}" means "not failed yet"? Give the column as right_censored and the value '
            f"as censored_values: {which}.{rivals} If no value is censored, say so with all_exact.",
        )
        self.args = (self.statuses,)  # What pickle and copy call the class with.


def may_overlook_status(method: Method, params: Mapping[str, Any]) -> bool:
    answered = params.get("censored_values") or params.get("all_exact")
    return "right_censored" in method.parameters and bool(params.get("column")) and not answered


def ask_about(statuses: Iterable[Status], params: Mapping[str, Any]) -> None:
    """Refuses a call that leaves out the column's status, or would read it the wrong way round."""
    if right := params.get("right_censored"):
        doubts = [each for each in statuses if each.column == right and each.contradicts(None)]
    else:
        doubts = [each for each in statuses if each.column != params.get("left_censored")]
    if doubts:
        raise OpenStatus(doubts)


@dataclass(frozen=True)
class Marked:
    params: dict[str, Any]
    notes: list[str]


def with_marks(method: Method, given: Mapping[str, Any], marked: Iterable[Marks], columns: Collection[str]) -> Marked:
    """The parameters with the marks of censored columns added. A method that cannot use them is refused."""
    params, notes = dict(given), []
    for marks in marked:
        if (parameter := _naming(method, given, marks.column)) is None:
            continue
        if parameter == "column" and "right_censored" in method.parameters:
            own = {"right_censored": marks.higher} | ({"left_censored": marks.lower} if marks.lower in columns else {})
            params = own | params
            notes += [
                f'"{params[name]}" was used in place of "{mark}", so other limits count as exact values.'
                for name, mark in own.items()
                if params[name] != mark
            ]
        elif method.name in _FOR_A_LOOK:
            notes.append(f'"{marks.column}" has censored values, which stand here at their limits.')
        elif (method.name, parameter) != ("survival", "time") or marks.lower in columns:
            raise InputError(
                parameter,
                f'names "{marks.column}", whose censored values this method would take as exact. Fit a distribution '
                "allows for them. To use the limits as values, add a copy of the column without their signs: on the "
                "site, by formula.",
            )
    return Marked(params, notes)


def _naming(method: Method, given: Mapping[str, Any], column: str) -> str | None:
    """The first parameter that names the column."""
    for name, value in given.items():
        kind = method.parameters[name].kind if name in method.parameters else None
        texts = [str(each) for each in (value if isinstance(value, list) else [value])]
        if isinstance(kind, kinds.Formula):
            texts = [quoted or plain for quoted, plain in re.findall(r"`([^`]+)`|([\w.]+)", " ".join(texts))]
        if isinstance(kind, kinds.Column | kinds.Formula) and column in texts:
            return name
    return None
