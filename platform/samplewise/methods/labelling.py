"""A coded column reaches a method as labels where it is used as categories, and as codes where it is numbers."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from samplestats.core import kinds
from samplestats.core.columns import level_text
from samplestats.core.registry import Method
from samplewise.tables import Table
from samplewise.tables.labels import in_words, words_for

_MEASURED = {"column", "columns", "trend"}
"""Parameters that take any column, but read one of numbers as numbers."""
_EITHER = {"x", "y"}
"""Parameters for which a scale with only its ends labelled is still numbers."""


def to_label(method: Method, params: Mapping[str, Any], head: Table, all_labelled: Callable[[str], bool]) -> list[str]:
    """The coded columns that are used as categories. `head` needs no rows."""
    numeric = {name for name in head.value_labels if head.frame[name].dtype.kind in "iuf"}
    # Text is categories wherever it is named, in a formula too.
    formula = str(params.get("formula", ""))
    categories, numbers = {name for name in head.value_labels if name in formula} - numeric, set[str]()
    for parameter, value in params.items():
        if isinstance(kind := method.parameters[parameter].kind, kinds.Column):
            names = head.value_labels.keys() & (value if isinstance(value, list) else [value])
            if kind.holds == "numbers":
                numbers |= names
            elif parameter in _MEASURED and not (parameter == "column" and _counts_answers(method, params)):
                numbers |= names & numeric
            elif parameter in _EITHER:
                numbers |= {name for name in names & numeric if not all_labelled(name)}
            categories |= names
    return sorted(name for name in categories - numbers if words_for(head, name))


def _counts_answers(method: Method, params: Mapping[str, Any]) -> bool:
    if method.area == "surveys":
        return params.get("statistic") in (None, "proportion")
    return method.area == "models"


def with_levels(method: Method, params: Mapping[str, Any], head: Table, labelled: list[str]) -> dict[str, Any]:
    """A level may be given by its code or by its label. Each is spelled as the method will find it."""

    def respelled(kind: kinds.Kind, value: Any, key: Any = None) -> Any:
        if isinstance(value, list):
            return [respelled(kind, each, key) for each in value]
        if isinstance(kind, kinds.Mapping) and value:
            return {respelled(kind.key, name, key): respelled(kind.value, each, name) for name, each in value.items()}
        if isinstance(kind, kinds.Level) and isinstance(column := params.get(kind.of, key), str):
            words = words_for(head, column)
            spellings = words if column in labelled else {label: code for code, label in words.items()}
            return spellings.get(level_text(value), value)
        return value

    return {name: respelled(method.parameters[name].kind, value) for name, value in params.items()}


def label_columns(frame: pd.DataFrame, names: Iterable[str], table: Table, codes: pd.DataFrame) -> None:
    """Put the labels of `codes` in the frame's columns of these names."""
    for name in names:
        if (words := in_words(table, name, codes[name])) is not None:
            frame[name] = words.cat.remove_unused_categories()


def in_labels(table: Table, *, besides: str) -> pd.DataFrame:
    """The frame for analysis, with every coded column but one in its labels."""
    frame = table.for_analysis()
    label_columns(frame, table.value_labels.keys() & set(frame) - {besides}, table, frame)
    return frame


def labelled_call(method: Method, params: Mapping[str, Any], table: Table) -> dict[str, Any]:
    """The arguments for a table that is at hand, with `data` among them."""
    frame = table.for_analysis()

    def all_labelled(name: str) -> bool:
        return words_for(table, name).keys() >= set(map(level_text, frame[name].dropna().unique().tolist()))

    labelled = to_label(method, params, table, all_labelled)
    label_columns(frame, labelled, table, frame)
    return with_levels(method, params, table, labelled) | {"data": frame}
