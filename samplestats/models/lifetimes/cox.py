"""Cox regression with Efron's ties. Each step costs one pass over the rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats
from samplestats.core.progress import report
from samplestats.models.crosstabs.association import quadratic_form
from samplestats.models.lifetimes.follow_up import FollowUp, RiskSets

_MOST_STEPS, _MOST_HALVINGS = 25, 20


@dataclass(frozen=True)
class CoxFit:
    estimate: Floats
    se: Floats
    log_likelihood: float
    null_log_likelihood: float
    drift: Floats
    """For each term, the chi-square (1 df) for a hazard ratio that changes with time."""
    joint_drift: float
    """The same for all terms together."""


@dataclass(frozen=True)
class _Point:
    """The partial likelihood at one set of coefficients."""

    beta: Floats
    log_likelihood: float
    weights: Floats
    totals: Floats
    """The weight at risk, for each event."""
    means: Floats
    """The terms' weighted means among those at risk, for each event."""


class _Likelihood:
    """`x` has a line for each term. Tied events leave the risk set by equal fractions."""

    def __init__(self, follow_up: FollowUp, x: Floats) -> None:
        self.x, self.sets = x, RiskSets.of(follow_up.time, follow_up.event)
        self.events = np.flatnonzero(follow_up.event)
        self.at_events = x.take(self.events, axis=1)
        self.before, self.at_risk = (np.repeat(end, self.sets.events) for end in (self.sets.before, self.sets.at_risk))
        self.gone = (self.events - self.before) / (self.at_risk - self.before)
        self.tied = len(self.sets.before) < len(self.events)

    def _among_risk(self, values: Floats) -> Floats:
        running = values.cumsum(axis=-1)
        whole = running.take(self.at_risk - 1, axis=-1)
        if self.tied:
            whole -= self.gone * (whole - running.take(self.before, axis=-1) + values.take(self.before, axis=-1))
        return whole

    def at(self, beta: Floats) -> _Point:
        risk = beta @ self.x
        risk -= risk.max()
        weights = np.exp(risk)
        totals = self._among_risk(weights)
        log_likelihood = float(risk[self.events].sum() - np.log(totals).sum())
        return _Point(beta, log_likelihood, weights, totals, self._among_risk(self.x * weights) / totals)

    def information(self, point: _Point, by_event: Floats | float = 1) -> Floats:
        """The sum of the risk sets' covariances, each times `by_event`."""
        rate, n = by_event / point.totals, len(point.weights)
        exposure = np.bincount(self.at_risk - 1, rate * (1 - self.gone), n)
        if self.tied:
            exposure[:-1] += np.bincount(self.before, rate * self.gone, n)[1:]
        exposure = exposure[::-1].cumsum()[::-1] * point.weights
        information: Floats = (self.x * exposure) @ self.x.T - (point.means * by_event) @ point.means.T
        return information

    def drift(self, point: _Point, covariance: Floats) -> tuple[Floats, float]:
        """Grambsch and Therneau's score test, with time measured by the Kaplan-Meier curve."""
        surviving = np.append(1, np.cumprod((self.sets.before / self.sets.at_risk)[:0:-1]))[::-1]
        clock = np.repeat(surviving, self.sets.events)
        clock -= clock.mean()
        cross = self.information(point, clock)
        score, spread = (self.at_events - point.means) @ clock, self.information(point, clock**2)
        spread -= cross @ covariance @ cross
        variances = np.diag(spread)
        return divide(score**2, np.where(variances > 1e-9, variances, 0)), quadratic_form(score, spread)[0]


class _GroupLikelihood(_Likelihood):
    """For indicators of all groups but one. Their numbers at risk are counted once, so a step skips the rows."""

    @cached_property
    def _numbers(self) -> tuple[Floats, Floats]:
        members = self._among_risk(self.x)
        return members, self.at_risk - (self.events - self.before) - members.sum(axis=0)

    def at(self, beta: Floats) -> _Point:
        members, others = self._numbers
        weighted = members * np.exp(beta)[:, None]
        totals = others + weighted.sum(axis=0)
        log_likelihood = float(beta @ self.at_events.sum(axis=1) - np.log(totals).sum())
        return _Point(beta, log_likelihood, np.exp(beta), totals, weighted / totals)

    def information(self, point: _Point, by_event: Floats | float = 1) -> Floats:
        weighted = point.means * by_event
        information: Floats = np.diag(weighted.sum(axis=1)) - weighted @ point.means.T
        return information


