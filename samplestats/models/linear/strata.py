"""Sums of squares by error stratum. All work is done on the cells of the design, however many rows each holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats
from samplestats.core.errors import InputError
from samplestats.core.model_formula import ModelFormula, Term, Variable, as_written, term_name
from samplestats.core.model_matrix import MOST_COLUMNS, Factor, coded_columns, column_count
from samplestats.core.progress import report
from samplestats.models.linear.least_squares import ROUNDING, triangle_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WITHIN = "Within"
_MOST_FIGURES, _MOST_STEPS = 100_000_000, 20_000_000_000
_NOTHING = 1e-9
"""A column of length 1 that shrinks below this holds only rounding error."""


def crossed(codes: Sequence[Codes], rows: int) -> Codes:
    """A number for each combination that occurs."""
    cells = np.zeros(rows, dtype=np.intp)
    for each in codes:
        cells = cells * (each.max() + 1) + each
        if cells.max() > 2**31:
            cells = pd.factorize(cells)[0]
    return pd.factorize(cells)[0]


@dataclass(frozen=True)
class Stratum:
    name: str
    effects: dict[Term, tuple[int, float]]
    """The degrees of freedom and sum of squares of the terms that are tested here."""
    df: int
    sum_sq: float
    """Of the residuals."""


@dataclass(frozen=True)
class Decomposition:
    strata: list[Stratum]
    split: list[Term]
    """Terms that also bear on a stratum of larger units than their own."""
    order_matters: bool
    residuals: Floats
    """Of each row, in the last stratum that has any."""


@dataclass(frozen=True)
class _Space:
    """The model's columns and the outcome within one stratum, reduced to a triangle with the same cross-products."""

    name: str
    df: int
    projected: Floats
    terms: list[Term]
    """Of each column but the last, which is the outcome."""
    within_cells: float = 0

    @cached_property
    def _triangle(self) -> Floats:
        return triangle_of(self.projected)

    def _added(self, terms: Sequence[Term], basis: Floats) -> Floats:
        """Orthonormal columns for what the terms add to a basis."""
        wanted = set(terms)
        block = self._triangle[:, [at for at, term in enumerate(self.terms) if term in wanted]]
        for _ in range(2):
            block = block - basis @ (basis.T @ block)
        axes, sizes, _ = np.linalg.svd(block, full_matrices=False)
        return np.asarray(axes[:, sizes > _NOTHING], dtype=np.float64)

    def _effect(self, added: Floats) -> tuple[int, float]:
        return added.shape[1], float(((self._triangle[:, -1] @ added) ** 2).sum())

    def effect(self, term: Term, after: Sequence[Term]) -> tuple[int, float]:
        return self._effect(self._added([term], self._added(after, self._triangle[:, :0])))

    @cached_property
    def sequential(self) -> dict[Term, tuple[int, float]]:
        basis, effects = self._triangle[:, :0], {}
        for term in dict.fromkeys(self.terms):
            added = self._added([term], basis)
            basis, effects[term] = np.hstack([basis, added]), self._effect(added)
        return effects

    @property
    def residual_df(self) -> int:
        return self.df - sum(df for df, _ in self.sequential.values())

    @cached_property
    def residuals(self) -> Floats:
        axes, sizes, rows = np.linalg.svd(self._triangle[:, :-1], full_matrices=False)
        kept = sizes > _NOTHING
        beta = (self._triangle[:, -1] @ axes[:, kept] / sizes[kept]) @ rows[kept]
        residuals: Floats = self.projected[:, -1] - self.projected[:, :-1] @ beta
        return residuals


def decompose(model: ModelFormula, factors: dict[Variable, Factor], y: Floats, ss_type: int) -> Decomposition:
    cell = crossed([factor.codes for factor in factors.values()], len(y))
    sizes, centred = np.bincount(cell), y - y.mean()
    roots, means, row = np.sqrt(sizes), np.bincount(cell, centred) / sizes, np.empty(len(sizes), dtype=np.intp)
    row[cell] = np.arange(len(y))
    cells = {variable: Factor(factor.codes[row], factor.levels) for variable, factor in factors.items()}
    terms, x = _cell_columns(model, cells, len(sizes))
    x = x[:, 1:] * roots[:, None]
    columns = np.column_stack([x / np.maximum(np.linalg.norm(x, axis=0), 1), means * roots])
    within = centred - means[cell]
    spaces = [_Space(*part, terms[1:]) for part in _projections(model.strata, cells, sizes, columns)]
    spaces[-1] = replace(spaces[-1], within_cells=float(within @ within))
    homes = {term: [space for space in spaces if space.sequential[term][0]] for term in model.terms}
    if ss_type == 3:
        _require_every_cell(terms, homes)
    estimable = [term for term in model.terms if homes[term]]
    floor, strata, order_matters = len(y) * (ROUNDING * np.abs(y).max()) ** 2, [], False
    for space in spaces:
        effects = {}
        for term in (term for term in estimable if homes[term][-1] is space):
            report(estimable.index(term) / len(estimable), "Testing each term")
            adjusted = (
                space.sequential[term]
                if ss_type == 1
                else space.effect(term, _after(term, model.terms if ss_type == 2 else estimable, ss_type))
            )
            compared = space.effect(term, _after(term, estimable, 2)) if ss_type == 1 else space.sequential[term]
            order_matters |= abs(adjusted[1] - compared[1]) > 1e-6 * compared[1] + 1e-12 * float(centred @ centred)
            if adjusted[0]:
                effects[term] = (adjusted[0], adjusted[1] if adjusted[1] > floor else 0.0)
        left = float(space.residuals @ space.residuals) + space.within_cells
        strata.append(Stratum(space.name, effects, space.residual_df, left if left > floor else 0.0))
    last = next((at for at in reversed(range(len(strata))) if strata[at].df), -1)
    residuals = ((spaces[last].residuals / roots)[cell] + within) * bool(strata[last].sum_sq)
    return Decomposition(strata, [term for term in estimable if len(homes[term]) > 1], order_matters, residuals)


