"""Filling blanks by chained equations: each column in turn is drawn from its regression on the others."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.arrays import rescaled
from samplestats.core.columns import Codes, Floats, numbers
from samplestats.core.errors import InputError
from samplestats.core.model_formula import ModelFormula, Variable
from samplestats.core.model_matrix import DesignMatrix, Factor, coded_columns, read_number, read_predictor

_SWEEPS = 10
_MOST_LEVELS = 20
_MOST_COEFFICIENTS = 500
_MOST_CELLS = 50_000_000


@dataclass(frozen=True)
class Filling:
    """A column: codes of `levels`, or else standard scores (of its logs, if the formula takes those)."""

    variable: Variable
    values: Floats
    blank: Codes
    levels: list[object] | None = None
    centre: float = 0
    spread: float = 1

    @property
    def width(self) -> int:
        return len(self.levels) - 1 if self.levels else 1

    @property
    def known(self) -> Floats:
        return np.delete(self.values, self.blank)

    def coded(self, values: Floats) -> Floats:
        """As predictors, one in each row."""
        return (values == np.arange(1, len(self.levels))[:, None]).astype(np.float64) if self.levels else values[None]

    def read(self, variable: Variable, values: Floats) -> Floats | Factor:
        """As a variable of the formula."""
        if self.levels:
            return Factor(values.astype(np.intp), self.levels)
        original = self.centre + self.spread * values
        with np.errstate(over="ignore"):
            if self.variable.log and not variable.log:
                original = np.exp(original)
            return original if variable.power == 1 else original**variable.power


def read_filling(
    name: str, formula: ModelFormula, data: pd.DataFrame, used: NDArray[np.bool_], categorical: Collection[str]
) -> Filling:
    known = used & data[name].notna().to_numpy()
    blank, values = np.flatnonzero(~known[used]), np.zeros(int(used.sum()))
    if not known.any() or (data[name][known] == data[name].iloc[int(known.argmax())]).all():
        raise InputError("columns", f'has "{name}", which holds fewer than two different values. Leave it out.')
    uses = [each for each in (formula.response, *formula.predictors) if each.column == name]
    variable = Variable(name, log=any(each.log for each in uses))
    numeric = any(each == formula.response or each != Variable(name) for each in uses)
    if not uses and pd.api.types.is_numeric_dtype(data[name]):
        numbers(data, name, "columns")
    value = read_number(variable, data, known) if numeric else read_predictor(variable, data, known, categorical)
    if isinstance(value, Factor):
        if len(blank) and len(value.levels) > _MOST_LEVELS:
            raise InputError(
                "columns", f'has "{name}" with {len(value.levels):,} levels. At most {_MOST_LEVELS} can be filled in.'
            )
        values[known[used]] = value.codes
        return Filling(variable, values, blank, value.levels)
    scaled, unit = rescaled(value)
    values[known[used]] = (scaled - scaled.mean()) / scaled.std()
    return Filling(variable, values, blank, None, scaled.mean() * unit, scaled.std() * unit)


@dataclass(frozen=True)
class Chain:
    formula: ModelFormula
    used: NDArray[np.bool_]
    fillings: dict[str, Filling]

    def __post_init__(self) -> None:
        width, rows = 1 + sum(each.width for each in self.fillings.values()), int(self.used.sum())
        width *= max((each.width for each in self.fillings.values() if len(each.blank)), default=1)
        if width > _MOST_COEFFICIENTS or width * rows > _MOST_CELLS:
            raise InputError(
                "columns",
                f"need {width:,} coefficients for {rows:,} rows; the limits are {_MOST_COEFFICIENTS} coefficients and "
                f"{_MOST_CELLS:,} cells. Leave out a column with many levels.",
            )

    def copies(self, count: int, rng: np.random.Generator) -> Iterator[dict[str, Floats]]:
        """Completed columns. Each copy has a chain of its own, started from known values drawn at random."""
        open_ = {name: each for name, each in self.fillings.items() if len(each.blank)}
        state = {name: each.values.copy() for name, each in self.fillings.items()}
        ends = dict(zip(state, 1 + np.cumsum([each.width for each in self.fillings.values()]), strict=True))
        x = np.vstack([np.ones(int(self.used.sum())), *(each.coded(each.values) for each in self.fillings.values())])
        own = {name: np.arange(ends[name] - each.width, ends[name]) for name, each in open_.items()}
        known = {name: each.known for name, each in open_.items()}

        def fill(name: str, values: Floats) -> None:
            state[name][open_[name].blank] = values
            x[own[name][0] : ends[name], open_[name].blank] = open_[name].coded(values)

        for _ in range(count):
            for name, filling in open_.items():
                fill(name, rng.choice(known[name], len(filling.blank)))
            for name in list(open_) * (_SWEEPS if len(open_) > 1 else 1):
                filling = open_[name]
                if filling.levels:
                    fill(name, _draw_levels(filling, np.delete(x, own[name], axis=0), rng))
                else:
                    extra = self._derived(state) if name == self.formula.response.column else []
                    fill(name, _draw_numbers(filling, np.vstack([x, *extra]) if extra else x, own[name][0], rng))
            yield state

    def design(self, state: dict[str, Floats]) -> DesignMatrix:
        response = self.formula.response
        values = {each: self.fillings[each.column].read(each, state[each.column]) for each in self.formula.predictors}
        y = self.fillings[response.column].read(response, state[response.column])
        assert not isinstance(y, Factor)
        names, terms, x = coded_columns(self.formula, values, len(y))
        return DesignMatrix(self.formula, self.used, names, x, y, None, terms, values)

    def is_derived(self, term: Sequence[Variable]) -> bool:
        """Whether a term is more than one column as it is filled in."""
        return len(term) > 1 or any(each != self.fillings[each.column].variable for each in term)

    def _derived(self, state: dict[str, Floats]) -> list[Floats]:
        """The model's interactions and powers, without which filling in the outcome would wash them out."""
        if not any(map(self.is_derived, self.formula.terms)):
            return []
        model = self.design(state)
        scaled = (
            rescaled(column)[0] for column, term in zip(model.x.T, model.terms, strict=True) if self.is_derived(term)
        )
        return [(column - column.mean()) / (column.std() or 1) for column in scaled]


