"""A study in which every operator measures every part, and its components of variance."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from samplestats.core.columns import Floats, levels, numbers
from samplestats.core.errors import InputError


@dataclass(frozen=True)
class Study:
    readings: Floats
    """By part, operator and repeat."""
    parts: list[Any]
    operators: list[Any]

    @classmethod
    def of(cls, data: pd.DataFrame, column: str, part: str, operator: str) -> "Study":
        if part == operator:
            raise InputError("operator", "names the same column as the part. Choose the column of who measured.")
        values = numbers(data, column)
        used = ~np.isnan(values) & data[[part, operator]].notna().all(axis=1).to_numpy()
        (part_codes, parts), (operator_codes, operators) = levels(data[part][used]), levels(data[operator][used])
        for parameter, name, found in (("part", part, parts), ("operator", operator, operators)):
            if len(found) < 2:
                raise InputError(parameter, f'"{name}" needs at least two {parameter}s with readings.')
        cell = part_codes * len(operators) + operator_codes
        present, sizes = np.unique(cell, return_counts=True)
        repeats = int(np.bincount(sizes).argmax())
        sound = (present == np.arange(len(present))) & (sizes == repeats)
        if (odd := int(np.append(sound, False).argmin())) < len(parts) * len(operators):
            raise InputError(
                "column",
                f'"{column}" is not a balanced study: operator {operators[odd % len(operators)]} has '
                f"{np.count_nonzero(cell == odd)} readings of part {parts[odd // len(operators)]}, where most have "
                f"{repeats}. Every operator must measure every part equally often.",
            )
        if repeats < 2:
            raise InputError(
                "column", f'"{column}" has no repeats. Have each operator measure each part twice or more.'
            )
        if np.ptp(values[used]) == 0:
            raise InputError("column", f'"{column}" never varies. Use a finer gauge, or parts that differ.')
        return cls(values[used][np.argsort(cell)].reshape(len(parts), len(operators), repeats), parts, operators)


def anova_table(readings: Floats) -> pd.DataFrame:
    parts, operators, repeats = readings.shape
    centred = readings - readings.flat[0]
    centred -= centred.mean()
    by_cell, by_part, by_operator = (centred.mean(axis=axes, keepdims=True) for axes in ((2,), (1, 2), (0, 2)))
    effects = [by_part, by_operator, by_cell - by_part - by_operator, centred - by_cell]
    squares = np.array([np.mean(effect**2) * readings.size for effect in effects])
    # An effect that is no more than rounding would otherwise be tested against another such.
    squares[squares < readings.size * (1e-14 * np.abs(readings).max()) ** 2] = 0
    df = np.array([parts - 1, operators - 1, (parts - 1) * (operators - 1), parts * operators * (repeats - 1)])
    mean_squares, against = squares / df, [2, 2, 3]
    statistic = mean_squares[:3] / np.where(mean_squares[against] > 0, mean_squares[against], np.nan)
    return pd.DataFrame(
        {
            "df": df,
            "sum_of_squares": squares,
            "mean_square": mean_squares,
            "statistic": [*statistic, np.nan],
            "p_value": [*fdtrc(df[:3], df[against], statistic), np.nan],
        },
        index=["part", "operator", "interaction", "repeatability"],
    )


def variance_components(anova: pd.DataFrame, shape: tuple[int, ...], interaction_kept: bool) -> dict[str, float]:
    parts, operators, repeats = shape
    of_parts, of_operators, of_cells, error = anova["mean_square"].tolist()
    if not interaction_kept:
        of_cells = error = float(anova["sum_of_squares"].iloc[2:].sum() / anova["df"].iloc[2:].sum())
    interaction = max(of_cells - error, 0) / repeats
    operator = max(of_operators - of_cells, 0) / (parts * repeats)
    part = max(of_parts - of_cells, 0) / (operators * repeats)
    gauge = error + operator + interaction
    return {
        "gauge": gauge,
        "repeatability": error,
        "reproducibility": operator + interaction,
        "operator": operator,
        **({"interaction": interaction} if interaction_kept else {}),
        "part": part,
        "total": gauge + part,
    }
