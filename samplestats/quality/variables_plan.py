"""A sequential plan for a measured mean."""

import math
from typing import Annotated

import numpy as np
import pandas as pd
from scipy.special import ndtri

from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.limits import Decision
from samplestats.quality.plans import inputs, wording
from samplestats.quality.plans.in_order import readings_in_order
from samplestats.quality.plans.mean_plan import MeanPlan
from samplestats.quality.plans.normal_walk import Walk, calibrate_with_more_items
from samplestats.quality.plans.requirement import allowed, check_risks
from samplestats.quality.plans.sum_limits import SumLimits
from samplestats.quality.plans.wald import log_thresholds

_MOST_SINGLE_ITEMS = 10_000


def _fills() -> pd.DataFrame:
    return pd.DataFrame({"fill_ml": np.random.default_rng(3).normal(500, 2, 24).round(1)})


@method(
    title="Sequential plan for a mean",
    question="How few measurements can tell whether a lot's mean is right?",
    example=Example({"mean_good": 500, "mean_bad": 498.5, "sigma": 2, "column": "fill_ml"}, _fills),
)
def variables_plan(
    *,
    data: pd.DataFrame | None = None,
    mean_good: Annotated[float, Number("Good lot's mean", "A lot with this mean should pass.")],
    mean_bad: Annotated[float, Number("Bad lot's mean", "A lot with this mean, higher or lower, should fail.")],
    sigma: Annotated[float, Number("Standard deviation", "Of single readings, known from past lots.", above=0)],
    alpha: inputs.SuppliersRisk = 0.05,
    beta: inputs.BuyersRisk = 0.10,
    boundaries: Annotated[
        str,
        Choice(
            "Kind of limits",
            "Calibrated lines keep both risks. Wald's lines can miss one, or inspect more than is needed.",
            options={"calibrated": "Calibrated", "wald": "Wald's lines"},
        ),
    ] = "calibrated",
    max_items: inputs.MaxItems = None,
    column: Annotated[
        str | None, Column("Readings", "One lot's readings in the order taken, to judge that lot.", holds="numbers")
    ] = None,
) -> Result:
    """Limits on the running sum of readings that accept or reject a lot by its mean.

    Use it for a measured property whose spread is known and steady, such as fill or strength. It judges the mean
    alone, and says nothing of whether single items are within their limits.

    Method: parallel lines whose slope is the midpoint of the two means, closed at the last item. Risks and averages
    come from numerical integration of the normal walk. The matching single sample may have up to 10,000 items.

    Returns: table `limits`; `slope`, `h_accept`, `h_reject`, `producer_risk`, `consumer_risk`, `meets_risks`,
    `asn_good`, `asn_bad`, `asn_mean`, `max_items`, `single_n`; and with data, `decision` and `n`.

    Reference: Wald (1947), Sequential Analysis, chapter 7.
    """
    check_risks(alpha, beta)
    if (data is None) != (column is None):
        raise InputError("column" if column is None else "data", "is missing. Give both the data and its column.")
    shift = abs(mean_bad - mean_good) / sigma
    single_n = _single_n(shift, alpha, beta)
    walk = _design(shift, alpha, beta, boundaries, max_items, single_n)
    plan = MeanPlan(walk, mean_good / 2 + mean_bad / 2, math.copysign(sigma, mean_bad - mean_good))
    good, bad = walk.ending(-shift / 2), walk.ending(shift / 2)
    sentences = [
        wording.risks_sentence(good.p_reject, bad.p_accept, alpha, beta),
        wording.items_sentence(good.asn, bad.asn, walk.items, single_n),
    ]
    readings: list[float] = []
    verdict: dict[str, str | int] = {}
    if data is not None and column is not None:
        decision, readings = SumLimits.of(plan).follow(readings_in_order(data, column, walk.items))
        verdict = {"decision": decision, "n": len(readings)}
        sentences.insert(0, _verdict_sentence(decision, readings, sigma))
    meets_risks = good.p_reject <= allowed(alpha) and bad.p_accept <= allowed(beta)
    good_side, bad_side = ("below", "above") if mean_bad > mean_good else ("above", "below")
    raised = max_items is None and walk.items > math.ceil(1.5 * single_n)
    return Result(
        summary=" ".join(sentences),
        values={
            **verdict,
            "producer_risk": good.p_reject,
            "consumer_risk": bad.p_accept,
            "meets_risks": meets_risks,
            "asn_good": good.asn,
            "asn_bad": bad.asn,
            "asn_mean": (good.asn + bad.asn) / 2,
            "max_items": walk.items,
            "single_n": single_n,
            "slope": plan.slope,
            "h_accept": walk.accept * sigma,
            "h_reject": walk.reject * sigma,
        },
        tables={"limits": plan.table()},
        notes=[
            *([] if meets_risks else ["Choose calibrated limits for a plan that keeps both risks."]),
            *(["The risks are so unequal that the longest run had to be lengthened to keep them."] if raised else []),
            f"The risks hold for normal readings, drawn at random, with a standard deviation of {figure(sigma)}.",
            "A plan on the mean does not show that single items are within their limits.",
        ],
        headline=[*verdict, "asn_good", "asn_bad"] if verdict else ["asn_good", "asn_bad", *wording.RISKS],
        labels=wording.LABELS
        | {"accept": f"Accept a sum at or {good_side}", "reject": f"Reject a sum at or {bad_side}"},
        percent=wording.RISKS,
        row_level=["path"] if readings else [],
        draw=lambda: {"path": plan.chart(readings), **plan.curves(mean_good, mean_bad)},
    )


def _single_n(shift: float, alpha: float, beta: float) -> int:
    apart = -float(ndtri(alpha) + ndtri(beta))
    if shift * math.sqrt(_MOST_SINGLE_ITEMS) < apart or shift < 0.01:
        raise InputError(
            "mean_bad",
            f"is too close to the good lot's mean. Keep them a hundredth of a standard deviation apart, and far enough "
            f"for a single sample of {_MOST_SINGLE_ITEMS:,} items to tell them apart.",
        )
    if shift > 1e6:
        raise InputError("sigma", "is under a millionth of the distance between the means. Check its unit.")
    return math.ceil((apart / shift) ** 2)


def _design(shift: float, alpha: float, beta: float, boundaries: str, max_items: int | None, single_n: int) -> Walk:
    items = max_items or math.ceil(1.5 * single_n)
    if boundaries == "wald":
        fall, rise = log_thresholds(alpha, beta)
        return Walk(fall / shift, rise / shift, items)
    most = max_items or inputs.LONGEST_RUN
    if walk := calibrate_with_more_items(shift, alpha, beta, items, most):
        return walk
    raise InputError(
        "max_items", f"is {most:,}, too few for any such lines to keep both risks. Raise it or leave it out."
    )


def _verdict_sentence(decision: Decision, readings: list[float], sigma: float) -> str:
    action = "Keep measuring" if decision == "continue" else f"{decision.capitalize()} the lot"
    if not readings:
        return f"{action}: there are no readings yet."
    mean = figure(math.fsum(readings) / len(readings), beside=sigma)
    return f"{action}: the mean of {wording.counted(len(readings), 'reading')} is {mean}."
