"""Whether scorecards are right when inspection stops early: bias, coverage and false alarms, by simulation."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

import samplestats
from benchmarks.verdicts import verdict
from samplestats.quality.limits import Limits
from samplestats.quality.suppliers import drift
from samplestats.quality.suppliers.rates import gaffke_interval, mean_rate, pooled_interval
from samplestats.quality.suppliers.unbiased import fraction_defective

GOOD, BAD = 0.01, 0.06
SUPPLIERS = {
    "Steady at 0.5%": {0.005: 1.0},
    "Steady at 1%, the good level": {0.01: 1.0},
    "Mixed: 0.2% or 1%, evenly": {0.002: 0.5, 0.01: 0.5},
    "Mixed: 0.5% or 1.5%, evenly": {0.005: 0.5, 0.015: 0.5},
    "Mixed: flawless or 1.7%, averaging 1%": {0.0: 0.7 / 1.7, 0.017: 1 / 1.7},
    "Mixed: 0.5%, one lot in twenty at 10%": {0.005: 0.95, 0.1: 0.05},
    "Mixed: 0.5%, one lot in ten at 10%": {0.005: 0.9, 0.1: 0.1},
    "Steady at 2%": {0.02: 1.0},
    "Steady at 5%": {0.05: 1.0},
}
"""Each one's lot qualities, with their shares."""


@dataclass(frozen=True)
class Findings:
    truth: float
    raw: float
    pooled: float
    unbiased: float
    standard_error: float
    pooled_covers: float
    gaffke_covers: float
    alarms_per_lot: float


@cache
def plan() -> Limits:
    return Limits.from_rows(samplestats.sequential_plan(p1=GOOD, p2=BAD).to_dict()["tables"]["limits"])


@cache
def watch() -> drift.Watch:
    return drift.Watch.of(plan(), counts_defects=False, good=GOOD, bad=BAD)


def inspect(qualities: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The items and defectives at which each lot is decided."""
    n, found = np.zeros((2, len(qualities)), int)
    going_on = np.arange(len(qualities))
    for row in plan().rows:
        n[going_on] = row.n
        found[going_on] += rng.random(len(going_on)) < qualities[going_on]
        count = found[going_on]
        going_on = going_on[(count > (-1 if row.accept is None else row.accept)) & (count < (row.reject or np.inf))]
    return n, found


def simulate(mix: dict[float, float], *, scorecards: int, lots: int = 50, seed: int = 1) -> Findings:
    rng = np.random.default_rng(seed)
    truth = sum(quality * share for quality, share in mix.items())
    n, found = inspect(rng.choice(list(mix), scorecards * lots, p=list(mix.values())), rng)
    estimate = cache(lambda items, defective: fraction_defective(plan(), items, defective))
    rates = np.array(list(map(estimate, n.tolist(), found.tolist())))
    cards = np.arange(len(n)).reshape(scorecards, lots)
    pooled = [pooled_interval(found[card].sum(), n[card].sum()) for card in cards]
    gaffke = [gaffke_interval(Counter(rates[card])) for card in cards]
    level = alarms = 0
    for steps in watch().steps(n, found).tolist():
        level = drift.advance(level, steps)
        alarms += level == drift.THRESHOLD
    return Findings(
        truth=truth,
        raw=(found / n).mean(),
        pooled=found.sum() / n.sum(),
        unbiased=mean_rate(Counter(rates)),
        standard_error=rates.std() / np.sqrt(len(rates)),
        pooled_covers=np.mean([lower <= truth <= upper for lower, upper in pooled]),
        gaffke_covers=np.mean([lower <= truth <= upper for lower, upper in gaffke]),
        alarms_per_lot=alarms / len(n),
    )


def against_the_promise(mix: dict[float, float]) -> str:
    """By the exact run length, which the simulated rate beside it checks."""
    if not watch().covers(mix):
        return "None, as some lots are worse"
    distance = drift.LOTS_PER_FALSE_ALARM / watch().lots_to_signal(plan(), mix)
    return verdict(f"At most {1 / drift.LOTS_PER_FALSE_ALARM:.2%}", distance)


def main() -> None:
    print(f"Few signals are promised if lots average {GOOD:.0%} or less and none passes {watch().tolerated:.2%}.\n")
    print("| Supplier | True rate | Mean of raw rates | Pooled | Scorecard (± s.e.) ", end="")
    print("| Pooled limits cover | Gaffke's cover | Signals per lot | Exactly | Promise |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|---|")
    for name, mix in SUPPLIERS.items():
        found = simulate(mix, scorecards=1000)
        print(
            f"| {name} | {found.truth:.2%} | {found.raw:.2%} | {found.pooled:.2%} "
            f"| {found.unbiased:.2%} ± {found.standard_error:.2%} | {found.pooled_covers:.1%} "
            f"| {found.gaffke_covers:.1%} | {found.alarms_per_lot:.2%} "
            f"| {1 / watch().lots_to_signal(plan(), mix):.2%} | {against_the_promise(mix)} |"
        )


if __name__ == "__main__":
    main()
