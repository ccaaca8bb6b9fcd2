"""What the curves and the Cox model say, each as a result of its own."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from samplestats.core.coefficients import coefficient_table, forest_chart
from samplestats.core.columns import Floats, level_text
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.intervals import z_for
from samplestats.core.result import FEW_ROWS, Result
from samplestats.core.wording import p_text, row_at, with_interval
from samplestats.models.comparisons.mentions import mentions
from samplestats.models.lifetimes.cox import CoxFit, concordance, fit_cox, fit_groups
from samplestats.models.lifetimes.curves import Curve, log_rank
from samplestats.models.lifetimes.drawing import curves_chart
from samplestats.models.lifetimes.follow_up import FollowUp

_ALARM, _MOST_GROUPS_MODELLED, _EVENTS_A_TERM, _FEW_EXPECTED = 0.01, 10, 10, 5
_MOST_READINGS = 12


def curves_result(
    follow_up: FollowUp, time: str, by: str | None, times: Sequence[float] | None, confidence: float
) -> Result:
    members = [follow_up.codes == at for at in range(len(follow_up.groups))]
    curves = [Curve.of(follow_up.time.compress(rows), follow_up.event.compress(rows), confidence) for rows in members]
    names, asked = [*map(level_text, follow_up.groups)], np.unique(times or _round_times(follow_up.time, 5))
    groups = pd.DataFrame(
        [
            (group, len(curve.observed), curve.events, *map(curve.median, ("estimate", "lower", "upper")))
            for group, curve in zip(follow_up.groups, curves, strict=True)
        ],
        columns=["group", "n", "events", "median", "lower", "upper"],
    )
    readings = [curve.at(asked) for curve in curves]
    survival = {name: np.concatenate([reading[name] for reading in readings]) for name in readings[0]}
    tables = {
        "groups": groups,
        "survival": pd.DataFrame({"group": groups["group"].to_numpy().repeat(len(asked)), **survival}),
    }
    compared = _comparison(follow_up, curves, by, confidence) if by and len(curves) > 1 else None
    thin = min(len(curve.observed) for curve in curves) < FEW_ROWS
    unknown = ["The curve is left blank at times past a group's last row."] * bool(np.isnan(survival["estimate"]).any())
    return Result(
        summary=compared.summary if compared else _one_curve(curves[0], time, confidence),
        values=compared.values if compared else {"median": curves[0].median()},
        tables=tables,
        notes=[*(compared.notes if compared else []), *unknown],
        draw=lambda: {
            "curves": curves_chart(curves, names, time, by),
            "readings": curves_chart(curves, names, time, by, at=[0, *_round_times(follow_up.time, _MOST_READINGS)]),
        },
        # A curve steps at each row's own time, and so does a table that reads it at enough times.
        row_level=[
            "curves",
            *["survival"] * (len(asked) > _MOST_READINGS or thin),
            *["groups", "readings"] * thin,
        ],
        headline=compared.headline if compared else ["median"],
    )


def _round_times(latest_first: Floats, most: int) -> list[float]:
    """Round times that span nine tenths of the rows."""
    span = latest_first[len(latest_first) // 10]
    if span == 0:
        return [0.0]
    power = 10.0 ** math.floor(math.log10(span / most))
    step = next(power * size for size in (1, 2, 5, 10) if power * size * (most + 1) > span)
    return [float(f"{step * at:.3g}") for at in range(1, most + 1) if step * at <= span]


def _one_curve(curve: Curve, time: str, confidence: float) -> str:
    if not curve.events:
        return f"No event was seen in {len(curve.observed):,} rows, followed up to {time} {figure(curve.observed[-1])}."
    if math.isnan(curve.median()):
        last = {name: values[-1] for name, values in curve.figures.items()}
        share = with_interval(last, confidence, percent)
        return f"When {time} reaches {figure(curve.observed[-1])}, {share} are still without the event."
    upper = "beyond the follow-up" if math.isnan(curve.median("upper")) else figure(curve.median("upper"))
    lower = curve.median("lower")
    limits = "" if math.isnan(lower) else f" ({figure(confidence * 100)}% interval {figure(lower)} to {upper})"
    return f"Half have had the event when {time} reaches {figure(curve.median())}{limits}."


def _comparison(follow_up: FollowUp, curves: list[Curve], by: str, confidence: float) -> Result:
    (test, expected), names = log_rank(follow_up), mentions(by, follow_up.groups)
    if not test["df"]:
        return Result(summary="The groups cannot be compared: no event falls while two are at risk.", values=test)
    rates = np.array([curve.events for curve in curves]) / np.where(expected > 0, expected, np.nan)
    slow, fast = int(np.nanargmin(rates)), len(rates) - 1 - int(np.nanargmax(rates[::-1]))
    # Two groups keep their order, so that their ratio means the same on any data, and in a model.
    base, other = (0, 1) if len(names) == 2 else (slow, fast)
    others = [at for at in range(len(names)) if at != base]
    fit = fit_groups(follow_up, others) if len(names) <= _MOST_GROUPS_MODELLED else None
    verdict = "differs" if test["p_value"] < 1 - confidence else "does not clearly differ"
    sentences, notes = [f"The time to the event {verdict} by {by} ({p_text(test['p_value'])})."], []
    if fit:
        ratio = _ratio_text(fit, others.index(other), confidence)
        sentences.append(f"At any moment, the risk for {names[other]} is {ratio} times that for {names[base]}.")
        if len(names) == 2:
            test["hazard_ratio"] = math.exp(fit.estimate[0])
        notes += _drift_notes(fit, [by] * len(others), "The log-rank test can miss curves that cross.")
    medians = [(figure(curves[at].median()), names[at]) for at in (fast, slow) if not math.isnan(curves[at].median())]
    if medians:
        sentences.append(f"The median time is {' and '.join(f'{at} for {name}' for at, name in medians)}.")
    if expected.min() < _FEW_EXPECTED:
        notes.append(f"A group has fewer than {_FEW_EXPECTED} expected events, so the p-value is rough.")
    if len(names) > 2:
        notes.append("The summary names the two groups furthest apart, which tends to overstate their gap.")
    headline = [name for name in ("hazard_ratio", "p_value") if name in test]
    return Result(summary=" ".join(sentences), values=test, notes=notes, headline=headline)


def _ratio_text(fit: CoxFit, term: int, confidence: float, step: float = 1) -> str:
    margin = z_for(confidence) * fit.se[term]
    logs = (fit.estimate[term] + np.array([0, -margin, margin])) * step
    ratios = dict(zip(["estimate", "lower", "upper"], np.exp(np.minimum(logs, 700)), strict=True))
    return with_interval(ratios, confidence, partial(figure, digits=3, beside=ratios["upper"] - ratios["lower"]))


def _telling_step(values: Floats) -> float:
    """One unit, unless the column's range is so wide or so narrow that a power of ten says more."""
    span = float(np.ptp(values))
    return 1 if 1 <= span <= 100 else 10.0 ** math.floor(math.log10(span / 2))


