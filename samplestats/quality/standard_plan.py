"""A single plan looked up by acceptable quality level."""

from typing import Annotated

from scipy.special import betaincinv, gammaincinv

from samplestats.core.charts import Spec
from samplestats.core.display import percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.plans import wording
from samplestats.quality.plans.curves import plan_charts
from samplestats.quality.plans.evaluation import Evaluation
from samplestats.quality.plans.mil_std_105e import AQLS, code_letter, table_plan
from samplestats.quality.plans.sampling import Sampling
from samplestats.quality.plans.single import single_limits

_AQLS_IN_WORDS = ", ".join(f"{aql:g}" for aql in AQLS)
_LEVELS = {
    **{f"S-{number}": f"Special S-{number}" for number in range(1, 5)},
    **{level: f"General {level}" for level in ("I", "II", "III")},
}


@method(
    title="MIL-STD-105E plan",
    question="Which sample does the standard prescribe for this AQL?",
    example=Example({"lot_size": 2000, "aql": 1.0}),
)
def standard_plan(
    *,
    lot_size: Annotated[int, Number("Lot size", "The number of items in the lot.", at_least=2, at_most=10**12)],
    aql: Annotated[
        float,
        Number("AQL", f"In percent defective or, above 10, in defects per 100 items. One of {_AQLS_IN_WORDS}."),
    ],
    level: Annotated[
        str,
        Choice("Inspection level", "General II is usual. The special levels suit costly tests.", options=_LEVELS),
    ] = "II",
    inspection: Annotated[
        str,
        Choice(
            "Inspection",
            "Start on normal. Tighten after two rejections within five lots.",
            options={"normal": "Normal", "tightened": "Tightened", "reduced": "Reduced"},
        ),
    ] = "normal",
) -> Result:
    """The single sampling plan of MIL-STD-105E for a lot size and an acceptable quality level (AQL).

    Use it when a contract names an AQL. The standard protects the supplier at the AQL, and protects the buyer mainly
    by switching to tightened inspection, so the result also gives the quality that one lot is likely to be caught at.

    Method: the standard's tables, with arrows followed. Risks are binomial up to an AQL of 10 and Poisson above it.

    Returns: `code_letter`, `n`, `accept`, `reject`, `inspect_all`; `producer_risk` at the AQL; `limiting_quality`,
    which passes one time in ten; and table `limits`, in which every count below `reject` passes.

    Reference: US Department of Defense (1989), MIL-STD-105E, Tables I, II-A, II-B and II-C.
    """
    if aql not in AQLS:
        raise InputError("aql", f"is {aql:g}, which the standard does not list. Give one of {_AQLS_IN_WORDS}.")
    letter = code_letter(lot_size, level)
    sample, accept, reject = table_plan(letter, aql, inspection)
    n, inspect_all = min(sample, lot_size), sample >= lot_size
    sampling = Sampling("poisson" if aql > 10 else "binomial", lot_size)
    limits = single_limits(n, reject - 1)
    evaluation = Evaluation(limits, sampling)
    producer_risk = 1 - evaluation.at(aql / 100).p_accept
    limiting = float(
        gammaincinv(reject, 0.9) / n if sampling.counts_defects else betaincinv(reject, n - reject + 1, 0.9)
    )
    protection = (
        "That is the whole lot."
        if inspect_all
        else f"A lot at the AQL is rejected {percent(producer_risk)} of the time, "
        f"and one at {wording.quality(float(f'{limiting:.3g}'), sampling)} still passes one time in ten."
    )
    between = f"A count above {accept} but below {reject} passes the lot and ends reduced inspection."

    def draw() -> dict[str, Spec]:
        return {} if inspect_all else {"oc": plan_charts(evaluation, sampling, aql / 100, limiting)["oc"]}

    return Result(
        summary=f"{wording.single_sentence(n, reject - 1, sampling)} {protection}",
        values={
            "code_letter": letter,
            "n": n,
            "accept": accept,
            "reject": reject,
            "inspect_all": inspect_all,
            "producer_risk": None if inspect_all else producer_risk,
            "limiting_quality": None if inspect_all else limiting,
        },
        tables={"limits": limits.to_frame()},
        notes=[
            *([between] if reject > accept + 1 else []),
            "The standard is meant for a series of lots, with switching between normal and tightened inspection.",
            *([] if inspect_all else ["The chances are those of a large lot.", wording.RANDOM_DRAW]),
        ],
        headline=["n", "accept", "reject"],
        labels=wording.LABELS | {"inspect_all": "Inspect every item", "limiting_quality": "Passes one time in ten"},
        percent=["producer_risk", *([] if sampling.counts_defects else ["limiting_quality"])],
        draw=draw,
    )