def _draw_numbers(filling: Filling, x: Floats, own: int, rng: np.random.Generator) -> Floats:
    """From the posterior predictive distribution of a normal regression. Row `own` of `x` is the column itself."""
    wanted = x[:, filling.blank]
    products, others = x @ x.T - wanted @ wanted.T, np.delete(np.arange(len(x)), own)
    sizes, axes = np.linalg.eigh(products[np.ix_(others, others)])
    kept = sizes > 1e-11 * sizes[-1]
    root = axes[:, kept] / np.sqrt(sizes[kept])
    scores, rows = products[own, others] @ root, x.shape[1] - len(filling.blank)
    if rows - len(scores) < 2:
        raise InputError(
            "columns",
            f'has "{filling.variable.column}" with only {rows} values, too few to predict it from the other columns.',
        )
    sd = np.sqrt(max(products[own, own] - scores @ scores, 0) / rng.chisquare(rows - len(scores)))
    beta = np.insert(root @ (scores + sd * rng.normal(size=len(scores))), own, 0)
    drawn: Floats = beta @ wanted + sd * rng.normal(size=len(filling.blank))
    return drawn


def _draw_levels(filling: Filling, x: Floats, rng: np.random.Generator) -> Floats:
    """From a multinomial logistic regression on a Bayesian bootstrap. A slight ridge keeps its estimates finite."""
    from scipy.special import softmax

    known, outcomes, count = np.delete(x, filling.blank, axis=1), filling.coded(filling.known), filling.width
    weights, beta, ridge = rng.exponential(size=known.shape[1]), np.zeros((count, len(x))), 0.05

    def chances(at: Floats) -> Floats:
        shares: Floats = softmax(np.vstack([np.zeros(at.shape[1]), beta @ at]), axis=0)
        return shares

    for _ in range(40):
        shares = chances(known)[1:]
        spread = (shares[:, None] * (known * np.sqrt(weights))).reshape(beta.size, -1)
        curvature = ridge * np.eye(beta.size) - spread @ spread.T
        for level, share in enumerate(shares):
            block = slice(level * len(x), (level + 1) * len(x))
            curvature[block, block] += (known * (weights * share)) @ known.T
        step = np.linalg.solve(curvature, (((outcomes - shares) * weights) @ known.T - ridge * beta).ravel())
        beta += step.reshape(beta.shape) / max(np.abs(step).max() / 2, 1)
        if np.abs(step).max() < 0.02:
            break
    cumulative = np.cumsum(chances(x[:, filling.blank]), axis=0)[:-1]
    drawn: Floats = (rng.random(len(filling.blank)) > cumulative).sum(axis=0).astype(np.float64)
    return drawn