def _drift_notes(fit: CoxFit, terms: list[str], remedy: str) -> list[str]:
    from scipy.special import chdtri

    drifting = dict.fromkeys(np.array(terms)[fit.drift > chdtri(1, _ALARM / len(terms))])
    if not drifting and fit.joint_drift > chdtri(len(terms), _ALARM):
        drifting = {terms[int(np.nan_to_num(fit.drift).argmax())]: None}
    if not drifting:
        return []
    return [
        f"The hazards are not proportional: the effect of {', '.join(drifting)} changes over time, so its ratio is "
        f"only an average. {remedy}"
    ]


def cox_result(follow_up: FollowUp, confidence: float) -> Result:
    from scipy.special import chdtrc

    terms, events = follow_up.terms, int(follow_up.event.sum())
    if not events:
        raise InputError("event", "is never 1 in the complete rows, so there is nothing to model.")
    if not (fit := fit_cox(follow_up)):
        raise InputError(
            "formula",
            "has a hazard ratio that is infinite or cannot be estimated (separation), as when one level has no events "
            "or has all of its events first. Merge levels, or leave a column out.",
        )
    table = coefficient_table(terms, fit.estimate, fit.se, confidence, ratios=True)
    at = int(table["statistic"].abs().argmax())
    lead, step = row_at(table, at), _telling_step(follow_up.x[:, at])
    clear = int((table["p_value"] < 1 - confidence).sum())
    opening = "The clearest effect is that of" if clear else "No term clearly changes the risk. The nearest is"
    change = "against the first level, it" if lead["term"].endswith("]") else f"each rise of {figure(step)}"
    notes = _drift_notes(fit, terms, "Look at the curves by that column.")
    if events < _EVENTS_A_TERM * len(terms):
        notes.append(f"There are fewer than {_EVENTS_A_TERM} events for each coefficient, so the ratios are unsteady.")
    return Result(
        summary=f"{opening} {lead['term']}: {change} multiplies the risk of the event at any moment by "
        f"{_ratio_text(fit, at, confidence, step)}, {p_text(lead['p_value'])}.",
        values={
            "log_likelihood": fit.log_likelihood,
            "model_p_value": chdtrc(len(terms), max(2 * (fit.log_likelihood - fit.null_log_likelihood), 0)),
            "concordance": concordance(follow_up, fit),
        },
        tables={
            "coefficients": table,
            "proportional_hazards": pd.DataFrame(
                {"term": terms, "statistic": fit.drift, "p_value": chdtrc(1, fit.drift)}
            ),
        },
        notes=notes,
        draw=lambda: {
            "coefficients": forest_chart(table, title="What changes the risk", axis="Log of the hazard ratio")
        },
        headline=["model_p_value", "concordance"],
    )
