"""How far raters agree beyond chance."""

from typing import Annotated, Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.columns import Codes, level_text, levels
from samplestats.core.display import percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Confidence
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.measurement.kappas import Agreement, cohen, cross_table, many_raters

_COEFFICIENTS = {"cohen": "Cohen's kappa", "fleiss": "Fleiss's kappa", "gwet_ac1": "Gwet's AC1"}
_BANDS = {0.8: "almost perfect", 0.6: "substantial", 0.4: "moderate", 0.2: "fair", 0: "slight"}
_MOST_RATERS, _MOST_CATEGORIES, _MOST_DRAWN = 200, 500, 20


def _gradings() -> pd.DataFrame:
    rng = np.random.default_rng(6)
    grades = np.array(["pass", "rework", "scrap"])
    truth = rng.choice(grades, 80, p=[0.6, 0.25, 0.15])
    return pd.DataFrame(
        {name: np.where(rng.random(80) < 0.85, truth, rng.choice(grades, 80)) for name in ("ana", "ben")}
    )


@method(
    title="Agreement between raters",
    question="Do our inspectors judge the same items alike?",
    example=Example({"columns": ["ana", "ben"]}, _gradings),
)
def agreement(
    *,
    data: pd.DataFrame,
    columns: Annotated[list[str], Column("Raters", "One column for each rater, with one row for each item.")],
    coefficient: Annotated[
        str | None,
        Choice(
            "Coefficient",
            "Left out, Cohen's for two raters and Fleiss's for more. Gwet's suits nearly uniform ratings.",
            options=_COEFFICIENTS,
        ),
    ] = None,
    weighting: Annotated[
        str | None,
        Choice(
            "Credit for near misses",
            "For Cohen's kappa on ordered grades, which must sort in their order.",
            options={"none": "None", "linear": "Linear", "quadratic": "Quadratic"},
            advanced=True,
        ),
    ] = None,
    confidence: Confidence = 0.95,
) -> Result:
    """Agreement between raters who sort the same items into categories, corrected for chance.

    Use it to check that inspectors or coders apply a standard alike. 1 is full agreement and 0 is what chance gives.

    Method: Cohen's kappa uses the items that both raters judged, with the large-sample standard error of Fleiss, Cohen
    and Everitt. Fleiss's kappa and Gwet's AC1 allow blanks, with Gwet's linearised standard error. Intervals are
    normal. Ratings that differ only in capitals or surrounding spaces are one category.

    Returns: `estimate`, `se`, `lower`, `upper`, `observed_agreement`, `chance_agreement`, `n`; and table `categories`,
    with how often another rater confirms each category.

    Reference: Fleiss, Cohen and Everitt (1969), Psychological Bulletin 72(5); Gwet (2008), British Journal of
    Mathematical and Statistical Psychology 61(1).
    """
    coefficient = coefficient or ("cohen" if len(columns) == 2 else "fleiss")
    power = {"linear": 1, "quadratic": 2}.get(weighting or "none")
    _check(columns, coefficient, weighted=power is not None)
    rated = data[columns].dropna(how="any" if coefficient == "cohen" else "all")
    codes, categories = _shared_codes(rated)
    given = codes >= 0
    others = given.sum(axis=1, keepdims=True) - 1
    if not others.any():
        raise InputError("columns", "have no item that two raters judged. Give each item one row.")
    confirming = np.column_stack([(codes == rater[:, None]).sum(axis=1) - 1 for rater in codes.T]) * given
    if coefficient == "cohen":
        found = cohen(cross_table(codes, len(categories)) / len(codes), len(codes), power)
    else:
        found = many_raters(codes, confirming, len(categories), coefficient)
    chances = np.bincount(codes[given], (others * given)[given])
    table = pd.DataFrame(
        {
            "category": pd.Series(categories, dtype=object),
            "ratings": np.bincount(codes[given]),
            "confirmed": np.bincount(codes[given], confirming[given]) / np.where(chances > 0, chances, np.nan),
        }
    )
    lower = upper = None
    if found.estimate is not None and found.se is not None:
        margin = float(ndtri((1 + confidence) / 2)) * found.se
        lower, upper = found.estimate - margin, found.estimate + margin
    name = _COEFFICIENTS[coefficient] + (f" with {weighting} weights" if power else "")
    interval = (
        ""
        if lower is None or upper is None
        else f" ({confidence * 100:g}% interval {lower:.2f} to {min(upper, 1):.2f})"
    )
    return Result(
        summary=_summary(found, name, interval, weighted=power is not None),
        values={
            "estimate": found.estimate,
            "se": found.se,
            "lower": lower,
            "upper": upper,
            "observed_agreement": found.observed,
            "chance_agreement": found.chance,
            "n": len(codes),
            "n_dropped": len(data) - len(codes),
        },
        tables={"categories": table},
        notes=_notes(table, len(codes), coefficient, weighted=power is not None),
        headline=["estimate", "observed_agreement", "n"],
        labels={"estimate": name, "n": "Items", "confirmed": "Confirmed by another rater"},
        percent=["observed_agreement", "chance_agreement", "categories.confirmed"],
        draw=lambda: _charts(table, codes, columns),
    )


