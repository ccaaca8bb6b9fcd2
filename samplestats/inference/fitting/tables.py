"""The tables of a comparison of fits."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.distributions.family import Family, Real
from samplestats.distributions.notation import write
from samplestats.distributions.words import PARAMETER_CELLS, coded
from samplestats.inference.fitting import empirical
from samplestats.inference.fitting.comparison import Candidate, Comparison, stream
from samplestats.inference.fitting.coordinates import endless
from samplestats.inference.fitting.inputs import FAMILY_LABELS
from samplestats.inference.fitting.intervals import limits

EMPIRICAL = "empirical"

LABELS = {
    "figures": "The best fit",
    "figures.figure": "Parameter or quantile",
    "fits": "Distributions compared",
    "log_likelihood": "Log-likelihood",
    "ks": "Kolmogorov-Smirnov distance",
    "ks_p_value": "Kolmogorov-Smirnov p-value",
    "anderson_darling": "Anderson-Darling statistic",
    "anderson_darling_p_value": "Anderson-Darling p-value",
    "chi_square": "Chi-square",
    "chi_square_df": "Chi-square degrees of freedom",
    "chi_square_p_value": "Chi-square p-value",
    "notation": "Fitted distribution",
    "qq": "Observed and fitted quantiles",
    "theoretical": "Fitted",
    "skipped": "Distributions left out",
    "quantiles.probability": "Share at or below",
    "exceedances": "Probabilities of exceeding",
    "exceedances.estimate": "Probability above",
    **coded("best", FAMILY_LABELS),
    **coded("recommended", FAMILY_LABELS),
    **coded("distribution", FAMILY_LABELS | {EMPIRICAL: "The data alone"}),
    **PARAMETER_CELLS,
}
PERCENT = ("quantiles.probability", "exceedances.estimate", "exceedances.lower", "exceedances.upper")


def fits(comparison: Comparison) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "distribution": each.fitted.name,
            "rank": rank,
            "aic": each.fitted.aic,
            "bic": each.fitted.bic,
            "log_likelihood": each.fitted.log_likelihood,
            "anderson_darling": each.distances.anderson_darling,
            "anderson_darling_p_value": each.simulated.anderson_darling_p_value,
            "ks": each.distances.ks,
            "ks_p_value": each.simulated.ks_p_value,
            "chi_square": each.distances.chi_square,
            "chi_square_df": each.distances.chi_square_df,
            "chi_square_p_value": each.distances.chi_square_p_value,
            "notation": write(each.fitted.member),
        }
        for each, rank in zip(comparison.by_score, comparison.ranks(), strict=True)
    )


def parameters(comparison: Comparison) -> pd.DataFrame:
    rows = [
        (each.fitted.name, name, float(value), errors.get(name, np.nan))
        for each, errors in ((each, _standard_errors(each)) for each in comparison.candidates)
        for name, value in each.fitted.member.values().items()
    ]
    return pd.DataFrame(rows, columns=["distribution", "parameter", "estimate", "se"])


def figures_of(best: Candidate, quantiles: pd.DataFrame | None) -> pd.DataFrame:
    """One fit's parameters and quantiles, in words."""
    member, errors = best.fitted.member, _standard_errors(best)
    rows = [
        (member.parameters()[name].label, float(value), errors.get(name, np.nan), np.nan, np.nan)
        for name, value in member.values().items()
    ]
    rows += [
        ("Median" if level == 0.5 else f"{level * 100:.10g}% point", estimate, np.nan, lower, upper)
        for family, level, estimate, lower, upper in (() if quantiles is None else quantiles.to_numpy())
        if family == member.name
    ]
    return pd.DataFrame(rows, columns=["figure", "estimate", "se", "lower", "upper"])


def qq(comparison: Comparison) -> pd.DataFrame:
    ranks, observed, levels = empirical.plotting_points(comparison.observations.sample)
    members = [each.fitted.member for each in comparison.candidates]
    return pd.DataFrame(
        {
            "distribution": pd.array([member.name for member in members], dtype="str").repeat(len(ranks)),
            "rank": np.tile(ranks, len(members)),
            "observed": np.tile(observed, len(members)),
            "theoretical": np.concatenate([member.quantile(levels) for member in members]),
        }
    )


def skipped(comparison: Comparison) -> pd.DataFrame:
    reasons = [f"It {reason}." for reason in comparison.skipped.values()]
    return pd.DataFrame({"distribution": list(comparison.skipped), "reason": reasons})


def tails(
    comparison: Comparison,
    candidates: Sequence[Candidate],
    *,
    levels: Sequence[float],
    thresholds: Sequence[float],
    confidence: float,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """Quantiles and exceedance probabilities with their intervals, under these fits and from the data alone."""
    at_levels, at_thresholds = np.array(levels, dtype=float), np.array(thresholds, dtype=float)

    def figures(member: Family) -> Real:
        return np.concatenate([member.quantile(at_levels), member.survival(at_thresholds)], axis=-1)

    found: dict[str, Floats] = {}
    for at, each in enumerate(candidates):
        fitted = each.fitted
        with progress.stage(at / len(candidates), (at + 1) / len(candidates), f"Intervals: {fitted.member.label}"):
            lower, upper = limits(fitted, figures, confidence, each.simulated.refits, stream(seed, fitted.name))
        # Near an end of the support the estimate is so biased that its interval would leave it out.
        estimate = figures(fitted.member)
        found[fitted.name] = np.array([estimate, np.minimum(lower, estimate), np.maximum(upper, estimate)])
    if not (sample := comparison.observations.sample).censored:
        found[EMPIRICAL] = np.hstack(
            [
                empirical.quantiles(sample, at_levels, confidence),
                empirical.exceedances(sample, at_thresholds, confidence),
            ]
        )

    def table(key: str, points: Sequence[float], first: int) -> pd.DataFrame:
        rows = [
            (name, point, *block[:, first + at]) for name, block in found.items() for at, point in enumerate(points)
        ]
        return pd.DataFrame(rows, columns=["distribution", key, "estimate", "lower", "upper"])

    both = {"quantiles": ("probability", levels, 0), "exceedances": ("threshold", thresholds, len(levels))}
    return {name: table(key, points, first) for name, (key, points, first) in both.items() if points and found}


def _standard_errors(candidate: Candidate) -> dict[str, float]:
    fitted, refits = candidate.fitted, candidate.simulated.refits
    if fitted.model.estimator == "mle" or refits is None:
        return fitted.standard_errors()
    # Half the middle 68% is the standard deviation of a normal scatter, and a few wild refits do not sway it.
    return {
        name: float(np.ptp(np.quantile(refits.values()[name], [0.1587, 0.8413]))) / 2
        for name in fitted.model.inner
        if name not in endless(fitted.member)
    }
