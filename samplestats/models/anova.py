from collections.abc import Iterator
from typing import Annotated

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.arrays import rescaled
from samplestats.core.charts import Spec
from samplestats.core.columns import Floats, level_text
from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.kinds import Confidence, Formula, Number
from samplestats.core.model_formula import ModelFormula, Term, Variable, parse_formula, term_name
from samplestats.core.model_matrix import Factor, complete_rows, read_number, read_predictor
from samplestats.core.plain import Scalar
from samplestats.core.registry import Example, method
from samplestats.core.result import FEW_ROWS, Result
from samplestats.core.wording import blank_notes, listed, p_text
from samplestats.models.effects.examples import baking_trial
from samplestats.models.effects.means import interaction_chart, level_means, means_chart
from samplestats.models.linear.least_squares import require_variation
from samplestats.models.linear.strata import WITHIN, Decomposition, Stratum, crossed, decompose
from samplestats.models.residuals import checks
from samplestats.models.residuals.charts import ROW_LEVEL, residual_charts
from samplestats.models.residuals.record import Residuals

_COLUMNS = ["term", "df", "sum_sq", "mean_sq", "statistic", "df_denominator", "p_value", "partial_eta_squared"]
_LABELS = {
    "anova": "Analysis of variance",
    "n_aliased": "Terms that cannot be tested",
    "explained": "Variation explained by the terms",
    "residual_sd": "Residual standard deviation",
    "stratum": "Compared among",
    f"stratum={WITHIN}": "single rows",
    "anova.df": "df",
    "sum_sq": "Sum of squares",
    "mean_sq": "Mean square",
    "statistic": "F",
    "df_denominator": "Error df",
    "partial_eta_squared": "Effect size (partial η²)",
    "means": "Observed means, with limits for comparing levels",
}


@method(
    title="Analysis of variance",
    question="Which factors in my experiment made a difference?",
    example=Example({"formula": "height ~ heat * recipe + Error(day/heat)"}, baking_trial),
)
def anova(
    *,
    data: pd.DataFrame,
    formula: Annotated[
        str,
        Formula(
            "Model",
            "The outcome, then ~, then the factors: a + b, or a * b to test whether they interact. "
            "For a split plot add + Error(block/a), where a was applied to whole plots.",
            example="yield ~ block + variety * feed",
        ),
    ],
    ss_type: Annotated[
        int,
        Number(
            "Type of sums of squares",
            "Matters only with unequal numbers in the cells. 1 tests the terms in the order written, 2 tests each "
            "after all that do not contain it, and 3 after all others.",
            at_least=1,
            at_most=3,
            advanced=True,
        ),
    ] = 2,
    confidence: Confidence = 0.95,
) -> Result:
    """Tests the factors of an experiment, with blocks, interactions, split plots or repeated measures.

    Every column on the right of `~` is a category, even if it holds numbers. `Error(block/variety)` declares whole
    plots within blocks, and `Error(subject/(a * b))` repeated measures. The terms may need up to 500 coefficients,
    and fewer beyond about 40,000 combinations of levels; the units in `Error` need none. Casks nested in batches are
    `batch + batch:cask`, however they are numbered.

    Method: least squares within each error stratum. A term is tested in the stratum of the smallest units that
    bear on it, and gets no row if other terms leave it no degrees of freedom. Type 3 uses sum-to-zero coding and is
    refused where cells are empty. Crossed strata with gaps are taken in order, and may have about 2,000 units each.

    Returns: values `n`, `n_dropped`, `n_aliased`, `explained` (the share of variation that is in no residual) and
    `residual_sd` (of the smallest units); table `anova` with `term`, `df`, `sum_sq`, `mean_sq`,
    `statistic`, `df_denominator`, `p_value`, `partial_eta_squared` and `stratum`, and a `Residuals` row for each
    stratum; table `means` with `term`, `level`, `n`, `mean`, `lower` and `upper`, whose limits use the error that the
    factor is tested against.

    Reference: Bailey (2008), Design of Comparative Experiments.
    """
    model = parse_formula(formula, "strata")
    used = complete_rows(model, data)
    factors, observed = _factors(model, data, used), read_number(model.response, data, used)
    require_variation(observed, model)
    (y, unit), outcome = rescaled(observed), str(model.response)
    parts = decompose(model, factors, y, ss_type)
    rows = [row for stratum in parts.strata for row in _rows(stratum, unit, named=bool(model.strata))]
    table = pd.DataFrame(rows, columns=["stratum", *_COLUMNS])
    p_values = {term: _test(stratum, term)[1] for stratum in parts.strata for term in stratum.effects}
    aliased = [term_name(term) for term in model.terms if term not in p_values]
    means = _means(model, parts, factors, observed, unit, confidence)
    spread = float(parts.residuals.std())
    predictors = {variable: factors[variable] for variable in model.predictors}
    fitted, standard = observed - parts.residuals * unit, parts.residuals / (spread or 1)
    residuals = Residuals(outcome, np.flatnonzero(used), observed, fitted, standard, predictors)

    pairs = [term for term in p_values if len(term) == 2]
    pair = min(pairs, key=lambda term: np.nan_to_num(p_values[term], nan=1), default=())
    thin = {
        "means": means["n"].min() < FEW_ROWS,
        "interaction": np.bincount(crossed([factors[each].codes for each in pair], len(y))).min() < FEW_ROWS and pair,
    }

    def draw() -> dict[str, Spec]:
        drawn = {"means": means_chart(means, outcome)}
        if pair:
            drawn["interaction"] = interaction_chart({each: factors[each] for each in pair}, observed, outcome)
        return drawn | (residual_charts(residuals) if spread else {})

    return Result(
        summary=_summary(p_values, means, outcome, confidence),
        values={"n": len(y), "n_dropped": len(data) - len(y), "n_aliased": len(aliased), **_fit(parts, y, unit)},
        tables={"anova": table, "means": means},
        notes=[
            *_measurement_notes(predictors),
            *_design_notes(parts, aliased, ss_type),
            *checks.unequal_spread(residuals),
            *checks.dependence(residuals, data, model.columns),
            *checks.long_tails(residuals),
            *checks.outliers(residuals),
            *blank_notes(len(data) - len(y)),
        ],
        draw=draw,
        headline=["explained", "residual_sd", "n"],
        percent=["explained", "anova.partial_eta_squared"],
        labels=_LABELS,
        row_level=[*(ROW_LEVEL if spread else ()), *(name for name in thin if thin[name])],
    )


