"""A new observation, allowing for what is still unknown about its distribution."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats
from samplestats.core.display import figure, percent
from samplestats.distributions.counts import Geometric, NegativeBinomial, Poisson
from samplestats.distributions.family import Family, Real
from samplestats.distributions.notation import digits_for, write
from samplestats.distributions.positive import Exponential, Gpd
from samplestats.distributions.unbounded import Normal, StudentT
from samplestats.inference.bayes.beliefs import in_words, limits_of
from samplestats.inference.fitting.coordinates import pick
from samplestats.inference.fitting.model import Model
from samplestats.inference.fitting.sample import Sample

_SIMULATED = 40_000
_MATCHED_LEVELS = np.array([0.005, 0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975, 0.995])
_WITH_HEAVIER_TAIL: dict[type[Family], type[Family]] = {
    Normal: StudentT,
    Exponential: Gpd,
    Poisson: NegativeBinomial,
    Geometric: NegativeBinomial,
}

LABELS = {
    "predictive_median": "Median of a new value",
    "predictive_lower": "Lower limit of a new value",
    "predictive_upper": "Upper limit of a new value",
    "notation": "Distribution of a new value",
    "quantiles.probability": "Share at or below",
    "exceedances": "Probabilities of exceeding",
    "exceedances.predictive": "Probability for a new value",
    "exceedances.estimate": "Long-run share above",
    "draws.prediction": "New value",
}
PERCENT = ("quantiles.probability", *(f"exceedances.{name}" for name in ("predictive", "estimate", "lower", "upper")))


def rows_of(member: Family) -> int:
    return max(np.size(value) for value in member.values().values())


def tame(member: Family) -> Real:
    """Which rows can be drawn from. NumPy refuses counts beyond its integers, which a vague prior can reach."""
    if not member.discrete:
        return member.valid()
    mean, variance = member.moments()
    return member.valid() & (mean + np.sqrt(variance) < 1e15)


@dataclass(frozen=True)
class Prediction:
    members: Sequence[Family]
    """Their parameters are columns, and every row of every one is as probable as the next."""
    rng: np.random.Generator

    @property
    def discrete(self) -> bool:
        return self.members[0].discrete

    @cached_property
    def simulated(self) -> Floats:
        """Some new values for each row."""
        repeats = -(-_SIMULATED // sum(map(rows_of, self.members)))
        parts = []
        for member in self.members:
            rows = np.flatnonzero(tame(member))
            parts.append(np.full((rows_of(member), repeats), np.inf))
            parts[-1][rows] = pick(member, rows).draw(self.rng, (len(rows), repeats))
        return np.concatenate(parts)

    @cached_property
    def _sorted(self) -> Floats:
        return np.sort(self.simulated, axis=None)

    def quantile(self, levels: Real) -> Floats:
        return np.asarray(self._sorted[(np.asarray(levels) * len(self._sorted)).astype(np.intp)])

    def density(self, values: Floats) -> Floats:
        step = max(sum(map(rows_of, self.members)) // 1_000, 1)
        some = [pick(member, np.arange(0, rows_of(member), step)) for member in self.members]
        return np.asarray(np.vstack([member.density(values) for member in some]).mean(axis=0))

    def limits(self, confidence: float) -> dict[str, float]:
        median, lower, upper = self.quantile([0.5, (1 - confidence) / 2, (1 + confidence) / 2]).tolist()
        return {"median": median, "lower": lower, "upper": upper}

    def values(self, confidence: float) -> dict[str, float]:
        return {f"predictive_{name}": value for name, value in self.limits(confidence).items()}

    def tables(
        self, levels: Sequence[float] | None, thresholds: Sequence[float] | None, confidence: float
    ) -> dict[str, pd.DataFrame]:
        """`quantiles` and `exceedances`, where they were asked for."""
        found = {}
        if levels:
            quantiles = np.vstack([member.quantile(levels) for member in self.members])
            found["quantiles"] = pd.DataFrame({"probability": levels, **_columns(quantiles, confidence)})
        if thresholds:
            shares = np.vstack([member.survival(thresholds) for member in self.members])
            columns = {"threshold": thresholds, "predictive": shares.mean(axis=0), **_columns(shares, confidence)}
            found["exceedances"] = pd.DataFrame(columns)
        return found

    def notation(self, model: Model) -> str | None:
        """One distribution that stands in for it, if one is close from the 0.5% to the 99.5% quantile."""
        points, marks = self.quantile((np.arange(1_000) + 0.5) / 1_000), self.quantile(_MATCHED_LEVELS)
        if not (np.isfinite(points).all() and points[0] < points[-1]):
            return None
        shares = np.searchsorted(self._sorted, marks, side="right") / len(self._sorted)
        allowed = np.clip(0.25 * np.minimum(shares, 1 - shares), 0.001, 0.015)
        heavier = [Model(_WITH_HEAVIER_TAIL[model.family])] if model.family in _WITH_HEAVIER_TAIL else []
        for candidate in (model, *heavier):
            member = pick(candidate.estimate(Sample.drawn(points[None])), 0)
            if member.valid() and (np.abs(member.cdf(marks) - shares) <= allowed).all():
                return write(member, digits_for(member))
        return None


def _columns(figures: Floats, confidence: float) -> dict[str, Floats]:
    limits = limits_of(figures, confidence)
    return {"estimate": limits["median"], "lower": limits["lower"], "upper": limits["upper"]}


def tail_sentences(
    tables: dict[str, pd.DataFrame], confidence: float, *, one: str = "A new value", many: str = "values"
) -> Iterator[str]:
    """The first quantile and the first exceedance probability in words."""
    interval = f"{figure(confidence * 100, 8)}% credible interval"
    if "quantiles" in tables:
        row = tables["quantiles"].iloc[0]
        median, limits = in_words({"median": row["estimate"], "lower": row["lower"], "upper": row["upper"]})
        yield f"{figure(row['probability'] * 100, 8)}% of {many} stay at or below about {median} ({interval} {limits})."
    if "exceedances" in tables:
        row = tables["exceedances"].iloc[0]
        yield (
            f"{one} exceeds {figure(row['threshold'], 10)} with probability {percent(row['predictive'])} "
            f"({interval} for the long-run share {percent(row['lower'])} to {percent(row['upper'])})."
        )
