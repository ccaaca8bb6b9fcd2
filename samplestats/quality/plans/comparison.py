"""The optimal plan, Wald's lines and the single plan for one requirement, side by side."""

from contextlib import suppress

import pandas as pd

from samplestats.core import charts, progress
from samplestats.core.charts import Spec
from samplestats.core.errors import InputError
from samplestats.core.result import Result
from samplestats.quality.limits import Limits
from samplestats.quality.plans.curves import curve, curve_charts, quality_axis, telling_fractions
from samplestats.quality.plans.design import design_sequential
from samplestats.quality.plans.evaluation import Evaluation
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.single import single_limits, smallest_single

NAMES = {"optimal": "Optimal", "wald": "Wald's lines", "single": "Single sample"}
_LARGEST_RIVAL = 10_000


def compare_plans(wanted: Requirement, kind: str, limits: Limits) -> Result:
    """`limits`, which is a plan of one of the three kinds, beside the other two. One that is too large is left out."""
    single_n, accept = smallest_single(wanted)
    plans = {"single": single_limits(single_n, accept), kind: limits}
    with progress.stage(0, 0.8):
        for rival in {"optimal", "wald"} - {kind} if single_n <= _LARGEST_RIVAL else ():
            with suppress(InputError):
                plans[rival] = design_sequential(wanted, rival, None).limits
    with progress.stage(0.8, 1, "Comparing the plans"), progress.reporting_to(None):
        evaluations = {name: Evaluation(plans[name], wanted.sampling) for name in NAMES if name in plans}
        fractions = telling_fractions(evaluations["single"], wanted.sampling, (wanted.p1, wanted.p2))
        curves = pd.concat(curve(each, fractions).assign(plan=NAMES[name]) for name, each in evaluations.items())
    rows = []
    for name, evaluation in evaluations.items():
        good, bad = evaluation.at(wanted.p1), evaluation.at(wanted.p2)
        rows.append(
            {
                "kind": name,
                "plan": NAMES[name],
                "meets_risks": wanted.kept_by(1 - good.p_accept, bad.p_accept),
                "producer_risk": 1 - good.p_accept,
                "consumer_risk": bad.p_accept,
                "asn_good": good.asn,
                "asn_bad": bad.asn,
                "saved_good": 1 - good.asn / single_n,
                "saved_bad": 1 - bad.asn / single_n,
                "max_items": plans[name].longest_run,
            }
        )
    return Result(
        summary=f"Savings are counted against the single sample of {single_n:,}.",
        tables={"plans": pd.DataFrame(rows)},
        draw=lambda: {
            name: _by_plan(spec) for name, spec in curve_charts(curves, quality_axis(wanted.sampling)).items()
        },
    )


def _by_plan(spec: Spec) -> Spec:
    """One line for each plan, told apart by its dashes as well as its colour."""
    plan, order = charts.category("plan", "Plan", legend={"title": None}), list(NAMES.values())
    encoding = spec["layer"][0]["encoding"]
    encoding["color"] = plan | {"scale": {"domain": order, "range": [charts.ACCENT, charts.PALETTE[1], charts.MUTED]}}
    encoding["strokeDash"] = plan | {"scale": {"domain": order, "range": [[1, 0], [7, 3], [2, 3]]}}
    encoding["tooltip"].insert(0, {key: plan[key] for key in ("field", "type", "title")})
    return spec