def _factors(model: ModelFormula, data: pd.DataFrame, used: NDArray[np.bool_]) -> dict[Variable, Factor]:
    if not model.terms or not model.intercept:
        raise InputError("formula", "needs at least one factor on the right of ~, and no 0 or - 1.")
    factors = {}
    for variable in dict.fromkeys(variable for term in (*model.terms, *model.strata) for variable in term):
        factor = read_predictor(variable, data, used, [variable.column])
        if not isinstance(factor, Factor):
            raise InputError("formula", f"has {variable}, but every factor here is a category. Use Regression instead.")
        factors[variable] = factor
    return factors


def _test(stratum: Stratum, term: Term) -> tuple[float, float]:
    from scipy.special import fdtrc

    df, sum_sq = stratum.effects[term]
    statistic = sum_sq / df / (stratum.sum_sq / stratum.df) if stratum.df and stratum.sum_sq else np.nan
    return statistic, float(fdtrc(df, stratum.df, statistic))


def _fit(parts: Decomposition, y: Floats, unit: float) -> dict[str, float]:
    last = next((stratum for stratum in reversed(parts.strata) if stratum.df), None)
    return {
        "explained": max(1 - sum(stratum.sum_sq for stratum in parts.strata) / (float(y.var()) * len(y)), 0),
        "residual_sd": np.sqrt(last.sum_sq / last.df) * unit if last else np.nan,
    }


def _rows(stratum: Stratum, unit: float, *, named: bool) -> Iterator[dict[str, Scalar]]:
    def row(term: str, df: int, sum_sq: float) -> dict[str, Scalar]:
        squares = {"sum_sq": sum_sq * unit * unit, "mean_sq": sum_sq / df * unit * unit}
        return {"term": term, "df": df, **squares, "stratum": stratum.name if named else None}

    for term, (df, sum_sq) in stratum.effects.items():
        statistic, p_value = _test(stratum, term)
        size = sum_sq / (sum_sq + stratum.sum_sq) if stratum.df and sum_sq + stratum.sum_sq else np.nan
        error_df = stratum.df or np.nan
        test = {"statistic": statistic, "df_denominator": error_df, "p_value": p_value, "partial_eta_squared": size}
        yield row(term_name(term), df, sum_sq) | test
    if stratum.df:
        yield row("Residuals", stratum.df, stratum.sum_sq)


