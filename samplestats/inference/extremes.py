"""Return levels: how large the rare events are."""

from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Confidence, Flag, Mapping, Number, Seed
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.distributions.catalog import FAMILIES
from samplestats.inference.bayes import inputs
from samplestats.inference.fitting.model import ESTIMATORS
from samplestats.inference.mcmc.sampler import sample
from samplestats.inference.tails.account import Account
from samplestats.inference.tails.belief import Belief
from samplestats.inference.tails.likelihood import MovingGev, Tail
from samplestats.inference.tails.record import Record, read_maxima, read_peaks

_YEARLY, _PEAKS = {"distribution": ("gev", "gumbel")}, {"distribution": ("gpd",)}
_USUAL_PERIODS = (2.0, 10.0, 50.0, 100.0)
_MOST_PERIODS = 20
_MODELS = {
    "gev": "Each year's extreme (generalised extreme value)",
    "gumbel": "Each year's extreme (Gumbel)",
    "gpd": "Peaks beyond a threshold (generalised Pareto)",
}
_PARAMETER = Choice("Parameter", options={name: kind.label for name, kind in MovingGev.parameters().items()})


def _floods() -> pd.DataFrame:
    flow = FAMILIES["gev"].of(310, 85, 0.1).draw(np.random.default_rng(8), 55)
    return pd.DataFrame({"year": np.arange(1970, 2025), "flow": flow.round()})


