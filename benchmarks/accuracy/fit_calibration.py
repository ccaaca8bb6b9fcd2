"""How often the simulated tests of fit reject a true model."""

import contextlib
from dataclasses import dataclass

import numpy as np

import samplestats
from benchmarks.verdicts import verdict
from samplestats.distributions.notation import parse_family
from samplestats.inference.fitting.comparison import compare
from samplestats.inference.fitting.model import Model
from samplestats.inference.fitting.observations import Observations
from samplestats.inference.fitting.sample import Sample

REPETITIONS = 4_000


@dataclass(frozen=True)
class TrueModel:
    notation: str
    n: int
    step: float | None = None
    resamples: int = 99
    """19 give an exact test at 5% where the statistics are ranked as they are. A regression needs more."""


TRUE_MODELS = [
    TrueModel("normal(mean=0, sd=1)", 10, resamples=19),
    TrueModel("weibull(shape=1.5, scale=10)", 200, resamples=19),
    TrueModel("gamma(shape=2, rate=1)", 30, resamples=19),
    TrueModel("gev(location=0, scale=1, shape=0.1)", 30),
    TrueModel("gev(location=0, scale=1, shape=0.1)", 100),
    TrueModel("student_t(location=0, scale=1, df=4)", 20),
    TrueModel("gpd(scale=1, shape=0.2)", 20),
    TrueModel("lognormal(log_mean=0, log_sd=1)", 5000, resamples=19),
    TrueModel("weibull(shape=2, scale=10)", 60, 1),
    TrueModel("normal(mean=10.3, sd=1)", 100, 1),
    TrueModel("exponential(rate=0.3)", 200, 1),
    TrueModel("lognormal(log_mean=1.5, log_sd=0.6)", 30, 2),
    TrueModel("lognormal(log_mean=2, log_sd=0.5)", 5000, 1, resamples=19),
]


def p_values(model: TrueModel, repetitions: int) -> np.ndarray:
    """Of the Kolmogorov-Smirnov and Anderson-Darling tests, for each sample from the model that has a fit.

    It calls the step of `fit` that makes them, because the result tables would double the time.
    """
    truth, rng, found = parse_family(model.notation, "truth"), np.random.default_rng(1), []
    for seed in range(repetitions):
        x = truth.draw(rng, model.n)
        x = np.maximum(np.round(x / model.step), 1) * model.step if model.step else x
        with contextlib.suppress(samplestats.InputError):
            observations = Observations("x", Sample.tallied(x), 0)
            tests = compare(observations, [Model(type(truth))], resamples=model.resamples, seed=seed).best.simulated
            found.append([tests.ks_p_value, tests.anderson_darling_p_value])
    return np.array(found)


def print_calibration() -> None:
    print("| True model | n | Rounded to | Kolmogorov-Smirnov | Anderson-Darling | Standard error | Target |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for model in TRUE_MODELS:
        found = p_values(model, REPETITIONS)
        shares, se = (found <= 0.05).mean(axis=0), np.sqrt(0.05 * 0.95 / len(found))
        judged = verdict("4 to 6%", round(np.abs(shares - 0.05).max() / 0.01, 9))
        figures = f"{shares[0]:.1%} | {shares[1]:.1%} | {se:.2%} | {judged}"
        print(f"| `{model.notation}` | {model.n:,} | {model.step or ''} | {figures} |", flush=True)


if __name__ == "__main__":
    print_calibration()
