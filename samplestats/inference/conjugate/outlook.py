"""What a conjugate posterior says about data still to come, without random numbers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from samplestats.core.columns import Floats
from samplestats.distributions.counts import Binomial
from samplestats.distributions.family import Family, Parametric, Real
from samplestats.distributions.joint import NormalInverseGamma
from samplestats.distributions.notation import write
from samplestats.distributions.positive import InverseGamma
from samplestats.distributions.unbounded import Normal
from samplestats.inference.conjugate.beta_binomial import BetaBinomial
from samplestats.inference.conjugate.evidence import Evidence

_DRAWS = 4_000
_SCORES = np.linspace(-8, 8, 2_001)
_WEIGHTS = special.softmax(-(_SCORES**2) / 2)


@dataclass(frozen=True)
class Outlook:
    """Of the total or the mean of `future` observations, where there is one unknown and they rise with it."""

    evidence: Evidence[Any]
    posterior: Parametric
    future: int
    predictive: Family

    def tables(
        self, levels: Sequence[float] | None, thresholds: Sequence[float] | None, confidence: float
    ) -> dict[str, pd.DataFrame]:
        """`quantiles` and `exceedances`, where they were asked for."""
        credible, found = np.array([[0.5], [(1 - confidence) / 2], [(1 + confidence) / 2]]), {}
        if levels:
            found["quantiles"] = pd.DataFrame({"probability": levels, **_columns(self._quantiles(levels, credible))})
        if thresholds:
            chances = {"threshold": thresholds, "predictive": self.predictive.survival(thresholds)}
            found["exceedances"] = pd.DataFrame(chances | _columns(self._shares(thresholds, credible)))
        return found

    def draws(self) -> pd.DataFrame:
        """Evenly spread points of the posterior, each with a new value."""
        first, second, last = map(_halton, (2, 3, 5))
        unknowns = self._unknowns(first, second)
        return pd.DataFrame({**unknowns, "prediction": self.evidence.outcome(unknowns, self.future).quantile(last)})

    def notation(self) -> str | None:
        """The predictive distribution, if the notation has its family."""
        if not isinstance(self.predictive, BetaBinomial):
            return write(self.predictive)
        return write(Binomial(1, self.predictive.moments()[0])) if self.future == 1 else None

    def _unknowns(self, first: Floats, second: Floats) -> Mapping[str, Real]:
        """The posterior's points at these cumulative probabilities, of which one unknown needs only the first."""
        return {name: belief.quantile(first) for name, belief in self.evidence.unknowns(self.posterior).items()}

    def _quantiles(self, levels: Sequence[float], credible: Floats) -> Real:
        return self.evidence.outcome(self._unknowns(credible, credible), self.future).quantile(levels)

    def _shares(self, thresholds: Sequence[float], credible: Floats) -> Real:
        return self.evidence.outcome(self._unknowns(credible, credible), self.future).survival(thresholds)


@dataclass(frozen=True)
class OutlookWithSpread(Outlook):
    """Where the variance is unknown too. Limits solve a noncentral t probability, integrated over the variance."""

    posterior: NormalInverseGamma

    @property
    def _variance(self) -> InverseGamma:
        return InverseGamma(self.posterior.shape, self.posterior.scale)

    @property
    def _unit(self) -> Real:
        return np.sqrt(self.posterior.scale / self.posterior.shape)

    @cached_property
    def _units_per_sd(self) -> Real:
        return self._unit / np.sqrt(self._variance.quantile(special.ndtr(_SCORES)))

    def _below(self, sds: float, units: float) -> float:
        """The probability that the mean plus so many sds is below the posterior's centre plus so many units."""
        return float(_WEIGHTS @ special.ndtr((units * self._units_per_sd - sds) * np.sqrt(self.posterior.strength)))

    def _unknowns(self, first: Floats, second: Floats) -> Mapping[str, Real]:
        variance = self._variance.quantile(second)
        mean = Normal(self.posterior.mean, np.sqrt(variance / self.posterior.strength)).quantile(first)
        return {"mean": mean, "variance": variance}

    def _quantiles(self, levels: Sequence[float], credible: Floats) -> Real:
        def units(sds: float, chance: float) -> float:
            return _root(lambda at: self._below(sds, at) - chance)

        scores = special.ndtri(levels) / np.sqrt(self.future)
        return self.posterior.mean + self._unit * np.vectorize(units)(scores, credible)

    def _shares(self, thresholds: Sequence[float], credible: Floats) -> Real:
        def sds(units: float, chance: float) -> float:
            return _root(lambda at: self._below(at, units) - chance)

        distances = ((np.array(thresholds) - self.posterior.mean) / self._unit).clip(-1e30, 1e30)
        return special.ndtr(-np.vectorize(sds)(distances, credible) * np.sqrt(self.future))


@cache
def _halton(base: int) -> Floats:
    """The midpoints of equal shares, in the order of Halton's sequence, so that different bases fill a cube evenly."""
    places = base ** np.arange(_DRAWS.bit_length())
    mirrored = (np.arange(_DRAWS)[:, None] // places % base) @ places[::-1]
    return np.asarray((mirrored.argsort().argsort() + 0.5) / _DRAWS)


def _root(gap: Callable[[float], float]) -> float:
    """Of a monotone function, on a scale that reaches any size in few steps."""
    from scipy.optimize import brentq

    if gap(np.sinh(-100)) * gap(np.sinh(100)) > 0:
        return np.nan
    return float(np.sinh(brentq(lambda step: gap(np.sinh(step)), -100, 100, xtol=1e-14, maxiter=500)))


def _columns(rows: Floats) -> dict[str, Any]:
    return dict(zip(("estimate", "lower", "upper"), rows, strict=True))
