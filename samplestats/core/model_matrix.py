"""The design matrix of a model formula, with the library's names for its columns."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.columns import Codes, Floats, filled, level_text, levels, numbers, with_own_type
from samplestats.core.errors import InputError
from samplestats.core.model_formula import ModelFormula, Term, Variable, parse_formula
from samplestats.core.parameters import suggest

MOST_COLUMNS = 500
_MOST_CELLS = 100_000_000


@dataclass(frozen=True)
class Factor:
    codes: Codes
    levels: list[Any]


Values = Mapping[Variable, Floats | Factor]


@dataclass(frozen=True)
class DesignMatrix:
    formula: ModelFormula
    used: NDArray[np.bool_]
    """Which rows of the data have no blank in the formula's columns. `x` and `y` hold only those."""
    names: list[str]
    """`Intercept`, `x`, `log(x)`, `I(x^2)`, `group[level]` or `group[level]:x`, for each column of `x`."""
    x: Floats
    y: Floats
    response_levels: list[Any] | None
    """The two levels that `y` codes as 0 and 1, where the response was read as binary."""
    terms: list[Term]
    """The term that each column of `x` belongs to. That of the intercept is empty."""
    values: Values
    """The predictors that `x` is made from."""

    def require_full_rank(self) -> None:
        """Refuse a model whose coefficients the data cannot tell apart."""
        rows, columns = self.x.shape
        if rows < columns:
            raise InputError(
                "formula",
                f"has {columns} coefficients and only {rows} complete rows, so they are collinear. Use fewer terms.",
            )
        peaks = np.abs(self.x).max(axis=0)
        scaled = self.x / np.where(peaks > 0, peaks, 1)
        left_over = np.abs(np.diagonal(np.linalg.qr(scaled, mode="r")))
        if (redundant := left_over <= 1e-10 * np.linalg.norm(scaled, axis=0)).any():
            name = self.names[int(redundant.argmax())]
            raise InputError("formula", f'has collinear terms: "{name}" follows from those before it. Remove one.')


def design_matrix(
    formula: str | ModelFormula,
    data: pd.DataFrame,
    categorical: Collection[str] = (),
    *,
    binary: bool = False,
    among: NDArray[np.bool_] | None = None,
) -> DesignMatrix:
    """The model's matrix over the complete rows, or over the complete ones `among` some.

    Text columns and those in `categorical` get an indicator for each level but the first. A `binary` response
    is 0 or 1, or has two levels of which the later is the event.
    """
    model = parse_formula(formula) if isinstance(formula, str) else formula
    used = complete_rows(model, data, among)
    values = {variable: read_predictor(variable, data, used, categorical) for variable in model.predictors}
    names, terms, x = coded_columns(model, values, int(np.count_nonzero(used)))
    if binary:
        return DesignMatrix(model, used, names, x, *_binary(model.response, data, used), terms, values)
    return DesignMatrix(model, used, names, x, read_number(model.response, data, used), None, terms, values)


def require_columns(model: ModelFormula, data: pd.DataFrame) -> None:
    for column in model.columns:
        if column not in data.columns:
            raise InputError("formula", f'names "{column}", which is not a column. {suggest(column, data.columns)}')