def _cell_columns(model: ModelFormula, cells: dict[Variable, Factor], count: int) -> tuple[list[Term], Floats]:
    coded = {variable: _within_its_nest(variable, model, cells) for variable in model.predictors}
    if (width := column_count(model, coded)) > MOST_COLUMNS or width * count * (len(model.strata) + 3) > _MOST_FIGURES:
        widest = max(coded, key=lambda variable: len(coded[variable].levels))
        raise InputError(
            "formula",
            f"needs {width:,} coefficients for {count:,} combinations of levels, which is too large. If {widest} names "
            f"blocks or subjects, write it as Error({as_written(widest.column)}). "
            "If it is a measurement, use Regression.",
        )
    return coded_columns(model, coded, count, sum_to_zero=True)[1:]


def _within_its_nest(variable: Variable, model: ModelFormula, cells: dict[Variable, Factor]) -> Factor:
    """A factor that occurs only inside others, as casks do in batches, is numbered afresh in each of them."""
    factor, outer = cells[variable], set.intersection(*(set(term) for term in model.terms if variable in term))
    # Of two that occur only together, neither is inside the other.
    nests = [each for each in outer if any(each in term and variable not in term for term in model.terms)]
    nest = crossed([cells[each].codes for each in nests], len(factor.codes))
    if not nests or crossed([nest, factor.codes], len(nest)).max() >= len(factor.levels):
        return factor
    codes = pd.Series(factor.codes).groupby(nest).rank(method="dense").to_numpy(np.intp) - 1
    return Factor(codes, list(range(max(codes.max() + 1, 2))))


def _after(term: Term, terms: Sequence[Term], ss_type: int) -> list[Term]:
    """What a term is adjusted for: all others, but under type 2 not those that contain it."""
    return [other for other in terms if other != term and (ss_type == 3 or not set(term) < set(other))]


def _require_every_cell(columns: list[Term], homes: dict[Term, list[_Space]]) -> None:
    for term, spaces in homes.items():
        if 0 < sum(space.sequential[term][0] for space in spaces) < columns.count(term):
            raise InputError(
                "ss_type",
                f"cannot be 3 here: {term_name(term)} has empty cells or is partly aliased with another term, so "
                "type 3 tests have no single meaning. Use type 2.",
            )


def _projections(
    strata: Sequence[Term], cells: dict[Variable, Factor], sizes: Codes, columns: Floats
) -> Iterator[tuple[str, int, Floats]]:
    """Each stratum's name, dimension and part of the columns, which are weighted by the roots of the cells' sizes.

    A stratum is what its units add to those before it. Taking out group means gives that where each earlier stratum
    lies inside it or at right angles to it, and a random column shows which. Crossed strata with gaps need a basis.
    """
    from scipy.sparse import csr_array

    roots, count = np.sqrt(sizes), len(sizes)
    left = np.column_stack([columns, np.random.default_rng(0).normal(size=count)])
    earlier: list[tuple[int, Floats]] = []
    spans: list[csr_array | Floats] = []
    for term in ((), *strata):
        unit = crossed([cells[variable].codes for variable in term], count)
        totals = np.bincount(unit, sizes)
        units, df = csr_array((roots / np.sqrt(totals)[unit], (unit, np.arange(count)))), len(totals)
        for dimension, probe in earlier:
            inside = units.T @ (units @ probe)
            if np.abs(inside - probe).max() < _NOTHING:
                df -= dimension
            elif np.abs(inside).max() > _NOTHING:
                units = _beyond(units, spans)
                df = len(units)
                break
        part = units.T @ (units @ left)
        left = left - part
        earlier.append((df, part[:, -1]))
        spans.append(units)
        if term:
            yield term_name(term), df, part[:, :-1]
    yield WITHIN, int(sizes.sum()) - sum(df for df, _ in earlier), left[:, :-1]


def _beyond(units: "csr_array", spans: Sequence["csr_array | Floats"]) -> Floats:
    """Orthonormal lines for what these units add to the earlier strata."""
    if units.shape[0] ** 2 * units.shape[1] > _MOST_STEPS:
        raise InputError(
            "formula",
            f"has crossed error strata with unequal numbers of rows in their cells, and {units.shape[0]:,} units in "
            "one, which is too many for that. Leave out the incomplete subjects, or use a Mixed model.",
        )
    report(0, "Separating the error strata")
    added = units.toarray().T
    for span in spans:
        added -= span.T @ (span @ added)
    squares, axes = np.linalg.eigh(added.T @ added)
    kept = squares > _NOTHING
    return np.asarray((added @ (axes[:, kept] / np.sqrt(squares[kept]))).T, dtype=np.float64)
