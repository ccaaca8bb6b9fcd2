"""Figures and names as readers see them, on a page, in a terminal and in a notebook alike."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from samplestats.core.decimals import percent_decimals, shared_decimals
from samplestats.core.plain import Scalar, plain

_GLOSSARY = {
    "n": "n",
    "n_dropped": "Rows left out",
    "n_effective": "Effective n",
    "se": "Standard error",
    "sd": "Standard deviation",
    "df": "Degrees of freedom",
    "deff": "Design effect",
    "lower": "Lower limit",
    "upper": "Upper limit",
    "min": "Minimum",
    "max": "Maximum",
    "p_value": "p-value",
    "aic": "AIC",
    "bic": "BIC",
}
_LOCATIONS = {"estimate", "mean", "median", "mode", "lower", "upper", "min", "max", "q1", "q3", "center", "value"}
_LOCATIONS |= {"predictive_median", "predictive_lower", "predictive_upper"}
_P_VALUES = ("p_value", "p_adjusted")
_SCORES = {"aic", "aicc", "bic", "log_likelihood"}
"""Read by their differences, however large they are."""


def label_for(name: str) -> str:
    words = name.replace("_", " ")
    return _GLOSSARY.get(name, words[:1].upper() + words[1:])


def figure(value: float, digits: int = 4, *, beside: float | None = None) -> str:
    """A number to `digits` significant figures, keeping all of its whole part.

    `beside` is a spread or a margin: enough decimals are kept to show two of its figures, so that
    1000000.12 and 1000000.15 do not read the same.
    """
    if value == 0 or not math.isfinite(value):
        return "0" if value == 0 else "–"
    magnitude = math.floor(math.log10(abs(value)))
    if beside and math.isfinite(beside):
        digits = min(max(digits, magnitude - math.floor(math.log10(abs(beside))) + 2), 15)
    if not -5 < magnitude < 15:
        return f"{value:.{digits}g}"
    text = f"{value:,.{max(digits - 1 - magnitude, 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(fraction: float, decimals: int = 1) -> str:
    """A fraction in percent. What is not quite 0% or 100% gets the decimals that show it."""
    margin = min(abs(fraction), abs(1 - fraction)) * 100
    if 0 < margin < 1e-4:
        return "<0.0001%" if abs(fraction) < 0.5 else ">99.9999%"
    if 0 < margin < 1:
        decimals = max(decimals, 1 - math.floor(math.log10(margin)))
    return f"{fraction * 100:,.{decimals}f}%"


def spread_of(row: Mapping[str, Scalar]) -> float | None:
    """How far apart the figures of a row lie, going by its standard error, standard deviation or interval."""
    found = {name: value for name, value in row.items() if isinstance(value, int | float)}
    width = abs(found.get("upper", 0) - found.get("lower", 0))
    return found.get("se") or found.get("sd") or found.get("sigma") or width or None


def digits_among(value: Scalar, figures: Collection[float]) -> int:
    """How many significant digits a value needs on its own: few, unless another figure would then read the same."""
    if not isinstance(value, float):
        return 5
    few = 3 if abs(value) < 10 else 4
    return 5 if any(other != value and f"{other:.{few}g}" == f"{value:.{few}g}" for other in figures) else few


def cell_text(
    name: str, value: Scalar, labels: Mapping[str, str], in_percent: bool, spread: float | None, digits: int = 5
) -> str:
    match value:
        case None:
            return "–"
        case bool():
            return "Yes" if value else "No"
        case str():
            return labels.get(f"{name}={value}", value)
        case _ if in_percent:
            return percent(value, 1 if value in (0, 1) or (digits < 5 and 0.1 <= abs(value) <= 0.99) else 2)
        case _ if name.endswith(_P_VALUES):
            return "<0.0001" if value < 1e-4 else figure(value, 3)
        case _ if name == "seed" or (value % 1 == 0 and abs(value) < 10_000):  # Years take no separator.
            return str(int(value))
        case _:
            return figure(value, digits, beside=spread if name in _LOCATIONS else None)


def value_texts(
    values: Mapping[str, Scalar], labels: Mapping[str, str], percent: Collection[str], headline: Collection[str]
) -> dict[str, str]:
    """The values that exist. Those of the headline are read beside each other, and need not differ from the rest."""
    spread = spread_of({end: values.get(end) for end in ("lower", "upper")}) or spread_of(values)
    figures = {name: value for name, value in values.items() if isinstance(value, float)}

    def text(name: str, value: Scalar) -> str:
        if type(value) is int and name != "seed" and name not in percent:  # A count, and no year.
            return f"{value:,}"
        beside = [each for other, each in figures.items() if other in headline or name not in headline]
        return cell_text(name, value, labels, name in percent, spread, digits_among(value, beside))

    return {name: text(name, value) for name, value in values.items() if value is not None}


def column_texts(
    name: str,
    values: Sequence[Scalar],
    labels: Mapping[str, str],
    in_percent: bool,
    spreads: Sequence[float | None],
    alike: Sequence[Scalar],
) -> list[str]:
    """A column's cells with the decimals that suit all those `alike`, or with significant digits if none do."""
    numbers = [value for value in alike if isinstance(value, int | float) and not isinstance(value, bool)]
    alone = (
        name == "seed" or name.endswith(_P_VALUES) or all(value % 1 == 0 and abs(value) < 10_000 for value in numbers)
    )
    margins = [each for each in spreads if each] if name in _LOCATIONS or name in ("se", "sd") else []
    if in_percent:
        decimals: int | None = percent_decimals(numbers, margins)
    elif name == "r_hat":  # It is read against 1.01.
        decimals = 3
    else:
        decimals = None if alone else shared_decimals(numbers, margins, at_least=int(name in _SCORES))

    def text(value: Scalar, spread: float | None) -> str:
        if decimals is None or value is None or isinstance(value, str | bool):
            return cell_text(name, value, labels, in_percent, spread, digits_among(value, numbers))
        return percent(value, decimals) if in_percent else f"{value:z,.{decimals}f}"

    return [*map(text, values, spreads)]


def _with_limits(name: str, columns: Mapping[str, list[Scalar]]) -> list[Scalar]:
    """The cells that are read together, such as those of `ratio`, `ratio_lower` and `ratio_upper`."""
    stem = name.removesuffix("_lower").removesuffix("_upper")
    return [cell for each in (stem, f"{stem}_lower", f"{stem}_upper") for cell in columns.get(each, [])]


@dataclass(frozen=True)
class Shown:
    label: str
    text: str


@dataclass(frozen=True)
class TableView:
    title: str
    headers: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    total_rows: int

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        *,
        title: str,
        labels: Mapping[str, str],
        percent: Collection[str] = (),
        limit: int = 50,
    ) -> "TableView":
        """The table's first rows as text, without the columns that are blank throughout."""
        columns = {
            str(name): [plain(value) for value in column.head(limit).tolist()]
            for name, column in table.items()
            if column.empty or column.notna().any()
        }
        spreads = [spread_of(dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]
        texts = [
            column_texts(name, values, labels, name in percent, spreads, _with_limits(name, columns))
            for name, values in columns.items()
        ]
        return cls(
            title=title,
            headers=[labels.get(name, name) for name in columns],
            numeric=[not any(isinstance(value, str | bool) for value in values) for values in columns.values()],
            rows=[list(row) for row in zip(*texts, strict=True)],
            total_rows=len(table),
        )

    @property
    def cut_note(self) -> str:
        return f"The first {len(self.rows)} of {self.total_rows:,} rows." if len(self.rows) < self.total_rows else ""
