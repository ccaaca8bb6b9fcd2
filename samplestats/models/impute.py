from collections.abc import Iterator
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.coefficients import coefficient_table, effects_chart, ratio_labels
from samplestats.core.columns import Floats
from samplestats.core.display import percent
from samplestats.core.kinds import Column, Confidence, Formula, Number, Seed
from samplestats.core.model_formula import parse_formula, term_name
from samplestats.core.model_matrix import Factor, require_columns
from samplestats.core.progress import report
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes, listed
from samplestats.models.effects.examples import deliveries_with_blanks
from samplestats.models.effects.parameters import FORMULA_HELP, Categorical
from samplestats.models.effects.wording import LABELS, leading_effect
from samplestats.models.linear.chained import Chain, Filling, read_filling
from samplestats.models.linear.families import fit_linear
from samplestats.models.residuals import checks
from samplestats.models.residuals.record import Residuals, standardised

_MOST_DRAWN = 4
_LABELS = LABELS | {
    "n_imputed": "Blanks filled in",
    "imputations": "Completed copies",
    "fraction_missing": "Information missing",
    "blanks": "Blanks by column",
    "blanks.share": "Share of rows",
}


@method(
    title="Multiple imputation",
    question="What would the regression say if the blanks were filled in?",
    example=Example(
        {"formula": "hours ~ distance + depot", "columns": ["hours", "distance", "stops"], "seed": 1},
        deliveries_with_blanks,
    ),
)
def impute(
    *,
    data: pd.DataFrame,
    formula: Annotated[str, Formula("Model", FORMULA_HELP, example="hours ~ distance + depot")],
    columns: Annotated[
        list[str] | None,
        Column(
            "Columns to fill in",
            "They are predicted from one another, so include any that help, even if they are not in the model. "
            "Left out, they are the model's own columns.",
        ),
    ] = None,
    imputations: Annotated[
        int, Number("Completed copies", "More copies give steadier figures.", at_least=2, at_most=500, advanced=True)
    ] = 40,
    categorical: Categorical = None,
    confidence: Confidence = 0.95,
    seed: Seed = None,
) -> Result:
    """Linear regression on data with blanks, with intervals that allow for not knowing what they held.

    Leaving out incomplete rows wastes them, and biases the result if they differ from the rest. This fills the blanks
    several times over, fits each copy and pools the fits. A column of the model that is not among `columns` helps
    to predict the others, but a row with a blank in it is left out.

    Method: chained equations, with 10 sweeps for each copy. Numbers are Bayesian normal draws, on the log scale if
    the formula takes their log. Categories of up to 20 levels are drawn from a bootstrapped multinomial logistic
    regression. Rubin's rules pool the fits, with Barnard and Rubin's degrees of freedom.

    Returns: values `n`, `n_dropped`, `n_imputed` (cells) and `imputations`; tables `coefficients` (as in
    `regression`, with `df` and `fraction_missing`) and `blanks` (`column`, `n`, `share`).

    Reference: van Buuren (2018), Flexible Imputation of Missing Data, 2nd edition.
    """
    parsed = parse_formula(formula)
    require_columns(parsed, data)
    filled = columns or parsed.columns
    used = data[[name for name in parsed.columns if name not in filled]].notna().all(axis=1).to_numpy(dtype=bool)
    names = dict.fromkeys([*filled, *parsed.columns])
    chain = Chain(parsed, used, {name: read_filling(name, parsed, data, used, categorical or ()) for name in names})
    estimates: list[Floats] = []
    errors: list[Floats] = []
    for state in chain.copies(imputations, np.random.default_rng(seed)):
        report(len(estimates) / imputations, "Filling in the blanks")
        model = chain.design(state)
        fit = fit_linear(model)
        estimates.append(fit.estimate)
        errors.append(fit.se)
    estimate, se, df, missing = _pool(np.array(estimates), np.array(errors), fit.df)
    table = coefficient_table(model.names, estimate, se, confidence, df=df, ratios=parsed.response.log)
    table = table.assign(df=df, fraction_missing=missing)
    n, outcome = len(model.y), str(parsed.response)
    counts = np.array([len(each.blank) for each in chain.fillings.values()])
    standard = standardised(fit.residuals, fit.leverage)
    residuals = Residuals(outcome, np.flatnonzero(used), model.y, fit.fitted, standard, model.values)
    drawn = [name for name, each in chain.fillings.items() if len(each.blank) and not each.levels][:_MOST_DRAWN]

    def draw() -> dict[str, Spec]:
        return {
            "coefficients": effects_chart(table, model, title=f"What goes with {outcome}"),
            **{f"filled_{at}": _filled_chart(chain.fillings[name], state[name]) for at, name in enumerate(drawn, 1)},
        }

    blanks = f"{counts.sum():,} {'blank' if counts.sum() == 1 else 'blanks'}"
    return Result(
        summary=f"{leading_effect(table, model, confidence)} "
        + (f"This allows for {blanks}, filled in {imputations} times over." if counts.any() else "Nothing was blank."),
        values={"n": n, "n_dropped": len(data) - n, "n_imputed": counts.sum(), "imputations": imputations},
        tables={
            "coefficients": table,
            "blanks": pd.DataFrame({"column": list(names), "n": counts, "share": counts / n}),
        },
        notes=[
            *(_imputation_notes(chain, missing, imputations) if counts.any() else []),
            *checks.unequal_spread(residuals),
            *checks.dependence(residuals, data, names),
            *checks.curvature(residuals),
            *checks.influence(residuals, fit.leverage, len(model.names)),
            *blank_notes(len(data) - n),
        ],
        draw=draw,
        headline=["n_imputed", "n"],
        labels=_LABELS | ratio_labels("Ratio"),
        percent=["coefficients.fraction_missing", "blanks.share"],
        row_level=[f"filled_{at}" for at in range(1, len(drawn) + 1)],
    )


