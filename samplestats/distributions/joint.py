"""Conjugate priors for several unknowns at once."""

from dataclasses import dataclass

import numpy as np

from samplestats.distributions.bounded import Beta
from samplestats.distributions.family import Family, Parametric, Real, parameter, positive
from samplestats.distributions.positive import InverseGamma
from samplestats.distributions.unbounded import StudentT


@dataclass(eq=False)
class Joint(Parametric):
    def marginals(self) -> dict[str, Family]:
        """The distribution of each unknown on its own."""
        raise NotImplementedError


@dataclass(eq=False)
class NormalInverseGamma(Joint):
    name, label = "normal_inverse_gamma", "Normal-inverse-gamma"
    mean: Real = parameter("Mean")
    strength: Real = positive("Strength", "How many observations the belief about the mean is worth.")
    shape: Real = positive("Shape", "Half the number of observations that the belief about the variance is worth.")
    scale: Real = positive("Scale", "About the shape times the expected variance.")

    def marginals(self) -> dict[str, Family]:
        spread = np.sqrt(self.scale / (self.shape * self.strength))
        return {"mean": StudentT(self.mean, spread, 2 * self.shape), "variance": InverseGamma(self.shape, self.scale)}


@dataclass(eq=False)
class Dirichlet(Joint):
    """Its parameters are named by the user: one weight for each label."""

    name, label = "dirichlet", "Dirichlet"
    weights: dict[str, float]

    def values(self) -> dict[str, Real]:
        return dict(self.weights)

    def conflict(self) -> str | None:
        return "Give at least two labels, such as dirichlet(yes=1, no=1)." if len(self.weights) < 2 else None

    def marginals(self) -> dict[str, Family]:
        total = sum(self.weights.values())
        return {label: Beta(weight, total - weight) for label, weight in self.weights.items()}
