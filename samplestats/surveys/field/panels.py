"""Base weights for a panel that loses members and gains new ones."""

import pandas as pd


def carried_weights(
    weight: "pd.Series[float]", stratum: "pd.Series[str]", kept: "pd.Series[bool]"
) -> "pd.Series[float]":
    """The weights of those `kept`, raised to stand also for the members of their stratum who are not."""
    total, left = (each.groupby(stratum).transform("sum") for each in (weight, weight.where(kept, 0)))
    return (weight * total / left)[kept].fillna(0)


def pooled_weights(weight: "pd.Series[float]", sample: "pd.Series[int]") -> "pd.Series[float]":
    """One set of weights for several samples that each stand for the whole population.

    Each sample gets a share in proportion to its effective size (Kish), and together they sum to what the first did.
    """
    totals = weight.groupby(sample).sum()
    effective = totals**2 / (weight**2).groupby(sample).sum()
    return weight * sample.map(effective / effective.sum() * totals.iloc[0] / totals)
