"""Optimal sequential plans: items saved, distance from the lower bound, and time to design."""

import statistics
from functools import partial
from itertools import product
from typing import NamedTuple

from benchmarks.timing import seconds
from benchmarks.verdicts import verdict
from samplestats.quality.sequential_plan import sequential_plan

LEVELS = [(0.001, 0.005), (0.005, 0.02), (0.01, 0.03), (0.01, 0.06), (0.025, 0.1), (0.05, 0.1), (0.1, 0.2)]
RISKS = [(0.05, 0.10), (0.05, 0.05), (0.10, 0.10), (0.01, 0.10), (0.10, 0.01)]
MODELS = ["binomial", "poisson"]
SIZES = [(0.01, 0.027), (0.1, 0.143), (0.45, 0.515), (0.01, 0.013), (0.002, 0.0025)]
"""Three settings whose single sample is about 500, then about 10,000 and about 75,000."""


class Trial(NamedTuple):
    single_n: int
    saved: float
    gap: float
    time: float
    keeps_risks: bool
    wald_keeps_risks: bool


def trial(p1: float, p2: float, alpha: float = 0.05, beta: float = 0.10, model: str = "binomial") -> Trial:
    design = partial(sequential_plan, p1=p1, p2=p2, alpha=alpha, beta=beta, model=model)
    plan = design().values
    return Trial(
        plan["single_n"],
        1 - plan["asn_mean"] / plan["single_n"],
        plan["asn_mean"] / plan["asn_bound"] - 1,
        seconds(design, budget=0.1),
        plan["meets_risks"],
        design(boundaries="wald").values["meets_risks"],
    )


def print_grid() -> None:
    trials = [trial(*levels, *risks, model) for levels, risks, model in product(LEVELS, RISKS, MODELS)]
    print(f"| Over {len(trials)} large-lot settings | Least | Median | Most | Target |\n|---|--:|--:|--:|---|")
    for label, values, form, target in [
        ("Items in the single plan", [each.single_n for each in trials], ",.0f", None),
        ("Items saved by the optimal plan", [each.saved for each in trials], ".1%", None),
        ("Above the dual bound", [each.gap for each in trials], ".2%", 0.02),
        ("Seconds to design", [each.time for each in trials], ".3f", None),
    ]:
        cells = " | ".join(f"{pick(values):{form}}" for pick in (min, statistics.median, max))
        print(f"| {label} | {cells} | {verdict(f'{target:.0%}', max(values) / target) if target else ''} |")
    optimal, wald = sum(each.keeps_risks for each in trials), sum(each.wald_keeps_risks for each in trials)
    print(f"\nBoth risks hold in {optimal} optimal plans and in {wald} of Wald's.\n")


def print_sizes() -> None:
    print("| Good and bad lot | Single sample | Items saved | Above the bound | Seconds | Target |")
    print("|---|--:|--:|--:|--:|---|")
    for p1, p2 in SIZES:
        found = trial(p1, p2)
        cells = f"{found.single_n:,} | {found.saved:.1%} | {found.gap:.2%} | {found.time:.2f}"
        judged = verdict("1 s", found.time) if found.single_n < 1000 else ""
        print(f"| {p1:.2%} and {p2:.2%} | {cells} | {judged} |", flush=True)


if __name__ == "__main__":
    print_grid()
    print_sizes()
