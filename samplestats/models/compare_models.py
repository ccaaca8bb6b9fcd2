from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from typing import Annotated

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.columns import filled
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Formula
from samplestats.core.model_formula import ModelFormula, parse_formula
from samplestats.core.model_matrix import design_matrix, require_columns
from samplestats.core.plain import Scalar
from samplestats.core.progress import stage
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.models.effects.examples import deliveries
from samplestats.models.effects.parameters import EXPOSURE_HELP, FAMILIES, Categorical
from samplestats.models.effects.ranking import ranking
from samplestats.models.linear.families import COUNTS, criteria, exposed_rows, fit_family
from samplestats.models.linear.mixed import fit_mixed

_MOST_FORMULAS = 30
_FAMILIES = {name: label for name, label in FAMILIES.items() if name != "quasi_poisson"}
_EXAMPLE = ["hours ~ distance", "hours ~ distance + stops + depot", "hours ~ distance * depot + stops"]


@method(
    title="Compare models",
    question="Which of these models describes the data best?",
    example=Example({"formulas": _EXAMPLE}, deliveries),
)
def compare_models(
    *,
    data: pd.DataFrame,
    formulas: Annotated[
        list[str],
        Formula(
            "Models",
            "Each is the same outcome, then ~, then what may explain it. Put a name with spaces between backticks.",
            example="hours ~ distance + depot",
        ),
    ],
    families: Annotated[
        list[str] | None,
        Choice(
            "Outcome",
            "Left out, it is a number. For a count, pick both kinds to rank them together.",
            options=_FAMILIES,
        ),
    ] = None,
    categorical: Categorical = None,
    exposure: Annotated[str | None, Column("Exposure", EXPOSURE_HELP, holds="numbers", advanced=True)] = None,
) -> Result:
    """Ranks regressions of one outcome by AIC and BIC, which weigh fit against the number of parameters.

    Each of up to 30 formulas is fitted in each family, on the rows that are complete for all of them. Poisson and
    negative binomial models can be ranked together. Linear models may have `y` or `log(y)` as the outcome, and may
    have a random part as in `mixed_model`.

    Method: full maximum likelihood. The likelihood of a model of `log(y)` is carried over to the scale of `y`, so its
    AIC differs from that which `regression` reports. A model's Akaike weight is proportional to exp(-AIC / 2).

    Returns: values `n`, `n_dropped`, `n_models`, `best`, its `weight` and `best_by_bic`; table `models` with `rank`,
    `formula`, `family`, `weight`, `aic`, `delta_aic`, `bic`, `delta_bic`, `parameters` and `log_likelihood`.

    Reference: Burnham and Anderson (2002), Model Selection and Multimodel Inference, 2nd edition.
    """
    families = list(dict.fromkeys(families or ["linear"]))
    parsed, used = _read(formulas, families, data, exposed_rows(data, exposure, families[0]))
    candidates, n, rows = list(product(parsed, families)), int(used.sum()), []
    for at, (text, family) in enumerate(candidates):
        with _blaming(text), stage(at / len(candidates), (at + 1) / len(candidates)):
            figures = _fit(parsed[text], family, data, used, categorical, exposure)
        rows.append({"formula": text, "family": family, **figures})
    fits = pd.DataFrame(rows)
    notes = list(_notes(fits, list(parsed.values()), n, len(data) - n))
    return ranking(fits, n=n, n_dropped=len(data) - n, notes=notes)


@contextmanager
def _blaming(text: str) -> Iterator[None]:
    """Say which of the formulas a refusal is about."""
    try:
        yield
    except InputError as error:
        if error.parameter != "formula":
            raise
        raise InputError("formulas", f'include "{text[:80]}", which {error.problem}') from None


def _read(
    formulas: list[str], families: list[str], data: pd.DataFrame, among: NDArray[np.bool_] | None
) -> tuple[dict[str, ModelFormula], NDArray[np.bool_]]:
    """The distinct formulas, and the rows that are complete for them all."""
    if len(families) > 1 and not set(families) <= set(COUNTS):
        raise InputError("families", "have likelihoods that cannot be compared. Only the two for counts go together.")
    if len(formulas) > _MOST_FORMULAS:
        raise InputError("formulas", f"are {len(formulas):,}. Give at most {_MOST_FORMULAS}.")
    distinct: dict[object, tuple[str, ModelFormula]] = {}
    for text in formulas:
        with _blaming(text):
            model = parse_formula(text, "random" if families == ["linear"] else None)
            require_columns(model, data)
        # The same model twice would take two shares of the weight.
        key = replace(model, terms=()), frozenset(map(frozenset, model.terms))
        distinct.setdefault(key, (text.strip(), model))
    parsed = dict(distinct.values())
    if len(parsed) * len(families) < 2:
        raise InputError("formulas", "give only one model. Add another to compare it with.")
    if len({(model.response.column, model.response.power) for model in parsed.values()}) > 1:
        raise InputError("formulas", "have different outcomes. Models can be ranked only on one outcome, or its log.")
    used = filled(data, {column for model in parsed.values() for column in model.columns})
    used = used if among is None else used & among
    if not used.any():
        raise InputError("formulas", "have no row with a value in every one of their columns.")
    return parsed, used


def _fit(
    formula: ModelFormula,
    family: str,
    data: pd.DataFrame,
    used: NDArray[np.bool_],
    categorical: list[str] | None,
    exposure: str | None,
) -> dict[str, Scalar]:
    if formula.random:
        model = design_matrix(formula, data, categorical or (), among=used)
        mixed = fit_mixed(model, data, categorical or (), reml=False)
        log_likelihood, parameters = mixed.log_likelihood, mixed.parameters
    else:
        model, fit = fit_family(formula, data, family, categorical, exposure, used)
        log_likelihood, parameters = fit.log_likelihood, fit.parameters
    if np.isnan(log_likelihood):
        raise InputError("formula", "fits every row exactly, and so has no likelihood to compare. Leave it out.")
    if formula.response.log:  # The density of y is that of log(y), divided by y.
        log_likelihood -= float(model.y.sum())
    return {"parameters": parameters, **criteria(log_likelihood, parameters, len(model.y))}


def _notes(table: pd.DataFrame, models: list[ModelFormula], n: int, dropped: int) -> Iterator[str]:
    if dropped:
        yield f"Every model uses the same {n:,} rows, which leaves out {dropped:,} with a blank in any model's columns."
    if len({model.response for model in models}) > 1:
        yield "Models of the outcome's log are judged on the outcome's own scale, so that they compare fairly."
    if n < 10 * table["parameters"].max():
        yield "With under 10 rows for each parameter, AIC leans towards models that are too large."
