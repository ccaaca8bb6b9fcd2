"""A mixture of multivariate t distributions, which learns the shape of a posterior from weighted points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import special

from samplestats.core.columns import Codes, Floats

_DF = 6
_BLOCK = 64_000


@dataclass(frozen=True)
class Mixture:
    shares: Floats
    centres: Floats
    axes: Floats
    """For each part, steps of one scale as rows. Unlike covariances, they keep their digits on a thin ridge."""

    def __add__(self, other: "Mixture") -> "Mixture":
        return Mixture(
            np.concatenate([self.shares, other.shares]),
            np.concatenate([self.centres, other.centres]),
            np.concatenate([self.axes, other.axes]),
        )

    def __getitem__(self, parts: Codes | NDArray[np.bool_]) -> "Mixture":
        return Mixture(self.shares[parts], self.centres[parts], self.axes[parts])

    def scaled(self, total: float, spread: float = 1) -> "Mixture":
        """With shares that add up to `total`, and each part `spread` times as wide."""
        return Mixture(self.shares * (total / self.shares.sum()), self.centres, self.axes * spread)

    def pruned(self, most: int) -> "Mixture":
        """With at most this many parts: those go whose centres the others cover best."""
        if len(self.shares) <= most:
            return self
        densities = self._densities(self.standardised(self.centres))[0]
        kept = np.ones(len(self.shares), dtype=bool)
        for _ in range(len(kept) - most):
            kept[np.where(kept, densities.diagonal() / densities[kept].sum(axis=0), np.inf).argmin()] = False
        return self[kept].scaled(1)

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        parts = rng.choice(len(self.shares), size, p=self.shares)
        steps = rng.standard_normal((size, self.centres.shape[1])) * np.sqrt(_DF / rng.chisquare(_DF, (size, 1)))
        for part, (centre, axes) in enumerate(zip(self.centres, self.axes, strict=True)):
            own = np.flatnonzero(parts == part)
            steps[own] = centre + steps[own] @ axes
        return np.asarray(steps)

    def log_density(self, points: Floats) -> Floats:
        blocks = np.array_split(points, len(points) * self.centres.size // _BLOCK + 1)
        totals = np.concatenate([self._densities(self.standardised(block))[0].sum(axis=0) for block in blocks])
        return np.asarray(np.log(totals) + self._log_peaks.max())

    def standardised(self, points: Floats) -> Floats:
        """By part, coordinate and point: how many steps along the part's axes lead from its centre to the point."""
        return np.asarray(self._inverses @ (np.ascontiguousarray(points.T) - self.centres[..., None]))

    def nearest(self, points: Floats) -> Codes:
        """The part that is densest at each point."""
        return np.asarray(self._densities(self.standardised(points))[0].argmax(axis=0))

    def refitted(self, points: Floats, weights: Floats) -> "Mixture":
        """After one step of the EM algorithm. A part with few points keeps much of its shape; one with none goes."""
        k = points.shape[1]
        steps = self.standardised(points)
        densities, closeness = self._densities(steps)
        owned = densities * (weights / (densities.sum(axis=0) + 1e-300))
        shares = owned.sum(axis=1) + 1e-300
        owned /= shares[:, None]
        count = 1 / (np.einsum("pn,pn->p", owned, owned) + 1e-12)
        trust = (count / (count + k + 1))[:, None, None]
        pull = owned * closeness
        pull /= pull.sum(axis=1, keepdims=True) + 1e-300
        shift = np.einsum("pin,pn->pi", steps, pull)
        steps -= shift[..., None]
        scatter = trust * ((steps * pull[:, None]) @ steps.mT) + (1 - trust) * np.eye(k)
        kept = (shares > 1e-5 * shares.sum()) & np.isfinite(scatter).all(axis=(1, 2))
        if not kept.any():
            return self
        variances, directions = np.linalg.eigh(scatter[kept])
        turn = (directions * np.sqrt(np.maximum(variances, 1e-4))[:, None]).mT
        centres = self.centres + np.einsum("pi,pij->pj", shift, self.axes)
        return Mixture(shares[kept], centres[kept], turn @ self.axes[kept]).scaled(1)

    @cached_property
    def _inverses(self) -> Floats:
        return np.asarray(np.linalg.inv(self.axes).mT)

    @cached_property
    def _log_peaks(self) -> Floats:
        k = self.centres.shape[1]
        constant = special.gammaln((_DF + k) / 2) - special.gammaln(_DF / 2) - k / 2 * np.log(_DF * np.pi)
        return np.asarray(np.log(self.shares) - np.linalg.slogdet(self.axes).logabsdet + constant)

    def _densities(self, steps: Floats) -> tuple[Floats, Floats]:
        """Each part's density at each point as a share of the highest peak, and the t's weight for the point."""
        closeness = _DF / (_DF + np.einsum("pin,pin->pn", steps, steps))
        whole, half = divmod(_DF + steps.shape[1], 2)
        densities = np.exp(self._log_peaks - self._log_peaks.max())[:, None] * (np.sqrt(closeness) if half else 1)
        for _ in range(whole):  # Several times faster than a power.
            densities = densities * closeness
        return densities, closeness
