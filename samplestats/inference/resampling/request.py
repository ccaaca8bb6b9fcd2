"""From the columns that the user named to a statistic on the complete rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.columns import Floats, find_level, level_text, levels, numbers
from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.kinds import LevelValue
from samplestats.distributions.words import quantile_name
from samplestats.inference.resampling import smooth
from samplestats.inference.resampling.design import Design, Labels, design_of
from samplestats.inference.resampling.quantiles import Quantile
from samplestats.inference.resampling.statistic import Statistic

USED_BY = {
    "column": ("mean", "median", "sd", "quantile", "ratio", "difference"),
    "quantile": ("quantile",),
    "denominator": ("ratio",),
    "columns": ("correlation",),
    "formula": ("slope",),
    "by": ("difference",),
    "groups": ("difference",),
}
_MOST_COEFFICIENTS = 20
_LARGEST = 1e300

Rows = NDArray[np.bool_]


@dataclass(frozen=True)
class Sample:
    statistic: Statistic
    subject: str
    """What is estimated, in words that follow "the"."""
    n: int
    n_dropped: int
    notes: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Request:
    data: pd.DataFrame
    statistic: str
    column: str | None
    quantile: float | None
    denominator: str | None
    columns: list[str] | None
    formula: str | None
    by: str | None
    groups: list[LevelValue] | None
    strata: str | None
    clusters: str | None

    def sample(self) -> Sample:
        for name, statistics in USED_BY.items():
            given = getattr(self, name) not in (None, [])
            if given and self.statistic not in statistics:
                raise InputError(name, f"is not used for a {self.statistic}. Leave it out, or choose {statistics[-1]}.")
            if not given and self.statistic in statistics and name != "groups":
                raise InputError(name, f"is missing. A {self.statistic} needs it.")
        named = [name for name in (self.strata, self.clusters) if name is not None]
        placed = np.ones(len(self.data), dtype=np.bool_)
        for name in named:
            placed &= self.data[name].notna().to_numpy()
        if self.formula is not None:
            return self._slope(self.formula, placed)
        if self.columns:
            return self._correlation(self.columns, placed)
        assert self.column is not None
        if self.by is not None:
            return self._difference(self.column, self.by, placed)
        if self.denominator is not None:
            return self._ratio(self.column, self.denominator, placed)
        return self._of_one_column(self.column, placed)

    def _of_one_column(self, column: str, placed: Rows) -> Sample:
        (x,), used = self._complete([("column", column)], placed)
        _require_variation(x, "column", column)
        design = self._design(used)
        match self.statistic:
            case "mean":
                return self._sample(smooth.mean(x, design), f"mean of {column}", used)
            case "sd":
                return self._sample(smooth.sd(x, design), f"standard deviation of {column}", used)
        level = self.quantile or 0.5
        return self._sample(Quantile.of(x, level, design), f"{quantile_name(level)} of {column}", used)

    def _ratio(self, column: str, denominator: str, placed: Rows) -> Sample:
        (top, bottom), used = self._complete([("column", column), ("denominator", denominator)], placed)
        return self._sample(smooth.ratio(top, bottom, self._design(used)), f"ratio of {column} to {denominator}", used)

    def _correlation(self, columns: list[str], placed: Rows) -> Sample:
        if len(columns) != 2 or columns[0] == columns[1]:
            raise InputError("columns", "must name two different columns.")
        (x, y), used = self._complete([("columns", name) for name in columns], placed)
        _require_variation(x, "columns", columns[0])
        _require_variation(y, "columns", columns[1])
        subject = f"correlation of {columns[0]} and {columns[1]}"
        return self._sample(smooth.correlation(x, y, self._design(used)), subject, used)

    def _difference(self, column: str, by: str, placed: Rows) -> Sample:
        codes, found = levels(self.data[by])
        pair = [find_level(level, found, column=by, parameter="groups") for level in self.groups or found[:3]]
        if len(pair) != 2 or pair[0] == pair[1]:
            raise InputError("groups", f'must name two different levels of "{by}", the reference first.')
        chosen = np.isin(codes, pair)
        (x,), used = self._complete([("column", column)], placed & chosen)
        _require_variation(x, "column", column)
        groups = Labels(by, (codes[used] == pair[1]).astype(np.intp), [found[at] for at in pair])
        names = [level_text(level) for level in groups.levels]
        notes = []
        for code, name in enumerate(names):
            if not len(own := x[groups.codes == code]):
                raise InputError("groups", f'names "{name}", which has no complete row.')
            if own.min() == own.max():
                notes.append(f"Every value in {name} is the same, so the interval holds only the other group's error.")
        statistic = smooth.difference(x, groups.codes, self._design(used, groups))
        sample = self._sample(statistic, f"difference in mean {column} ({names[1]} minus {names[0]})", used)
        return replace(sample, n_dropped=int((chosen | (codes < 0)).sum()) - sample.n, notes=notes)

    def _slope(self, formula: str, placed: Rows) -> Sample:
        from samplestats.core.model_matrix import design_matrix  # Its parser takes time to load.

        matrix = design_matrix(formula, self.data, among=placed)
        model, names = matrix.formula, matrix.names
        if not model.terms:
            raise InputError("formula", "has no column on the right of ~, so it has no slope.")
        first = ":".join(str(variable) for variable in model.terms[0])
        if sum(name.startswith(f"{first}[") and "]:" not in name for name in names) > 1:
            raise InputError("formula", f'starts with "{first}", which has several levels and so no single slope.')
        if len(names) > _MOST_COEFFICIENTS:
            raise InputError("formula", f"has {len(names)} coefficients. Use at most {_MOST_COEFFICIENTS}.")
        matrix.require_full_rank()
        terms = list(matrix.x.T)
        terms.append(terms.pop(int(model.intercept)))
        subject = f"slope of {model.response} on {names[int(model.intercept)]}"
        notes = ["This is the slope of the formula's first term, with the other terms held fixed."]
        sample = self._sample(smooth.slope(matrix.y, terms, self._design(matrix.used)), subject, matrix.used)
        return replace(sample, notes=notes if len(model.terms) > 1 else [])

    def _complete(self, named: list[tuple[str, str]], among: Rows) -> tuple[list[Floats], Rows]:
        """The named columns in the rows where none is blank, and those rows."""
        columns, used = [numbers(self.data, column, parameter) for parameter, column in named], among
        for (parameter, column), values in zip(named, columns, strict=True):
            used = used & ~np.isnan(values)
            if (rows := int(used.sum())) < 2:
                found = "only one complete row" if rows else "no complete row"
                raise InputError(parameter, f'"{column}" has {found}. Resampling needs at least two.')
            if (np.abs(values) > _LARGEST).any():
                raise InputError(parameter, f'"{column}" has values beyond {_LARGEST:g}. Use a larger unit.')
        return [values[used] for values in columns], used

    def _design(self, used: Rows, groups: Labels | None = None) -> Design:
        strata, clusters = (
            None if column is None else Labels(column, *levels(self.data[column][used]))
            for column in (self.strata, self.clusters)
        )
        return design_of(int(used.sum()), strata=strata, clusters=clusters, groups=groups)

    @staticmethod
    def _sample(statistic: Statistic, subject: str, used: Rows) -> Sample:
        return Sample(statistic, subject, n=int(used.sum()), n_dropped=int((~used).sum()))


def _require_variation(x: Floats, parameter: str, column: str) -> None:
    """Values that differ only by rounding, as 0.1 + 0.2 does from 0.3, are one value."""
    if np.ptp(x) <= 4 * np.spacing(abs(x[0])):
        raise InputError(
            parameter,
            f'"{column}" is constant: every value is {figure(x[0], 12)}. Resampling cannot show how other samples '
            "might differ. For a count of yes and no, use a Bayesian update.",
        )