def _check(columns: list[str], coefficient: str, *, weighted: bool) -> None:
    if len(set(columns)) < len(columns) or not 2 <= len(columns) <= _MOST_RATERS:
        raise InputError("columns", f"must name from 2 to {_MOST_RATERS} different raters.")
    if coefficient == "cohen" and len(columns) > 2:
        raise InputError("columns", "must name two raters for Cohen's kappa. Choose Fleiss's or Gwet's for more.")
    if weighted and coefficient != "cohen":
        raise InputError("weighting", "applies to Cohen's kappa only. Leave it out, or compare two raters.")


def _shared_codes(rated: pd.DataFrame) -> tuple[Codes, list[Any]]:
    """Ratings as positions in one list of categories, in which 1 is also "1" and "Pass" is also "pass "."""
    codes, found = levels(pd.concat([column for _, column in rated.items()], ignore_index=True))
    merged, texts = pd.factorize(pd.Series([level_text(level).strip().casefold() for level in found]))
    if len(texts) > _MOST_CATEGORIES:
        raise InputError("columns", f"hold over {_MOST_CATEGORIES} categories. For measurements, use gauge R&R.")
    firsts = np.unique(merged, return_index=True)[1]
    return np.append(merged, -1)[codes].reshape(rated.shape, order="F"), [found[at] for at in firsts]


def _summary(found: Agreement, name: str, interval: str, *, weighted: bool) -> str:
    if found.estimate is None:
        return "Every rating is the same, so agreement cannot be told from chance. Include items of each kind."
    band = next((word for floor, word in _BANDS.items() if found.estimate > floor), "no better than chance")
    return (
        f"Agreement is {band}: {name} is {found.estimate:.2f}{interval}. Raters agree {percent(found.observed)} of the "
        f"time{', counting near misses in part' if weighted else ''}, where chance would give {percent(found.chance)}."
    )


def _notes(table: pd.DataFrame, n: int, coefficient: str, *, weighted: bool) -> list[str]:
    notes = []
    if weighted:
        notes.append(f"Near misses follow this order: {', '.join(map(level_text, table['category'][:_MOST_DRAWN]))}.")
    if coefficient != "gwet_ac1" and 0.85 < table["ratings"].max() / table["ratings"].sum() < 1:
        notes.append("One category takes nearly all ratings, which pulls kappa down. Compare Gwet's AC1.")
    if n < 30:
        notes.append("With fewer than 30 items the interval is rough.")
    return [*notes, "Raters who agree can still all be wrong. The wording follows Landis and Koch's bands."]


def _charts(table: pd.DataFrame, codes: Codes, columns: list[str]) -> dict[str, Spec]:
    texts = [level_text(category) for category in table["category"]]
    shown = table.assign(category=texts).nlargest(_MOST_DRAWN, "ratings").sort_index()
    bars = charts.layer(
        "bar",
        x=charts.share("confirmed", "Confirmed by another rater", scale={"domain": [0, 1]}),
        y=charts.category("category", "Category"),
        tips=[charts.number("ratings", "Ratings")],
    )
    drawn = {"categories": charts.chart("Agreement by category", bars, data=shown, height=60 + 24 * len(shown))}
    if len(columns) == 2 and len(texts) <= _MOST_DRAWN:
        counts = cross_table(codes[(codes >= 0).all(axis=1)], len(texts))
        cells = pd.DataFrame(
            [
                (texts[i], texts[j], count, "Agree" if i == j else "Differ")
                for (i, j), count in np.ndenumerate(counts)
                if count
            ],
            columns=["first", "second", "items", "verdict"],
        )
        scale = {"domain": ["Agree", "Differ"], "range": [charts.ACCENT, charts.PALETTE[1]]}
        x = charts.category("second", columns[1], texts, axis=charts.EVERY_COLUMN)
        y = charts.category("first", columns[0], texts)
        dots = charts.layer(
            {"type": "circle", "opacity": 0.4},
            x=x,
            y=y,
            size=charts.number("items", "Items", scale={"range": [20, 9000 / len(texts)]}, legend=None),
            color=charts.category("verdict", "Raters", scale=scale),
        )
        counted = charts.layer({"type": "text", "fontWeight": 600}, x=x, y=y, text=charts.number("items", "Items"))
        drawn["pairs"] = charts.chart("One rater against the other", dots, counted, data=cells)
    return drawn