def _pool(estimates: Floats, errors: Floats, df_complete: float) -> tuple[Floats, Floats, Floats, Floats]:
    """Rubin's rules: estimates, standard errors, degrees of freedom and fractions of missing information."""
    copies, unit = len(estimates), np.maximum(errors.max(axis=0), np.ptp(estimates, axis=0))
    unit[unit == 0] = 1
    between = (1 + 1 / copies) * ((estimates - estimates[0]) / unit).var(axis=0, ddof=1)
    total = ((errors / unit) ** 2).mean(axis=0) + between
    share = np.minimum(between / np.where(total > 0, total, 1), 1 - 1e-9)
    df_observed = (df_complete + 1) / (df_complete + 3) * df_complete * (1 - share)
    df = 1 / (share**2 / (copies - 1) + 1 / df_observed)
    return estimates.mean(axis=0), np.sqrt(total) * unit, df, share + (1 - share) * 2 / (df + 3)


def _imputation_notes(chain: Chain, missing: Floats, imputations: int) -> Iterator[str]:
    yield (
        "The blanks are taken to be missing at random: given the other columns, being blank says nothing about the "
        "value. The data cannot show whether that is so."
    )
    if (most := float(missing.max())) * 100 > 1.5 * imputations:
        yield (
            f"Up to {percent(most, 0)} of the information is missing. "
            f"Use about {round(most * 100, -1):.0f} completed copies for figures that change little with the seed."
        )
    weakened = [
        term_name(term)
        for term in chain.formula.terms
        if chain.is_derived(term) and any(len(chain.fillings[each.column].blank) for each in term)
    ]
    if weakened:
        yield f"Predictors are filled in along straight lines, which pulls the effect of {listed(weakened)} towards 0."


def _filled_chart(filling: Filling, completed: Floats) -> Spec:
    values = filling.read(filling.variable, completed)
    assert not isinstance(values, Factor)
    parts = {"Known": np.delete(values, filling.blank), "Filled in (one copy)": values[filling.blank]}
    shares = np.linspace(0.05, 0.95, 19)
    points = [
        pd.DataFrame({"value": np.quantile(part, shares), "share": shares, "kind": kind})
        for kind, part in parts.items()
    ]
    lines = charts.layer(
        {"type": "line", "strokeWidth": 2, "point": True},
        x=charts.number("value", str(filling.variable), scale={"zero": False}),
        y=charts.share("share", "Share of values below"),
        color=charts.category("kind", "Values", parts),
    )
    return charts.chart(f"Known and filled-in {filling.variable}", lines, data=pd.concat(points), height=200)
