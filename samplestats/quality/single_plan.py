"""The smallest fixed sample that tells good lots from bad."""

from typing import Annotated

from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.plans import wording
from samplestats.quality.plans.curves import plan_charts
from samplestats.quality.plans.evaluation import Evaluation
from samplestats.quality.plans.inputs import BAD_LOT, GOOD_LOT, BuyersRisk, LotSize, Model, SuppliersRisk
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.sampling import Sampling
from samplestats.quality.plans.single import single_limits, smallest_single


@method(
    title="Single sampling plan",
    question="How large a fixed sample decides a lot?",
    example=Example({"p1": 0.01, "p2": 0.06}),
)
def single_plan(
    *,
    p1: Annotated[float, GOOD_LOT],
    p2: Annotated[float, BAD_LOT],
    alpha: SuppliersRisk = 0.05,
    beta: BuyersRisk = 0.10,
    model: Model = "binomial",
    lot_size: LotSize = None,
) -> Result:
    """The smallest sample, and its acceptance number, that keeps both risks.

    Use it when the whole sample must be drawn at once, as when tests are slow and run side by side. Otherwise a
    sequential plan gives the same protection with about half the items.

    Method: an exact search on the binomial, Poisson or hypergeometric distribution, for samples of up to 1,000,000
    items and acceptance numbers up to 5,000.

    Returns: `n`, `accept`, `reject`, the true `producer_risk` and `consumer_risk`, and the plan as table `limits`.

    Reference: Guenther (1969), Journal of Quality Technology 1(2), 105-109.
    """
    sampling = Sampling(model, lot_size)
    n, accept = smallest_single(Requirement(p1, p2, alpha, beta, sampling))
    limits = single_limits(n, accept)
    evaluation = Evaluation(limits, sampling)
    producer_risk, consumer_risk = 1 - evaluation.at(p1).p_accept, evaluation.at(p2).p_accept
    return Result(
        summary=f"{wording.single_sentence(n, accept, sampling)} "
        f"{wording.risks_sentence(producer_risk, consumer_risk, alpha, beta)}",
        values={
            "n": n,
            "accept": accept,
            "reject": accept + 1,
            "producer_risk": producer_risk,
            "consumer_risk": consumer_risk,
        },
        tables={"limits": limits.to_frame()},
        notes=[*wording.lot_notes(sampling, n), wording.RANDOM_DRAW],
        headline=["n", "accept", *wording.RISKS],
        labels=wording.LABELS,
        percent=wording.RISKS,
        draw=lambda: {name: spec for name, spec in plan_charts(evaluation, sampling, p1, p2).items() if name != "asn"},
    )