@method(
    title="Return levels of extremes",
    question="How large is the once-in-a-century event?",
    example=Example({"column": "flow", "distribution": "gev", "return_periods": [10, 100]}, _floods),
)
def extremes(
    *,
    data: pd.DataFrame,
    column: Annotated[str, Column("Column", "The measurements, such as flows or losses.", holds="numbers")],
    distribution: Annotated[
        str, Choice("Model", "Peaks use more of a short record, but need a well-chosen threshold.", options=_MODELS)
    ] = "gev",
    minima: Annotated[bool, Flag("Study the lowest values", "For droughts, frosts or the weakest parts.")] = False,
    block: Annotated[
        str | None,
        Column(
            "Year",
            "A column of years or dates. Left out, each row is one year's extreme.",
            holds="categories",
            when=_YEARLY,
        ),
    ] = None,
    threshold: Annotated[float | None, Number("Threshold", "Only values beyond it count.", when=_PEAKS)] = None,
    years: Annotated[
        float | None, Number("Years of record", "How long the data cover.", at_least=1e-6, at_most=1e9, when=_PEAKS)
    ] = None,
    run_length: Annotated[
        int | None,
        Number(
            "Gap that ends an event",
            "After this many rows in a row within the threshold a new event starts. Only each event's peak counts.",
            at_least=1,
            when=_PEAKS,
        ),
    ] = None,
    return_periods: Annotated[
        list[float] | None,
        Number(
            "Return periods",
            "In years: the 100-year level is passed once a century on average. Left out: 2, 10, 50 and 100.",
            above=0,
            at_most=1e7,
        ),
    ] = None,
    horizon: Annotated[
        float, Number("Planning horizon", "Find the chance of passing each level within this many years.", above=0)
    ] = 50,
    trend: Annotated[
        str | None, Column("Trend in time", "A column of times along which the extremes drift.", when=_YEARLY)
    ] = None,
    at: Annotated[
        float | None,
        Number("Levels at time", "With a trend, when the levels should hold. Left out, the last time.", when=_YEARLY),
    ] = None,
    estimator: Annotated[
        str,
        Choice(
            "Estimator",
            "L-moments are steadier on short records, but give no intervals. Any prior makes the analysis Bayesian.",
            options={name: ESTIMATORS[name] for name in ("mle", "l_moments")} | {"bayes": "Bayesian"},
            advanced=True,
        ),
    ] = "mle",
    priors: Annotated[
        dict[str, str] | None,
        Mapping(
            "Priors",
            "What you believed about each parameter before the data. One that is left out gets a weak prior.",
            key=_PARAMETER,
            value=inputs.PRIOR,
            advanced=True,
        ),
    ] = None,
    effective_draws: inputs.EffectiveDraws = 4_000,
    confidence: Confidence = 0.95,
    seed: Seed = None,
) -> Result:
    """Estimate the level that is passed once in so many years, from yearly extremes or from peaks over a threshold.

    Use it to size a dam, a reserve or a safety margin for events that are rarer than the record is long.

    Method: The T-year level is the 1 - 1/T quantile of a year's maximum, or the level that peaks exceed once in T
    years, with their yearly number taken as known. A positive shape is a heavy tail. Limits come from the profile
    likelihood. Minima are negated to be fitted; the location, slope and levels, and priors for them, stay in the
    data's terms. A trend moves the location by `slope` for each unit of time (a year, for dates), and is tested by
    the likelihood ratio. With priors, which default as in `bayes_fit`, estimates are posterior medians.

    Returns: `estimate`, `lower` and `upper` for the longest period; `n`, `n_dropped`, `events_per_year`,
    `log_likelihood`, `notation` (for yearly minima `negated_notation`: to simulate them, take minus its draws); with a
    trend `at`, `statistic`, `df` and `p_value`. Tables `return_levels` and `parameters`. With priors also `converged`,
    the tables `posterior`, `priors`, `wider_priors`, `checks` (prior and posterior predictive) and `draws`, and the
    `predictive` level, whose probability of being passed is 1/T when averaged over the posterior.

    Reference: Coles (2001), An Introduction to Statistical Modeling of Extreme Values, chapters 3 to 6 and 9.
    """
    sign = -1 if minima else 1
    if distribution == "gpd":
        _refuse("is for yearly extremes, not for peaks. Leave it out.", block=block, trend=trend, at=at)
        if threshold is None or years is None:
            missing = "threshold" if threshold is None else "years"
            raise InputError(missing, "is missing. Peaks need a threshold and the length of the record in years.")
        record = read_peaks(data, column, sign=sign, threshold=threshold, years=years, run_length=run_length)
    else:
        for_peaks = "is for peaks beyond a threshold (gpd). Choose that model, or leave it out."
        _refuse(for_peaks, threshold=threshold, years=years, run_length=run_length)
        if trend is None:
            _refuse("needs a trend. Name the column of times, or leave it out.", at=at)
        record = read_maxima(data, column, sign=sign, block=block, trend=trend, at=at)
    if estimator == "l_moments":
        _refuse("cannot be used with L-moments. Choose another estimator.", trend=trend, priors=priors or None)

    tail = Tail(record, FAMILIES[distribution])
    account = Account(tail, _periods(record, return_periods), horizon, confidence)
    if priors or estimator == "bayes":
        belief, rng = Belief.read(tail, priors or {}), np.random.default_rng(seed)
        with np.errstate(all="ignore"):
            with progress.stage(0, 0.8):
                needed = inputs.draws_needed(effective_draws, confidence)
                posterior = sample(belief.target(), effective_draws=needed, rng=rng)
            with progress.stage(0.8, 1, "Checking"):
                return account.of_posterior(belief, posterior, rng)
    if isinstance(fitted := tail.fit(estimator), str):
        raise InputError(
            "column",
            f'"{column}" gives too little to go on in its {record.noun} ({len(record.values):,}): the distribution '
            f"{fitted}. Use more data, another model, or priors.",
        )
    return account.of_fit(fitted)


def _refuse(problem: str, **given: object) -> None:
    for name, value in given.items():
        if value is not None:
            raise InputError(name, problem)


def _periods(record: Record, asked: list[float] | None) -> Floats:
    shortest = 1 / record.rate
    if not asked:
        return np.array([period for period in _USUAL_PERIODS if period > shortest] or [10 * shortest])
    if len(asked) > _MOST_PERIODS:
        raise InputError("return_periods", f"lists {len(asked):,} periods. Give at most {_MOST_PERIODS}.")
    if min(asked) <= shortest * (1 + 1e-9):
        raise InputError(
            "return_periods",
            f"has {figure(min(asked))}. Give more than {figure(shortest)}, the years between two of the {record.noun}.",
        )
    return np.unique(asked)
