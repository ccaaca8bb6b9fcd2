"""Learning a distribution to propose draws from, which must cover the posterior into its tails."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from samplestats.core.columns import Floats
from samplestats.inference.mcmc.mixture import Mixture
from samplestats.inference.mcmc.peaks import Peaks, climb
from samplestats.inference.mcmc.target import Target

_SEARCHES = 12
_MOST_PARTS = 40
_FAR_TOO_SELDOM = 5
_MOST_POINTS_TO_FIT = 6_000
# The mixture is fitted to this power of the posterior, so that it spends more of its parts on the tails.
_FLATTER = 0.8


@dataclass(frozen=True)
class Batch:
    """Independent proposals, one a row, as coordinates and as values of the parameters."""

    points: Floats
    values: Floats
    log_posterior: Floats
    log_jacobian: Floats
    log_proposal: Floats

    def __add__(self, other: "Batch") -> "Batch":
        return Batch(*(np.concatenate([getattr(self, each.name), getattr(other, each.name)]) for each in fields(self)))

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def log_weights(self) -> Floats:
        logs = self.log_posterior + self.log_jacobian - self.log_proposal
        return np.where(np.isfinite(logs), logs, -np.inf)

    @cached_property
    def weights(self) -> Floats:
        return normalised(self.log_weights)

    @property
    def log_mean_weight(self) -> float:
        return float(self.log_weights.max() - np.log(self.weights.max() * len(self)))

    def coverage(self, log_proposal: Floats) -> "Coverage":
        """How well a proposal with these log densities at the batch's points would serve."""
        if not (possible := np.isfinite(self.log_weights)).any():
            return Coverage(0, 1)
        weights, own = self.weights[possible], self.log_weights[possible]
        logs = own + (self.log_proposal - log_proposal)[possible] - self.log_mean_weight
        neglected = weights[logs > np.sum(weights * logs) + np.log(_FAR_TOO_SELDOM)].sum()
        return Coverage(float(min(1 / np.sum(weights * np.exp(logs)), 1)), float(neglected))


@dataclass(frozen=True)
class Coverage:
    efficiency: float
    """How many draws from the posterior a proposal is worth."""
    neglected: float
    """The posterior's probability of places that are proposed far too seldom: the edge of a tail being missed."""


def normalised(log_weights: Floats) -> Floats:
    """Weights that add up to 1, or equal ones if every point is impossible."""
    weights = np.exp(np.fmax(log_weights - log_weights.max(), -700))
    return np.asarray(weights / weights.sum())


def worth(weights: Floats) -> float:
    """The number of equally weighted points that would be as precise."""
    return float(weights.sum() ** 2 / np.square(weights).sum())


