from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.charts import Spec
from samplestats.core.coefficients import coefficient_table, effects_chart, ratio_labels
from samplestats.core.display import figure, percent
from samplestats.core.kinds import Choice, Column, Confidence, Formula
from samplestats.core.model_matrix import DesignMatrix
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes
from samplestats.models.effects.examples import deliveries
from samplestats.models.effects.parameters import EXPOSURE_HELP, FAMILIES, FORMULA_HELP, Categorical
from samplestats.models.effects.wording import LABELS, NOT_CAUSAL, leading_effect, outcome_name
from samplestats.models.linear.families import COUNTS, Fit, criteria, exposed_rows, fit_family
from samplestats.models.residuals import checks
from samplestats.models.residuals.charts import ROW_LEVEL, against_fitted, calibration, residual_charts
from samplestats.models.residuals.record import Residuals, standardised

_LABELS = LABELS | {
    "r_squared": "Variation explained (R²)",
    "adjusted_r_squared": "Adjusted R²",
    "statistic": "F, all terms together",
    "p_value": "p-value",
    "null_deviance": "Deviance with no terms",
    "dispersion": "Dispersion (1 for Poisson counts)",
    "theta": "Theta (smaller means more spread)",
}
_HEADLINE = ("r_squared", "residual_sd", "event_share", "dispersion", "theta")


@method(
    title="Regression",
    question="What goes with this outcome, other things being equal?",
    example=Example({"formula": "hours ~ distance + stops + depot"}, deliveries),
)
def regression(
    *,
    data: pd.DataFrame,
    formula: Annotated[str, Formula("Model", FORMULA_HELP, example="hours ~ distance + depot")],
    family: Annotated[
        str, Choice("Outcome", "Of two answers, the one that sorts later is the event: 1, or yes.", options=FAMILIES)
    ] = "linear",
    categorical: Categorical = None,
    exposure: Annotated[str | None, Column("Exposure", EXPOSURE_HELP, holds="numbers", when={"family": COUNTS})] = None,
    confidence: Confidence = 0.95,
) -> Result:
    """Linear, logistic or count regression on independent rows.

    Each level of a text column is compared with its first. The formula takes `+ * : -`, brackets, `0` or `1`,
    `log(x)` and `I(x^2)`, up to 500 coefficients. The notes report unequal variances, overdispersion, curves that the
    model misses, influential rows, autocorrelation and repeated measures, where the residuals show them.

    Method: least squares or maximum likelihood, with Wald intervals: t for linear and quasi-Poisson models, else z.
    AIC and BIC count the residual variance and theta. Collinear terms and infinite estimates (separation) are
    refused. Counts that vary no more than Poisson counts have no `theta`, and get the Poisson fit.

    Returns: values `n`, `n_dropped`, `df_residual`, `log_likelihood`, `aic` and `bic`. A linear model adds
    `r_squared`, `adjusted_r_squared`, `residual_sd` and the overall F `statistic` and `p_value`; the others `deviance`
    and `null_deviance` or `theta`; Poisson models `dispersion` and `overdispersed`; a logistic one `event_share`. Table
    `coefficients` has `term`, `estimate`, `se`, `statistic`, `p_value`, `lower` and `upper`, and on a log or logit
    scale `ratio`, `ratio_lower` and `ratio_upper`.

    Reference: McCullagh and Nelder (1989), Generalized Linear Models, 2nd edition.
    """
    model, fit = fit_family(formula, data, family, categorical, exposure, exposed_rows(data, exposure, family))
    linear, logistic, n = family == "linear", family == "logistic", len(model.y)
    ratios = not linear or model.formula.response.log
    table = coefficient_table(model.names, fit.estimate, fit.se, confidence, df=fit.df, ratios=ratios)
    outcome, standard = outcome_name(model), standardised(fit.residuals, fit.leverage)
    if family == "poisson" and fit.values["overdispersed"]:  # Or every row would look influential.
        standard /= np.sqrt(fit.values["dispersion"])
    residuals = Residuals(outcome, np.flatnonzero(model.used), model.y, fit.fitted, standard, model.values)
    multiplied = f"the {'odds' if logistic else 'rate' if exposure else 'expected count'} of {outcome}"
    summary = leading_effect(table, model, confidence, ratio_of=None if linear else multiplied)
    if linear and model.formula.terms and model.formula.intercept:
        summary += f" The model accounts for {percent(fit.values['r_squared'], 0)} of the variation in {outcome}."

    def draw() -> dict[str, Spec]:
        axis = "" if linear else "Change in log odds" if logistic else "Change in log rate"
        drawn = {"coefficients": effects_chart(table, model, title=f"What goes with {outcome}", axis=axis)}
        if linear:
            return drawn | residual_charts(residuals)
        drawn["calibration"] = calibration(residuals, shares=logistic)
        return drawn if logistic else drawn | {"residuals": against_fitted(residuals)}

    return Result(
        summary=summary,
        values={
            "n": n,
            "n_dropped": len(data) - n,
            "df_residual": n - len(model.names),
            **fit.values,
            **criteria(fit.log_likelihood, fit.parameters, n),
        },
        tables={"coefficients": table},
        notes=[
            *_family_notes(family, model, fit, residuals),
            *checks.dependence(residuals, data, [*model.formula.columns, *filter(None, [exposure])]),
            *checks.curvature(residuals),
            *checks.influence(residuals, fit.leverage, len(model.names)),
            *blank_notes(len(data) - n),
            NOT_CAUSAL,
        ],
        draw=draw,
        headline=[*(name for name in _HEADLINE if name in fit.values), "n"],
        labels=_LABELS
        | ratio_labels("Ratio" if linear else "Odds ratio" if logistic else "Rate ratio")
        | {"coefficients.statistic": "z" if fit.df == np.inf else "t", "event_share": f"Rows with {outcome}"},
        percent=["r_squared", "adjusted_r_squared", "event_share"],
        row_level=ROW_LEVEL if linear else [] if logistic else ["residuals"],
    )


def _family_notes(family: str, model: DesignMatrix, fit: Fit, residuals: Residuals) -> list[str]:
    if family == "linear":
        if fit.values["residual_sd"] == 0:
            return ["The model fits every row exactly, so there is no error to test against."]
        if np.isin(model.y, (0, 1)).all():
            return ["The outcome is only ever 0 or 1. A logistic model suits it better."]
        return [*checks.unequal_spread(residuals), *checks.long_tails(residuals)]
    if family == "logistic":
        rarer, effects = int(min(model.y.sum(), (1 - model.y).sum())), len(model.names) - model.formula.intercept
        if rarer < 5 * effects:
            return [
                f"The rarer outcome occurs in only {rarer:,} of the rows, which is under 5 for each coefficient. "
                "The odds ratios are probably exaggerated; use fewer terms."
            ]
    if family == "poisson" and fit.values["overdispersed"]:
        return [
            f"The counts are overdispersed: their variance is {figure(fit.values['dispersion'], 3)} times what a "
            "Poisson model allows, so the intervals are too narrow. Choose quasi-Poisson or negative binomial."
        ]
    if fit.values.get("theta") == np.inf:
        return ["The counts vary no more than Poisson counts do, so theta is infinite and this is the Poisson fit."]
    return []
