"""Statistics that are smooth functions of totals, which can be resampled without ever building a resample."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.columns import Codes, Floats
from samplestats.core.errors import InputError
from samplestats.core.progress import report
from samplestats.inference.resampling.blocks import BLOCK, block_totals
from samplestats.inference.resampling.statistic import Replicates, Statistic
from samplestats.inference.resampling.threads import check_workload, in_order, stream

Totals = NDArray[np.inexact[Any]]
"""A row per feature and a column per sample. Complex while a derivative is taken."""

_NUMBERS_A_ROUND = 500_000
_RESAMPLES_A_ROUND = 20_000
# One binomial count costs about as much as drawing this many units.
_COPIES_WORTH_COUNTING = 50
_MOST_FEATURES_WITH_ERRORS = 27
_STEP = 1e-30


@dataclass(frozen=True)
class _Stratum:
    size: int
    varying: Codes
    """The features that differ between its units. Only those need to be resampled."""
    features: Floats
    """Those features, centred, of each unit or, with `copies`, of each distinct unit."""
    copies: Codes | None

    @classmethod
    def of(cls, centred: Floats) -> "_Stratum":
        varying = np.flatnonzero(centred.any(axis=1))
        return cls(centred.shape[1], varying, *_distinct(centred[varying]))

    @property
    def blocks(self) -> range:
        return range(0, self.features.shape[1], BLOCK)

    def tasks(
        self, resamples: int, rng: Callable[[int], np.random.Generator], *, with_products: bool
    ) -> Iterator[Callable[[], Floats]]:
        """A task for each block, with each resample's draws shared out among the blocks."""
        draws_left, units_left = np.full(resamples, self.size), self.size
        for start in self.blocks:
            features, own = self.features[:, start : start + BLOCK], rng(start)
            copies = None if self.copies is None else self.copies[start : start + BLOCK]
            units = features.shape[1] if copies is None else int(copies.sum())
            draws = draws_left if units == units_left else own.binomial(draws_left, units / units_left)
            draws_left, units_left = draws_left - draws, units_left - units
            yield partial(block_totals, _with_products(features) if with_products else features, draws, own, copies)

    def add_covariance(self, covariance: Floats, sums: Floats) -> None:
        """Add its part in the covariance of the totals, given sums of the features and of their products."""
        first, second = np.triu_indices(len(self.varying))
        spread = sums[len(self.varying) :] - sums[first] * sums[second] / self.size
        # Only the upper triangle is kept, so what is off the diagonal counts twice.
        times = np.where(first == second, 1, 2)[:, None] * self.size / (self.size - 1)
        covariance[self.varying[first], self.varying[second]] += times * spread