def fit_cox(follow_up: FollowUp) -> CoxFit | None:
    """The formula's model, or None where no finite coefficients maximise the likelihood."""
    terms = np.array(follow_up.x.T, order="C")
    terms -= terms.mean(axis=1, keepdims=True)
    units = np.abs(terms).max(axis=1)
    fit = _maximise(_Likelihood(follow_up, terms / units[:, None]))
    return fit and replace(fit, estimate=fit.estimate / units, se=fit.se / units)


def fit_groups(follow_up: FollowUp, compared: list[int]) -> CoxFit | None:
    """The hazard ratios of these groups to the one that is left."""
    return _maximise(_GroupLikelihood(follow_up, np.equal.outer(compared, follow_up.codes).astype(float)))


@np.errstate(all="ignore")
def _maximise(likelihood: _Likelihood) -> CoxFit | None:
    terms, n = likelihood.x.shape
    start = point = likelihood.at(np.zeros(terms))
    for done in range(_MOST_STEPS):
        report(done / _MOST_STEPS, "Fitting the Cox model")
        information = likelihood.information(point)
        if not (np.isfinite(information).all() and np.linalg.eigvalsh(information)[0] > 1e-13 * n):
            return None
        covariance = np.linalg.inv(information).astype(np.float64)
        step = covariance @ (likelihood.at_events - point.means).sum(axis=1)
        if np.abs(step).max() < 1e-6:
            se, drifts = np.sqrt(np.diag(covariance)), likelihood.drift(point, covariance)
            return CoxFit(point.beta + step, se, point.log_likelihood, start.log_likelihood, *drifts)
        point = _uphill(likelihood, point, step)
    return None


def _uphill(likelihood: _Likelihood, point: _Point, step: Floats) -> _Point:
    for halvings in range(_MOST_HALVINGS):
        tried = likelihood.at(point.beta + step / 2**halvings)
        if point.log_likelihood * (1 + 1e-12) <= tried.log_likelihood < np.inf:
            return tried
    return point


def concordance(follow_up: FollowUp, fit: CoxFit) -> float:
    """Harrell's C: how often the row with the earlier event has the higher risk. Equal risks count a half."""
    sets = RiskSets.of(follow_up.time, follow_up.event)
    # Term by term, so that equal rows get exactly equal risks.
    risk = sum(column * beta for column, beta in zip(follow_up.x.T, fit.estimate, strict=True))
    outlasting, ranks = np.repeat(sets.before, sets.events), np.unique(risk, return_inverse=True)[1]
    lower, equal = _count_in_prefixes(ranks, outlasting, ranks[follow_up.event])
    return (lower + equal / 2) / pairs if (pairs := int(outlasting.sum())) else np.nan


def _count_in_prefixes(values: Codes, lengths: Codes, limits: Codes) -> tuple[int, int]:
    """How many of the first `length` values are below, and equal to, its `limit`, in all: a wavelet matrix."""
    low, high, below = np.zeros_like(lengths), lengths, 0
    for bit in reversed(range(int(values.max()).bit_length())):
        clear: NDArray[np.bool_] = (values & 1 << bit) == 0
        zeros, is_set = np.append(0, clear.cumsum()), limits >> bit & 1
        zeros_low, zeros_high = zeros[low], zeros[high]
        below += int((zeros_high - zeros_low) @ is_set)
        low = zeros_low + is_set * (zeros[-1] + low - 2 * zeros_low)
        high = zeros_high + is_set * (zeros[-1] + high - 2 * zeros_high)
        values = np.concatenate([values.compress(clear), values.compress(~clear)])
    return below, int((high - low).sum())
