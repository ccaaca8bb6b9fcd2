from collections.abc import Iterator
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.arrays import evenly
from samplestats.core.charts import Spec
from samplestats.core.coefficients import coefficient_table, effects_chart, ratio_labels
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.interval_charts import interval_chart
from samplestats.core.intervals import wald
from samplestats.core.kinds import Confidence, Flag, Formula
from samplestats.core.model_formula import as_written, parse_formula
from samplestats.core.model_matrix import design_matrix
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes
from samplestats.models.effects.examples import training
from samplestats.models.effects.parameters import Categorical
from samplestats.models.effects.wording import LABELS, NOT_CAUSAL, leading_effect
from samplestats.models.linear.families import criteria
from samplestats.models.linear.mixed import MixedFit, fit_mixed
from samplestats.models.residuals import checks
from samplestats.models.residuals.charts import ROW_LEVEL, residual_charts
from samplestats.models.residuals.record import Residuals

_GROUPS_DRAWN = 24
_FEW_GROUPS = 6
_EFFECTS = ("intercept", "slope")
_LABELS = LABELS | {
    "n_groups": "Groups",
    "singular": "Singular fit",
    "icc": "Variation between groups (ICC)",
    "random_correlation": "Correlation of intercept and slope",
    "random_effects": "How much the groups vary",
    "groups": "Each group against the average",
}


@method(
    title="Mixed model",
    question="What goes with this outcome, when each unit was measured several times?",
    example=Example({"formula": "output ~ week + (week | worker)"}, training),
)
def mixed_model(
    *,
    data: pd.DataFrame,
    formula: Annotated[
        str,
        Formula(
            "Model",
            "The outcome, then ~, then what may explain it. Add + (1 | unit) to give each unit its own level, "
            "or + (x | unit) for its own slope in x too.",
            example="output ~ week + (1 | worker)",
        ),
    ],
    reml: Annotated[
        bool,
        Flag(
            "Restricted likelihood (REML)",
            "Gives better variances. Turn it off to compare the likelihoods of models with different terms.",
            advanced=True,
        ),
    ] = True,
    categorical: Categorical = None,
    confidence: Confidence = 0.95,
) -> Result:
    """Linear regression for rows that come in groups, such as visits of one patient or parts from one batch.

    Rows of one group tend to be alike, so ordinary regression overstates how much they show.
    The formula is that of `regression` with one random part: `(1 | group)`, or `(x | group)` for a correlated
    intercept and slope. Groups may differ in size, and their number has no limit.

    Method: restricted or full maximum likelihood, with t tests on Satterthwaite's degrees of freedom. The fit is
    `singular` where a variance is 0 or the correlation is 1 or -1.

    Returns: values `n`, `n_dropped`, `n_groups`, `residual_sd`, `log_likelihood`, `singular`, and `icc` or
    `random_correlation`; without REML also `aic` and `bic`. Tables `coefficients` (as in `regression`, with `df`),
    `random_effects` (`term`, `sd`) and `groups` (`group`, `n`, and the predicted `intercept` and `slope` as
    departures from the average).

    Reference: Bates, Mächler, Bolker and Walker (2015), Journal of Statistical Software 67(1).
    """
    parsed = parse_formula(formula, "random")
    if parsed.random is None:
        raise InputError("formula", "has no random part. Add one like + (1 | subject), or use Regression.")
    model, group, outcome = design_matrix(parsed, data, categorical or ()), parsed.random.group, str(parsed.response)
    fit, n = fit_mixed(model, data, categorical or (), reml=reml), len(model.y)
    table = coefficient_table(model.names, fit.estimate, fit.se, confidence, df=fit.df, ratios=parsed.response.log)
    table.insert(4, "df", fit.df)
    effects = dict(zip(_EFFECTS, fit.effects.T, strict=False))
    icc = np.nan if parsed.random.slope else 1 - 1 / (1 + (fit.random_sd[0] / fit.residual_sd) ** 2)
    standard = fit.residuals / fit.residual_sd
    residuals = Residuals(outcome, np.flatnonzero(model.used), model.y, model.y - fit.residuals, standard, model.values)
    likelihood = criteria(fit.log_likelihood, fit.parameters, n)

    def draw() -> dict[str, Spec]:
        return {
            **{f"{name}s": _groups_chart(fit, at, group, confidence) for at, name in enumerate(effects)},
            **residual_charts(residuals),
            "coefficients": effects_chart(table, model, title=f"What goes with {outcome}"),
        }

    return Result(
        summary=f"{leading_effect(table, model, confidence)} {_variation(fit, group, icc)}",
        values={
            "n": n,
            "n_dropped": len(data) - n,
            "n_groups": len(fit.groups.levels),
            "residual_sd": fit.residual_sd,
            "icc": icc,
            "random_correlation": np.clip(fit.correlation, -1, 1),
            "singular": fit.singular,
            **({"log_likelihood": fit.log_likelihood} if reml else likelihood),
        },
        tables={
            "coefficients": table,
            "random_effects": pd.DataFrame({"term": fit.random_names, "sd": fit.random_sd}),
            "groups": pd.DataFrame({"group": fit.groups.levels, "n": np.bincount(fit.groups.codes), **effects}),
        },
        notes=[
            *_fit_notes(fit, group),
            *checks.unequal_spread(residuals),
            *([] if parsed.random.slope else checks.varying_slopes(residuals, fit.groups.codes, group)),
            *checks.autocorrelation(residuals),
            *checks.curvature(residuals),
            *checks.long_tails(residuals),
            *checks.outliers(residuals),
            *blank_notes(len(data) - n),
            NOT_CAUSAL,
        ],
        draw=draw,
        headline=["residual_sd" if parsed.random.slope else "icc", "n_groups", "n"],
        labels=_LABELS
        | ratio_labels("Ratio")
        | {"groups.group": group, "log_likelihood": "Restricted log-likelihood" if reml else "Log-likelihood"},
        percent=["icc"],
        row_level=[*ROW_LEVEL, "groups", *(f"{name}s" for name in effects)],
    )


