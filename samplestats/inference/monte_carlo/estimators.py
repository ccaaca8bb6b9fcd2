"""Estimators of a population's figure, each applied to many samples at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from samplestats.core import progress
from samplestats.core.arithmetic import Function, parse_expression
from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.distributions.counts import Binomial
from samplestats.distributions.family import Family, Real
from samplestats.distributions.unbounded import Cauchy
from samplestats.inference.fitting.eligibility import FITTED
from samplestats.inference.fitting.model import ESTIMATORS, Model
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.monte_carlo.sources import Observed

Estimator = Callable[[Floats], Real]
"""Gives a column of estimates from samples that are rows."""

FITTING = {name: ESTIMATORS[name] for name in ("mle", "moments", "l_moments")}
_BLOCK = 60_000


@dataclass(frozen=True)
class Study:
    population: Family | Observed
    n: int
    target: str
    level: float | None

    def figure_of(self, member: Family | Observed) -> Real:
        if self.level is not None:
            return member.quantile(self.level)
        if self.target in ("mean", "variance"):
            return member.moments()[self.target == "variance"]
        return member.values()[self.target]

    def estimator(self, text: str) -> Estimator:
        name = text.strip().lower().replace("-", "_")
        return self._fitting(name) if name in FITTING else self._formula(text)

    def run(self, estimators: Sequence[Estimator], repetitions: int, rng: np.random.Generator) -> Floats:
        """A row of estimates for each estimator, all from the same samples. One that does not exist is not finite."""
        found, rows = np.empty((len(estimators), repetitions)), max(_BLOCK // self.n, 1)
        for start in range(0, repetitions, rows):
            size = min(rows, repetitions - start)
            with progress.stage(start / repetitions, (start + size) / repetitions, "Drawing samples"):
                samples = self.population.draw(rng, (size, self.n))
                for row, estimator in zip(found, estimators, strict=True):
                    row[start : start + size] = np.ravel(estimator(samples))
        return found

    def _fitting(self, name: str) -> Estimator:
        population = self.population
        if isinstance(population, Observed) or population.name not in FITTED:
            raise InputError("estimators", f"has {name}, but this population cannot be fitted. Give a formula in x.")
        if isinstance(population, Cauchy) and name != "mle":
            raise InputError("estimators", f"has {name}, but a Cauchy distribution has no moments to match.")
        model = Model(type(population), name, {"trials": population.trials} if isinstance(population, Binomial) else {})
        if self.n < len(model.free):
            raise InputError("n", f"is {self.n}, too few to fit {len(model.free)} parameters. Give more.")
        # An estimate on the edge of its range, such as a rate of 0, counts: to leave it out would bias the study.
        return lambda samples: self.figure_of(model.estimate(Sample.drawn(samples)))

    def _formula(self, text: str) -> Estimator:
        expression = parse_expression(text, _summaries(self.n), parameter="estimators")
        expression.require_names(["x", "n"], what="the sample x or its size n")
        if expression({"x": np.ones((1, self.n)), "n": self.n}).size > 1:
            problem = f'has a formula, "{text[:60]}", that gives a number for each value. Sum x up, as in mean(x).'
            raise InputError("estimators", problem)
        return lambda samples: expression({"x": samples, "n": self.n})


def _summaries(n: int) -> dict[str, Function]:
    def over_sample(summary: Callable[..., Real]) -> Callable[[Real], Real]:
        return lambda terms: summary(np.broadcast_to(terms, (*np.shape(terms)[:-1], n)), axis=-1, keepdims=True)

    def variance(terms: Floats, **along: Real) -> Real:
        return np.var(terms, **along) * np.divide(n, n - 1)

    def median(terms: Floats, **along: Real) -> Real:
        return np.quantile(terms, 0.5, **along)

    def extreme(pairwise: np.ufunc) -> Function:
        whole = over_sample(pairwise.reduce)
        return Function(lambda *terms: reduce(pairwise, terms) if terms[1:] else whole(terms[0]), 1, np.inf)

    plain: dict[str, Callable[..., Real]] = {"mean": np.mean, "median": median, "variance": variance, "sum": np.sum}
    summaries = {name: Function(over_sample(summary)) for name, summary in plain.items()}
    return summaries | {"min": extreme(np.minimum), "max": extreme(np.maximum)}
