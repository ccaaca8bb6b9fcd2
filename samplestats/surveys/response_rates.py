from typing import Annotated

import pandas as pd

from samplestats.core import charts
from samplestats.core.display import percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Mapping, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result

OUTCOMES = {
    "complete": "Complete interview",
    "partial": "Partial interview",
    "refusal": "Refusal or break-off",
    "non_contact": "No contact",
    "other": "Other non-response",
    "unknown_household": "Unknown if a household",
    "unknown_other": "Unknown if eligible",
    "ineligible": "Not eligible",
}
_RATE_NAMES = {"rr": "Response rate", "coop": "Cooperation rate", "ref": "Refusal rate", "con": "Contact rate"}
_EXAMPLE = {"complete": 820, "partial": 45, "refusal": 610, "non_contact": 530, "unknown_other": 400, "ineligible": 595}


@method(title="Response rates", question="What share of the sample took part?", example=Example({"counts": _EXAMPLE}))
def response_rates(
    *,
    counts: Annotated[
        dict[str, float],
        Mapping(
            "Final outcomes",
            "How many cases ended in each way. One left out counts as 0.",
            key=Choice("Outcome", options=OUTCOMES),
            value=Number("Cases", at_least=0, at_most=1e12),
        ),
    ],
    eligibility: Annotated[
        float | None,
        Number(
            "Eligible among the unknown",
            "The share of unknown cases taken to be eligible. Left out, it is the share among the known cases.",
            at_least=0,
            at_most=1,
            percent=True,
        ),
    ] = None,
) -> Result:
    """Response, cooperation, refusal and contact rates from the final outcomes of fieldwork.

    Response rates 1, 3 and 5 count complete interviews, and 2, 4 and 6 add the partial ones. Rates 1 and 2 take
    every case of unknown eligibility as eligible, 3 and 4 a share of them, and 5 and 6 none. Counts may be weighted.

    Method: the formulas of the American Association for Public Opinion Research (AAPOR).

    Returns: values `rr1` to `rr6`, `coop1` to `coop4`, `ref1` to `ref3`, `con1` to `con3` and `eligibility`, as
    fractions; table `outcomes` (`outcome`, `cases`, `share`).

    Reference: AAPOR (2016), Standard Definitions, 9th edition.
    """
    cases = dict.fromkeys(OUTCOMES, 0.0) | counts
    interviews = [cases["complete"], cases["complete"] + cases["partial"]]
    able = interviews[1] + cases["refusal"]
    contacted = able + cases["other"]
    eligible, unknown = contacted + cases["non_contact"], cases["unknown_household"] + cases["unknown_other"]
    if eligible + unknown == 0:
        raise InputError("counts", "hold no case that is or may be eligible, so there is no rate.")
    if eligibility is None and eligible + cases["ineligible"] > 0:
        eligibility = eligible / (eligible + cases["ineligible"])
    bases = [eligible + unknown, eligible + (eligibility or 0) * unknown, eligible]
    fractions = {
        "rr": [(top, base) for base in bases for top in interviews],
        "coop": [(top, base) for base in (contacted, able) for top in interviews],
        "ref": [(cases["refusal"], base) for base in bases],
        "con": [(contacted, base) for base in bases],
    }
    rates, labels = {"eligibility": eligibility}, {"eligibility": "Eligible among the unknown"}
    for kind, pairs in fractions.items():
        for number, (top, base) in enumerate(pairs, 1):
            rates[f"{kind}{number}"] = top / base if base else None
            labels[f"{kind}{number}"] = f"{_RATE_NAMES[kind]} {number}"
    outcomes = pd.DataFrame({"outcome": list(OUTCOMES.values()), "cases": list(cases.values())})
    outcomes["share"] = outcomes["cases"] / outcomes["cases"].sum()
    return Result(
        summary=_summary(rates),
        values=rates,
        tables={"outcomes": outcomes},
        notes=["A response rate does not measure bias. That depends on how those who took part differ from the rest."],
        draw=lambda: {"outcomes": _chart(outcomes)},
        headline=["rr3", "coop1", "ref2", "con2"],
        labels=labels,
        percent=[*rates, "outcomes.share"],
    )


def _summary(rates: dict[str, float | None]) -> str:
    low, middle, high = rates["rr1"], rates["rr3"], rates["rr5"]
    if low is None or middle is None or high is None:
        return "No case is known to be eligible, and no interview was completed."
    if low == high:
        return f"The response rate is {percent(middle)} (AAPOR rate 3)."
    return (
        f"The response rate is {percent(middle)} (AAPOR rate 3). It would be {percent(low)} if every unknown case "
        f"were eligible, and {percent(high)} if none were."
    )


def _chart(outcomes: pd.DataFrame) -> charts.Spec:
    bars = charts.layer(
        "bar",
        tips=[charts.share("share", "Share of all cases")],
        x=charts.number("cases", "Cases"),
        y=charts.category("outcome", "Outcome"),
    )
    return charts.chart("How the cases ended", bars, data=outcomes, height=220)