@dataclass(frozen=True, kw_only=True)
class OfTotals(Statistic):
    features: Floats
    """A row per feature and a column per unit."""
    formula: Callable[[Totals], Totals]
    """The statistic from the features' totals, or NaN where it does not exist."""
    resolution: float = 1e-13

    def replicate(self, resamples: int, seed: int, *, with_errors: bool) -> Replicates:
        strata = [_Stratum.of(part) for part in np.split(self._centred, self.design.starts[1:], axis=1) if part.any()]
        if with_errors and len(self.features) > _MOST_FEATURES_WITH_ERRORS:
            raise InputError("interval", "cannot be studentized with this many terms. Choose BCa, or drop terms.")
        width = len(self.features) ** (2 if with_errors else 1)
        check_workload(sum(stratum.features.shape[1] for stratum in strata) * (1 + width // 25), resamples)
        step = min(max(_NUMBERS_A_ROUND // width, 200), _RESAMPLES_A_ROUND)
        values, errors = np.empty(resamples), np.empty(resamples)
        for start in range(0, resamples, step):
            some = range(start, min(start + step, resamples))
            totals, covariance = self._resample(strata, some, resamples, seed, with_errors=with_errors)
            values[start : some.stop] = self._value(totals)
            if with_errors:
                errors[start : some.stop] = self._standard_error(totals, covariance)
        estimate = float(self._value(self._totals)[0])
        return Replicates(estimate, values, (self._own_error(strata), errors) if with_errors else None)

    def jackknife(self) -> Floats:
        """The rest of a unit's stratum is weighted up to take its place."""
        change = self._centred * self.design.each_unit(self.design.sizes / (self.design.sizes - 1))
        parts = np.array_split(change, change.size // _NUMBERS_A_ROUND + 1, axis=1)
        return np.concatenate([self._value(self._totals - part) for part in parts])

    @cached_property
    def _totals(self) -> Floats:
        return np.asarray(self.features.sum(axis=1, keepdims=True))

    @cached_property
    def _centred(self) -> Floats:
        return self.design.centred(self.features)

    def _resample(
        self, strata: list[_Stratum], some: range, resamples: int, seed: int, *, with_errors: bool
    ) -> tuple[Floats, Floats]:
        """The totals of some of the resamples, and their covariance as each resample would estimate it."""
        tasks = (
            task
            for at, stratum in enumerate(strata)
            for task in stratum.tasks(len(some), partial(stream, seed, some.start, at), with_products=with_errors)
        )
        blocks = sum(len(stratum.blocks) for stratum in strata)
        results = enumerate(in_order(tasks, draws=len(some) * sum(stratum.features.shape[1] for stratum in strata)), 1)
        totals = np.repeat(self._totals, len(some), axis=1)
        covariance = np.zeros((len(totals), *totals.shape) if with_errors else 0)
        for stratum in strata:
            sums = np.zeros(1)
            for done, result in islice(results, len(stratum.blocks)):
                sums = sums + result
                report((some.start + len(some) * done / blocks) / resamples, "Resampling")
            totals[stratum.varying] += sums[: len(stratum.varying)]
            if with_errors:
                stratum.add_covariance(covariance, sums)
        return totals, covariance

    def _own_error(self, strata: list[_Stratum]) -> float:
        covariance = np.zeros((len(self._totals), *self._totals.shape))
        for stratum in strata:
            copies = 1 if stratum.copies is None else stratum.copies
            counted = stratum.features * copies
            products = np.einsum("iu,ju->ij", counted, stratum.features)[np.triu_indices(len(counted))]
            stratum.add_covariance(covariance, np.concatenate([counted.sum(axis=1), products])[:, None])
        return float(self._standard_error(self._totals, covariance)[0])

    def _value(self, totals: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self.formula(totals), dtype=np.float64)

    def _standard_error(self, totals: Floats, covariance: Floats) -> Floats:
        """The delta method. A tiny imaginary step gives each derivative without the error of a difference."""
        with np.errstate(all="ignore"):
            steps = 1j * _STEP * np.eye(len(totals))[:, :, None]
            gradient = np.stack([self.formula(totals + step).imag for step in steps]) / _STEP
            return np.asarray(np.sqrt(np.fmax(np.einsum("ib,ijb,jb->b", gradient, covariance, gradient), 0)))


def _with_products(features: Floats) -> Floats:
    first, second = np.triu_indices(len(features))
    return np.concatenate([features, features[first] * features[second]])


def _distinct(features: Floats) -> tuple[Floats, Codes | None]:
    """The distinct units and the copies of each, if ties are so common that counting beats drawing."""
    units = features.shape[1]
    most = units // _COPIES_WORTH_COUNTING
    kinds = np.zeros(units, dtype=np.intp)
    for feature in features:
        if most < 2 or len(pd.unique(feature[: 2 * most])) > most:
            return features, None
        codes, found = pd.factorize(feature)
        kinds, combinations = pd.factorize(kinds * len(found) + codes)
        if len(combinations) > most:
            return features, None
    example = np.empty(len(combinations), dtype=np.intp)
    example[kinds] = np.arange(units)
    return features[:, example], np.bincount(kinds)
