"""Updating a prior belief with data, where the posterior has a closed form."""

from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.kinds import Choice, Column, Confidence, Distribution, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.inference.conjugate.account import Update
from samplestats.inference.conjugate.reading import Given
from samplestats.inference.fitting.inputs import check_figures

_DATA = {
    "binomial": "Successes out of trials (binomial)",
    "poisson": "Counts of events (Poisson)",
    "normal": "Measurements (normal)",
    "multinomial": "Labels (multinomial)",
}
_BINOMIAL, _NORMAL = {"distribution": ("binomial",)}, {"distribution": ("normal",)}
_ORDERED = {"distribution": ("binomial", "poisson", "normal")}
_MOST = 10**12


@method(
    title="Update a belief",
    question="What should I believe, now that I have these data?",
    example=Example(
        {"distribution": "binomial", "prior": "beta(alpha=2, beta=18)", "successes": 9, "trials": 50, "future": 100}
    ),
)
def bayes_update(
    *,
    data: pd.DataFrame | None = None,
    distribution: Annotated[str, Choice("Kind of data", "What was observed.", options=_DATA)],
    prior: Annotated[
        str,
        Distribution(
            "Prior",
            "What you believed before the data: beta for successes, gamma for counts, Dirichlet for labels, and for "
            "measurements normal, or normal-inverse-gamma if their spread is unknown.",
            families=("beta", "gamma", "normal", "normal_inverse_gamma", "dirichlet"),
        ),
    ],
    column: Annotated[
        str | None,
        Column("Column", "One observation a row.", when={"distribution": ("poisson", "normal", "multinomial")}),
    ] = None,
    successes: Annotated[
        int | None, Number("Successes", "How often it happened.", at_least=0, at_most=_MOST, when=_BINOMIAL)
    ] = None,
    trials: Annotated[
        int | None, Number("Trials", "How often it could have happened.", at_least=0, at_most=_MOST, when=_BINOMIAL)
    ] = None,
    sd: Annotated[
        float | None,
        Number("Known standard deviation", "Of one measurement. It goes with a normal prior.", above=0, when=_NORMAL),
    ] = None,
    n: Annotated[
        int | None,
        Number(
            "Number of measurements", "With their mean, instead of a column.", at_least=1, at_most=_MOST, when=_NORMAL
        ),
    ] = None,
    mean: Annotated[
        float | None, Number("Mean of the measurements", "With their number, instead of a column.", when=_NORMAL)
    ] = None,
    future: Annotated[
        int, Number("Observations to predict", "How many are still to come.", at_least=1, at_most=10**9)
    ] = 1,
    quantiles: Annotated[
        list[float] | None,
        Number(
            "Quantiles",
            "Find the value that this share of what is predicted stays below.",
            above=0,
            below=1,
            percent=True,
            when=_ORDERED,
        ),
    ] = None,
    thresholds: Annotated[
        list[float] | None,
        Number("Thresholds", "Find the probability that what is predicted exceeds each of these.", when=_ORDERED),
    ] = None,
    unknown_thresholds: Annotated[
        list[float] | None,
        Number(
            "Thresholds for the unknown",
            "Find the probability that the unknown is above each of these. Write 5% as 0.05.",
        ),
    ] = None,
    confidence: Confidence = 0.95,
) -> Result:
    """Combine a prior belief with data, and predict what comes next.

    Use it when data are few and something is known already. The posterior comes back as `next_prior`, ready for
    the next batch of data. `elicit_prior` turns a range into a prior.

    Method: Exact conjugate updates: beta for binomial data, gamma for Poisson, normal for a normal mean with known
    `sd`, normal-inverse-gamma without it, and Dirichlet for labels. Intervals have equal tails. The prediction is of
    the successes in, the total of, or the mean of `future` observations, and so are `quantiles` and `thresholds`.
    Notes give the answer under a prior of a quarter the weight, and warn when the data contradict the prior or vary
    more than the model allows. Nothing is random: the draws are evenly spread points of the posterior.

    Returns: `estimate` (the posterior median), `lower` and `upper` of the first unknown or the commonest label; `n`,
    `n_dropped`, `next_prior`, `log_marginal_likelihood`, and `predictive_mean`, `predictive_sd`, `predictive_median`,
    `predictive_lower` and `predictive_upper`, with their exact `notation` where there is one. Tables `posterior` (with
    each unknown's `mode`), `parameters`, `draws` (for `simulate`) or for labels `predictions`, and when asked for
    `quantiles` and `exceedances` (as in `bayes_fit`) and `unknown_exceedances`: the `probability` that each unknown is
    above each of `unknown_thresholds`.

    Reference: Gelman and others (2013), Bayesian Data Analysis, third edition, chapters 2 and 3.
    """
    check_figures(quantiles, thresholds, unknown_thresholds=unknown_thresholds)
    given = Given(
        data=data,
        distribution=distribution,
        prior=prior,
        column=column,
        successes=successes,
        trials=trials,
        n=n,
        mean=mean,
        sd=sd,
    )
    # What overflows is refused once the posterior is known.
    with np.errstate(all="ignore"):
        evidence, belief = given.read()
        dropped = 0 if data is None or column is None else len(data) - evidence.n
        return Update(
            evidence=evidence,
            prior=belief,
            column=column,
            n_dropped=dropped,
            future=future,
            quantiles=quantiles or [],
            thresholds=thresholds or [],
            unknown_thresholds=unknown_thresholds or [],
            confidence=confidence,
        ).result()
