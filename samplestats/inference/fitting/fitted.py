"""One family fitted to the data, with its likelihood and standard errors."""

from dataclasses import dataclass

import numpy as np

from samplestats.core.columns import Floats
from samplestats.distributions.family import Family, Real
from samplestats.distributions.positive import Gpd
from samplestats.distributions.unbounded import Cauchy, Gev, StudentT
from samplestats.inference.fitting.coordinates import endless, moved, pick
from samplestats.inference.fitting.eligibility import obstacle
from samplestats.inference.fitting.model import Model
from samplestats.inference.fitting.newton import differences
from samplestats.inference.fitting.observations import Observations
from samplestats.inference.fitting.profiles import cornered
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.fitting.search import unlikelihood


@dataclass(frozen=True)
class Fitted:
    model: Model
    member: Family
    sample: Sample
    log_likelihood: float
    axes: Floats | None
    """Uncorrelated steps of one standard error along the model's inner parameters, one a row, if they exist."""

    @property
    def name(self) -> str:
        return self.member.name

    @property
    def aic(self) -> float:
        return 2 * len(self.model.free) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return len(self.model.free) * float(np.log(self.sample.n)) - 2 * self.log_likelihood

    def standard_errors(self) -> dict[str, float]:
        if self.axes is None:
            return {}
        share = min(1e-3 * np.sqrt(self.sample.n), 1e-3 / np.abs(self.axes).max())
        with np.errstate(all="ignore"):
            around = moved(self.member, self.model.inner, share * np.array([self.axes, -self.axes])).values()
        return {
            name: float(np.hypot.reduce(around[name][0] - around[name][1], axis=None, initial=0) / (2 * share))
            for name in self.model.inner
            if name not in endless(self.member)
        }


def fit_model(model: Model, observations: Observations) -> Fitted | str:
    """The fit, or why there is none."""
    if reason := obstacle(model, observations):
        return reason
    sample = observations.sample_for(model.family)
    member = pick(model.estimate(sample), 0)
    if not member.valid():
        return _no_estimate(model)
    log_likelihood = float(sample.log_likelihood(member).item())
    if model.estimator != "mle" or _in_a_corner(member, sample):
        return Fitted(model, member, sample, log_likelihood, None)
    if not np.isfinite(log_likelihood):
        return _no_estimate(model)
    axes = information_axes(member, model.inner, model.smooth(sample)) if model.inner else None
    if axes is None and sample.censored and not model.ends and model.inner and not endless(member):
        return "has more parameters than these censored data can determine"
    return Fitted(model, member, sample, log_likelihood, axes)


def _in_a_corner(member: Family, sample: Sample) -> bool:
    """Whether the support ends where a range does. The likelihood's curvature there says nothing of the error."""
    if not (isinstance(member, Gev | Gpd) and cornered(member, sample)):
        return False
    ends = np.concatenate([part.upper for part in sample.censored if part.upper is not None])
    return bool(np.abs(ends - member.support()[1]).min() < 1e-3 * member.scale)


def _no_estimate(model: Model) -> str:
    if model.estimator in ("moments", "l_moments"):
        return f"has no member with these data's {'moments' if model.estimator == 'moments' else 'L-moments'}"
    if model.estimator == "least_squares":
        return "has no member that is closest to these data"
    if model.fixed:
        return "has no most likely member that holds these data with the fixed parameters"
    if model.family in (Gev, Gpd):
        return "has no regular maximum of the likelihood, which grows without bound as its range ends on a value"
    if model.family in (StudentT, Cauchy):
        return "has no regular maximum of the likelihood, which keeps growing as the scale shrinks onto one value"
    return "has no maximum of the likelihood for these data"


def information_axes(member: Family, free: list[str], sample: Sample) -> Floats | None:
    """From the observed information, differenced along its own axes until the steps suit its curvature."""
    basis = np.eye(len(free))

    def loss(points: Floats) -> Real:
        return unlikelihood(moved(member, free, points @ basis), sample)

    for _ in range(8):
        with np.errstate(all="ignore"):
            information = differences(loss, np.zeros((1, len(free))), 3e-4)[2][0]
        if not np.isfinite(information).all():
            basis = basis / 10
            continue
        curvature, directions = np.linalg.eigh(information)
        if curvature[0] > 1e-3 and curvature[-1] < 100:
            return np.asarray((directions / np.sqrt(curvature * sample.n)).T @ basis)
        basis = (directions / np.sqrt(np.maximum(np.abs(curvature), 0.01))).T @ basis
        if np.abs(basis).max() > 1e3:
            break
    return None
