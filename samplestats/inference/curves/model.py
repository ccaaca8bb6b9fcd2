"""A curve from a formula, with noise around it and a prior for each of its parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from samplestats.core.arithmetic import Expression, parse_equation
from samplestats.core.columns import Codes, Floats, numbers
from samplestats.core.errors import InputError
from samplestats.core.parameters import suggest
from samplestats.distributions.accurate import LOG_ROOT_TWO_PI
from samplestats.distributions.family import Family, Real
from samplestats.distributions.positive import Lognormal
from samplestats.distributions.unbounded import Normal
from samplestats.inference.curves.logarithm import log_of
from samplestats.inference.mcmc.prior import Prior, read_prior
from samplestats.inference.mcmc.span import POSITIVE, Span
from samplestats.inference.mcmc.target import Values

NOISE = "sd"
WORDS = {NOISE: "Noise (sd)"}
_MOST_PARAMETERS = 12
_MOST_ROWS = 200_000


@dataclass(frozen=True)
class CurveModel:
    response: str
    expression: Expression
    logged: bool
    """Whether the noise is added to the logarithm."""
    y: Floats
    predictors: Mapping[str, Floats]
    priors: Mapping[str, Prior]

    @classmethod
    def read(cls, data: pd.DataFrame, formula: str, priors: Mapping[str, str], *, logged: bool) -> "CurveModel":
        response, expression = parse_equation(formula)
        parameters = _parameters(response, expression, data, priors)
        columns = {name: numbers(data, name, "formula") for name in expression.names if name not in parameters}
        y = numbers(data, response, "formula")
        used = ~np.isnan([y, *columns.values()]).any(axis=0)
        if not used.any():
            raise InputError("formula", "has no row with a value in every one of its columns.")
        if used.sum() > _MOST_ROWS:
            raise InputError("data", f"has {used.sum():,} rows. Fit a curve to a random {_MOST_ROWS:,} or fewer.")
        if logged and (wrong := used & (y <= 0)).any():
            found = f'"{response}" is {y[wrong.argmax()]:g} in row {wrong.argmax() + 1}'
            raise InputError("errors", f"is lognormal, which needs positive values, but {found}.")
        read = {name: read_prior(priors[name], name, Span()) for name in parameters}
        read[NOISE] = read_prior(priors[NOISE], NOISE, POSITIVE)
        return cls(response, expression, logged, y[used], {name: x[used] for name, x in columns.items()}, read)

    @cached_property
    def outcome(self) -> Floats:
        """The response on the scale that the noise is added on."""
        return np.log(self.y) if self.logged else self.y

    @cached_property
    def _constant(self) -> float:
        return -len(self.y) * float(LOG_ROOT_TWO_PI) - (float(self.outcome.sum()) if self.logged else 0)

    def rows(self, rows: Codes) -> "CurveModel":
        return replace(self, y=self.y[rows], predictors={name: x[rows] for name, x in self.predictors.items()})

    def centre(self, values: Values, at: Mapping[str, Real] | None = None) -> Floats:
        """The curve on the scale of `outcome`, with a row for each draw, at the data or `at` other predictors."""
        given = {**values, **(self.predictors if at is None else at)}
        return log_of(self.expression, given) if self.logged else self.expression(given)

    def member(self, centre: Floats, values: Values) -> Family:
        return (Lognormal if self.logged else Normal).of(centre, values[NOISE])

    def log_likelihood(self, values: Values) -> Floats:
        sd = values[NOISE]
        residuals = (self.outcome - self.centre(values)) * (1 / sd)
        squares = np.einsum("ij,ij->i", residuals, residuals)
        return np.asarray(self._constant - len(self.y) * np.log(sd[:, 0]) - squares / 2)


def _parameters(response: str, expression: Expression, data: pd.DataFrame, priors: Mapping[str, str]) -> list[str]:
    """The formula's names that have a prior. The others must be columns."""
    if response not in data.columns:
        raise InputError("formula", f'names "{response}", which is not a column. {suggest(response, data.columns)}')
    if response in expression.names:
        raise InputError("formula", f'has "{response}" on both sides of ~. Remove it from the right.')
    if NOISE in expression.names:
        raise InputError("formula", f'uses "{NOISE}", which is the name of the noise. Rename it.')
    expression.require_names([*priors, *data.columns], what="a column and has no prior")
    for name in priors:
        if name != NOISE and name not in expression.names:
            raise InputError("priors", f'has "{name}", which is not in the formula. {suggest(name, expression.names)}')
    if NOISE not in priors:
        raise InputError("priors", f"lacks {NOISE}, the noise around the curve. Add one, such as exponential(rate=10).")
    if not 1 < len(priors) <= _MOST_PARAMETERS + 1:
        raise InputError("formula", f"has {len(priors) - 1} parameters. Use from 1 to {_MOST_PARAMETERS}.")
    return [name for name in expression.names if name in priors]
