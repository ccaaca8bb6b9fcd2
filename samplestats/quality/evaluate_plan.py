"""What any table of limits does to lots of each quality."""

from typing import Annotated

import pandas as pd

from samplestats.core import progress
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.limits import Limits
from samplestats.quality.plans import inputs, wording
from samplestats.quality.plans.curves import curve, curve_charts, quality_axis, telling_fractions
from samplestats.quality.plans.evaluation import Evaluation
from samplestats.quality.plans.sampling import Sampling

_MOST_FRACTIONS = 2000
_DOUBLE_PLAN = [{"n": 40, "accept": 0, "reject": 3}, {"n": 80, "accept": 3, "reject": 4}]


@method(
    title="Evaluate a sampling plan",
    question="How well does this plan protect us?",
    example=Example({"limits": _DOUBLE_PLAN, "lot_size": 1200}),
)
def evaluate_plan(
    *,
    limits: Annotated[list[dict[str, int | None]], inputs.LIMITS],
    fractions: Annotated[
        list[float] | None,
        Number(
            "Lot qualities",
            "Shares of defective items, or defects per item. Left out, they run from perfect to hopeless.",
            at_least=0,
            at_most=100_000,
            percent=True,
        ),
    ] = None,
    model: inputs.Model = "binomial",
    lot_size: inputs.LotSize = None,
) -> Result:
    """The chance of acceptance, the items inspected and the outgoing quality, for lots of each quality.

    Use it on a single, double, multiple or sequential plan, such as one that a contract or a customer prescribes.

    Method: exact sums over every way through the table. Outgoing quality and total inspection suppose that a rejected
    lot is sorted in full and that each defective found is replaced.

    Returns: table `curve` with `p`, `p_accept`, `asn`, `aoq` and, given the lot size, `ati`; and `max_items`.

    Reference: Schilling and Neubauer (2017), Acceptance Sampling in Quality Control, 3rd edition.
    """
    sampling, plan = Sampling(model, lot_size), Limits.from_rows(limits)
    if fractions and len(fractions) > _MOST_FRACTIONS:
        raise InputError("fractions", f"has {len(fractions):,} values. Give at most {_MOST_FRACTIONS:,}.")
    if fractions and max(fractions) > 1 and not sampling.counts_defects:
        raise InputError("fractions", f"has {figure(max(fractions))}. Give fractions up to 1, such as 0.05 for 5%.")
    with progress.stage(0, 0.5):
        evaluation = Evaluation(plan, sampling)
    with progress.stage(0.5, 1):
        table = curve(evaluation, fractions or telling_fractions(evaluation, sampling))
    return Result(
        summary=_summary(table, sampling),
        values={"max_items": plan.longest_run},
        tables={"curve": table},
        notes=[
            "Outgoing quality supposes that rejected lots are sorted in full and every defective found is replaced.",
            *wording.lot_notes(sampling, plan.longest_run),
            wording.RANDOM_DRAW,
        ],
        labels={
            "max_items": wording.LABELS["max_items"],
            "curve": "By lot quality",
            "p": "Defects per item" if sampling.counts_defects else "Defective",
            "p_accept": "Chance of acceptance",
            "asn": "Average items inspected",
            "aoq": "Outgoing quality",
            "ati": "Average items, sorting included",
        },
        percent=["curve.p_accept", *([] if sampling.counts_defects else ["curve.p", "curve.aoq"])],
        draw=lambda: curve_charts(table, quality_axis(sampling)),
    )


def _summary(table: pd.DataFrame, sampling: Sampling) -> str:
    """The rows nearest to the usual marks of a good and a bad lot."""
    nearest = sorted({int((table["p_accept"] - mark).abs().argmin()) for mark in (0.95, 0.10)})
    lots = [
        f"{percent(row['p_accept'])} of lots at {wording.quality(row['p'], sampling)} "
        f"(inspecting {figure(row['asn'], 3)} items on average)"
        for row in table.iloc[nearest].to_dict("records")
    ]
    return f"This plan accepts {' and '.join(lots)}."
