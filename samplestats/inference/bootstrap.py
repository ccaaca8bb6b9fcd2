"""An interval for a statistic, from resamples of the data."""

import math
from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Confidence, Formula, Level, LevelValue, Number, Seed
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.distributions.words import coded
from samplestats.inference.resampling.account import result_of
from samplestats.inference.resampling.choice import run
from samplestats.inference.resampling.request import USED_BY, Request

_STATISTICS = {
    "mean": "Mean",
    "median": "Median",
    "sd": "Standard deviation",
    "quantile": "Quantile",
    "difference": "Difference between two groups' means",
    "ratio": "Ratio of two means",
    "correlation": "Correlation",
    "slope": "Slope of a line",
}
_INTERVALS = {
    "studentized": "Studentized",
    "bca": "Bias-corrected and accelerated (BCa)",
    "percentile": "Percentile",
    "basic": "Basic",
    "normal": "Normal",
}
_WHEN = {name: {"statistic": statistics} for name, statistics in USED_BY.items()}


def _repair_times() -> pd.DataFrame:
    return pd.DataFrame({"hours": np.random.default_rng(2).lognormal(1.2, 0.7, 40).round(1)})


@method(
    title="Bootstrap an estimate",
    question="How sure is this estimate?",
    example=Example({"statistic": "mean", "column": "hours", "seed": 1}, _repair_times),
)
def bootstrap(
    *,
    data: pd.DataFrame,
    statistic: Annotated[str, Choice("Estimate", "The figure to put an interval on.", options=_STATISTICS)] = "mean",
    column: Annotated[
        str | None, Column("Column", "The numbers to analyse.", holds="numbers", when=_WHEN["column"])
    ] = None,
    quantile: Annotated[
        float | None,
        Number("Quantile", "The share of values below it.", above=0, below=1, percent=True, when=_WHEN["quantile"]),
    ] = None,
    denominator: Annotated[
        str | None,
        Column("Divided by", "The column whose mean is the denominator.", holds="numbers", when=_WHEN["denominator"]),
    ] = None,
    columns: Annotated[
        list[str] | None, Column("Columns", "The two columns to correlate.", holds="numbers", when=_WHEN["columns"])
    ] = None,
    formula: Annotated[
        str | None,
        Formula(
            "Line",
            "The outcome, then ~ and the column whose slope you want. Add others with + to hold them fixed.",
            example="distance ~ speed",
            when=_WHEN["formula"],
        ),
    ] = None,
    by: Annotated[
        str | None, Column("Groups in", "The column that names each row's group.", holds="categories", when=_WHEN["by"])
    ] = None,
    groups: Annotated[
        list[LevelValue] | None,
        Level(
            "Groups to compare",
            "The reference, then the other. Not needed if there are only two.",
            of="by",
            when=_WHEN["groups"],
        ),
    ] = None,
    strata: Annotated[
        str | None,
        Column("Strata", "If a set number was sampled from each of some groups, their column.", holds="categories"),
    ] = None,
    clusters: Annotated[
        str | None,
        Column(
            "Clusters", "If rows were sampled together, such as by household or batch, that column.", holds="categories"
        ),
    ] = None,
    interval: Annotated[
        str | None,
        Choice(
            "Kind of interval",
            "Left out, it is studentized for a mean or a difference, and BCa otherwise.",
            options=_INTERVALS,
            advanced=True,
        ),
    ] = None,
    confidence: Confidence = 0.95,
    resamples: Annotated[
        int, Number("Resamples", "More give steadier limits.", at_least=20, at_most=5_000_000, advanced=True)
    ] = 9_999,
    seed: Seed = None,
) -> Result:
    """A confidence interval that assumes no particular distribution.

    Use it for skewed data, and for figures such as a median or a ratio that have no simple formula. Name `strata`
    and `clusters` if the sample had them. Cluster labels count within their stratum.

    Method: Rows, or whole clusters, are drawn with replacement within each stratum. The two groups of a difference
    are resampled apart, unless a cluster has rows in both. BCa takes its acceleration from the jackknife and counts
    ties with the estimate half. The studentized interval uses each resample's own design-based standard error: by
    the delta method, or for a quantile from the quantiles to either side. Where ties leave it unbounded, the
    default becomes BCa with Student's t in place of the normal. An interval of no width is refused.

    Returns: `interval` (the kind used), `n`, `n_dropped`, `n_clusters`, `estimate`, `se`, `bias`, `lower`, `upper`,
    `lower_mc_error` and `upper_mc_error` (each limit's standard deviation over seeds), `resamples` and `seed`.

    Reference: Davison and Hinkley (1997), Bootstrap Methods and their Application.
    """
    assert seed is not None
    if resamples < (fewest := math.ceil(round(2 / (1 - confidence), 6)) - 1):
        raise InputError("resamples", f"is {resamples:,}, too few for this confidence. Give at least {fewest:,}.")
    sample = Request(
        data=data,
        statistic=statistic,
        column=column,
        quantile=quantile,
        denominator=denominator,
        columns=columns,
        formula=formula,
        by=by,
        groups=groups,
        strata=strata,
        clusters=clusters,
    ).sample()
    kind = interval or ("studentized" if statistic in ("mean", "difference") else "bca")
    outcome = run(sample, kind, by_default=interval is None, resamples=resamples, confidence=confidence, seed=seed)
    result = result_of(sample, outcome, statistic)
    return replace(result, labels={**result.labels, **coded("interval", _INTERVALS)})
