"""A plan that decides a lot item by item."""

from typing import Annotated

from samplestats.core import progress
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.path_chart import path_chart
from samplestats.quality.plans import inputs, wording
from samplestats.quality.plans.curves import plan_charts
from samplestats.quality.plans.design import design_sequential
from samplestats.quality.plans.evaluation import Evaluation
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.sampling import Sampling


@method(
    title="Sequential sampling plan",
    question="How few items can decide a lot?",
    example=Example({"p1": 0.01, "p2": 0.06}),
)
def sequential_plan(
    *,
    p1: Annotated[float, inputs.GOOD_LOT],
    p2: Annotated[float, inputs.BAD_LOT],
    alpha: inputs.SuppliersRisk = 0.05,
    beta: inputs.BuyersRisk = 0.10,
    model: inputs.Model = "binomial",
    lot_size: inputs.LotSize = None,
    boundaries: inputs.Boundaries = "optimal",
    max_items: inputs.MaxItems = None,
) -> Result:
    """Acceptance and rejection numbers for every item, so that inspection stops as soon as the evidence is enough.

    Use it when items are inspected one at a time. The optimal plan keeps both risks with about half the items of a
    single sample. Wald's lines are there for comparison; cut off at a last item, they often miss a risk.

    Method: the optimal plan minimises the mean of the expected items for a good and a bad lot. Backward induction
    with a price on each risk gives a start and a lower bound; a search then moves single steps of the limits. Every
    risk and average is exact for the table returned. The matching single plan may have up to 100,000 items, and its
    items times its acceptance number may be up to 20,000,000.

    Returns: table `limits`; `producer_risk`, `consumer_risk`, `meets_risks`, `asn_good`, `asn_bad`, `asn_mean`,
    `max_items` and `single_n`; `asn_bound` for an optimal plan; `h_accept`, `h_reject` and `slope` for Wald's.

    Reference: Wald (1947), Sequential Analysis.
    """
    sampling = Sampling(model, lot_size)
    wanted = Requirement(p1, p2, alpha, beta, sampling)
    with progress.stage(0, 0.9):
        design = design_sequential(wanted, boundaries, max_items)
    with progress.stage(0.9, 1):
        evaluation = Evaluation(design.limits, sampling)
    good, bad, longest = evaluation.at(p1), evaluation.at(p2), design.limits.longest_run
    risks = 1 - good.p_accept, bad.p_accept
    meets_risks = wanted.kept_by(*risks)
    return Result(
        summary=f"{wording.risks_sentence(*risks, alpha, beta)} "
        f"{wording.items_sentence(good.asn, bad.asn, longest, design.single_n)}",
        values={
            **dict(zip(wording.RISKS, risks, strict=True)),
            "meets_risks": meets_risks,
            "asn_good": good.asn,
            "asn_bad": bad.asn,
            "asn_mean": (good.asn + bad.asn) / 2,
            "max_items": longest,
            "single_n": design.single_n,
            **design.values,
        },
        tables={"limits": design.limits.to_frame()},
        notes=[
            *([] if meets_risks else ["Choose optimal limits for a plan that keeps both risks."]),
            f"Lots between good ({wording.quality(p1, sampling)}) and bad ({wording.quality(p2, sampling)}) "
            "can take longer to decide.",
            *wording.lot_notes(sampling, longest),
            wording.RANDOM_DRAW,
        ],
        headline=["asn_good", "asn_bad", *wording.RISKS],
        labels=wording.LABELS,
        percent=wording.RISKS,
        draw=lambda: {"limits": path_chart(design.limits), **plan_charts(evaluation, sampling, p1, p2)},
    )
