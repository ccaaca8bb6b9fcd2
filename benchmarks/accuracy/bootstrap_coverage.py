"""How often the bootstrap's 95% interval of a mean holds the true mean.

An interval moves with its sample when that is shifted or stretched. In each population here, a sample's position or
size is independent of its pattern and has a known distribution. So each sample gives the exact chance that one of its
pattern is covered, and the mean of those chances is several times as precise as a count of hits.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

import samplestats
from benchmarks.verdicts import verdict

SAMPLES = 5_000
RESAMPLES = 999
"""Limits are read at the level (B + 1) p, so these cover all but as often as the default 9,999."""


def _normal(sample: np.ndarray, limits: np.ndarray) -> np.ndarray:
    return stats.norm.cdf((sample.mean() - limits) * np.sqrt(len(sample)))


def _exponential(sample: np.ndarray, limits: np.ndarray) -> np.ndarray:
    return stats.gamma.cdf(sample.sum() / limits.clip(1e-100), len(sample))


def _lognormal(sample: np.ndarray, limits: np.ndarray) -> np.ndarray:
    return stats.norm.cdf((0.5 + np.log(sample).mean() - np.log(limits.clip(1e-100))) * np.sqrt(len(sample)))


@dataclass(frozen=True)
class Case:
    population: str
    """A method of NumPy's generator, with its default parameters."""
    n: int
    target: float
    below_mean: Callable[[np.ndarray, np.ndarray], np.ndarray]
    """The chance that each limit is below the true mean, among samples of this one's pattern."""


CASES = [
    Case("normal", 7, 0.94, _normal),
    Case("exponential", 15, 0.94, _exponential),
    Case("lognormal", 30, 0.92, _lognormal),
]


def coverage(
    case: Case, *, samples: int, resamples: int = RESAMPLES, interval: str | None = None
) -> tuple[float, float]:
    """With its standard error."""
    chances = []
    for seed, sample in enumerate(getattr(np.random.default_rng(1), case.population)(size=(samples, case.n))):
        values = samplestats.bootstrap(
            data=pd.DataFrame({"x": sample}), column="x", interval=interval, resamples=resamples, seed=seed
        ).values
        lower, upper = case.below_mean(sample, np.array([values["lower"], values["upper"]]))
        chances.append(lower - upper)
    return float(np.mean(chances)), float(stats.sem(chances))


def main() -> None:
    print("| Data | n | Default covers | Its standard error | BCa covers | Target |\n|---|--:|--:|--:|--:|---|")
    for case in CASES:
        (default, se), (bca, _) = coverage(case, samples=SAMPLES), coverage(case, samples=SAMPLES // 5, interval="bca")
        judged = verdict(f"{case.target:.0%}", (1 - default) / (1 - case.target))
        print(f"| {case.population} | {case.n} | {default:.2%} | {se:.2%} | {bca:.1%} | {judged} |", flush=True)


if __name__ == "__main__":
    main()
