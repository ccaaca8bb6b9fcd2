"""A formula worked out on random inputs, a block of draws at a time."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samplestats.core import progress
from samplestats.core.arithmetic import Expression, parse_expression
from samplestats.core.columns import Floats, numbers
from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.distributions.family import Family
from samplestats.inference.monte_carlo.sources import read_distribution

_BLOCK = 16_000
_LARGEST = 1e300


@dataclass(frozen=True)
class Experiment:
    formula: Expression
    variables: Mapping[str, Family]
    """Those that the formula uses."""
    columns: Mapping[str, Floats]
    """The formula's other names, on the rows where none of them is blank."""
    n_dropped: int

    @classmethod
    def read(cls, formula: str, variables: Mapping[str, str], data: pd.DataFrame | None) -> "Experiment":
        expression = parse_expression(formula)
        known = [*variables, *([] if data is None else (name for name in data.columns if isinstance(name, str)))]
        if not known:
            raise InputError("variables", "is missing. Give each name in the formula a distribution, or choose data.")
        expression.require_names(known, what="a variable" if data is None else "a variable or a column")
        if not expression.names:
            raise InputError("formula", "uses no variable, so there is nothing to simulate.")
        distributions = {name: _variable(name, text) for name, text in variables.items()}
        used = {name: distributions[name] for name in expression.names if name in variables}
        if data is None or len(used) == len(expression.names):
            return cls(expression, used, {}, 0)
        columns = {name: numbers(data, name, "formula") for name in expression.names if name not in used}
        if not (whole := ~np.isnan(list(columns.values())).any(axis=0)).any():
            raise InputError("data", f"has no row with a value in {' and '.join(columns)}.")
        return cls(expression, used, {name: each[whole] for name, each in columns.items()}, int((~whole).sum()))

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def run(self, draws: int, seed: int) -> tuple[Floats, pd.DataFrame]:
        """The outcomes, and the inputs of the first block of them."""
        # With a stream each, a change to one variable leaves the draws of the others as they were.
        streams = {name: np.random.default_rng([seed, 1, *name.encode()]) for name in self.variables}
        row_stream = np.random.default_rng(seed)
        outcomes, first = np.empty(draws), pd.DataFrame()
        for start in range(0, draws, _BLOCK):
            progress.report(start / draws, "Drawing")
            size = min(_BLOCK, draws - start)
            drawn = {name: each.draw(streams[name], size) for name, each in self.variables.items()}
            if self.columns:
                rows = row_stream.integers(self.rows, size=size)
                drawn |= {name: each[rows] for name, each in self.columns.items()}
            outcomes[start : start + size] = block = self.formula(drawn)
            if not (usable := np.abs(block) < _LARGEST).all():
                inputs = ", ".join(f"{name} = {figure(each[usable.argmin()])}" for name, each in drawn.items())
                raise InputError(
                    "formula",
                    f"is undefined or too large for some draws, such as {inputs[:200]}. "
                    "Choose distributions that keep to its range, or bound a value as in max(x, 0).",
                )
            first = first if start else pd.DataFrame(drawn)
        return outcomes, first


def _variable(name: str, text: str) -> Family:
    try:
        return read_distribution(text, "variables")
    except InputError as error:
        raise InputError("variables", f"for {name} {error.problem}") from None


def influence(inputs: pd.DataFrame, outcomes: Floats) -> pd.DataFrame:
    """Each input's rank correlation with the outcome, the strongest first."""
    ranks, outcome = inputs.rank(), pd.Series(outcomes[: len(inputs)]).rank()
    with np.errstate(all="ignore"):
        found = {name: np.corrcoef(ranks[name], outcome)[0, 1] for name in ranks}
    table = pd.DataFrame(found.items(), columns=["variable", "correlation"])
    return table.sort_values("correlation", key=abs, ascending=False, ignore_index=True)
