from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.arrays import rescaled
from samplestats.core.charts import Spec
from samplestats.core.coefficients import RATIOS, coefficient_table, effects_chart, ratio_labels
from samplestats.core.columns import level_text
from samplestats.core.display import figure
from samplestats.core.kinds import Choice, Column, Confidence, Formula
from samplestats.core.model_matrix import DesignMatrix, design_matrix
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import p_text, row_at, with_interval
from samplestats.surveys.design import parameters as shared
from samplestats.surveys.design.domains import read_domains
from samplestats.surveys.design.sample import read_design
from samplestats.surveys.estimates.example import DESIGN, simulated_poll
from samplestats.surveys.estimates.regression import fit_model
from samplestats.surveys.estimates.wording import dropped_note


@method(
    title="Survey regression",
    question="What goes with this answer, other things being equal?",
    example=Example({"formula": "score ~ age + sex + wave", **DESIGN}, simulated_poll),
)
def survey_regression(
    *,
    data: pd.DataFrame,
    formula: Annotated[
        str, Formula("Model", "The outcome, then ~, then what may explain it.", example="score ~ age + sex")
    ],
    family: Annotated[
        str,
        Choice(
            "Outcome",
            "Of two answers, the one that sorts later is the event: 1, or yes.",
            options={"linear": "A number (linear)", "logistic": "One of two answers (logistic)"},
        ),
    ] = "linear",
    categorical: Annotated[
        list[str] | None,
        Column("Numbers that are codes", "Columns of numbers to treat as categories.", advanced=True),
    ] = None,
    weights: shared.Weights = None,
    strata: shared.Strata = None,
    clusters: shared.Clusters = None,
    fpc: shared.Fpc = None,
    single_cluster: shared.SingleCluster = "error",
    variance: shared.VarianceMethod = "linearization",
    targets: shared.Targets = None,
    targets_within: shared.TargetsWithin = None,
    bounds: shared.Bounds = None,
    confidence: Confidence = 0.95,
) -> Result:
    """Linear or logistic regression for a sample with weights, strata or clusters.

    Each level of a text column is compared with its first. The formula takes `+ * : -`, brackets, `0` or `1`,
    `log(x)` and `I(x^2)`; a name with spaces goes between backticks.

    Method: weighted estimating equations, with the sandwich variance of the design or the jackknife. Tests and
    limits use Student's t on the design's degrees of freedom plus 1, less the number of coefficients. A logistic or
    calibrated jackknife refits the model for each cluster, and is refused beyond about 100 million rows times clusters.

    Returns: values `n`, `n_dropped` and `df_residual`; table `coefficients` with `term`, `estimate`, `se`,
    `statistic`, `p_value`, `lower` and `upper`, and for a logistic model the odds `ratio`, `ratio_lower` and
    `ratio_upper`.

    Reference: Binder (1983), International Statistical Review 51(3).
    """
    logistic = family == "logistic"
    design = read_design(
        data, weights, strata, clusters, fpc, single_cluster, variance, targets, targets_within, bounds
    )
    model = design_matrix(formula, data, categorical or (), binary=logistic, among=design.weights > 0)
    model.require_full_rank()
    y, unit = rescaled(model.y)
    fit = fit_model(design, read_domains(data, design, None, model.used), model.x, y, logistic=logistic)
    estimate, se, df = fit.estimate * unit, fit.se * unit, fit.df + 1 - len(model.names)
    table = coefficient_table(model.names, estimate, se, confidence, df=df, ratios=logistic)
    effects = table.iloc[1:] if model.formula.intercept and len(table) > 1 else table
    notes = ["The coefficients describe what goes together in the population, not what causes what."]
    if df <= 0:
        notes.insert(0, "The design has too few clusters for so many coefficients, so there are no tests or intervals.")

    def draw() -> dict[str, Spec]:
        title, axis = f"What goes with {_outcome(model)}", "Change in log odds" if logistic else "Coefficient"
        return {"coefficients": effects_chart(table, model, title=title, axis=axis)}

    return Result(
        summary=_summary(effects, model, confidence),
        values={"n": len(y), "n_dropped": len(data) - len(y), "df_residual": df},
        tables={"coefficients": table},
        notes=[*notes, *dropped_note(len(data) - len(y)), *design.notes()],
        draw=draw,
        headline=["n"],
        labels={"df_residual": "Residual degrees of freedom", "statistic": "t", **ratio_labels("Odds ratio")},
    )


def _outcome(model: DesignMatrix) -> str:
    event = f' being "{level_text(model.response_levels[1])}"' if model.response_levels else ""
    return f"{model.formula.response}{event}"


def _summary(effects: pd.DataFrame, model: DesignMatrix, confidence: float) -> str:
    row = row_at(effects, int(effects["statistic"].abs().fillna(0).argmax()))
    if model.response_levels and np.isfinite(row["ratio"]) and row["ratio_upper"] != np.inf:
        ratios = pd.Series({name: row[ratio] for name, ratio in RATIOS.items()})
        size = f"an odds ratio of {with_interval(ratios, confidence, lambda value: figure(value, 3))}"
    else:
        size = f"a coefficient of {with_interval(row, confidence)}"
    if pd.isna(row["p_value"]) or not model.formula.terms:
        return f"In the model of {_outcome(model)}, {row['term']} has {size}."
    clear = int((effects["p_value"] < 1 - confidence).sum())
    if not clear:
        return f"No term is clearly linked with {_outcome(model)}. The nearest is {row['term']}, with {size}."
    return (
        f"The term most clearly linked with {_outcome(model)} is {row['term']}, with {size}, {p_text(row['p_value'])}. "
        f"Terms that stand out from sampling error: {clear} of {len(effects)}."
    )
