"""How often the bootstrap's 95% interval of a mean holds the true mean: `python -m benchmarks.bootstrap_coverage`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import samplestats

SAMPLES = 20_000


@dataclass(frozen=True)
class Case:
    population: str
    """A method of NumPy's generator, with its default parameters."""
    mean: float
    n: int
    target: float


CASES = [Case("normal", 0, 7, 0.94), Case("exponential", 1, 15, 0.94), Case("lognormal", np.exp(0.5), 30, 0.92)]


def coverage(case: Case, *, samples: int, resamples: int | None = None, interval: str | None = None) -> float:
    held = 0
    for seed, sample in enumerate(getattr(np.random.default_rng(1), case.population)(size=(samples, case.n))):
        values = samplestats.bootstrap(
            data=pd.DataFrame({"x": sample}), column="x", interval=interval, resamples=resamples, seed=seed
        ).values
        held += values["lower"] <= case.mean <= values["upper"]
    return held / samples


def main() -> None:
    print("| Data | n | Default covers | Its standard error | BCa covers | Target |\n|---|--:|--:|--:|--:|---|")
    for case in CASES:
        default, bca = (coverage(case, samples=SAMPLES, interval=interval) for interval in (None, "bca"))
        se = (default * (1 - default) / SAMPLES) ** 0.5
        verdict = f"{case.target:.0%}, {'met' if default >= case.target else '**missed**'}"
        print(f"| {case.population} | {case.n} | {default:.1%} | {se:.2%} | {bca:.1%} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