def complete_rows(model: ModelFormula, data: pd.DataFrame, among: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
    require_columns(model, data)
    used = filled(data, model.columns) if among is None else filled(data, model.columns) & among
    if not used.any():
        raise InputError("formula", "has no row with a value in every one of its columns.")
    return used


def column_count(model: ModelFormula, values: Values) -> int:
    return model.intercept + sum(math.prod(map(len, coding.values())) for _, coding in _codings(model, values))


def coded_columns(
    model: ModelFormula, values: Values, rows: int, *, sum_to_zero: bool = False
) -> tuple[list[str], list[Term], Floats]:
    """The names, terms and matrix of the model's columns. With `sum_to_zero`, a first level is coded -1, not 0."""
    width = column_count(model, values)
    if width > MOST_COLUMNS or width * rows > _MOST_CELLS:
        raise InputError(
            "formula",
            f"needs {width:,} coefficients for {rows:,} rows; the limits are {MOST_COLUMNS} coefficients and "
            f"{_MOST_CELLS:,} cells. Leave out a column with many levels, or check that numbers were not read as text.",
        )
    names = ["Intercept"] if model.intercept else []
    terms: list[Term] = [()] * len(names)
    x = np.empty((rows, width), order="F")
    x[:, : len(names)] = 1
    with np.errstate(over="ignore", invalid="ignore"):
        for term, coding in _codings(model, values):
            for parts in product(*(_columns(variable, values[variable], coding, sum_to_zero) for variable in term)):
                x[:, len(names)] = reduce(np.multiply, (column for _, column in parts))
                names.append(":".join(name for name, _ in parts))
                terms.append(term)
    return names, terms, _finite(x)


def _finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise InputError("formula", "gives numbers too large to work with. Rescale its columns.")
    return values


def read_number(variable: Variable, data: pd.DataFrame, used: NDArray[np.bool_]) -> Floats:
    values = numbers(data, variable.column, "formula")
    if variable.log and (wrong := used & (values <= 0)).any():
        row = int(wrong.argmax())
        raise InputError(
            "formula", f"takes {variable}, but row {row + 1} has {values[row]:g}. A log needs more than 0."
        )
    values = values if used.all() else values[used]
    if variable.power == 1:
        return np.log(values) if variable.log else values
    with np.errstate(over="ignore"):
        return _finite(values**variable.power)


def read_predictor(
    variable: Variable, data: pd.DataFrame, used: NDArray[np.bool_], categorical: Collection[str]
) -> Floats | Factor:
    series = with_own_type(data[variable.column])
    holds_numbers = pd.api.types.is_numeric_dtype(series) and series.dtype.kind != "b"
    if variable != Variable(variable.column) or (holds_numbers and variable.column not in categorical):
        return read_number(variable, data, used)
    factor = Factor(*levels(series, used))
    if len(factor.levels) < 2:
        raise InputError("formula", f'uses "{variable}", which has one level in the complete rows. Leave it out.')
    if series.dtype.kind == "M" and len(factor.levels) == len(factor.codes):
        raise InputError(
            "formula",
            f'uses "{variable}", whose every date would be a category of one row. For a trend, use the days since a '
            f'start: on the site, add a column by the formula {variable} - "{factor.levels[0]:%Y-%m-%d}".',
        )
    return factor


def _binary(variable: Variable, data: pd.DataFrame, used: NDArray[np.bool_]) -> tuple[Floats, list[Any]]:
    if variable != Variable(variable.column):
        raise InputError("formula", f"has {variable} as its outcome. A yes-or-no outcome must be a plain column.")
    codes, found = levels(data[variable.column], used)
    if len(found) != 2:
        raise InputError("formula", f'needs an outcome with two levels, but "{variable}" has {len(found):,}.')
    return codes.astype(np.float64), found


def _codings(model: ModelFormula, values: Values) -> Iterator[tuple[Term, dict[Variable, range]]]:
    """Each term with the levels its factors keep: all, unless an earlier term spans the term without that factor.

    A term spans itself less any of its factors, so a factor with all of its levels stands in for the intercept.
    """
    factors = {variable: value for variable, value in values.items() if isinstance(value, Factor)}
    earlier: list[set[Variable]] = [set()] if model.intercept else []
    for term in model.terms:
        coding = {}
        for variable in filter(factors.__contains__, term):
            rest = set(term) - {variable}
            spanned = any(rest <= other and other - rest <= factors.keys() for other in earlier)
            coding[variable] = range(int(spanned), len(factors[variable].levels))
        earlier.append(set(term))
        yield term, coding


def _columns(
    variable: Variable, value: Floats | Factor, coding: dict[Variable, range], sum_to_zero: bool
) -> Sequence[tuple[str, NDArray[Any]]]:
    if not isinstance(value, Factor):
        return [(str(variable), value)]
    columns = [(f"{variable}[{level_text(value.levels[at])}]", value.codes == at) for at in coding[variable]]
    if sum_to_zero and coding[variable].start:
        return [(name, column.astype(np.int8) - (value.codes == 0)) for name, column in columns]
    return columns
