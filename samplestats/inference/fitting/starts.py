"""Members from which to search when values are censored, parameters are fixed, or the loss is not the likelihood's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from samplestats.distributions.counts import Binomial, NegativeBinomial
from samplestats.distributions.family import Family, Real
from samplestats.distributions.positive import F, Gpd
from samplestats.distributions.unbounded import Cauchy, Gev, Gumbel, StudentT
from samplestats.inference.fitting.complete import ESTIMATORS
from samplestats.inference.fitting.sample import Sample


def starts(family: type[Family], fixed: Mapping[str, Real], sample: Sample) -> list[Family]:
    """The likeliest start comes first and the safest last."""
    sample = _filled_in(sample, family)
    if family is Binomial:
        return [Binomial(fixed["trials"], np.clip(sample.mean(sample.values) / fixed["trials"], 1e-9, 1 - 1e-9))]
    found = [_off_limit(ESTIMATORS[family](sample)), *_plain(family, sample)]
    if len(found) > 1:
        exists = found[0].valid()
        found[0] = family.of(
            *(np.where(exists, *pair) for pair in zip(*(m.values().values() for m in found[:2]), strict=True))
        )
    return [_holding(fixed, start, sample) for start in found]


def starts_along(
    family: type[Family], fixed: Mapping[str, Real], name: str, grid: Sequence[float], sample: Sample
) -> list[Family]:
    """A start for each of these values of one parameter."""
    likeliest, filled = starts(family, fixed, sample)[0], _filled_in(sample, family)
    return [_holding({**fixed, name: value}, likeliest, filled) for value in grid]


def _plain(family: type[Family], sample: Sample) -> list[Family]:
    """Starts that always exist and hold every value, for the families whose likelihood has spikes."""
    if family is Gpd:
        return [Gpd(sample.mean(sample.values), 0.0)]
    if family is Gev:
        return [Gev.of(*ESTIMATORS[Gumbel](sample).values().values(), 0.0)]
    if family is Cauchy:
        return [Cauchy(*sample.mean_and_sd(sample.values))]
    if family is StudentT:
        return [StudentT(*sample.mean_and_sd(sample.values), df) for df in (4.0, 100.0)]
    return []


def _filled_in(sample: Sample, family: type[Family]) -> Sample:
    """A complete sample, with each censored value at its known end or in the middle of two."""
    if not sample.censored:
        return sample
    low, high = family.domain
    middles = [
        np.mean([np.clip(end, low, high) for end in (part.lower, part.upper) if end is not None], axis=0)
        for part in sample.censored
    ]
    filled = np.concatenate([sample.values[0], *middles])
    filled = np.ceil(filled) if family.discrete else filled
    order = np.argsort(filled)
    order = order[family.discrete | ((filled[order] > low) & (filled[order] < high))]
    return replace(sample, values=filled[None, order], counts=np.concatenate(sample.all_counts)[order], censored=())


def _off_limit(start: Family) -> Family:
    """At its simpler limit a family's likelihood is level, so that no search could leave it."""
    if isinstance(start, NegativeBinomial):
        p = np.minimum(start.p, 0.9)
        return NegativeBinomial(start.moments()[0] * p / (1 - p), p)
    if isinstance(start, StudentT):
        return replace(start, df=np.minimum(start.df, 50))
    if isinstance(start, F):
        most = 50 * np.minimum(start.df1, start.df2)
        return F(np.minimum(start.df1, most), np.minimum(start.df2, most))
    return start


def _holding(fixed: Mapping[str, Real], start: Family, sample: Sample) -> Family:
    """The start with its fixed parameters in place, and the others moved to suit them."""
    values = start.values() | dict(fixed)
    if isinstance(start, Gev | Gpd) and "shape" in fixed:
        # Every value must lie inside the support.
        offsets = np.hstack([sample.smallest, sample.largest]) - values.get("location", 0.0)
        needed = 1.5 * (-fixed["shape"] * offsets).max(axis=1, keepdims=True)
        if "scale" not in fixed:
            values["scale"] = np.maximum(values["scale"], needed)
        elif isinstance(start, Gev) and "location" not in fixed:
            extreme = sample.smallest if fixed["shape"] > 0 else sample.largest
            values["location"] = np.where(needed > values["scale"], extreme, values["location"])
    elif isinstance(start, NegativeBinomial) and fixed:
        mean, size, p = start.moments()[0], values["size"], values["p"]
        values |= {"p": size / (size + mean)} if "size" in fixed else {"size": mean * p / (1 - p)}
    return start.of(*values.values())