def _means(
    model: ModelFormula,
    parts: Decomposition,
    factors: dict[Variable, Factor],
    y: Floats,
    unit: float,
    confidence: float,
) -> pd.DataFrame:
    tables = []
    for variable in model.predictors:
        error = next((stratum for stratum in parts.strata if (variable,) in stratum.effects), parts.strata[-1])
        sd = np.sqrt(error.sum_sq / error.df) * unit if error.df else np.nan
        tables.append(level_means(variable, factors[variable], y, sd, error.df, confidence))
    return pd.concat(tables, ignore_index=True)


def _summary(p_values: dict[Term, float], means: pd.DataFrame, outcome: str, confidence: float) -> str:
    tested = sorted((term for term, p_value in p_values.items() if not np.isnan(p_value)), key=p_values.__getitem__)
    if not tested:
        return f"No factor can be tested, because the design leaves no error to compare its effect on {outcome} with."
    named = {term: f"{term_name(term)} ({p_text(p_values[term])})" for term in tested}
    clear = [term for term in tested if p_values[term] < 1 - confidence]
    if not clear:
        return (
            f"No factor clearly changes {outcome}: the differences could be chance. The nearest is {named[tested[0]]}."
        )
    sentences = []
    if main := [term for term in clear if len(term) == 1]:
        levels = means[means["term"] == term_name(main[0])].sort_values("mean")
        gap = levels["mean"].iloc[-1] - levels["mean"].iloc[0]
        low, high = (
            f'{figure(levels["mean"].iloc[at], beside=gap)} at "{level_text(levels["level"].iloc[at])}"'
            for at in (0, -1)
        )
        sentences.append(f"Mean {outcome} differs with {listed([named[term] for term in main])}.")
        sentences.append(f"Across {term_name(main[0])} it runs from {low} to {high}.")
    if joint := next((term for term in clear if len(term) > 1), None):
        sentences.append(
            f"The effect of {joint[0]} on {outcome} depends on {listed(joint[1:])} ({p_text(p_values[joint])}), "
            "so judge them together."
        )
    if unclear := [term_name(term) for term in tested if len(term) == 1 and not any(term[0] in each for each in clear)]:
        sentences.append(f"There is no clear difference with {listed(unclear)}.")
    return " ".join(sentences)


def _measurement_notes(predictors: dict[Variable, Factor]) -> Iterator[str]:
    for variable, factor in predictors.items():
        alone = np.count_nonzero(np.bincount(factor.codes) == 1)
        if alone > max(len(factor.levels) / 4, 8) and isinstance(factor.levels[-1], int | float):
            yield (
                f"{variable} looks like a measurement, but each of its {len(factor.levels):,} values is taken as a "
                "category. To adjust for it as a covariate, give the same model to Regression."
            )


def _design_notes(parts: Decomposition, aliased: list[str], ss_type: int) -> Iterator[str]:
    if aliased:
        yield f"The design cannot tell {listed(aliased)} apart from other terms (aliasing), so there is no test for it."
    if untested := [term_name(term) for each in parts.strata if not (each.df and each.sum_sq) for term in each.effects]:
        yield (
            f"No residual variation is left to test {listed(untested)} against. "
            "Repeat some runs, or leave the highest interaction out of the model."
        )
    if parts.split:
        yield (
            f"Part of the evidence on {listed([term_name(term) for term in parts.split])} lies between larger units, "
            "as happens when a design is incomplete. The tests leave that part out, and are approximate. "
            "A Mixed model can use it."
        )
    if parts.order_matters:
        depends = "on the order of the terms" if ss_type == 1 else f"on their type, here {ss_type}"
        yield (
            f"The design is unbalanced, so the sums of squares depend {depends}. "
            "The observed means are not adjusted for the other factors."
        )
