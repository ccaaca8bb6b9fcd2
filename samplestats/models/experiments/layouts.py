"""Where each treatment goes. Treatments are positions here; the caller names them."""

from dataclasses import dataclass

import numpy as np

from samplestats.core.columns import Codes


@dataclass(frozen=True)
class Layout:
    treatments: Codes
    """The treatment of each unit, with a line for each block, row or subject."""
    places: dict[str, Codes]
    """The run sheet's columns that say where a unit is."""
    balanced_within: tuple[str, ...]
    df_residual: int


def _shuffled(rng: np.random.Generator, count: int, times: int) -> Codes:
    return rng.permuted(np.tile(np.arange(count), (times, 1)), axis=1)


def _numbered(grid: Codes, line: str, place: str) -> dict[str, Codes]:
    lines, places = np.indices(grid.shape) + 1
    return {line: lines.ravel(), place: places.ravel()}


def completely_random(rng: np.random.Generator, count: int, replicates: int) -> Layout:
    return Layout(_shuffled(rng, count * replicates, 1) % count, {}, (), count * (replicates - 1))


def within_each(rng: np.random.Generator, count: int, replicates: int, group: str, place: str) -> Layout:
    """Every block or subject gets every treatment, in an order of its own."""
    grid = _shuffled(rng, count, replicates)
    return Layout(grid, _numbered(grid, group, place), (group,), (count - 1) * (replicates - 1))


def latin_square(rng: np.random.Generator, count: int) -> Layout:
    rows, columns, names = _shuffled(rng, count, 3)
    grid = names[np.add.outer(rows, columns) % count]
    return Layout(grid, _numbered(grid, "row", "column"), ("row", "column"), (count - 1) * (count - 2))


def split_plot(rng: np.random.Generator, crossed: Codes, replicates: int) -> Layout:
    """`crossed` holds the treatments, with a line for each setting of the whole-plot factors."""
    wholes, parts = crossed.shape
    grid = crossed[_shuffled(rng, wholes, replicates).reshape(-1, 1), _shuffled(rng, parts, wholes * replicates)]
    places = _numbered(grid, "whole_plot", "subplot")
    places = {"block": (places["whole_plot"] - 1) // wholes + 1, **places}
    return Layout(grid.reshape(replicates, -1), places, ("block",), wholes * (parts - 1) * (replicates - 1))
