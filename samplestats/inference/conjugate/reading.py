"""Reading the data of a conjugate update, and its prior."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from samplestats.core.columns import Floats, level_text, levels, numbers
from samplestats.core.errors import InputError
from samplestats.core.parameters import suggest
from samplestats.distributions.bounded import Beta
from samplestats.distributions.family import Parametric
from samplestats.distributions.joint import Dirichlet, NormalInverseGamma
from samplestats.distributions.notation import parse, parse_as
from samplestats.distributions.positive import Gamma
from samplestats.distributions.unbounded import Normal
from samplestats.inference.conjugate.evidence import (
    Counts,
    Evidence,
    MeanAndSpread,
    MeanWithKnownSd,
    Successes,
    Tallies,
)

_MOST_LABELS = 1_000


@dataclass(frozen=True, kw_only=True)
class Given:
    data: pd.DataFrame | None
    distribution: str
    prior: str
    column: str | None
    successes: int | None
    trials: int | None
    n: int | None
    mean: float | None
    sd: float | None

    def read(self) -> tuple[Evidence[Any], Parametric]:
        match self.distribution:
            case "binomial":
                return self._successes(), parse_as(Beta, self.prior, "prior")
            case "poisson":
                return self._counts(), parse_as(Gamma, self.prior, "prior")
            case "normal":
                prior = parse(self.prior, "prior", [Normal.name, NormalInverseGamma.name])
                return self._measurements(known_sd=isinstance(prior, Normal)), prior
        shares = parse_as(Dirichlet, self.prior, "prior")
        return self._tallies(shares), shares

    def _successes(self) -> Successes:
        self._takes("binomial data", "successes", "trials")
        assert self.successes is not None
        assert self.trials is not None
        if self.successes > self.trials:
            raise InputError("successes", f"is {self.successes:,}, more than the {self.trials:,} trials.")
        return Successes(self.trials, self.successes)

    def _counts(self) -> Counts:
        self._takes("Poisson counts", "column")
        every = self._numbers()
        if (wrong := (every < 0) | (every % 1 > 0)).any():
            row = int(wrong.argmax())
            raise InputError("column", f"must hold whole counts from 0 up, but row {row + 1} has {every[row]:g}.")
        counts = every[~np.isnan(every)]
        return Counts(len(counts), counts.sum(), counts.var() * len(counts), special.gammaln(counts + 1).sum())

    def _measurements(self, *, known_sd: bool) -> MeanWithKnownSd | MeanAndSpread:
        if known_sd and self.sd is None:
            raise InputError(
                "sd", "is missing. Give it, or use a normal_inverse_gamma prior to learn it from the data."
            )
        if self.sd is not None and known_sd and self.column is None:
            self._takes("a normal prior without a column", "n", "mean", "sd")
            assert self.n is not None
            assert self.mean is not None
            return MeanWithKnownSd(self.n, self.mean, self.sd, None)
        if known_sd:
            self._takes("a column of measurements", "column", "sd")
        else:
            self._takes("a normal_inverse_gamma prior", "column")
        every = self._numbers()
        x = every[~np.isnan(every)]
        mean = x[0] + (x - x[0]).mean()
        squares = np.square(x - mean).sum()
        if self.sd is None:
            return MeanAndSpread(len(x), mean, squares)
        return MeanWithKnownSd(len(x), mean, self.sd, squares)

    def _tallies(self, prior: Dirichlet) -> Tallies:
        self._takes("labels", "column")
        if len(prior.weights) > _MOST_LABELS:
            raise InputError("prior", f"has {len(prior.weights):,} labels. Give at most {_MOST_LABELS:,}.")
        data, column = self._source()
        codes, found = levels(data[column])
        counts = dict.fromkeys(prior.weights, 0)
        for label, count in zip(map(level_text, found), np.bincount(codes[codes >= 0]).tolist(), strict=True):
            if label not in counts:
                raise InputError(
                    "prior", f'lacks the label "{label[:60]}" of "{column}". {suggest(label[:60], counts)}'
                )
            counts[label] += count
        return Tallies(sum(counts.values()), counts)

    def _takes(self, what: str, *needed: str) -> None:
        for name in needed:
            if getattr(self, name) is None:
                raise InputError(name, f"is missing. It is needed with {what}.")
        for name in ("column", "successes", "trials", "n", "mean", "sd"):
            if name not in needed and getattr(self, name) is not None:
                raise InputError(name, f"is not used with {what}. Leave it out.")

    def _numbers(self) -> Floats:
        return numbers(*self._source())

    def _source(self) -> tuple[pd.DataFrame, str]:
        assert self.column is not None
        if self.data is None:
            raise InputError("data", f'is missing. Give the table that holds "{self.column}".')
        if self.data[self.column].isna().all():
            raise InputError("column", f'"{self.column}" has no values.')
        return self.data, self.column
