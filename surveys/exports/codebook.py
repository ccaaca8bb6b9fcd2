"""What each column of an export means."""

from collections.abc import Iterator, Sequence

import pandas as pd

from surveys.exports.plan import Column, Table, meanings
from surveys.questionnaire.recoding import labels_of

HEADERS = ["table", "column", "question", "type", "label", "code", "code_label", "missing", "versions"]


def codebook(tables: Sequence[Table]) -> pd.DataFrame:
    """A line for each wording of a column, and for each of its codes, with the versions in which it holds."""
    lines = [
        (table.name, column.name, *line) for table in tables for column in table.columns for line in _lines(column)
    ]
    return pd.DataFrame([[cell or None for cell in line] for line in lines], columns=HEADERS, dtype="str")


def _lines(column: Column) -> Iterator[tuple[str, ...]]:
    kind = column.kind.label
    if not column.asked:
        yield "", kind, column.label, "", "", "", ""
    versions: dict[tuple[str, ...], list[str]] = {}
    for question in column.asked.values():
        labels, missing = (
            column.as_written(question, labels_of(question)),
            column.as_written(question, meanings(question)),
        )
        if column.role == "answer":
            lines = [(question.label, "", "", "")]
            lines += [("", code, labels.get(code, ""), missing.get(code, "")) for code in labels | missing]
        elif column.role == "tick" and column.source not in labels:
            continue
        else:
            lines = [(column.label, "", "", ""), *(("", code, label, "") for code, label in column.labels.items())]
        for line in lines:
            versions.setdefault((question.name, kind, *line), []).insert(0, str(question.version.number))
    for found in sorted(versions, key=lambda each: bool(each[3])):
        yield *found, ", ".join(versions[found])
