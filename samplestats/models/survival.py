from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.coefficients import ratio_labels
from samplestats.core.columns import level_text
from samplestats.core.errors import InputError
from samplestats.core.kinds import Column, Confidence, Formula, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes
from samplestats.models.effects.parameters import Categorical
from samplestats.models.lifetimes.follow_up import read_follow_up
from samplestats.models.lifetimes.report import cox_result, curves_result
from samplestats.models.residuals.units import named_unit, repeats_notes

_MOST_TIMES = 1_000
_LABELS = {
    "statistic": "Log-rank chi-square",
    "median": "Median time",
    "groups.lower": "Median, lower limit",
    "groups.upper": "Median, upper limit",
    "survival.estimate": "Still without the event",
    "log_likelihood": "Log partial likelihood",
    "model_p_value": "p-value of the model",
    "concordance": "Pairs put in the right order",
    "coefficients.estimate": "Log of the hazard ratio",
    "coefficients.statistic": "z",
    **ratio_labels("Hazard ratio"),
    "proportional_hazards": "Does the hazard ratio change over time?",
    "proportional_hazards.statistic": "Chi-square",
}


def _pumps() -> pd.DataFrame:
    rng = np.random.default_rng(5)
    lives, seen = np.repeat([34, 22], 70) * rng.weibull(1.6, 140), rng.uniform(15, 60, 140)
    months, failed = np.minimum(lives, seen).round(1), (lives <= seen).astype(int)
    return pd.DataFrame({"seal": np.repeat(["Ceramic", "Rubber"], 70), "months": months, "failed": failed})


@method(
    title="Survival analysis",
    question="How long until it happens, and what changes that?",
    example=Example({"time": "months", "event": "failed", "by": "seal"}, _pumps),
)
def survival(
    *,
    data: pd.DataFrame,
    time: Annotated[str, Column("Time", "How long each one was followed, up to its event if any.", holds="numbers")],
    event: Annotated[str, Column("Event", "1 or yes if it happened, 0 or no if it had not yet.", holds="numbers")],
    by: Annotated[
        str | None, Column("Groups", "Draws a curve for each group, and compares them.", holds="categories")
    ] = None,
    times: Annotated[
        list[float] | None,
        Number("Read the curves at", "Times at which to give the share still without the event.", at_least=0),
    ] = None,
    formula: Annotated[
        str | None, Formula("Model", "Columns that may change the risk, to weigh together.", example="~ age + sex")
    ] = None,
    categorical: Categorical = None,
    confidence: Confidence = 0.95,
) -> Result:
    """Estimate the time to an event when some have not had it yet, and compare groups or model the risk.

    Use it for failures, cancellations or recoveries, in up to 50 groups. The notes warn of hazards that are not
    proportional, too few events and repeated rows for one unit.

    Method: Kaplan-Meier curves with Greenwood's standard error and log-log intervals; the log-rank test; Cox
    regression with Efron's ties, Wald intervals and Harrell's concordance. Proportional hazards are checked by
    Grambsch and Therneau's score test on the Kaplan-Meier time scale.

    Returns: values `n`, `n_dropped` and `events`; with groups `statistic`, `df`, `p_value` and (for two)
    `hazard_ratio`, and without them `median`; with a model `log_likelihood`, `model_p_value` and `concordance`;
    tables `groups`, `survival`, and with a model `coefficients` and `proportional_hazards`.

    Reference: Therneau and Grambsch (2000), Modeling Survival Data: Extending the Cox Model.
    """
    if times and len(times) > _MOST_TIMES:
        raise InputError("times", f"has {len(times):,} entries. Give at most {_MOST_TIMES:,}.")
    follow_up = read_follow_up(data, time, event, by, formula, categorical or [])
    parts = [curves_result(follow_up, time, by, times, confidence)]
    if formula is not None:
        parts.insert(0, cox_result(follow_up, confidence))
    n, pair = len(follow_up.rows), " to ".join(map(level_text, follow_up.groups[1::-1]))
    return Result(
        summary=parts[0].summary,
        values={"n": n, "n_dropped": len(data) - n, "events": follow_up.event.sum()}
        | {name: value for part in parts for name, value in part.values.items()},
        tables={name: table for part in parts for name, table in part.tables.items()},
        notes=[
            *repeats_notes(named_unit(data, follow_up.rows, [time, event, by]), "Keep one row for each."),
            *(note for part in parts for note in part.notes),
            *["Those who left before their event are taken to be like those who stayed."] * (not follow_up.event.all()),
            *blank_notes(len(data) - n),
        ],
        draw=lambda: {name: spec for part in parts for name, spec in part.charts.items()},
        headline=[*parts[0].headline, "events", "n"],
        row_level=parts[-1].row_level,
        stand_ins=["readings"],
        labels=_LABELS | {"group": by or "Group", "survival.time": time, "hazard_ratio": f"Hazard ratio, {pair}"},
        percent=["concordance", *(f"survival.{name}" for name in ("estimate", "se", "lower", "upper"))],
    )
