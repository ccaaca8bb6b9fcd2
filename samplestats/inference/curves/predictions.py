"""The curve, and a new observation, at predictors that the user names."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.inference.bayes.findings import Figures, summarise
from samplestats.inference.bayes.prediction import Prediction
from samplestats.inference.curves.model import NOISE, CurveModel
from samplestats.inference.fitting.model import Model
from samplestats.inference.mcmc.target import Values

_MOST_ROWS = 1_000
_MOST_SIMULATED = 20
_FIGURES = ["median", "lower", "upper", "predictive_lower", "predictive_upper", "notation"]


@dataclass(frozen=True)
class CurvePredictions:
    curve: CurveModel
    rows: list[dict[str, float]]
    confidence: float

    def __post_init__(self) -> None:
        if len(self.rows) > _MOST_ROWS:
            raise InputError("predict_at", f"has {len(self.rows):,} rows. Give at most {_MOST_ROWS:,}.")
        for number, row in enumerate(self.rows, 1):
            if missing := [name for name in self.curve.predictors if name not in row]:
                raise InputError("predict_at", f'lacks "{missing[0]}" in row {number}. Give every column of the curve.')

    def place(self, row: dict[str, float]) -> str:
        return " and ".join(f"{name} {figure(row[name], 10)}" for name in self.curve.predictors) or "every row"

    def _centre(self, draws: Values, row: dict[str, float]) -> Floats:
        return self.curve.centre(draws, {name: row[name] for name in self.curve.predictors})

    def figures(self, draws: Values, row: dict[str, float]) -> Figures | None:
        """The curve's median and limits among the draws that define it there, if most do."""
        centre = self._centre(draws, row)
        if (defined := np.isfinite(centre[:, 0])).mean() <= 0.5:
            return None
        return summarise({"": np.exp(centre[defined]) if self.curve.logged else centre[defined]}, self.confidence)[""]

    def first(self, draws: Values) -> dict[str, Figures]:
        """The first prediction by its name, if there is one."""
        if self.rows and (figures := self.figures(draws, self.rows[0])):
            return {f"{self.curve.response} at {self.place(self.rows[0])}": figures}
        return {}

    def tables(
        self, draws: Values, levels: list[float] | None, thresholds: list[float] | None, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        predicted: list[dict[str, object]] = []
        tails: dict[str, list[pd.DataFrame]] = {}
        for number, row in enumerate(self.rows, 1):
            progress.report(number / len(self.rows))
            predicted.append({"row": number, **{self.header(name): row[name] for name in self.curve.predictors}})
            if figures := self.figures(draws, row):
                centre = self._centre(draws, row)
                defined = np.isfinite(centre[:, 0])
                member = self.curve.member(centre[defined], {NOISE: draws[NOISE][defined]})
                new = Prediction([member], rng)
                predicted[-1] |= {
                    **figures,
                    **new.values(self.confidence),
                    "notation": new.notation(Model(type(member))),
                }
                for name, table in new.tables(levels, thresholds, self.confidence).items():
                    table.insert(0, "row", number)
                    tails.setdefault(name, []).append(table)
        columns = ["row", *map(self.header, self.curve.predictors), *_FIGURES]
        found = {name: pd.concat(parts, ignore_index=True) for name, parts in tails.items()}
        return {"predictions": pd.DataFrame(predicted, columns=columns), **found}

    def draws_table(self, draws: Values, rng: np.random.Generator) -> pd.DataFrame:
        """The parameters, and a new value for each of the first predictions: blank where the curve is undefined."""
        columns = dict(draws)
        for number, row in enumerate(self.rows[:_MOST_SIMULATED], 1):
            member = self.curve.member(self._centre(draws, row), draws)
            columns[f"prediction_{number}"] = np.where(member.valid(), member.draw(rng, draws[NOISE].shape), np.nan)
        return pd.DataFrame({name: column[:, 0] for name, column in columns.items()})

    @staticmethod
    def header(predictor: str) -> str:
        return f"{predictor} (given)" if predictor in ("row", "predictive_median", *_FIGURES) else predictor

    def notes(self, draws: Values) -> Iterator[str]:
        ranges = {name: (x.min(), x.max()) for name, x in self.curve.predictors.items()}
        if beyond := [r for r in self.rows if any(not low <= r[name] <= high for name, (low, high) in ranges.items())]:
            yield f"{self._first_of(beyond)} lies beyond the data, where only the formula's shape supports it."
        shares = [1 - np.isfinite(self._centre(draws, row)).mean() for row in self.rows]
        if doubtful := [(row, share) for row, share in zip(self.rows, shares, strict=True) if share > 0.001]:
            yield (
                f"{self._first_of([row for row, _ in doubtful])} is undefined with probability "
                f"{percent(doubtful[0][1])}. Figures hold only if it is defined, and are left out if it is likely not."
            )

    def _first_of(self, rows: list[dict[str, float]]) -> str:
        return f"The prediction at {self.place(rows[0])}" + f" (like {len(rows) - 1:,} more)" * (len(rows) > 1)
