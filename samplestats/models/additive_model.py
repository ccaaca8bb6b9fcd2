from collections.abc import Iterator
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.coefficients import coefficient_table, effects_chart
from samplestats.core.columns import Floats
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.intervals import wald
from samplestats.core.kinds import Column, Confidence, Formula, Kind, LevelValue, Mapping
from samplestats.core.model_formula import Variable, parse_formula
from samplestats.core.model_matrix import Factor
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes, listed, p_text
from samplestats.models.effects.examples import power_use
from samplestats.models.effects.parameters import Categorical
from samplestats.models.effects.wording import LABELS, NOT_CAUSAL
from samplestats.models.linear.additive import Additive, Smooth, fit_additive, number_at
from samplestats.models.residuals import checks
from samplestats.models.residuals.charts import DOT, ROW_LEVEL, residual_charts
from samplestats.models.residuals.record import Residuals

_MOST_PLACES = 10_000
_NEARLY_ALL_EDF = 17
_OWN_COLUMNS = ("row", "estimate", "se", "lower", "upper")
_LABELS = LABELS | {
    "deviance_explained": "Variation explained",
    "smooths": "Curves",
    "edf": "Effective degrees of freedom (1 is a straight line)",
    "coefficients": "Other terms",
}


@method(
    title="Additive model",
    question="What shape is the link, if not a straight line?",
    example=Example(
        {"formula": "demand ~ s(temperature) + day", "predict_at": [{"temperature": 30, "day": "weekday"}]}, power_use
    ),
)
def additive_model(
    *,
    data: pd.DataFrame,
    formula: Annotated[
        str,
        Formula(
            "Model",
            "The outcome, then ~, then what may explain it. Write s(x) for a smooth curve in x.",
            example="demand ~ s(temperature) + day",
        ),
    ],
    predict_at: Annotated[
        list[dict[str, LevelValue]] | None,
        Mapping(
            "Predict at",
            "For each prediction, a value for every column on the right of the model.",
            key=Column("Column"),
            value=Kind("Value"),
        ),
    ] = None,
    categorical: Categorical = None,
    confidence: Confidence = 0.95,
) -> Result:
    """Regression in which the data choose the shape of each curve.

    Use it when an outcome rises and falls, or levels off, and you have no formula for the shape. Write the model as
    for a linear `regression`, with `s(x)` for each of up to 10 curves. Each curve averages 0 over the rows, and goes
    straight on beyond them. Rows times curves may be up to 3 million.

    Method: natural cubic splines with 20 knots at quantiles (fewer if the column has fewer values), penalised by
    their squared second derivative. Restricted maximum likelihood chooses the penalties. Bands and limits come from
    the Bayesian covariance and describe the mean, not single rows. The curves' p-values are approximate.

    Returns: values `n`, `n_dropped`, `deviance_explained`, `residual_sd` and `df_residual`; tables `smooths` (`term`,
    `edf`, `p_value`), `coefficients` for the other terms, and `predictions` (`row`, the predictors, `estimate`, `se`,
    `lower`, `upper`).

    Reference: Wood (2017), Generalized Additive Models: An Introduction with R, 2nd edition.
    """
    if predict_at and len(predict_at) > _MOST_PLACES:
        raise InputError("predict_at", f"has {len(predict_at):,} rows. Give at most {_MOST_PLACES:,}.")
    additive = fit_additive(parse_formula(formula, "smooths"), data, categorical or ())
    model, fit, smooths = additive.model, additive.fit, additive.smooths
    outcome, n = str(model.formula.response), len(model.y)
    explained = max(1 - fit.residuals.var() * (fit.sd / fit.unit) ** 2 / (model.y / fit.unit).var(), 0)
    curves = pd.DataFrame(
        [{"term": each.name, "edf": fit.edf(each.columns), "p_value": fit.p_value(each.columns)} for each in smooths]
    )
    tables = {
        "smooths": curves,
        "coefficients": coefficient_table(model.names, *additive.coefficients(), confidence, df=fit.df),
    }
    places = additive.read(predict_at) if predict_at else None
    if places is not None:
        tables = {"predictions": _predictions(additive, places, confidence), **tables}
    predictors = {**model.values, **{smooth.variable: smooth.x for smooth in smooths}}
    fitted = model.y - fit.residuals * fit.sd
    residuals = Residuals(outcome, np.flatnonzero(model.used), model.y, fitted, fit.residuals, predictors)
    chart_names = [f"smooth_{at}" for at in range(1, len(smooths) + 1)]
    exact = explained > 1 - 1e-12

    def draw() -> dict[str, Spec]:
        drawn = {
            name: _curve_chart(additive, smooth, residuals, confidence)
            for name, smooth in zip(chart_names, smooths, strict=True)
        }
        if model.formula.terms:
            drawn["coefficients"] = effects_chart(tables["coefficients"], model, title="The other terms")
        return drawn | residual_charts(residuals)

    return Result(
        summary=f"{_shapes(additive, curves, confidence)} "
        f"The model accounts for {percent(explained, 0)} of the variation in {outcome}.",
        values={
            "n": n,
            "n_dropped": len(data) - n,
            "deviance_explained": explained,
            "residual_sd": fit.sd,
            "df_residual": fit.df,
        },
        tables=tables,
        notes=[
            *_curve_notes(additive, places),
            *([] if exact else _assumption_notes(residuals, data, model.formula.columns)),
            *blank_notes(len(data) - n),
            NOT_CAUSAL,
        ],
        draw=draw,
        headline=["deviance_explained", "residual_sd", "n"],
        labels=_LABELS | {f"predictions.{name}": name for name in model.formula.columns if name not in _OWN_COLUMNS},
        percent=["deviance_explained"],
        row_level=[*ROW_LEVEL, *chart_names],
    )


