"""Fitting every family, testing each, and ranking them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samplestats.core import progress
from samplestats.core.errors import InputError
from samplestats.distributions.positive import ChiSquare, F
from samplestats.inference.fitting.distances import Distances, distances
from samplestats.inference.fitting.eligibility import FITTED
from samplestats.inference.fitting.fitted import Fitted, fit_model
from samplestats.inference.fitting.model import Model
from samplestats.inference.fitting.observations import Observations
from samplestats.inference.fitting.rounding import Rounding, rounding_of
from samplestats.inference.fitting.simulation import Simulated, simulate

SIGNIFICANCE = 0.05
_DECISIVE_AIC = 10


@dataclass(frozen=True)
class Candidate:
    fitted: Fitted
    distances: Distances
    simulated: Simulated
    score: float
    """The AIC on a footing that all candidates share."""

    @property
    def flattered(self) -> bool:
        """AIC favours a family that ends on the data, and one without a scale, where the unit happens to suit it."""
        model = self.fitted.model
        return bool(model.ends) or (model.family in (ChiSquare, F) and not model.fixed)

    def verdict(self, *, rounded: bool) -> tuple[str, float] | None:
        """The most telling test that was made, and its p-value."""
        tests = {
            "Anderson-Darling": self.simulated.anderson_darling_p_value,
            "Kolmogorov-Smirnov": self.simulated.ks_p_value,
            # Cells of equal probability cut across rounded values, so that a true model fails.
            "chi-square": math.nan
            if rounded and not self.fitted.member.discrete
            else self.distances.chi_square_p_value,
        }
        return next(((name, p_value) for name, p_value in tests.items() if not math.isnan(p_value)), None)


@dataclass(frozen=True)
class Comparison:
    observations: Observations
    candidates: list[Candidate]
    """The best first, and then by score."""
    skipped: dict[str, str]
    rounding: Rounding | None
    resamples: int

    @property
    def best(self) -> Candidate:
        """The one to use: the lowest score, unless that is flattered and a sound family is not far behind."""
        return self.candidates[0]

    @property
    def by_score(self) -> list[Candidate]:
        return sorted(self.candidates, key=lambda each: each.score)

    @property
    def sound(self) -> Candidate | None:
        """The best that is neither flattered nor rejected."""
        return next((each for each in self.by_score if not (each.flattered or self.rejected(each))), None)

    @cached_property
    def verdicts(self) -> dict[str, tuple[str, float]]:
        """The test and p-value of each family that could be tested."""
        found = {each.fitted.name: each.verdict(rounded=self.rounding is not None) for each in self.candidates}
        return {name: verdict for name, verdict in found.items() if verdict}

    def rejected(self, candidate: Candidate) -> bool:
        return self.verdicts.get(candidate.fitted.name, ("", 1.0))[1] <= SIGNIFICANCE

    @property
    def nothing_fits(self) -> bool:
        return self.rejected(self.best) and all(p_value <= SIGNIFICANCE for _, p_value in self.verdicts.values())

    def ranks(self) -> list[int]:
        """The places by AIC within each kind, counts or continuous, in the order of `by_score`."""
        fits = [candidate.fitted for candidate in self.by_score]
        return [
            1 + sum(b.member.discrete == a.member.discrete and (b.aic, j) < (a.aic, i) for j, b in enumerate(fits))
            for i, a in enumerate(fits)
        ]


def compare(observations: Observations, models: Sequence[Model], *, resamples: int, seed: int) -> Comparison:
    resamples = 0 if observations.n_censored else resamples
    fitting_share = 0.3 if resamples else 1.0
    with progress.stage(0, fitting_share):
        fits, skipped = _fit_each(observations, models)
    rounding = rounding_of(observations.sample)
    mixed = len({fitted.member.discrete for fitted, _ in fits}) > 1
    candidates = []
    for at, (fitted, observed) in enumerate(fits):
        simulated = Simulated()
        # Counts have no simulated test, but only refits tell the error of an estimator other than the likelihood's.
        if resamples and (not fitted.member.discrete or fitted.model.estimator != "mle"):
            start, end = (fitting_share + (1 - fitting_share) * done / len(fits) for done in (at, at + 1))
            with progress.stage(start, end, f"Testing: {fitted.member.label}"):
                simulated = simulate(fitted, observed, rounding, resamples, stream(seed, fitted.name))
        score = _aic_as_counts(fitted, observations) if mixed and not fitted.member.discrete else fitted.aic
        candidates.append(Candidate(fitted, observed, simulated, score))
    return _best_first(Comparison(observations, candidates, skipped, rounding, resamples))


def _best_first(comparison: Comparison) -> Comparison:
    ranked, sound = comparison.by_score, comparison.sound
    best = sound if sound and ranked[0].flattered and sound.score - ranked[0].score < _DECISIVE_AIC else ranked[0]
    return replace(comparison, candidates=sorted(ranked, key=lambda each: each is not best))


def stream(seed: int, family: str) -> np.random.Generator:
    """Each family has its own, so that its results do not depend on which others are fitted."""
    return np.random.Generator(np.random.SFC64([seed, list(FITTED).index(family)]))


def _fit_each(
    observations: Observations, models: Sequence[Model]
) -> tuple[list[tuple[Fitted, Distances]], dict[str, str]]:
    fits, skipped = [], {}
    for at, model in enumerate(models):
        with progress.stage(at / len(models), (at + 1) / len(models), f"Fitting: {model.family.label}"):
            outcome = fit_model(model, observations)
        if isinstance(outcome, str):
            skipped[model.family.name] = outcome
        else:
            fits.append((outcome, distances(outcome)))
    if not fits:
        reasons = " ".join(f"{FITTED[name].label} {reason}." for name, reason in skipped.items())
        raise InputError("distributions", f'leaves no family that can be fitted to "{observations.name}". {reasons}')
    return fits, skipped


def _aic_as_counts(fitted: Fitted, observations: Observations) -> float:
    return 2 * len(fitted.model.free) - 2 * float(observations.unit_intervals.log_likelihood(fitted.member).item())
