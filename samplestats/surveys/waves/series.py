"""Estimates wave by wave, each from its own rows, and changes between any two."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from samplestats.core.intervals import t_multiplier, t_test, wald
from samplestats.surveys.design.domains import stacked
from samplestats.surveys.design.estimator import Estimator
from samplestats.surveys.design.sample import Design
from samplestats.surveys.waves.answers import Answers
from samplestats.surveys.waves.sample import WaveSample, joint_design

Pair = tuple[int, int]
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Series:
    """`Answers` given to it run through all the waves' rows, end to end. Waves are known by position."""

    waves: Sequence[WaveSample]
    confidence: float = 0.95
    _joint: dict[Pair, Design] = field(default_factory=dict)

    @cached_property
    def spans(self) -> list[slice]:
        """Each wave's rows."""
        ends = np.cumsum([len(wave.rows) for wave in self.waves]).tolist()
        return [slice(end - len(wave.rows), end) for wave, end in zip(self.waves, ends, strict=True)]

    def estimates(self, answers: Answers) -> pd.DataFrame:
        """The columns of `Answers.estimates` and `wave`. A wave without answers has no rows."""
        tables = {}
        for at, (wave, span) in enumerate(zip(self.waves, self.spans, strict=True)):
            own = answers.take(span)
            if own.answered.any() and wave.rows["weight"].any() and (domains := own.domains(wave.design)):
                tables[at] = own.estimates(Estimator(wave.design, domains), self.confidence)
        return stacked(tables, "wave") if tables else pd.DataFrame({"wave": []})

    def changes(self, answers: Answers, estimates: pd.DataFrame, pairs: Sequence[Pair]) -> pd.DataFrame:
        """The columns of `survey_change`, `wave_from` and `wave_to`, for pairs of waves that have `estimates`.

        A share that is 0 or 1 in both waves has no standard error, and gets its limits from the waves' own.
        """
        shared = [pair for pair in pairs if self.waves[pair[0]].sample == self.waves[pair[1]].sample]
        tables = [self._shared(answers, pair) for pair in shared]
        if separate := [pair for pair in pairs if pair not in shared]:
            tables.append(self._separate(estimates, separate))
        if not tables:
            return pd.DataFrame()
        table = pd.concat(tables, ignore_index=True)
        return table if answers.levels is None else self._with_unanimous(table, estimates)

    def _with_unanimous(self, table: pd.DataFrame, estimates: pd.DataFrame) -> pd.DataFrame:
        """Newcombe (1998), Statistics in Medicine 17(8), method 10. A swing from none to all is tested by its limit."""
        shares = np.column_stack([table["estimate_from"], table["estimate_to"]])
        if not (unanimous := (np.minimum(shares, 1 - shares) < _ROUNDING).all(axis=1)).any():
            return table
        rows, keys = table[unanimous], [key for key in ("group", "level") if key in estimates]
        before, after = (
            rows[[end, *keys]].merge(estimates, "left", left_on=[end, *keys], right_on=["wave", *keys])
            for end in ("wave_from", "wave_to")
        )
        down = np.hypot(after["estimate"] - after["lower"], before["upper"] - before["estimate"])
        up = np.hypot(after["upper"] - after["estimate"], before["estimate"] - before["lower"])
        change, df = rows["estimate"].to_numpy().round(), rows["df"].to_numpy()
        reach = np.select([change > 0, change < 0], [down, up], 0)
        test = t_test(change, reach / t_multiplier(df, self.confidence), df)
        for name, values in {"estimate": change, "lower": change - down, "upper": change + up, **test}.items():
            table.loc[unanimous, name] = np.asarray(values)
        return table

    def _shared(self, answers: Answers, pair: Pair) -> pd.DataFrame:
        if (design := self._joint.get(pair)) is None:
            design = joint_design(*(self.waves[at] for at in pair))
            if len(self._joint) < 4:  # Enough for a page of questions, without a copy of every wave.
                self._joint[pair] = design
        before, after = (self.spans[at] for at in pair)
        both = answers.take(slice(before.start, after.stop) if before.stop == after.start else np.r_[before, after])
        domains = both.domains(design)
        assert domains
        later = np.arange(len(design.weights)) >= before.stop - before.start
        table = pd.DataFrame(both.differences(Estimator(design, domains), later, self.confidence))
        return table.dropna(subset="estimate").assign(wave_from=pair[0], wave_to=pair[1])

    def _separate(self, estimates: pd.DataFrame, pairs: list[Pair]) -> pd.DataFrame:
        """Independent samples: their variances add up, and so do their degrees of freedom."""
        keys = [key for key in ("group", "level") if key in estimates]
        column = {name: estimates[name].to_numpy() for name in ("wave", *keys, "estimate", "se", "df", "n")}
        cells: dict[int, dict[tuple[str, ...], int]] = defaultdict(dict)
        for at, (wave, *cell) in enumerate(zip(*(column[name] for name in ("wave", *keys)), strict=True)):
            cells[wave][tuple(cell)] = at
        matched = [(at, cells[b][cell]) for a, b in pairs for cell, at in cells[a].items() if cell in cells[b]]
        before, after = np.array(matched, dtype=np.intp).reshape(-1, 2).T
        change = column["estimate"][after] - column["estimate"][before]
        se, df = np.hypot(column["se"][before], column["se"][after]), column["df"][before] + column["df"][after]
        ends = {
            f"{name}_{end}": column[name][rows]
            for name in ("wave", "estimate", "n")
            for end, rows in (("from", before), ("to", after))
        }
        tested = wald(change, se, df, self.confidence) | t_test(change, se, df)
        figures = {"estimate": change, "se": se, "df": df, "covariance": np.zeros(len(change))}
        return pd.DataFrame({key: column[key][after] for key in keys} | ends | figures | tested, copy=False)