def _variation(fit: MixedFit, group: str, icc: float) -> str:
    if len(fit.random_names) == 1:
        return f"Differences from one {group} to another make up {percent(icc, 0)} of the unexplained variation."
    return (
        f"From one {group} to another, the slope in {fit.random_names[1]} varies with a standard deviation of "
        f"{figure(fit.random_sd[1], 3)}."
    )


def _fit_notes(fit: MixedFit, group: str) -> Iterator[str]:
    if fit.singular and not fit.random_sd.any():
        yield (
            f"The fit is singular: the groups of {group} differ no more than chance would make them, so their "
            "variance is put at 0 and the coefficients are those of an ordinary regression."
        )
    elif fit.singular:
        yield (
            "The fit is singular: the data cannot tell the groups' own slopes apart from their own levels. "
            f"The simpler (1 | {as_written(group)}) may do as well."
        )
    if len(fit.groups.levels) < _FEW_GROUPS:
        yield f"With only {len(fit.groups.levels)} groups, how much they vary is known only roughly."


def _groups_chart(fit: MixedFit, term: int, group: str, confidence: float) -> Spec:
    """The groups from lowest to highest; of many, some at even steps in rank."""
    order = np.argsort(fit.effects[:, term])
    shown = order[evenly(len(order), _GROUPS_DRAWN)]
    estimate = fit.effects[shown, term]
    limits = wald(estimate, fit.effects_se[shown, term], np.inf, confidence)
    table = pd.DataFrame({"group": [fit.groups.levels[at] for at in shown], "estimate": estimate, **limits})
    what = f"slope in {fit.random_names[1]}" if term else "level"
    title = f"Each {group}'s own {what}" + (f" ({len(shown)} of {len(order):,})" if len(shown) < len(order) else "")
    spec = interval_chart(table, title=title, axis="Against the average", by=[], key=("group", group), zero_line=True)
    return spec | {"height": max(20 * len(shown), 80)}
