"""A first look at a column of numbers."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import numpy as np
import pandas as pd

from samplestats.core.charts import Spec
from samplestats.core.columns import Codes, Floats, level_text, levels, numbers
from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.histograms import counts_between
from samplestats.core.kinds import Column
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes
from samplestats.inference.description.charts import MOST_BOXES, box_plot, histogram_chart
from samplestats.inference.description.figures import outlier_limits, summarise

_MOST_GROUPS = 10_000
_LARGEST = 1e300
_FEWEST = 5
"""The figures of fewer values give those values away."""
_FEWEST_FOR_MOMENTS, _MOMENTS = 10, ("sd", "variance", "se", "skewness")
"""With fewer values, these and the quartiles can be solved for the extremes."""
_LABELS = {
    "se": "Standard error of the mean",
    "q1": "Lower quartile",
    "q3": "Upper quartile",
    "n_outliers": "Outliers",
    "bins": "Histogram bins",
    "histogram.lower": "From",
    "histogram.upper": "Up to",
}


def _delivery_times() -> pd.DataFrame:
    hours = np.random.default_rng(1).gamma(6, np.tile([4.0, 5.0, 6.5], 50)).round(1)
    return pd.DataFrame({"hours": hours, "depot": np.tile(["East", "North", "West"], 50)})


@method(
    title="Describe a column",
    question="What do these numbers look like?",
    example=Example({"column": "hours", "by": "depot"}, _delivery_times),
)
def describe(
    *,
    data: pd.DataFrame,
    column: Annotated[str, Column("Column", "The numbers to describe.", holds="numbers")],
    by: Annotated[
        str | None, Column("Split by", "Also describe each group in this column.", holds="categories")
    ] = None,
) -> Result:
    """The centre, spread and shape of a column, with a histogram and a box plot.

    Start here: skew, outliers and differences between groups decide which analysis is fit to follow.

    Method: The variance divides by n - 1, quartiles interpolate linearly, and the skewness is adjusted for the
    sample's size. An outlier lies beyond a fence, 1.5 interquartile ranges outside a quartile. The histogram
    table has floor(sqrt(n)) equal bins; its chart has round edges, or a bar for each of a few whole numbers.

    Returns: `n`, `n_dropped`, `mean`, `sd`, `variance`, `se`, `min`, `q1`, `median`, `q3`, `max`, `skewness`,
    `lower_fence`, `upper_fence`, `n_outliers` and `bins`. Tables `histogram`, `outliers` and, with `by`, `groups`.

    Reference: Tukey (1977), Exploratory Data Analysis.
    """
    every = numbers(data, column)
    codes, found = (None, []) if by is None else levels(data[by])
    if codes is not None and (codes < 0).any():
        every = np.where(codes < 0, np.nan, every)
    ordered = _sorted_values(every, column, by)
    overall = summarise(ordered, np.array([len(ordered)]))
    values = {"n": len(ordered), "n_dropped": len(every) - len(ordered)} | {k: v.item() for k, v in overall.items()}

    tables, groups = {}, [ordered]
    if codes is not None:
        tables["groups"], groups = _by_group(every, codes, found)
    below, above = outlier_limits(overall["lower_fence"], overall["upper_fence"])
    far = np.flatnonzero((every < below) | (every > above))
    tables["histogram"] = counts_between(ordered, np.linspace(ordered[0], ordered[-1], values["bins"] + 1))
    tables["histogram"].insert(0, "bin", np.arange(1, values["bins"] + 1))
    tables["outliers"] = pd.DataFrame({"row": far + 1, "value": every[far]})

    def draw() -> dict[str, Spec]:
        boxes = tables["groups"] if by is not None else pd.DataFrame([values | {"group": "All"}])
        return {
            "histogram": histogram_chart(ordered, column=column, mean=values["mean"], median=values["median"]),
            "box_plot": box_plot(boxes.assign(group=boxes["group"].map(level_text)), groups, column=column, by=by),
        }

    return Result(
        summary=_summary(values, column) + _group_summary(tables.get("groups")),
        values=values,
        tables=tables,
        notes=list(_notes(values, shown_groups=len(groups), empty_groups=max(len(found) - len(groups), 0))),
        draw=draw,
        headline=["n", "mean", "median", "sd"],
        labels=_LABELS | {"outliers.value": column} | ({"groups.group": by} if by else {}),
        row_level=_row_level(values, tables.get("groups")),
    )


def _sorted_values(every: Floats, column: str, by: str | None) -> Floats:
    ordered = np.sort(every)
    ordered = ordered[: np.searchsorted(ordered, np.nan)]
    if not len(ordered):
        raise InputError("column", f'"{column}" has no numbers' + (f' in rows where "{by}" is given.' if by else "."))
    if max(-ordered[0], ordered[-1]) > _LARGEST:
        raise InputError("column", f'"{column}" has values beyond {_LARGEST:g}. Use a larger unit.')
    return ordered


def _by_group(every: Floats, codes: Codes, found: list[Any]) -> tuple[pd.DataFrame, list[Floats]]:
    """The table of groups that have values, and each one's values sorted."""
    if len(found) > _MOST_GROUPS:
        raise InputError("by", f"has {len(found):,} different values. Choose a column with at most {_MOST_GROUPS:,}.")
    blank = np.isnan(every)
    dropped = np.bincount(codes[blank] + 1, minlength=len(found) + 1)[1:]
    if blank.any():
        every, codes = every[~blank], codes[~blank]
    sizes = np.bincount(codes, minlength=len(found))
    present = np.flatnonzero(sizes)
    # A stable sort of codes this small is a radix sort.
    ordered = every[np.argsort(codes.astype(np.min_scalar_type(len(found))), kind="stable")]
    groups = np.split(ordered, np.cumsum(sizes[present])[:-1])
    for group in groups:
        group.sort()
    counts = {"group": [found[at] for at in present], "n": sizes[present], "n_dropped": dropped[present]}
    return pd.DataFrame(counts | summarise(ordered, sizes[present])), groups


