"""Drawing a probability sample from a frame."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats, level_text, levels
from samplestats.core.errors import InputError
from samplestats.core.parameters import suggest
from samplestats.surveys.allocate_sample import allocate_sample


def draw_sample(
    frame: pd.DataFrame,
    *,
    seed: int,
    n: int | None = None,
    strata: str = "",
    sizes: Mapping[str, int] | None = None,
    clusters: str = "",
    per_cluster: int | None = None,
) -> pd.DataFrame:
    """A simple, stratified or two-stage sample: each member's `row` (a position), `weight`, `stratum` and `cluster`.

    `n` is spread over the strata in proportion to their size, unless `sizes` gives the number for each. With
    `clusters`, enough are drawn in each stratum to give that number at `per_cluster` from each, and never fewer than
    two. A weight is the inverse of the chance of being drawn. `stratum` and `cluster` come only if they are named.

    Method: without replacement. Clusters are drawn with probability proportional to size, systematically from a
    random order; one that is too large for that is always taken.

    Reference: Cochran (1977), Sampling Techniques, 3rd edition, chapters 2, 5 and 11.
    """
    if frame.empty:
        raise InputError(None, "The frame has nobody left to draw.")
    if bool(clusters) != bool(per_cluster):
        raise InputError("per_cluster" if clusters else "clusters", "is needed for a two-stage sample.")
    stratum, stratum_names = _labels(frame, strata, "strata")
    cluster, cluster_names = _labels(frame, clusters, "clusters")
    members = _rows_by_code(stratum)
    wanted = _sizes({name: len(rows) for name, rows in zip(stratum_names, members, strict=True)}, n, sizes)
    rng, parts = np.random.default_rng(seed), []
    for rows, size in zip(members, wanted, strict=True):
        if per_cluster:
            parts += _two_stages(rng, rows, cluster[rows], size, per_cluster)
        else:
            parts.append(_simple(rng, rows, size, 1))
    row, weight = (np.concatenate(each) for each in zip(*parts, strict=True))
    drawn = pd.DataFrame({"row": row, "weight": weight})
    if strata:
        drawn["stratum"] = np.array(stratum_names, dtype=object)[stratum[row]]
    if clusters:
        drawn["cluster"] = np.array(cluster_names, dtype=object)[cluster[row]]
    return drawn.sort_values("row", ignore_index=True)


def _labels(frame: pd.DataFrame, column: str, parameter: str) -> tuple[Codes, list[str]]:
    if not column:
        return np.zeros(len(frame), np.intp), [""]
    codes, found = levels(frame[column])
    if blanks := int((codes < 0).sum()):
        raise InputError(parameter, f'column "{column}" is blank in {blanks:,} rows. Fill them in, or remove them.')
    return codes, [level_text(level) for level in found]


def _rows_by_code(codes: Codes) -> list[Codes]:
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


def _sizes(population: dict[str, int], n: int | None, sizes: Mapping[str, int] | None) -> list[int]:
    if (n is None) == (not sizes):
        raise InputError("n", "or a size for each stratum is needed. Give one of the two.")
    if not sizes:
        return [int(size) for size in allocate_sample(sizes=population, n=n).tables["allocation"]["n"]]
    for name in sizes.keys() - population.keys():
        raise InputError("sizes", f'name "{name}", which is not a stratum. {suggest(name, list(population))}')
    for name, held in population.items():
        if not 1 <= sizes.get(name, 0) <= held:
            raise InputError("sizes", f'must give "{name}" a number from 1 to {held:,}, which is all that it has.')
    return [sizes[name] for name in population]


def _simple(rng: np.random.Generator, rows: Codes, size: int, earlier_chance: float) -> tuple[Codes, Floats]:
    return rng.choice(rows, size, replace=False), np.full(size, len(rows) / size / earlier_chance)


def _two_stages(
    rng: np.random.Generator, rows: Codes, cluster: Codes, size: int, per_cluster: int
) -> list[tuple[Codes, Floats]]:
    members = _rows_by_code(cluster)
    count = max(-(-size // per_cluster), min(2, len(members)))
    if count > len(members):
        raise InputError(
            "per_cluster", f"is too small: it takes {count:,} clusters where there are {len(members):,}. Raise it."
        )
    chance = _chances(np.array([len(each) for each in members], dtype=np.float64), count)
    order = rng.permutation(len(members))
    hit = np.searchsorted(np.cumsum(chance[order])[:-1], rng.random() + np.arange(count), side="right")
    return [_simple(rng, rows[members[at]], min(per_cluster, len(members[at])), chance[at]) for at in order[hit]]


def _chances(size: Floats, count: int) -> Floats:
    """Proportional to size and summing to `count`, with none above 1."""
    chance: Floats = size * count / size.sum()
    while (chance > 1).any():
        rest = chance < 1
        chance = np.where(rest, size * (count - (~rest).sum()) / (size[rest].sum() or 1), 1)
    return chance