@dataclass(frozen=True)
class Proposal:
    target: Target
    learnt: Mixture
    vague: Mixture
    """As wide as the priors, so that a peak which the search missed can still turn up."""

    @cached_property
    def mixture(self) -> Mixture:
        return self.learnt.scaled(0.92) + self.learnt.scaled(0.06, spread=2.5) + self.vague.scaled(0.02)

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        return self._drawn(self.mixture, rng, size)

    def scouts(self, rng: np.random.Generator, size: int) -> Batch:
        """A batch that is spent mostly on the outskirts, where it shows what the proposal neglects."""
        even = replace(self.learnt, shares=np.ones(len(self.learnt.shares)))
        return self._drawn(self.learnt.scaled(0.3) + even.scaled(0.65, spread=1.7) + self.vague.scaled(0.05), rng, size)

    def _drawn(self, mixture: Mixture, rng: np.random.Generator, size: int) -> Batch:
        points = mixture.draw(rng, size)
        values, log_jacobian = self.target.values(points)
        heights = self.target.log_posterior(values)
        return Batch(points, np.hstack([*values.values()]), heights, log_jacobian, mixture.log_density(points))

    def improved(self, batches: list[Batch], rng: np.random.Generator) -> "Proposal":
        """Refitted to the batches, and then given new parts where it is still thin, to reach further next time."""
        last, learnt = batches[-1], self.learnt
        if not np.isfinite(last.log_weights).any():
            return self
        points, weights = _pooled(batches, rng)
        for _ in range(3):
            learnt = learnt.refitted(points, weights)
        births = min(2 + len(learnt.shares) // 2, 8)
        learnt = replace(learnt, shares=learnt.shares**_FLATTER).scaled(1).pruned(_MOST_PARTS - births)
        heights = np.fmax(_FLATTER * (last.log_posterior + last.log_jacobian), -np.inf)
        thin = np.argsort(np.fmax(heights - self.mixture.log_density(last.points), -np.inf))[-200:]
        for _ in range(births):
            lack = np.fmax(heights[thin] - (learnt + self.vague.scaled(0.02)).log_density(last.points[thin]), -np.inf)
            thinnest = last.points[thin[[lack.argmax()]]]
            learnt += Mixture(np.array([0.1 / births]), thinnest, learnt.axes[learnt.nearest(thinnest)])
        return Proposal(self.target, learnt, self.vague)


def _pooled(batches: list[Batch], rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Weighted points from the flattened posterior, with each batch counting for what it is worth."""
    parts = []
    for batch in batches:
        logs = np.fmax(_FLATTER * batch.log_weights - (1 - _FLATTER) * batch.log_proposal, -np.inf)
        # Capped, or a single point would be all there is to learn from while the proposal is still poor.
        cap = np.sort(logs)[-min(4 * batch.points.shape[1], max(int(np.isfinite(logs).sum()), 1))]
        parts.append(normalised(np.minimum(logs, cap)) * worth(batch.weights))
    points, weights = np.concatenate([batch.points for batch in batches]), np.concatenate(parts)
    chance = np.minimum(weights * (_MOST_POINTS_TO_FIT / weights.sum()), 1)
    kept = rng.random(len(weights)) < chance
    return points[kept], weights[kept] / chance[kept]


def first_proposal(target: Target, rng: np.random.Generator) -> Proposal | None:
    """Laplace approximations at the peaks that can be found. None if no values tried make the data possible."""
    if any(span.empty for span in target.spans.values()):
        return None
    centres, spreads = np.array([target.reach(name) for name in target.priors]).T
    vague = Mixture(np.ones(1), centres[None], np.diag(spreads)[None])
    guesses = [target.points({name: np.array([[start[name]]]) for name in target.priors}) for start in target.starts]
    guesses = [np.where(np.isfinite(guess), guess, vague.centres) for guess in guesses]
    for spread, tries in ((1, 64 if guesses else 1_000), (1, 4_000), (5, 4_000), (100, 4_000)):
        points = np.concatenate([*guesses, vague.scaled(1, spread).draw(rng, tries)])
        heights = target.log_density(points)
        if (possible := np.flatnonzero(np.isfinite(heights))).size:
            break
    else:
        return None
    best = possible[np.argsort(-heights[possible], kind="stable")]
    starts = np.union1d(possible[possible < len(guesses)], best[:1] if guesses else best[: 3 * _SEARCHES : 3])
    peaks = climb(target.log_density, points[starts], vague.axes[0] / 10, tolerance=0.01, steps=80)
    return Proposal(target, _around(peaks, vague), vague)


def _around(peaks: Peaks, vague: Mixture) -> Mixture:
    """A part for each different peak that may hold some of the probability."""
    masses = peaks.heights + np.linalg.slogdet(peaks.axes).logabsdet
    usable = np.flatnonzero(np.isfinite(masses))
    if not usable.size:
        return vague
    usable = usable[np.argsort(-masses[usable], kind="stable")]
    parts = Mixture(normalised(masses[usable] / 4), peaks.points[usable], peaks.axes[usable])
    near = np.square(parts.standardised(parts.centres)).sum(axis=1) < 1
    return parts[~np.triu(near, 1).any(axis=0) & (parts.shares > 1e-3)].scaled(1)
