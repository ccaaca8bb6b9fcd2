"""A model's coefficients in plain words."""

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats, level_text
from samplestats.core.display import figure
from samplestats.core.model_formula import Variable
from samplestats.core.model_matrix import DesignMatrix, Factor
from samplestats.core.wording import listed, p_text

_FIGURES = ["estimate", "lower", "upper", "se"]

NOT_CAUSAL = "Unless the conditions were assigned at random, this shows what goes together, not what causes what."
LABELS = {
    "df_residual": "Residual degrees of freedom",
    "residual_sd": "Residual standard deviation",
    "log_likelihood": "Log-likelihood",
    "coefficients.statistic": "t",
}


def outcome_name(model: DesignMatrix) -> str:
    event = f' being "{level_text(model.response_levels[1])}"' if model.response_levels else ""
    return f"{model.formula.response}{event}"


def leading_effect(table: pd.DataFrame, model: DesignMatrix, confidence: float, *, ratio_of: str | None = None) -> str:
    """The clearest effect, and which others stand out. On a log scale, `ratio_of` is what the effects multiply."""
    outcome, terms = outcome_name(model), model.formula.terms
    if not terms:
        size = _interval(table[_FIGURES].to_numpy()[0], confidence, exponentiate=bool(ratio_of))
        return f"With nothing to explain it, the estimate for {ratio_of or outcome} is {size}."
    statistics, p_values = np.nan_to_num(np.abs(table["statistic"].to_numpy())), table["p_value"].to_numpy()
    rows = [at for at, term in enumerate(model.terms) if term]
    clear = [at for at in rows if p_values[at] < 1 - confidence]
    # A term means little on its own once an interaction that contains it stands out.
    joint = {model.terms[at] for at in clear if len(model.terms[at]) > 1}
    leaders = [at for at in clear if not any(set(model.terms[at]) < set(term) for term in joint)]
    lead = max(leaders or rows, key=lambda at: statistics[at])
    effect = _effect(table.iloc[lead], model, lead, confidence, ratio_of)
    if np.isnan(p_values[lead]):
        return f"{effect}."
    if not clear:
        return f"No single term is clearly linked with {outcome}. {effect}, which could be chance."
    others = [
        f"{'other levels of ' * (term == model.terms[lead])}{' with '.join(map(str, term))}"
        for term in dict.fromkeys(model.terms[at] for at in clear if at != lead)
    ]
    also = f" Also clearly linked: {listed(others)}." if others else ""
    return f"{effect}; {p_text(p_values[lead])}.{also}"


def _effect(row: "pd.Series[float]", model: DesignMatrix, at: int, confidence: float, ratio_of: str | None) -> str:
    term, response = model.terms[at], model.formula.response
    change, figures = _change(model, at), np.array([row[name] for name in _FIGURES])
    if change is None:
        coefficient = f"{row['term']} has a coefficient of {_interval(figures, confidence)}"
        if len(term) > 1 and not pd.isna(row["p_value"]) and row["p_value"] < 1 - confidence:
            return f"The link of {outcome_name(model)} with {term[0]} depends on {listed(term[1:])}: {coefficient}"
        return f"In the model of {outcome_name(model)}, {coefficient}"
    words, step = change
    moved = figures * step
    opening = f"{_setting(model, term[0])}{words}"
    opening = opening[0].upper() + opening[1:]
    if (ratio_of or response.log) and np.abs(moved).max() < 500:
        subject = ratio_of or f"the typical {response.column}"
        return f"{opening} multiplies {subject} by {_interval(moved, confidence, exponentiate=True)}"
    if ratio_of:
        return f"{opening} changes the log of {ratio_of} by {_interval(moved, confidence)}"
    if row["estimate"] < 0:
        moved = -moved[[0, 2, 1, 3]]
    direction = "lower" if row["estimate"] < 0 else "higher"
    return f"{opening} goes with {response} being {direction} by {_interval(moved, confidence)}"


def _setting(model: DesignMatrix, variable: Variable) -> str:
    """Where a main effect holds: inside an interaction, only at its partners' first levels or zeros."""
    terms, conditions = model.formula.terms, []
    for partner in dict.fromkeys(other for term in terms if variable in term for other in term if other != variable):
        value = model.values[partner]
        conditions.append(
            f'{partner} is "{level_text(value.levels[0])}"' if isinstance(value, Factor) else f"{partner} is 0"
        )
    if conditions:
        return f"where {listed(conditions)}, "
    return "other things being equal, " if len(terms) > 1 else ""


def _change(model: DesignMatrix, at: int) -> tuple[str, float] | None:
    """The change that a coefficient stands for and its size in the column's units, where there is a plain one."""
    term = model.terms[at]
    variable = term[0]
    forms = sum(other.column == variable.column for other in model.formula.predictors)
    if len(term) > 1 or variable.power > 1 or forms > 1:
        return None
    value = model.values[variable]
    if isinstance(value, Factor):
        if model.terms.count(term) == len(value.levels):
            return None
        level = value.levels[at - model.terms.index(term) + 1]
        return f'having {variable} "{level_text(level)}" rather than "{level_text(value.levels[0])}"', 1
    if variable.log:
        return f"each doubling of {variable.column}", float(np.log(2))
    # A step of 1 says nothing of a column that runs to millions, or stays within a thousandth.
    span = float(np.ptp(value))
    step = 1.0 if 1 <= span < 100 or not span else 10 ** np.floor(np.log10(span / 3))
    return f"each rise of {figure(step)} in {variable}", step


def _interval(row: Floats, confidence: float, *, exponentiate: bool = False) -> str:
    figures, spread = row[:3], abs(row[3])
    if exponentiate:
        figures = np.exp(np.minimum(figures, 700))
        spread *= figures[0]
    estimate, lower, upper = (figure(value, 3, beside=spread) for value in figures)
    return f"{estimate} ({figure(confidence * 100)}% interval {lower} to {upper})"
