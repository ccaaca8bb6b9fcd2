"""Stored answers as columns. What was not asked or not answered is blank."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from surveys.exports.plan import Column, is_number
from surveys.questionnaire.models import Kind, Question
from surveys.questionnaire.recoding import labels_of
from surveys.waves.columns import column_of

_BETWEEN_LABELS = "; "


def holds(column: Column) -> pa.DataType:
    return pa.float64() if column.kind == Kind.NUMBER else pa.string()


def answer_cells(
    columns: Sequence[Column], rows: Sequence[Mapping[str, object]], versions: NDArray[np.int64]
) -> dict[Column, pa.Array]:
    """Each row is read by the names and choices of its own version."""
    order = np.argsort(versions, kind="stable")
    parts: dict[Column, list[pa.Array]] = {column: [pa.array([], holds(column))] for column in columns}
    for version in np.unique(versions).tolist():
        own = [rows[at] for at in np.flatnonzero(versions == version).tolist()]
        for column in columns:
            if (question := column.asked.get(version)) is None:
                cells = pa.nulls(len(own), holds(column))
            elif column.role == "answer":
                # The columns that derive from an answer follow it.
                answer, given = column, [row.get(question.name) for row in own]
                stored = _stored(given, column)
                moved = column.recoded.get(version)
                codes = _replaced(stored, moved, column.kind, " ") if moved else stored
                cells = _in_words(stored, question, column.kind) if column.in_words else codes
            elif column.role == "twin":
                cells = pc.add(pc.index_in(codes, pa.array(answer.labels, pa.string())), 1).cast(pa.float64())
            elif column.role == "tick":
                cells = _ticks(codes, answer.as_written(question, labels_of(question)), column.source)
            else:
                cells = pa.array(
                    [each if isinstance(each, str) and not is_number(each) else None for each in given], pa.string()
                )
            parts[column].append(cells)
    back = np.argsort(order)
    return {column: pa.concat_arrays(each).take(back) for column, each in parts.items()}


def _stored(given: list[object], column: Column) -> pa.Array:
    if column.kind != Kind.CHOICES:
        with suppress(pa.ArrowException):  # Nearly all are of the column's type already.
            return pa.array(given, holds(column))
    return column_of(given, column.kind, ())


def _ticks(codes: pa.Array, offered: Mapping[str, str], code: str) -> pa.Array:
    if code not in offered:
        return pa.nulls(len(codes), pa.float64())
    return pc.match_substring(pc.binary_join_element_wise("", codes, "", " "), f" {code} ").cast(pa.float64())


def _in_words(codes: pa.Array, question: Question, kind: Kind) -> pa.Array:
    """A label that several choices share is followed by the code."""
    uses = Counter(labels_of(question).values())
    labels = {code: f"{text} ({code})" if uses[text] > 1 else text for code, text in labels_of(question).items()}
    return _replaced(codes, labels, kind, _BETWEEN_LABELS)


def _replaced(codes: pa.Array, texts: Mapping[str, str], kind: Kind, between: str) -> pa.Array:
    coded = codes.dictionary_encode()
    picks = (text.split() if kind == Kind.CHOICES else [text] for text in coded.dictionary.to_pylist())
    words = [between.join(texts.get(code, code) for code in pick) for pick in picks]
    return pa.array(words, pa.string()).take(coded.indices)
