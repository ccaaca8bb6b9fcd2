"""Predictive checks of every model in a comparison."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from samplestats.inference.bayes import checks
from samplestats.inference.bayes.checks import Check
from samplestats.inference.bayes.comparison import Comparison


def check_models(comparison: Comparison, rng: np.random.Generator) -> dict[str, list[Check]]:
    """A model without priors has no prior check, and one that rules out the data has no posterior."""
    found: dict[str, list[Check]] = {name: [] for name, model in comparison.models.items() if not model.obstacle}
    for name, checked in found.items():
        model = comparison.models[name]
        if model.given:
            checked += checks.sample_checks(
                "prior", model.member(checks.prior_draws(model.priors, rng)), model.sample, rng
            )
        if np.isfinite(comparison.marginals[name].log_likelihood):
            checked += checks.sample_checks("posterior", comparison.member(name, checks.REPLICATES), model.sample, rng)
    return found


def table(checked: Mapping[str, list[Check]]) -> pd.DataFrame:
    rows = checks.checks_table([check for each in checked.values() for check in each])
    rows.insert(0, "model", [name for name, each in checked.items() for _ in each])
    return rows


def notes(checked: Mapping[str, list[Check]], best: str) -> Iterator[str]:
    yield from checks.check_notes(checked[best], remedy="It is only the best of these: try others.")
    if others := [f'"{name}"' for name, each in checked.items() if name != best and checks.surprise(each, "prior")]:
        yield (
            f"The data are far from what the priors of {', '.join(others)} expect. A model can lose for its priors "
            "alone, so check that they say what you meant."
        )
