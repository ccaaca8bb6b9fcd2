"""Posterior quantiles beside quadrature, tails included: `python -m benchmarks.accuracy.posterior_accuracy`.

The quadrature uses SciPy's densities and none of the library's code.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd
from scipy import integrate, stats

import samplestats
from benchmarks.verdicts import verdict

TARGET = 0.05
STANDARD_ERROR = TARGET / 4
"""Seeds are added until every mean error is known this well."""
FEWEST_SEEDS, MOST_SEEDS = 30, 400

Marginals = dict[str, tuple[np.ndarray, np.ndarray]]
"""For each parameter, a grid and its density there, up to a constant."""


@dataclass(frozen=True)
class Case:
    name: str
    method: str
    params: dict[str, Any]
    quadrature: Callable[[], Marginals]

    @cached_property
    def marginals(self) -> Marginals:
        with np.errstate(all="ignore"):
            return self.quadrature()

    def errors(self, confidence: float, seeds: range) -> np.ndarray:
        """Of the lower limit, median and upper limit in posterior standard deviations, by seed and parameter."""
        truth = np.array([_figures(*each, confidence) for each in self.marginals.values()])
        method = getattr(samplestats, self.method)
        tables = (method(**self.params, confidence=confidence, seed=seed).tables["posterior"] for seed in seeds)
        # The second run, under wider priors, comes after the posterior is drawn and can take ten times as long.
        with mock.patch("samplestats.inference.bayes.findings.wider_draws", return_value=None):
            found = [
                each.set_index("parameter").loc[list(self.marginals), ["lower", "median", "upper"]] for each in tables
            ]
        return (np.array(found, dtype=float) - truth[:, :3]) / truth[:, 3:]


def _figures(grid: np.ndarray, density: np.ndarray, confidence: float) -> list[float]:
    """The lower limit, median, upper limit and standard deviation."""
    cumulative = integrate.cumulative_simpson(density, x=grid, initial=0)
    mean = np.trapezoid(density * grid, grid) / cumulative[-1]
    sd = np.sqrt(np.trapezoid(density * (grid - mean) ** 2, grid) / cumulative[-1])
    # On the normal scale the tails are nearly straight, so interpolation adds no error of its own.
    levels, shares = [(1 - confidence) / 2, 0.5, (1 + confidence) / 2], cumulative / cumulative[-1]
    return [*np.interp(stats.norm.ppf(levels), stats.norm.ppf(shares.clip(1e-12, 1 - 1e-12)), grid), sd]


def _on_grid(log_density: Callable[..., np.ndarray], **grids: np.ndarray) -> Marginals:
    logs = log_density(*np.ix_(*grids.values()))
    masses = np.exp(logs - logs.max())
    for widths in np.ix_(*map(np.gradient, grids.values())):
        masses = masses * widths
    return {
        name: (grid, np.moveaxis(masses, axis, 0).reshape(len(grid), -1).sum(axis=1) / np.gradient(grid))
        for axis, (name, grid) in enumerate(grids.items())
    }


def _fit(name: str, family: str, x: np.ndarray, priors: dict[str, str], grid: Callable[[], Marginals]) -> Case:
    params = {"data": pd.DataFrame({"x": x}), "column": "x", "distribution": family, "priors": priors}
    return Case(name, "bayes_fit", params, grid)


def _gamma() -> Case:
    x = np.random.default_rng(1).gamma(2, 1, 3)

    def log_density(shape: np.ndarray, rate: np.ndarray) -> np.ndarray:
        return np.log(shape) - shape / 2 - rate / 5 + sum(stats.gamma.logpdf(each, shape, scale=1 / rate) for each in x)

    priors = {"shape": "gamma(shape=2, rate=0.5)", "rate": "exponential(rate=0.2)"}
    grids = {"shape": np.geomspace(0.01, 80, 500), "rate": np.geomspace(1e-3, 80, 500)}
    return _fit("Gamma, n = 3", "gamma", x, priors, lambda: _on_grid(log_density, **grids))


def _censored_weibull() -> Case:
    lives = 1e9 * np.random.default_rng(2).weibull(1.5, 25)
    failed, end = lives[lives < 6e8], 6e8

    def log_density(shape: np.ndarray, scale: np.ndarray) -> np.ndarray:
        life = stats.weibull_min(shape, scale=scale)
        prior = stats.lognorm.logpdf(scale, 0.5, scale=np.exp(21))
        return prior + sum(map(life.logpdf, failed)) + (len(lives) - len(failed)) * life.logsf(end)

    params = {
        "data": pd.DataFrame({"x": np.minimum(lives, end), "running": lives >= end}),
        "column": "x",
        "right_censored": "running",
        "distribution": "weibull",
        "priors": {"shape": "uniform(min=0.5, max=5)", "scale": "lognormal(log_mean=21, log_sd=0.5)"},
    }
    grids = {"shape": np.linspace(0.5, 5, 400), "scale": np.geomspace(1e8, 3e10, 400)}
    return Case("Weibull, censored, in a tiny unit", "bayes_fit", params, lambda: _on_grid(log_density, **grids))


def _gev() -> Case:
    x = stats.genextreme.rvs(-0.2, 10, 2, size=12, random_state=3)

    def log_density(location: np.ndarray, scale: np.ndarray, shape: np.ndarray) -> np.ndarray:
        prior = (
            stats.norm.logpdf(location, 10, 5) + stats.lognorm.logpdf(scale, 1, scale=np.e) - (shape / 0.25) ** 2 / 2
        )
        return prior + sum(stats.genextreme.logpdf(each, -shape, location, scale) for each in x)

    priors = {
        "location": "normal(mean=10, sd=5)",
        "scale": "lognormal(log_mean=1, log_sd=1)",
        "shape": "normal(mean=0, sd=0.25)",
    }
    grids = {"location": np.linspace(6, 14, 130), "scale": np.geomspace(0.4, 9, 90), "shape": np.linspace(-1, 1.1, 80)}
    return _fit("GEV, n = 12", "gev", x, priors, lambda: _on_grid(log_density, **grids))


def _uniform() -> Case:
    x = np.random.default_rng(4).uniform(2, 5, 8)

    def log_density(low: np.ndarray, high: np.ndarray) -> np.ndarray:
        return stats.norm.logpdf(low, 0, 3) + stats.norm.logpdf(high, 5, 3) - len(x) * np.log(high - low)

    gaps = np.geomspace(1e-6, 20, 800)
    priors = {"min": "normal(mean=0, sd=3)", "max": "normal(mean=5, sd=3)"}
    grids = {"min": x.min() - gaps[::-1], "max": x.max() + gaps}
    return _fit("Uniform with unknown ends, n = 8", "uniform", x, priors, lambda: _on_grid(log_density, **grids))


def rating_curve(n: int, noise: float, highest: float = 3) -> Case:
    stage = np.linspace(1, highest, n)
    logs = np.log(10 * (stage - 0.5) ** 2) + np.random.default_rng(5).normal(0, noise, n)
    prior_mean, prior_precision = np.array([2.5, 2]), np.diag([1.5**-2, 0.5**-2])

    def quadrature() -> Marginals:
        """Given h0 and sd this is a regression, so log c and b are integrated exactly."""
        h0, sd = 1 - np.geomspace(7, 1e-3, 500), np.geomspace(1e-4, 2, 160)
        design = np.stack(np.broadcast_arrays(1.0, np.log(stage - h0[:, None])), axis=-1)[:, None]
        variance = sd[:, None, None] ** 2
        covariance = np.linalg.inv(prior_precision + design.mT @ design / variance)
        mean = covariance @ (design.mT @ logs[:, None] / variance + prior_precision @ prior_mean[:, None])
        off = mean[..., 0] - prior_mean
        squares = np.square(logs - (design @ mean)[..., 0]).sum(-1) / sd**2 + (off @ prior_precision * off).sum(-1)
        log_density = (
            (np.linalg.slogdet(covariance)[1] - squares - (h0[:, None] - 0.5) ** 2) / 2 - n * np.log(sd) - 10 * sd
        )
        masses = np.exp(log_density - log_density.max()) * np.gradient(h0)[:, None] * np.gradient(sd)
        kept, edges = masses > 1e-7 * masses.max(), np.linspace(0, 5, 501)
        b = stats.norm(mean[kept][:, 1, 0], np.sqrt(covariance[kept][:, 1, 1]))
        shares = np.diff(b.cdf(edges[:, None]) @ masses[kept])
        return _on_grid(lambda *_: log_density, h0=h0, sd=sd) | {"b": (edges[1:] - 0.005, shares)}

    params = {
        "data": pd.DataFrame({"stage": stage, "discharge": np.exp(logs)}),
        "formula": "discharge ~ c * (stage - h0)^b",
        "errors": "lognormal",
        "priors": {
            "c": "lognormal(log_mean=2.5, log_sd=1.5)",
            "h0": "normal(mean=0.5, sd=1)",
            "b": "normal(mean=2, sd=0.5)",
            "sd": "exponential(rate=10)",
        },
    }
    return Case(f"Rating curve, {n} gaugings, noise {noise:.1%}", "bayes_curve", params, quadrature)


CASES = [
    *(_gamma(), _censored_weibull(), _gev(), _uniform()),
    *(rating_curve(35, 0.08), rating_curve(3, 0.05), rating_curve(6, 0.005, highest=1.2)),
]


def main() -> None:
    print("| Posterior | Interval | Seeds | Largest mean error | Largest standard error | Target |")
    print("|---|--:|--:|--:|--:|---|")
    for case in CASES:
        for confidence in (0.95, 0.99):
            errors = case.errors(confidence, range(FEWEST_SEEDS))
            while stats.sem(errors).max() > STANDARD_ERROR and len(errors) < MOST_SEEDS:
                errors = np.concatenate([errors, case.errors(confidence, range(len(errors), len(errors) + 10))])
            bias, se = np.abs(errors.mean(axis=0)).max(), stats.sem(errors).max()
            judged = verdict(str(TARGET), bias / TARGET)
            print(f"| {case.name} | {confidence:.0%} | {len(errors)} | {bias:.3f} | {se:.3f} | {judged} |", flush=True)


if __name__ == "__main__":
    main()