def _row_level(values: Mapping[str, Any], groups: pd.DataFrame | None) -> list[str]:
    hidden = ["outliers", "box_plot"]
    if groups is not None:
        hidden += ["groups"] if groups["n"].min() < _FEWEST else ["groups.min", "groups.max"]
        hidden += [f"groups.{name}" for name in _MOMENTS if groups["n"].min() < _FEWEST_FOR_MOMENTS]
    hidden += _MOMENTS if values["n"] < _FEWEST_FOR_MOMENTS else ()
    if values["n"] < _FEWEST:
        return [*hidden, "histogram", *values.keys() - {"n", "n_dropped"}]
    return [*hidden, "min", "max", "histogram.lower", "histogram.upper"]


def _summary(values: Mapping[str, Any], column: str) -> str:
    """Those who may not see single rows read it too."""
    if (n := values["n"]) < _FEWEST:
        return f"There {'is only one value' if n == 1 else f'are only {n} values'} of {column}."
    if values["min"] == values["max"]:
        return f"All {n:,} values of {column} are {figure(values['min'], 12)}."
    text = {name: figure(values[name], beside=values["sd"]) for name in ("mean", "median", "q1", "q3")}
    return (
        f"The {n:,} values of {column} have a mean of {text['mean']} and a median of {text['median']}. "
        f"The middle half lie from {text['q1']} to {text['q3']}."
    )


def _group_summary(groups: pd.DataFrame | None) -> str:
    if groups is None or groups["n"].min() < _FEWEST or not (spread := np.ptp(medians := groups["median"].to_numpy())):
        return ""
    low, high = (
        f"{figure(medians[at], beside=spread)} ({level_text(groups['group'].iloc[at])})"
        for at in (medians.argmin(), medians.argmax())
    )
    return f" The groups' medians run from {low} to {high}."


def _notes(values: Mapping[str, Any], *, shown_groups: int, empty_groups: int) -> Iterator[str]:
    yield from blank_notes(values["n_dropped"])
    if empty_groups:
        yield f"{empty_groups:,} {'group has' if empty_groups == 1 else 'groups have'} only blanks."
    if outliers := values["n_outliers"]:
        yield (
            f"{outliers:,} {'value lies' if outliers == 1 else 'values lie'} far outside the middle half. "
            "Outliers count in every figure: check them for mistakes, but keep those that are real."
        )
    if abs(values["skewness"]) > 1:
        side = "high" if values["skewness"] > 0 else "low"
        yield f"A long tail of {side} values pulls on the mean, so the median is the more typical value."
    if shown_groups > MOST_BOXES:
        yield f"The box plot shows the {MOST_BOXES} largest of {shown_groups:,} groups."
