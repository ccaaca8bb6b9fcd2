"""Totals of random draws from one block of at most 256 units, for many resamples at once.

A block is small enough to stay in the processor's cache and to be indexed by raw random bytes. In each function
`features` has a row per feature and a column per unit, `draws` says how many units each resample takes, and the
result has a row per feature and a column per resample.
"""

import numpy as np

from samplestats.core.columns import Codes, Floats

BLOCK = 256
_MOST_FEATURES_TO_LOOK_UP = 4
_LOOKUPS_A_PASS = 100_000
# BLAS libraries keep a product of this many terms on the calling thread.
_TERMS_A_PRODUCT = 2**18


def block_totals(features: Floats, draws: Codes, rng: np.random.Generator, copies: Codes | None) -> Floats:
    """With `copies`, each column of `features` stands for that many identical units."""
    if copies is None and len(features) <= _MOST_FEATURES_TO_LOOK_UP:
        return _by_pairs(features, draws, rng)
    units = features.shape[1]
    step = max(_TERMS_A_PRODUCT // (units * max(len(features), 4)), 16)
    totals = np.empty((len(features), len(draws)))
    for start in range(0, len(draws), step):
        some = draws[start : start + step]
        counts = _counts(some, units, rng) if copies is None else rng.multinomial(some, copies / copies.sum())
        totals[:, start : start + step] = features @ counts.astype(np.float64).T
    return totals


def _by_pairs(features: Floats, draws: Codes, rng: np.random.Generator) -> Floats:
    """Two draws for each lookup, in a table of the sums of all pairs, followed by the single units and a zero."""
    units = features.shape[1]
    pairs = units * units
    tables = [np.concatenate([np.add.outer(feature, feature).ravel(), feature, [0.0]]) for feature in features]
    lookups = draws // 2 + 1
    last = np.where(draws % 2, pairs + rng.integers(units, size=len(draws)), pairs + units)
    step = max(_LOOKUPS_A_PASS // int(lookups.max()), 1)
    totals = np.empty((len(features), len(draws)))
    room = min(step, len(draws)) * int(lookups.max())
    index_room, found_room = np.empty(room, dtype=np.intp), np.empty(room)
    for start in range(0, len(draws), step):
        some = slice(start, start + step)
        ends = np.cumsum(lookups[some])
        index, found = index_room[: ends[-1]], found_room[: ends[-1]]
        _fill(index, pairs, rng)
        index[ends - 1] = last[some]
        for table, total in zip(tables, totals, strict=True):
            # Any mode but the default writes straight into `out`.
            np.add.reduceat(table.take(index, out=found, mode="wrap"), ends - lookups[some], out=total[some])
    return totals


def _counts(draws: Codes, units: int, rng: np.random.Generator) -> Codes:
    """How often each resample draws each unit."""
    cells = np.repeat(np.arange(0, len(draws) * units, units), draws)
    cells += _fill(np.empty_like(cells), units, rng)
    return np.bincount(cells, minlength=len(draws) * units).reshape(len(draws), units)


def _fill(index: Codes, below: int, rng: np.random.Generator) -> Codes:
    """Overwrite `index` with random whole numbers from 0 up to `below`.

    Scaling 32 random bits leaves their chances unequal by at most 1 part in 65,000, which is far less than the
    Monte Carlo error of the most resamples allowed, and is faster than drawing again to even them out.
    """
    width = {BLOCK: 1, BLOCK * BLOCK: 2}.get(below, 4)
    index[:] = rng.bit_generator.random_raw(len(index) * width // 8 + 1).view(f"<u{width}")[: len(index)]
    if width == 4:
        index *= below
        index >>= 32
    return index
