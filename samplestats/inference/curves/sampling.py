"""Sampling a curve's posterior in coordinates that straighten it.

Most curves are linear in some of their parameters, or in their logarithms. Given the others, the data pin those down
as in a regression, and that is what bends the posterior into a thin ridge and narrows it as the noise shrinks. Measured
in standard errors from that regression, they are close to independent standard normals.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.inference.curves.model import NOISE, WORDS, CurveModel
from samplestats.inference.mcmc.posterior import Posterior
from samplestats.inference.mcmc.sampler import sample
from samplestats.inference.mcmc.span import POSITIVE, Span
from samplestats.inference.mcmc.target import BLOCK, Target, Values

_MOST_ROWS_TO_STRAIGHTEN = 2_000
_LEVELS = np.linspace(0.023, 0.977, 21)
"""From two standard deviations below the mean to two above."""


@dataclass(frozen=True, kw_only=True)
class _Straightened(Target):
    curve: CurveModel
    linear: Mapping[str, Span]
    """For each parameter that the curve is linear in, the span whose coordinate it is linear along."""

    @cached_property
    def _places(self) -> list[int]:
        return [list(self.priors).index(name) for name in self.linear]

    @cached_property
    def _priors_as_normal(self) -> Floats:
        """The means and the standard deviations, as two rows."""
        ends = [span.to_line(self.priors[name].quantile(_LEVELS)) for name, span in self.linear.items()]
        # A widened prior can reach below 0, where a logarithm has nothing to say.
        finite = [each[np.isfinite(each)] for each in ends]
        return np.array([(each[len(each) // 2], np.ptp(each) / 4) for each in finite]).T

    def reach(self, name: str) -> tuple[float, float]:
        return (0, 1.5) if name in self.linear else super().reach(name)

    def points(self, values: Values) -> Floats:
        points, (means, sds) = super().points(values), self._priors_as_normal
        own = (np.hstack([span.to_line(values[name]) for name, span in self.linear.items()]) - means) / sds
        factor, projected = self._regression(values)
        points[:, self._places] = np.einsum("rij,rj->ri", factor, own) - projected
        return points

    def values(self, points: Floats) -> tuple[dict[str, Floats], Floats]:
        values, log_jacobian = {}, np.zeros(len(points))
        for at, (name, span) in enumerate(self.spans.items()):
            value, slope = span.from_line(points[:, at])
            values[name] = value[:, None]
            log_jacobian += 0 if name in self.linear else slope
        (means, sds), (factor, projected) = self._priors_as_normal, self._regression(values)
        own = means + sds * np.linalg.solve(factor, (projected + points[:, self._places])[..., None])[..., 0]
        log_jacobian += np.log(sds / np.diagonal(factor, axis1=1, axis2=2)).sum(axis=1)
        for (name, span), coordinate in zip(self.linear.items(), own.T, strict=True):
            value, slope = span.from_line(coordinate)
            values[name] = value[:, None]
            log_jacobian += slope
        return values, log_jacobian

    def _regression(self, values: Values) -> tuple[Floats, Floats]:
        """For each row of the other parameters, R and Q'y of the regression that has the priors as extra rows."""
        k, n, count = len(self.linear), len(self.curve.y), len(values[NOISE])
        means, sds = self._priors_as_normal
        corners = means + sds * np.eye(k + 1, k)
        at = {name: span.from_line(corners[:, j, None, None])[0] for j, (name, span) in enumerate(self.linear.items())}
        found, rows = [], max(BLOCK // n, 1)
        for start in range(0, count, rows):
            block = {name: value[start : start + rows] for name, value in values.items()}
            centres = self.curve.centre(block | at)
            columns = np.empty((k + 1, len(block[NOISE]), n + k))
            np.subtract(centres[:k], centres[k], out=columns[:k, :, :n])
            np.subtract(self.curve.outcome, centres[k], out=columns[k, :, :n])
            columns[:, :, n:] = np.eye(k + 1, k)[:, None] * block[NOISE]
            found.append(_triangle(columns) / block[NOISE][..., None])
        upper = np.concatenate(found)
        # Where the curve is undefined any finite numbers will do, since the likelihood there is 0.
        usable = (np.abs(upper) < 1e150).all(axis=(1, 2)) & np.diagonal(upper, axis1=1, axis2=2).all(axis=1)
        upper[~usable] = np.eye(k, k + 1)
        return upper[..., :k], upper[..., k]


def _triangle(columns: Floats) -> Floats:
    """The R of a QR for each row, less its last line, by modified Gram-Schmidt. It overwrites the columns.

    On many regressions with few columns this is as accurate as LAPACK, and several times as fast.
    """
    upper = np.zeros((columns.shape[1], len(columns) - 1, len(columns)))
    for at, column in enumerate(columns[:-1]):
        products = np.einsum("rn,crn->cr", column, columns[at:])
        upper[:, at, at:] = (products / np.sqrt(products[0])).T
        if at + 2 < len(columns):  # The last line is not wanted.
            columns[at + 1 :] -= (products[1:] / products[0])[..., None] * column
    return upper


def sample_curve(curve: CurveModel, effective_draws: int, rng: np.random.Generator) -> Posterior:
    n = len(curve.y)
    if n > _MOST_ROWS_TO_STRAIGHTEN:
        # Finding the peak takes many evaluations, which a part of the rows makes cheap.
        with progress.stage(0, 0.1):
            rough = sample_curve(curve.rows(rng.choice(n, 500, replace=False)), 100, rng)
        starts = [rough.highest, *({name: v[at].item() for name, v in rough.thinned(3).items()} for at in range(3))]
        with progress.stage(0.1, 1):
            target = Target(curve.log_likelihood, curve.priors, size=n, words=WORDS, starts=starts)
            return sample(target, effective_draws=effective_draws, rng=rng)
    if linear := _linear_parameters(curve, rng):
        straightened = _Straightened(
            curve.log_likelihood, curve.priors, size=n, words=WORDS, curve=curve, linear=linear
        )
        if not (posterior := sample(straightened, effective_draws=effective_draws, rng=rng)).failure:
            return posterior
    return sample(
        Target(curve.log_likelihood, curve.priors, size=n, words=WORDS), effective_draws=effective_draws, rng=rng
    )


def _linear_parameters(curve: CurveModel, rng: np.random.Generator) -> dict[str, Span]:
    """Found by trial: halfway between two sets of their values, the curve is halfway between the two curves."""
    one, other = (
        {name: p.quantile(rng.uniform(0.02, 0.98, (40, 1))) for name, p in curve.priors.items()} for _ in "ab"
    )
    linear: dict[str, Span] = {}
    for name, prior in curve.priors.items():
        for span in () if name == NOISE else (Span(), POSITIVE):
            tried = linear | {name: span}
            halfway = {n: s.from_line((s.to_line(one[n]) + s.to_line(other[n])) / 2)[0] for n, s in tried.items()}
            first, middle, last = (curve.centre(one | part) for part in ({}, halfway, {n: other[n] for n in tried}))
            defined = np.isfinite(first + middle + last)
            bend, change = np.abs(first + last - 2 * middle)[defined], np.abs(first - last)[defined]
            fits = (prior.span & span) == prior.span and np.isfinite(span.to_line(prior.quantile(_LEVELS))).all()
            if fits and change.any() and (bend <= 1e-6 * change + 1e-12 * np.abs(middle[defined])).all():
                linear = tried
                break
    return linear
