"""Every regular maximum of the likelihood, for the families whose tail has a parameter of its own.

With that parameter held, the rest of the likelihood is well behaved. So it is profiled over a grid, and each peak of
the profile is then climbed.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from samplestats.distributions.family import Family, Real, parameter
from samplestats.distributions.positive import Gpd
from samplestats.distributions.unbounded import Gev, StudentT
from samplestats.inference.fitting.anchored import Anchored
from samplestats.inference.fitting.coordinates import pick, stacked
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.fitting.search import crawl, descend, unlikelihood
from samplestats.inference.fitting.starts import starts_along

TAIL_PARAMETERS: dict[type[Family], str] = {Gev: "shape", Gpd: "shape", StudentT: "df"}
_GRIDS = {
    "shape": (
        -0.999,
        -0.99,
        -0.96,
        -0.9,
        -0.8,
        -0.7,
        -0.55,
        -0.3,
        0.01,
        0.4,
        0.9,
        1.5,
        2.2,
        3.0,
        3.8,
        4.6,
        5.5,
        6.5,
        8.0,
    ),
    "df": (0.15, 0.25, 0.4, 0.65, 1.0, 1.7, 3.0, 6.0, 20.0, 200.0, 1e6),
}


@dataclass(eq=False)
class _AnyShape(Anchored):
    shape: Real = parameter("Shape", at_least=-1)


def maxima(family: type[Family], fixed: Mapping[str, Real], sample: Sample) -> Iterator[Family]:
    if (name := TAIL_PARAMETERS.get(family)) is None or name in fixed:
        return
    low, high = sample.reach
    if family is not Gev or fixed or not low < high:
        grid = stacked(starts_along(family, fixed, name, _GRIDS[name], sample))
        yield from _climbed(grid, name, [each for each in family.parameters() if each not in fixed], sample)
        return
    first, last = -np.log(-np.log(np.array([0.5, sample.n - 0.5]) / sample.n))
    grid = stacked([_AnyShape(first, last - first, shape) for shape in _GRIDS[name]])
    for found in _climbed(grid, name, list(Anchored.parameters()), sample.scaled(low, high - low)):
        assert isinstance(found, Anchored)
        yield Gev(low + (high - low) * found.gev.location, (high - low) * found.gev.scale, found.shape)


def _climbed(grid: Family, name: str, free: list[str], sample: Sample) -> Iterator[Family]:
    if others := [each for each in free if each != name]:
        grid = descend(unlikelihood, grid, others, replace(sample, simulated=True))
    losses = unlikelihood(grid, sample)
    # A profile that climbs off the grid, or to where it has no value, is heading for a spike.
    losses = np.where(np.isfinite(losses), losses, -np.inf)
    for row in 1 + np.flatnonzero((-np.inf < losses[1:-1]) & (losses[1:-1] < np.minimum(losses[:-2], losses[2:]))):
        start = pick(grid, np.array([row]))
        found = descend(unlikelihood, start, free, sample)
        if cornered(found := found if found.valid() else start, sample) or found is start:
            found = crawl(unlikelihood, found, free, sample)
        if _GRIDS[name][0] < found.values()[name] < _GRIDS[name][-1]:
            yield found


def cornered(member: Family, sample: Sample) -> bool:
    """Whether the likelihood may have a corner nearby, where an abrupt end of the support meets the end of a range."""
    abrupt = isinstance(member, Gev | Gpd | Anchored) and bool(member.shape < -0.5)
    return abrupt and any(part.upper is not None for part in sample.censored)