def _assumption_notes(residuals: Residuals, data: pd.DataFrame, in_model: list[str]) -> Iterator[str]:
    yield from checks.unequal_spread(residuals)
    yield from checks.dependence(residuals, data, in_model)
    yield from checks.curvature(residuals)
    yield from checks.long_tails(residuals)
    yield from checks.outliers(residuals)


def _predictions(additive: Additive, places: pd.DataFrame, confidence: float) -> pd.DataFrame:
    estimate, se = additive.predict(places)
    if not np.isfinite([estimate, se]).all():
        raise InputError("predict_at", "lies too far beyond the data to predict at.")
    given = {
        f"{name} (given)" if name in _OWN_COLUMNS else name: places[name]
        if isinstance(additive.model.values.get(Variable(name)), Factor)
        else number_at(Variable(name), places)
        for name in places.columns
    }
    limits = wald(estimate, se, additive.fit.df, confidence)
    return pd.DataFrame({"row": np.arange(1, len(places) + 1), **given, "estimate": estimate, "se": se, **limits})


def _grid(smooth: Smooth) -> Floats:
    """Even steps, and quantiles for the stretches where the rows crowd together."""
    steps = np.linspace(0, 1, 80)
    return np.union1d(np.quantile(smooth.x, steps), smooth.spline.low + steps[1:-1] * np.ptp(smooth.x))


def _shapes(additive: Additive, curves: pd.DataFrame, confidence: float) -> str:
    outcome, order = additive.model.formula.response, np.argsort(curves["p_value"].to_numpy(), kind="stable")
    clear = [additive.smooths[at] for at in order if curves["p_value"].iloc[at] < 1 - confidence]
    test = p_text(curves["p_value"].min())
    if not clear:
        variables = listed([each.variable for each in additive.smooths])
        return f"There is no clear link between {outcome} and {variables} ({test})."
    smooth, x = clear[0], _grid(clear[0])
    height, se = additive.curve(smooth, x)
    low, high = int(height.argmin()), int(height.argmax())
    # A turning point counts only if the curve clearly comes back from it on both sides.
    turns = [
        f"{word} near {figure(x[at], 3, beside=float(np.ptp(x)))}"
        for at, word in sorted([(low, "lowest"), (high, "highest")])
        if all(
            (np.abs(height[side] - height[at]) > 2 * (se[side] + se[at])).any() for side in (slice(at), slice(at, None))
        )
    ]
    size = figure(height[high] - height[low], 3)
    if turns:
        shape = f"follows a curve that is {listed(turns)}, and spans {size} from bottom to top"
    else:
        manner = "a nearly straight line" if additive.fit.edf(smooth.columns) < 1.5 else "a curve"
        shape = f"{'rises' if high > low else 'falls'} by {size} along {manner}"
    also = f" It also changes with {listed([each.variable for each in clear[1:]])}." if clear[1:] else ""
    return f"As {smooth.variable} grows, {outcome} {shape} ({test}).{also}"


def _curve_notes(additive: Additive, places: pd.DataFrame | None) -> Iterator[str]:
    for smooth in additive.smooths:
        if additive.fit.edf(smooth.columns) > _NEARLY_ALL_EDF:
            yield f"{smooth.name} bends nearly as much as it is allowed to, so it may miss finer detail."
        if places is not None:
            x = number_at(smooth.variable, places)
            if beyond := (np.flatnonzero((x < smooth.spline.low) | (x > smooth.spline.high)) + 1).tolist():
                yield (
                    f"The data do not reach the {smooth.variable} of prediction {listed(beyond)}. "
                    "The curve is carried straight on to there, which is a guess."
                )


def _curve_chart(additive: Additive, smooth: Smooth, residuals: Residuals, confidence: float) -> Spec:
    grid, at = _grid(smooth), residuals.sample(400)
    height, se = additive.curve(smooth, grid)
    curve = pd.DataFrame({"x": grid, "y": height, **wald(height, se, additive.fit.df, confidence)})
    partial = additive.curve(smooth, smooth.x[at])[0] + residuals.standard[at] * additive.fit.sd
    x = charts.number("x", str(smooth.variable), scale={"zero": False, "nice": False})
    y = charts.number("y", f"Effect on {residuals.outcome}")
    names = ["Curve", f"{figure(confidence * 100)}% band", "Rows, allowing for other terms"]
    scale = {"domain": names, "range": [charts.ACCENT, "#8fabee", charts.MUTED]}
    line, band, rows = (
        {"datum": name, "type": "nominal", "scale": scale, "legend": {"symbolOpacity": 1}} for name in names
    )
    limits = [charts.number("lower", "Lower limit"), charts.number("upper", "Upper limit")]
    area = charts.layer(
        {"type": "area", "opacity": 0.45}, data=curve, x=x, y=y | {"field": "lower"}, y2=limits[1], color=band
    )
    del area["encoding"]["tooltip"]
    return charts.chart(
        f"How {residuals.outcome} changes with {smooth.variable}",
        charts.layer(DOT | {"size": 18}, data=pd.DataFrame({"x": smooth.x[at], "y": partial}), x=x, y=y, color=rows),
        area,
        charts.layer({"type": "line", "strokeWidth": 2.5}, data=curve, x=x, y=y, color=line, tips=limits),
    )
