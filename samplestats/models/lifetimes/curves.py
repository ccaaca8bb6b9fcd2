"""Kaplan-Meier curves and the log-rank test."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samplestats.core.arrays import divide
from samplestats.core.columns import Floats
from samplestats.core.intervals import z_for
from samplestats.models.crosstabs.association import quadratic_form
from samplestats.models.lifetimes.follow_up import TIED, FollowUp, RiskSets

_HALF = 0.5 + 1e-9


@dataclass(frozen=True)
class Curve:
    """Earliest first. The first step is the start, before any event."""

    observed: Floats
    events: int
    steps: Floats
    figures: dict[str, Floats]

    @classmethod
    def of(cls, time: Floats, event: NDArray[np.bool_], confidence: float) -> "Curve":
        sets = RiskSets.of(time, event)
        n, events = sets.at_risk[::-1].astype(float), sets.events[::-1]
        estimate = np.append(1, np.cumprod(1 - events / n))
        log_se = np.sqrt(np.append(0, divide(events / n, n - events).cumsum()))
        logs = np.log(np.where(estimate > 0, estimate, np.nan))
        power = np.exp(z_for(confidence) * divide(log_se, -logs, 0))
        limits = {"lower": np.exp(logs * power), "upper": np.exp(logs / power)}
        steps = np.append(0, time[sets.before][::-1])
        return cls(time[::-1], int(events.sum()), steps, {"estimate": estimate, "se": estimate * log_se, **limits})

    def at(self, times: Floats) -> dict[str, NDArray[np.generic]]:
        """Past the last row the curve is unknown, unless it has reached 0."""
        early, step = times * (1 - TIED), np.searchsorted(self.steps * (1 - TIED), times, side="right") - 1
        known = (early <= self.observed[-1]) | (self.figures["estimate"][step] == 0)
        figures = {name: np.where(known, values[step], np.nan) for name, values in self.figures.items()}
        return {"time": times, "at_risk": len(self.observed) - np.searchsorted(self.observed, early), **figures}

    def median(self, of: str = "estimate") -> float:
        """When the curve, or one edge of its band, comes down to a half."""
        reached = np.flatnonzero(self.figures[of] <= _HALF)[:2]
        if not len(reached):
            return math.nan
        rests = self.figures[of][reached[0]] >= 1 - _HALF
        return float(self.steps[reached].mean() if rests else self.steps[reached[0]])


def log_rank(follow_up: FollowUp) -> tuple[dict[str, float], Floats]:
    """The test, and each group's expected number of events."""
    from scipy.special import chdtrc

    sets, k = RiskSets.of(follow_up.time, follow_up.event), len(follow_up.groups)
    n, events = sets.at_risk, sets.events
    shares = np.array([(follow_up.codes == group).cumsum()[n - 1] / n for group in range(k)])
    expected, weighted = shares @ events, shares * (events * (n - events) / np.maximum(n - 1, 1))
    observed = np.bincount(follow_up.codes[follow_up.event], minlength=k)
    covariance = np.diag(weighted.sum(axis=1)) - weighted @ shares.T
    statistic, df = quadratic_form((observed - expected)[1:], covariance[1:, 1:])
    return {"statistic": statistic, "df": df, "p_value": chdtrc(df, statistic)}, expected
