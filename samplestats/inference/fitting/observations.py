"""Reading the values to fit, some of which may be censored."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats, find_level, level_text, levels, numbers
from samplestats.core.errors import InputError
from samplestats.core.kinds import LevelValue
from samplestats.core.wording import blank_notes
from samplestats.distributions.family import Family
from samplestats.inference.fitting.sample import Censored, Sample, tally
from samplestats.inference.fitting.status import Status, statuses

_MOST_INTERVALS = 50_000


@dataclass(frozen=True)
class Observations:
    name: str
    sample: Sample
    n_dropped: int
    ends_included: bool = False
    """Whether a censored count may equal a limit: between 3 and 5 it may, above 3 it may not."""
    marked: str = ""
    """Which rows are right-censored, in words, so that a column read the wrong way round shows."""
    warning: str = ""
    """That a status column seems to be left out or read the wrong way round."""

    def warned(self, finding: str) -> str:
        return f"{self.warning} {finding}".lstrip()

    def notes(self) -> list[str]:
        return [*filter(None, [self.marked]), *blank_notes(self.n_dropped)]

    @property
    def n_censored(self) -> int:
        return self.sample.n - round(float(self.sample.counts.sum()))

    @cached_property
    def recorded(self) -> Floats:
        """Every different value and limit, sorted."""
        if not self.sample.censored:
            return np.ravel(self.sample.values)
        limits = [end for part in self.sample.censored for end in (part.lower, part.upper) if end is not None]
        return np.unique(np.concatenate([self.sample.values[0], *limits]))

    @cached_property
    def are_counts(self) -> bool:
        return bool(self.recorded[0] >= 0 and self.recorded[-1] < 2**53 and (self.recorded % 1 == 0).all())

    @property
    def informative(self) -> bool:
        """False if every row is censored, and one value would satisfy them all."""
        lowers = [part.lower.max() for part in self.sample.censored if part.lower is not None]
        uppers = [part.upper.min() for part in self.sample.censored if part.upper is not None]
        return bool(self.sample.values.size or max(lowers, default=-np.inf) >= min(uppers, default=np.inf))

    def sample_for(self, family: type[Family]) -> Sample:
        return Sample(self.sample.values, self.sample.counts, self._counted(0)) if family.discrete else self.sample

    @cached_property
    def unit_intervals(self) -> Sample:
        """Counts as a continuous family would give them: each stands for the values that round to it."""
        exact = self.sample.condensed
        rounded = Censored(exact.values[0] - 0.5, exact.values[0] + 0.5, exact.counts)
        return Sample(np.empty((1, 0)), np.empty(0), (rounded, *(part.condensed() for part in self._counted(0.5))))

    def _counted(self, shift: float) -> tuple[Censored, ...]:
        down, up = (-1, 0) if self.ends_included else (0, -1)
        return tuple(
            Censored(
                None if part.lower is None else part.lower + (down + shift),
                None if part.upper is None else part.upper + (up + shift),
                part.counts,
            )
            for part in self.sample.censored
        )


def read_observations(
    data: pd.DataFrame,
    *,
    column: str | None,
    right_censored: str | None,
    censored_values: list[LevelValue] | None,
    left_censored: str | None,
    lower_column: str | None,
    upper_column: str | None,
    all_exact: bool | None,
    with_priors: bool = False,
) -> Observations:
    """`with_priors`, even values that could settle nothing on their own are of use."""
    if censored_values and right_censored is None:
        raise InputError("right_censored", "is missing. Name the column that marks the censored rows.")
    if all_exact and (right_censored or left_censored or lower_column):
        raise InputError("all_exact", "cannot go with censored values or ranges. Leave out one of the two.")
    if lower_column is None and upper_column is None:
        if column is None:
            raise InputError("column", "is missing. Name the column to fit, or a column for each end of the ranges.")
        observations = _from_column(data, column, right_censored, censored_values or [], left_censored)
        if not all_exact and (found := [each for each in statuses(data, column) if each.column != left_censored]):
            observations = replace(observations, warning=_warning(found[0], right_censored, censored_values or []))
    else:
        for name, given in (("column", column), ("right_censored", right_censored), ("left_censored", left_censored)):
            if given is not None:
                raise InputError(name, "cannot be combined with columns of lower and upper ends. Leave one out.")
        if lower_column is None or upper_column is None:
            missing = "lower_column" if lower_column is None else "upper_column"
            raise InputError(missing, "is missing. Ranges need a column for each end.")
        observations = _from_ends(data, lower_column, upper_column)
    _check_informative(observations, "lower_column" if column is None else "column", with_priors=with_priors)
    return observations


def _from_column(
    data: pd.DataFrame, column: str, right: str | None, marks: list[LevelValue], left: str | None
) -> Observations:
    values = _values(data, column)
    if right is None and left is None:
        kept = values[~np.isnan(values)]
        return Observations(column, Sample.tallied(kept), len(values) - len(kept))
    above = _marked(data, right, marks) if right and marks else _flags(data, right, "right_censored")
    below = _flags(data, left, "left_censored")
    if (both := above + below == 2).any():
        raise InputError("left_censored", f"is 1 in row {both.argmax() + 1}, which is right-censored too.")
    used = ~np.isnan(values + above + below)
    lower, upper = np.where(below == 1, np.nan, values)[used], np.where(above == 1, np.nan, values)[used]
    marked = ""
    if right and (higher := np.count_nonzero(above[used])):
        shown = " or ".join(f'"{level_text(mark)}"' for mark in marks) or "1 or yes"
        marked = (
            f'Where "{right}" is {shown} ({higher:,} of {len(lower):,} rows), the true value is taken to be higher.'
        )
    return Observations(column, _between(lower, upper), int((~used).sum()), marked=marked)


def _values(data: pd.DataFrame, column: str) -> Floats:
    try:
        return numbers(data, column)
    except InputError as error:
        if not data[column].astype(str).str.contains(r"^\s*[<>≤≥]=?\s*[-.,\d]|\d\s*\+\s*$").any():
            raise
        raise InputError(
            "column",
            f'{error.problem} On the site, press "Read them as censored" on the data set\'s page. In Python, write the '
            "limit alone, add a column that is 1 in those rows and 0 in the others, and give it as right_censored "
            "(for >) or left_censored (for <).",
        ) from None


def _warning(status: Status, right: str | None, marks: list[LevelValue]) -> str:
    name, shown = status.column, " or ".join(f'"{mark}"' for mark in status.marks)
    if right is None:
        marked = f", marked by {shown}" if shown else ""
        return (
            f'Warning: "{name}" may mark censored rows, such as parts that have not failed, but it was not used, '
            f'so every value counts as exact. Give it as "Not yet failed (right-censored)"{marked}.'
        )
    if right == name and status.contradicts(marks):
        return f'Warning: "{name}" may be read the wrong way round. Rows that have not failed seem marked by {shown}.'
    return ""


def _from_ends(data: pd.DataFrame, lower_column: str, upper_column: str) -> Observations:
    lower, upper = numbers(data, lower_column, "lower_column"), numbers(data, upper_column, "upper_column")
    if (crossed := lower > upper).any():
        raise InputError("lower_column", f'"{lower_column}" is above "{upper_column}" in row {crossed.argmax() + 1}.')
    used = ~(np.isnan(lower) & np.isnan(upper))
    sample = _between(lower[used], upper[used])
    return Observations(f"{lower_column} to {upper_column}", sample, int((~used).sum()), ends_included=True)


def _flags(data: pd.DataFrame, column: str | None, parameter: str) -> Floats:
    if column is None:
        return np.zeros(len(data))
    remedy = " Or name the value that marks a censored row." * (parameter == "right_censored")
    try:
        flags = numbers(data, column, parameter)
    except InputError as error:
        raise InputError(
            parameter, f"{error.problem} Write 1 for a censored value and 0 for an exact one.{remedy}"
        ) from None
    if (wrong := (flags != 0) & (flags != 1) & ~np.isnan(flags)).any():
        found = f"row {wrong.argmax() + 1} has {flags[wrong.argmax()]:g}"
        raise InputError(
            parameter, f'"{column}" must be 1 for a censored value and 0 for an exact one, but {found}.{remedy}'
        )
    return flags


def _marked(data: pd.DataFrame, column: str, marks: list[LevelValue]) -> Floats:
    codes, found = levels(data[column])
    chosen = [find_level(mark, found, column=column, parameter="censored_values") for mark in marks]
    return np.where(codes < 0, np.nan, np.isin(codes, chosen))


def _between(lower: Floats, upper: Floats) -> Sample:
    """NaN is an open end."""
    above, above_counts = tally(lower[np.isnan(upper)])
    # Complex numbers sort as pairs, many times faster than the rows of an array do.
    pairs, pair_counts = np.unique((lower + 1j * upper)[lower < upper], return_counts=True)
    if len(pairs) > _MOST_INTERVALS:
        raise InputError(
            "lower_column",
            f"gives {len(pairs):,} different ranges, and at most {_MOST_INTERVALS:,} can be fitted. "
            "Round the ends, or use a random part of the rows.",
        )
    return Sample.tallied(
        lower[lower == upper],
        Censored(above, None, above_counts),
        Censored(None, *tally(upper[np.isnan(lower)])),
        Censored(pairs.real, pairs.imag, pair_counts.astype(np.float64)),
    )


def _check_informative(observations: Observations, parameter: str, *, with_priors: bool) -> None:
    sample, name = observations.sample, observations.name
    if sample.n < (fewest := 1 if with_priors else 2):
        found = "only one value" if sample.n else "no values"
        raise InputError(parameter, f'"{name}" has {found}. Give at least {fewest}.')
    if np.abs(observations.recorded[[0, -1]]).max() > 1e150:
        raise InputError(parameter, f'"{name}" has values beyond 1e150. Give them in a larger unit.')
    if not (with_priors or observations.informative):
        raise InputError(
            parameter,
            f'"{name}" is censored in every row, and one value would satisfy them all, so nothing can be estimated. '
            "Check that the censored rows are the ones marked, not the exact ones.",
        )
