"""Fitted models, ranked by AIC and BIC."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.model_formula import parse_formula
from samplestats.core.model_matrix import complete_rows
from samplestats.core.result import Result
from samplestats.core.wording import listed
from samplestats.models.linear.families import COUNTS, exposed_rows

RANKED_METHODS = ("regression", "mixed_model")

_CLOSE = 2
_COLUMNS = (
    "rank",
    "formula",
    "family",
    "weight",
    "aic",
    "delta_aic",
    "bic",
    "delta_bic",
    "parameters",
    "log_likelihood",
)
_WORDS = {"linear": "linear", "logistic": "logistic", "poisson": "Poisson", "negative_binomial": "negative binomial"}
_LABELS = {
    "models": "Models, best first",
    "n_models": "Models compared",
    "best": "Best by AIC",
    "best_by_bic": "Best by BIC",
    "log_likelihood": "Log-likelihood",
    "delta_aic": "AIC above the best",
    "delta_bic": "BIC above the best",
    "weight": "Weight of evidence for the best",
    "models.weight": "Weight of evidence (Akaike)",
    **{f"family={name}": words for name, words in _WORDS.items()},
}
_CHOSEN = (
    "The best of these may still fit badly: run it on its own to check its assumptions. "
    "Its p-values will look better than they should, because it was chosen on the same data."
)


def ranking(fits: pd.DataFrame, *, n: int, n_dropped: int, notes: Sequence[str] = ()) -> Result:
    """`fits` has each model's `formula`, `family`, `parameters`, `log_likelihood`, `aic` and `bic`."""
    table, several = _ranked(fits), fits["family"].nunique() > 1
    names = [
        f"{text} ({_WORDS[family]})" if several else text
        for text, family in zip(table["formula"], table["family"], strict=True)
    ]
    by_bic = names[int(table["bic"].argmin())]
    return Result(
        summary=_summary(table, names, by_bic),
        values={
            "n": n,
            "n_dropped": n_dropped,
            "n_models": len(table),
            "best": names[0],
            "weight": table["weight"].iloc[0],
            "best_by_bic": by_bic,
        },
        tables={"models": table},
        notes=[*notes, _CHOSEN],
        draw=lambda: {"ranking": _chart(table, names)},
        headline=["weight", "n_models", "n"],
        labels=_LABELS,
        percent=["weight", "models.weight"],
    )


def rank_results(fitted: Sequence[tuple[Mapping[str, Any], Result]], data: Callable[[], pd.DataFrame]) -> Result:
    """Rank results of `RANKED_METHODS` on one table, each given with its parameters. Nothing is fitted again.

    It is refused, with the reason, unless their likelihoods are of the same outcome in the same rows.
    """
    models = [parse_formula(params["formula"], "random") for params, _ in fitted]
    families = [params.get("family", "linear") for params, _ in fitted]
    values = [result.values for _, result in fitted]
    if len({model.response for model in models}) > 1:
        raise InputError(None, "They have different outcomes.")
    if any(each.get("aic") is None for each in values):
        raise InputError(None, "One has no AIC, as with REML, quasi-Poisson or an exact fit.")
    if len(set(families)) > 1 and not set(families) <= set(COUNTS):
        raise InputError(None, "They treat the outcome as different kinds, whose likelihoods do not compare.")
    if any(each["n_dropped"] for each in values):
        frame = data()
        used = {
            complete_rows(model, frame, exposed_rows(frame, params.get("exposure"), family)).tobytes()
            for model, family, (params, _) in zip(models, families, fitted, strict=True)
        }
        if len(used) > 1:
            raise InputError(None, "Blanks leave them with different rows.")
    fits = pd.DataFrame(values)[["log_likelihood", "aic", "bic"]]
    fits = fits.assign(formula=[params["formula"] for params, _ in fitted], family=families)
    fits["parameters"] = (fits["aic"] / 2 + fits["log_likelihood"]).round().astype(int)
    # The same model twice would take two shares of the weight.
    fits = fits[~fits[["family", "parameters", "log_likelihood"]].round(8).duplicated()]
    if len(fits) < 2:
        raise InputError(None, "They are the same model.")
    return ranking(fits, n=values[0]["n"], n_dropped=values[0]["n_dropped"])


def _ranked(fits: pd.DataFrame) -> pd.DataFrame:
    order = np.argsort(fits["aic"].to_numpy(), kind="stable")
    table = {str(name): column.to_numpy()[order] for name, column in fits.items()}
    table |= {f"delta_{name}": table[name] - table[name].min() for name in ("aic", "bic")}
    support = np.exp(-table["delta_aic"] / 2)
    table |= {"rank": np.arange(1, len(order) + 1), "weight": support / support.sum()}
    return pd.DataFrame({name: table[name] for name in _COLUMNS})


def _summary(table: pd.DataFrame, names: list[str], by_bic: str) -> str:
    gap = table["delta_aic"].iloc[1]
    close = [f'"{name}"' for name, delta in zip(names[1:], table["delta_aic"].iloc[1:], strict=True) if delta <= _CLOSE]
    rivals = (
        f"The data cannot tell it from {listed(close, 2)}."
        if close
        else f"The next is {figure(gap, 3)} AIC points behind."
    )
    bic = "BIC agrees." if by_bic == names[0] else f'BIC, which favours simpler models, prefers "{by_bic}".'
    return (
        f'The best of the {len(names)} models by AIC is "{names[0]}", with {percent(table["weight"].iloc[0], 0)} of '
        f"the weight of evidence. {rivals} {bic}"
    )


def _chart(table: pd.DataFrame, names: list[str]) -> Spec:
    # The outcome is the same throughout, and an axis has little room.
    short = [f"{rank}. {name.partition('~')[2].strip()}" for rank, name in enumerate(names, 1)]
    points = pd.concat(
        pd.DataFrame({"model": short, "name": names, "criterion": name.upper(), "gap": table[f"delta_{name}"]})
        for name in ("aic", "bic")
    )
    criterion = charts.category("criterion", "Criterion")
    dots = charts.layer(
        {"type": "point", "filled": True, "size": 80, "opacity": 1},
        x=charts.number("gap", "Points behind the best"),
        y=charts.category("model", "Model", short, scale={"paddingInner": 0.5}),
        yOffset=criterion,
        color=criterion,
        tips=[charts.category("name", "Formula")],
    )
    return charts.chart("How far each model is behind the best", dots, data=points, height=max(36 * len(names), 100))
