"""An additive model: ordinary terms beside smooth curves."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats, find_level
from samplestats.core.errors import InputError
from samplestats.core.kinds import LevelValue
from samplestats.core.model_formula import ModelFormula, Variable
from samplestats.core.model_matrix import DesignMatrix, Factor, coded_columns, complete_rows, design_matrix, read_number
from samplestats.models.linear.least_squares import Basis, require_variation, residual_df
from samplestats.models.linear.splines import PenalisedFit, Spline, fit_penalised

_MOST_SMOOTHS = 10
_MOST_CELLS = 60_000_000

Place = Mapping[str, LevelValue]


@dataclass(frozen=True)
class Smooth:
    variable: Variable
    x: Floats
    spline: Spline
    columns: slice

    @property
    def name(self) -> str:
        return f"s({self.variable})"


@dataclass(frozen=True)
class Additive:
    model: DesignMatrix
    """The ordinary terms, whose columns are fitted divided by `units`."""
    units: Floats
    smooths: list[Smooth]
    fit: PenalisedFit

    def coefficients(self) -> tuple[Floats, Floats]:
        estimate, se = self.fit.at(np.eye(len(self.units)), slice(len(self.units)))
        return estimate / self.units, se / self.units

    def curve(self, smooth: Smooth, x: Floats) -> tuple[Floats, Floats]:
        return self.fit.at(smooth.spline.columns(x), smooth.columns)

    def read(self, places: Sequence[Place]) -> pd.DataFrame:
        """The predictors' columns at the places, as numbers and as the data's own levels."""
        values, columns = self.model.values, {}
        for name in self.model.formula.columns[1:]:
            if missing := [at for at, place in enumerate(places, 1) if name not in place]:
                raise InputError("predict_at", f'has no "{name}" in row {missing[0]}. Give every column of the model.')
            given, factor = [place[name] for place in places], values.get(Variable(name))
            if isinstance(factor, Factor):
                found = [find_level(each, factor.levels, column=name, parameter="predict_at") for each in given]
                given = [factor.levels[at] for at in found]
            columns[name] = pd.Series(given, dtype=object)
        return pd.DataFrame(columns)

    def predict(self, places: pd.DataFrame) -> tuple[Floats, Floats]:
        values: dict[Variable, Floats | Factor] = {}
        for variable, value in self.model.values.items():
            if isinstance(value, Factor):
                codes = [value.levels.index(level) for level in places[variable.column]]
                values[variable] = Factor(np.array(codes, dtype=np.intp), value.levels)
            else:
                values[variable] = number_at(variable, places)
        ordinary = coded_columns(self.model.formula, values, len(places))[2] / self.units
        curves = [smooth.spline.columns(number_at(smooth.variable, places)) for smooth in self.smooths]
        return self.fit.at(np.hstack([ordinary, *curves]))


def number_at(variable: Variable, places: pd.DataFrame) -> Floats:
    try:
        return read_number(variable, places, np.ones(len(places), dtype=bool))
    except InputError as error:
        raise InputError("predict_at", error.problem) from None


def fit_additive(formula: ModelFormula, data: pd.DataFrame, categorical: Collection[str]) -> Additive:
    if not 0 < len(formula.smooths) <= _MOST_SMOOTHS or not formula.intercept:
        raise InputError("formula", f"needs 1 to {_MOST_SMOOTHS} smooth terms such as s(x), and no 0 or - 1.")
    for variable in formula.smooths:
        if (variable,) in formula.terms:
            raise InputError("formula", f"has both {variable} and s({variable}), which are collinear. Keep one.")
    rows = int(complete_rows(formula, data).sum())
    if rows * len(formula.smooths) * 20 > _MOST_CELLS:
        most = _MOST_CELLS // 20
        raise InputError("formula", f"is too large: its rows times its smooth terms may be at most {most:,}.")
    model = design_matrix(formula, data, categorical)
    require_variation(model.y, formula)
    units = np.abs(model.x).max(axis=0)
    blocks, smooths = [model.x / np.where(units > 0, units, 1)], []
    for variable in formula.smooths:
        x, start = read_number(variable, data, model.used), sum(block.shape[1] for block in blocks)
        spline, columns = Spline.of(variable, x)
        blocks.append(columns)
        smooths.append(Smooth(variable, x, spline, slice(start, start + columns.shape[1])))
    # Penalties pin the curves down, but not the straight lines among them.
    straight = np.hstack([blocks[0], *(block[:, :1] for block in blocks[1:])])
    unpenalised = replace(model, x=straight, names=[*model.names, *(smooth.name for smooth in smooths)])
    residual_df(unpenalised)
    Basis.of(unpenalised)
    return Additive(
        model, units, smooths, fit_penalised(np.hstack(blocks), model.y, [each.columns for each in smooths])
    )
