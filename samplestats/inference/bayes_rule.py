"""Bayes' rule for a few hypotheses, told as counts of cases."""

from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.charts import ACCENT, MUTED, Spec, category, chart, layer, number, share
from samplestats.core.columns import Floats
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Kind, Mapping, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result

_HYPOTHESIS = Kind("Hypothesis")
_PROBABILITY = Number("Probability", at_least=0, at_most=1, percent=True)
# Three thirds typed as 33% each are a rounding, not a missing hypothesis.
_ROUNDING = 0.0101
_MOST_HYPOTHESES = 1_000
_MOST_BARS = 20


@method(
    title="Bayes' rule",
    question="How likely is each explanation, given what I saw?",
    example=Example({"priors": {"Faulty": 0.02, "Sound": 0.98}, "likelihoods": {"Faulty": 0.9, "Sound": 0.05}}),
)
def bayes_rule(
    *,
    priors: Annotated[
        dict[str, float],
        Mapping(
            "Before the evidence",
            "How likely each hypothesis was. Together they cover every case.",
            key=_HYPOTHESIS,
            value=_PROBABILITY,
        ),
    ],
    likelihoods: Annotated[
        dict[str, float],
        Mapping(
            "Chance of the evidence",
            "How often you would see this evidence if each hypothesis were true.",
            key=_HYPOTHESIS,
            value=_PROBABILITY,
        ),
    ],
) -> Result:
    """The probability of each hypothesis after one piece of evidence, shown as counts out of 1,000 cases.

    Use it to read an alarm or a test result: when the cause is rare, most alarms are false even if the test is good.

    Method: Each prior is multiplied by its likelihood, and the products are scaled to add up to 1. Where a
    hypothesis that matters would have less than one case in 1,000, the counts are out of a higher power of ten.

    Returns: `marginal_likelihood` (the chance of the evidence), `best`, `probability` (its posterior) and `out_of`.
    Table `hypotheses`: `hypothesis`, `prior`, `likelihood`, `cases`, `cases_with_evidence` and `posterior`.

    Reference: Gigerenzer and Hoffrage (1995), Psychological Review 102(4), 684-704.
    """
    _check(priors, likelihoods)
    total = sum(priors.values())
    prior, likelihood = np.array(list(priors.values())) / total, np.array([likelihoods[name] for name in priors])
    joint = prior * likelihood
    if not (marginal := joint.sum()):
        raise InputError("likelihoods", "make the evidence impossible: every hypothesis with a prior gives it 0.")
    out_of = _cases(joint)
    table = pd.DataFrame({"hypothesis": list(priors), "prior": prior, "likelihood": likelihood}).assign(
        cases=prior * out_of, cases_with_evidence=joint * out_of, posterior=joint / marginal
    )
    best, raised = table.iloc[int(joint.argmax())], table.iloc[int((table["posterior"] - prior).argmax())]
    before, after = percent(raised["prior"]), percent(raised["posterior"])
    change = f'The evidence raises "{raised["hypothesis"]}" from {before} to {after}.'
    seen, explained = (figure(count, 2) for count in (marginal * out_of, best["cases_with_evidence"]))
    return Result(
        summary=(
            f'"{best["hypothesis"]}" is the most likely, at {percent(best["posterior"])}. Out of {out_of:,} cases, '
            f'about {seen} show this evidence, and {explained} of those are "{best["hypothesis"]}". '
            + (change if np.ptp(likelihood[prior > 0]) else "The evidence changes nothing.")
        ),
        values={
            "best": best["hypothesis"],
            "probability": best["posterior"],
            "marginal_likelihood": marginal,
            "out_of": out_of,
        },
        tables={"hypotheses": table},
        notes=[f"The priors add up to {percent(total, 2)}, and were scaled to 100%."] if abs(total - 1) > 1e-9 else [],
        draw=lambda: _charts(table.nlargest(_MOST_BARS, "posterior"), out_of),
        headline=["best", "probability", "marginal_likelihood"],
        labels={
            "best": "Most likely",
            "probability": "Its probability",
            "marginal_likelihood": "Chance of the evidence",
            "out_of": "Counts are out of",
            "prior": "Before",
            "likelihood": "Chance of the evidence",
            "cases": f"Cases in {out_of:,}",
            "cases_with_evidence": "Of those, with the evidence",
            "posterior": "After",
        },
        percent=[
            "probability",
            "marginal_likelihood",
            "hypotheses.prior",
            "hypotheses.likelihood",
            "hypotheses.posterior",
        ],
    )


def _check(priors: dict[str, float], likelihoods: dict[str, float]) -> None:
    if not 2 <= len(priors) <= _MOST_HYPOTHESES:
        raise InputError("priors", f"must name from 2 to {_MOST_HYPOTHESES:,} hypotheses, not {len(priors):,}.")
    for parameter, own, other in (("likelihoods", likelihoods, priors), ("priors", priors, likelihoods)):
        if missing := [name for name in other if name not in own]:
            raise InputError(parameter, f'has nothing for "{missing[0][:60]}". Name the same hypotheses in both lists.')
    if abs((total := sum(priors.values())) - 1) > _ROUNDING:
        raise InputError("priors", f"must sum to 1 (100%), not {percent(total)}. List every hypothesis once.")


def _cases(joint: Floats) -> int:
    """1,000, or as many more as give a whole case to each hypothesis that ends up with 1% or more."""
    rarest = joint[joint >= joint.sum() / 100].min()
    return next((10**power for power in range(3, 12) if rarest * 10**power > 0.999), 10**12)


def _charts(table: pd.DataFrame, out_of: int) -> dict[str, Spec]:
    y = category("hypothesis", "Hypothesis")
    times = {"prior": "Before", "posterior": "After"}
    when = category("when", "", list(times.values()))
    change = table.rename(columns=times).melt("hypothesis", list(times.values()), "when", "probability")
    counts = layer(
        "bar",
        y=y,
        x=number("cases_with_evidence", "Cases with the evidence"),
        tips=[number("cases", "All cases"), share("posterior", "Probability")],
    )
    probabilities = layer(
        "bar",
        y=y,
        yOffset=when,
        x=share("probability", "Probability"),
        color=when | {"scale": {"range": [MUTED, ACCENT]}},
        tips=[category("when", "When")],
    )
    return {
        "counts": chart(f"Who shows the evidence, out of {out_of:,}", counts, data=table, height=40 * len(table)),
        "probabilities": chart("Before and after the evidence", probabilities, data=change, height=56 * len(table)),
    }
