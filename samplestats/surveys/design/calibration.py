"""Weighting a sample to population targets: post-stratification, raking and bounded raking.

Targets hold among those who answered. A blank gets no adjustment from that margin, and follows its other answers.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats, level_text, levels
from samplestats.core.errors import InputError
from samplestats.surveys.design.codes import Mask, alike_rows, refuse_blanks, sums
from samplestats.surveys.design.margins import Margin, checked_bounds, match_margin, no_respondents, population_total
from samplestats.surveys.design.parameters import TargetNumbers
from samplestats.surveys.design.raking import Cells, factors, rake

_MOST_GRAM_ENTRIES = 20_000_000


@dataclass(frozen=True)
class Calibration:
    margins: list[Margin]
    groups: list[Any]
    """The levels that were weighted separately, which are the problems of `cells`."""
    cells: Cells
    cell: Codes
    """Each row's cell."""
    start: Floats
    """Each cell's starting weight."""
    totals: Floats
    """What each group's weights add up to."""
    exponents: Floats
    bounds: tuple[float, float]

    @cached_property
    def factors(self) -> Floats:
        """Each cell's adjustment, once the starting weights are scaled to the total."""
        return factors(self.exponents, self.bounds)

    @cached_property
    def multipliers(self) -> Floats:
        """Each cell's final weight over its starting weight."""
        scale = self.totals / sums(self.cells.problem, self.start, self.cells.problems)
        return self.factors * scale[self.cells.problem]


def slot_ranges(margins: list[Margin]) -> list[slice]:
    """Where each margin's levels lie among the slots. Its blank comes straight after them."""
    ends = np.cumsum([len(margin.levels) + 1 for margin in margins]).tolist()
    return [slice(end - len(margin.levels) - 1, end - 1) for margin, end in zip(margins, ends, strict=True)]


def calibrate(
    data: pd.DataFrame, weights: Floats, targets: TargetNumbers, within: str | None, bounds: list[float] | None
) -> Calibration:
    limits, total = checked_bounds(bounds), population_total(targets)
    if within:
        refuse_blanks(data[within].isna().to_numpy(), within, "targets_within")
    cell, member = alike_rows(data, [*targets, *([within] if within else [])])
    margins = [match_margin(data[column].iloc[member], numbers) for column, numbers in targets.items()]
    group, groups = levels(data[within].iloc[member]) if within else (np.zeros_like(member), [None])
    cells = _cells(group, len(groups), margins)
    start = sums(cell, weights, len(cells.problem))
    places = [f' where "{within}" is {level_text(level)}' if within else "" for level in groups]
    first_guess = _first_guess(cells, start, margins, places)
    group_totals = sums(cells.problem, start, cells.problems)
    shares = start / group_totals[cells.problem]
    exponents, solved = rake(cells, shares, first_guess, limits)
    if not solved.all():
        unbounded = rake(cells, shares, first_guess, checked_bounds(None))[1] if bounds else solved
        raise _unreachable(solved, unbounded, places)
    totals = group_totals if total is None else np.full(len(groups), total)
    return Calibration(margins, groups, cells, cell, start, totals, exponents, limits)


def end_to_end(parts: list[Calibration]) -> Calibration:
    """Samples that were each calibrated whole, to targets of their own, as the groups of one calibration.

    It serves the target regression, and cannot be solved again. Each part keeps its own slots and constraints.
    """
    from scipy.linalg import block_diag

    contrasts = block_diag(*(part.cells.contrasts for part in parts), 0)
    spare, depth = len(contrasts) - 1, max(len(part.cells.slots) for part in parts)
    slots, cells, width, count = [], [], 0, 0
    for part in parts:
        # A part with fewer margins fills up with the spare slot, which no constraint takes in.
        own = part.cells.slots + width
        slots.append(np.pad(own, ((0, depth - len(own)), (0, 0)), constant_values=spare))
        cells.append(part.cell + count)
        width, count = width + part.cells.width, count + len(part.start)
    problem = np.repeat(np.arange(len(parts)), [len(part.start) for part in parts])
    return Calibration(
        margins=[margin for part in parts for margin in part.margins],
        groups=list(range(len(parts))),
        cells=Cells(problem, len(parts), np.hstack(slots), contrasts, np.zeros(len(contrasts))),
        cell=np.concatenate(cells),
        start=np.concatenate([part.start for part in parts]),
        totals=np.concatenate([part.totals for part in parts]),
        exponents=np.log(np.maximum(np.concatenate([part.factors for part in parts]), 1e-300)),
        bounds=checked_bounds(None),
    )


def _cells(group: Codes, groups: int, margins: list[Margin]) -> Cells:
    ranges = slot_ranges(margins)
    width = ranges[-1].stop + 1
    if groups * width**2 > _MOST_GRAM_ENTRIES:
        raise InputError("targets_within", f"has {groups:,} groups, too many for these targets. Use fewer groups.")
    slots = np.array([margin.codes + at.start for margin, at in zip(margins, ranges, strict=True)])
    contrasts = np.zeros((width, width))
    for margin, at in zip(margins, ranges, strict=True):
        contrasts[at, at] = np.eye(len(margin.levels)) - margin.shares
    # Every cell has one slot of the first margin, so this last constraint is the total weight.
    contrasts[: ranges[0].stop + 1, -1] = 1
    return Cells(group, groups, slots, contrasts, np.eye(width)[-1])


def _first_guess(cells: Cells, start: Floats, margins: list[Margin], places: list[str]) -> Floats:
    """Each margin's own post-stratification, which leaves its blanks as they are."""
    found = cells.slot_totals(start)
    by_slot = np.zeros_like(found)
    for margin, at in zip(margins, slot_ranges(margins), strict=True):
        shares = divide(found[:, at], found[:, at].sum(axis=1, keepdims=True), 0)
        if not shares.all():
            group, level = np.argwhere(shares == 0)[0]
            raise no_respondents(level_text(margin.levels[level]), margin.column, places[group])
        by_slot[:, at] = np.log(margin.shares / shares)
    return cells.spread(by_slot)


def _unreachable(solved: Mask, solved_unbounded: Mask, places: list[str]) -> InputError:
    if solved_unbounded.all():
        return InputError(
            "bounds", f"are too tight to reach the targets{places[solved.argmin()]}. Widen them or merge thin levels."
        )
    return InputError(
        "targets",
        f"cannot all be met{places[solved_unbounded.argmin()]}: the weighting questions overlap too much in this "
        "sample. Merge thin levels or leave out a question.",
    )
