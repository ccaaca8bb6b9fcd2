"""SPSS and Stata files, which carry labels and missing codes. They are written from memory, so columns are packed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samplestats import InputError
from samplewise.tables import Code
from surveys.exports.names import cut
from surveys.exports.plan import Column, is_number
from surveys.exports.scratch import Scratch
from surveys.questionnaire.models import Kind

MOST_CELLS = 80_000_000
_SPSS_TEXT_BYTES, _STATA_COLUMNS, _STATA_LABELLED = 32_767, 32_767, 2_147_483_620
_UNIX = date(1970, 1, 1)


@dataclass
class _Variable:
    name: str
    label: str
    values: NDArray[Any]
    labels: Mapping[Any, str] = field(default_factory=dict)
    missing: list[Any] = field(default_factory=list)
    format: str = ""


def write_spss(scratch: Scratch, path: Path) -> None:
    import pyreadstat

    variables = [_for_spss(column, cells) for column, cells in _columns(scratch, "SPSS")]
    nominal = [c.name for c in scratch.table.columns if c.kind != Kind.NUMBER or c.role == "tick"]
    measures = {each.name: "scale" for each in variables} | dict.fromkeys(nominal, "nominal")
    missing = {each.name: each.missing for each in variables if each.missing}
    _write(pyreadstat.write_sav, variables, path, missing_ranges=missing, variable_measure=measures, row_compress=True)


def write_stata(scratch: Scratch, path: Path) -> None:
    import pyreadstat

    variables = [_for_stata(column, cells) for column, cells in _columns(scratch, "Stata")]
    if len(variables) > _STATA_COLUMNS:
        raise InputError(None, f"Stata holds {_STATA_COLUMNS:,} columns. Choose CSV or Parquet.")
    missing = {each.name: each.missing for each in variables if each.missing}
    _write(pyreadstat.write_dta, variables, path, missing_user_values=missing, version=14)


def codes_of(column: Column, holds: pa.DataType) -> tuple[dict[Code, str], list[Code]]:
    """Its value labels and missing codes, as numbers if that is what it holds."""
    if column.in_words or column.kind not in (Kind.CHOICE, Kind.NUMBER):
        return {}, []
    if holds == pa.string():
        return dict[Code, str](column.labels.items()), list(column.missing)
    labels: dict[Code, str] = {_number(code): label for code, label in column.labels.items() if is_number(code)}
    return labels, sorted(_number(code) for code in column.missing if is_number(code))


def _number(code: str) -> int | float:
    return int(number) if (number := float(code)).is_integer() else number


def _columns(scratch: Scratch, program: str) -> Iterator[tuple[Column, pa.ChunkedArray]]:
    if scratch.rows * len(scratch.table.columns) > MOST_CELLS:
        raise InputError(None, f"A file for {program} can have {MOST_CELLS:,} cells. Choose fewer waves, or CSV.")
    return ((column, scratch.column(at)) for at, column in enumerate(scratch.table.columns))


def _for_spss(column: Column, cells: pa.ChunkedArray) -> _Variable:
    name, label = column.name, cut(column.label, 255)
    if cells.type == pa.date32():
        return _Variable(name, label, _days_since(date(1582, 10, 14), cells) * 86_400, format="SDATE10")
    labels, missing = codes_of(column, cells.type)
    variable = _Variable(name, label, _packed(cells), {code: cut(text, 120) for code, text in labels.items()})
    if cells.type == pa.string():
        if (pc.max(pc.binary_length(cells)).as_py() or 0) > _SPSS_TEXT_BYTES:
            raise InputError(None, f'"{name}" has a text too long for SPSS. Choose CSV, Stata or Parquet.')
        variable.missing = [code for code in missing if len(str(code).encode()) <= 8][:3]
    else:
        variable.missing = missing if len(missing) <= 3 else _as_range(missing, {*labels, *cells.unique().to_pylist()})
        variable.format = "F8.0" if cells.type == pa.int64() else "F12.4"
    return variable


def _as_range(missing: list[Any], values: set[Any]) -> list[Any]:
    """SPSS takes three missing codes, or one and a range. The range must take in no real answer."""
    answers = values - {*missing, None}
    for single, rest in ((missing[0], missing[1:]), (missing[-1], missing[:-1])):
        if not any(rest[0] < value < rest[-1] for value in answers):
            return [{"lo": rest[0], "hi": rest[-1]}, single]
    return missing[-3:]


def _for_stata(column: Column, cells: pa.ChunkedArray) -> _Variable:
    """A code that is no answer becomes `.a`, `.b` and so on, so that no mean takes it in."""
    name, label = column.name, column.label[:80]
    if cells.type == pa.date32():
        return _Variable(name, label, _days_since(date(1960, 1, 1), cells), format="%tdCCYY-NN-DD")
    if cells.type == pa.string():
        return _Variable(name, label, _packed(cells))
    labels, missing = codes_of(column, cells.type)
    letters: dict[Any, str] = dict(zip(missing, ascii_lowercase, strict=False))
    whole = {code: text for code, text in labels.items() if isinstance(code, int) and abs(code) <= _STATA_LABELLED}
    shown: dict[Code, str] = {code: text for code, text in whole.items() if code not in letters}
    shown |= {letter: f"{labels.get(code, 'No answer')} ({code})" for code, letter in letters.items()}
    values = _shared(cells.cast(pa.float64()), None, letters) if letters else _packed(cells)
    return _Variable(name, label, values, shown, list(letters.values()), "%16.0g" if cells.type == pa.int64() else "")


def _days_since(epoch: date, cells: pa.ChunkedArray) -> NDArray[np.float64]:
    return np.asarray(pc.add(cells.cast(pa.int32()), (_UNIX - epoch).days).cast(pa.float64()))


def _packed(cells: pa.ChunkedArray) -> NDArray[Any]:
    if cells.type == pa.string():
        return _shared(cells, "", {})
    small = cells.type == pa.int64() and (pc.max(pc.abs(cells)).as_py() or 0) < 2**24
    return np.asarray(cells.cast(pa.float32() if small else pa.float64()).to_numpy())


def _shared(cells: pa.ChunkedArray, blank: object, replaced: Mapping[Any, str]) -> NDArray[Any]:
    """Python objects, with one for each different value."""
    coded = cells.combine_chunks().dictionary_encode()
    values = np.array([*(replaced.get(each, each) for each in coded.dictionary.to_pylist()), blank], dtype=object)
    return np.asarray(values.take(coded.indices.fill_null(-1).to_numpy()))


def _write(write: Callable[..., None], variables: list[_Variable], path: Path, **options: object) -> None:
    write(
        pd.DataFrame(
            {each.name: pd.Series(each.values, dtype=each.values.dtype, copy=False) for each in variables}, copy=False
        ),
        path,
        column_labels=[each.label or None for each in variables],
        variable_value_labels={each.name: each.labels for each in variables if each.labels},
        variable_format={each.name: each.format for each in variables if each.format},
        **options,
    )
