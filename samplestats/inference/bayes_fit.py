"""Fitting any family of distributions the Bayesian way."""

from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core import progress
from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.kinds import Column, Confidence, LevelValue, Mapping, Seed
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.inference.bayes import checks, expert, findings, inputs, posterior_charts
from samplestats.inference.bayes.beliefs import in_words
from samplestats.inference.bayes.family_model import FamilyModel
from samplestats.inference.bayes.prediction import Prediction, tail_sentences
from samplestats.inference.fitting import inputs as fitting
from samplestats.inference.fitting.observations import read_observations
from samplestats.inference.mcmc.posterior import Posterior
from samplestats.inference.mcmc.sampler import sample


def _pump_lives() -> pd.DataFrame:
    hours = (9000 * np.random.default_rng(5).weibull(2, 14)).round()
    return pd.DataFrame({"hours": np.minimum(hours, 10_000), "running": (hours > 10_000).astype(int)})


@method(
    title="Fit a distribution with priors",
    question="What do these data and what I knew before say about a distribution?",
    example=Example(
        {
            "column": "hours",
            "right_censored": "running",
            "distribution": "weibull",
            "expert_lower": 5_000,
            "expert_upper": 10_000,
            "priors": {"shape": "lognormal(log_mean=0.7, log_sd=0.4)"},
            "quantiles": [0.1],
            "seed": 1,
        },
        _pump_lives,
    ),
)
def bayes_fit(
    *,
    data: pd.DataFrame,
    column: Annotated[str | None, Column("Column", "The measurements or counts to fit.", holds="numbers")] = None,
    right_censored: Annotated[str | None, fitting.RIGHT_CENSORED] = None,
    censored_values: Annotated[list[LevelValue] | None, fitting.CENSORED_VALUES] = None,
    distribution: Annotated[str, inputs.FAMILY],
    expert_lower: expert.Lower = None,
    expert_upper: expert.Upper = None,
    expert_quantile: expert.Level = 0.5,
    expert_confidence: expert.Sureness = 0.9,
    priors: Annotated[
        dict[str, str] | None,
        Mapping(
            "Priors",
            "What you believed about each parameter before the data. One that is left out gets a weak prior.",
            key=fitting.PARAMETER,
            value=inputs.PRIOR,
        ),
    ] = None,
    quantiles: fitting.Quantiles = None,
    thresholds: fitting.Thresholds = None,
    fixed: Annotated[dict[str, float] | None, inputs.FIXED] = None,
    all_exact: Annotated[bool | None, fitting.ALL_EXACT] = None,
    left_censored: Annotated[str | None, fitting.LEFT_CENSORED] = None,
    lower_column: Annotated[str | None, fitting.LOWER_COLUMN] = None,
    upper_column: Annotated[str | None, fitting.UPPER_COLUMN] = None,
    effective_draws: inputs.EffectiveDraws = 4_000,
    confidence: Confidence = 0.95,
    seed: Seed = None,
) -> Result:
    """Combine priors for a family's parameters with data, and predict a new value.

    Use it when data are few or censored and something is known already. With a prior for every parameter, one value
    will do, or a test in which nothing failed. Its draws can be the data of a simulation. An expert's range for the
    median, or for another quantile such as the B10 life, serves as a prior as it stands.

    Method: Markov chains whose proposals are learnt from the posterior. A run that has not converged gives no figures.
    Default priors are centred on a rough estimate: normal with ten times the data's spread for a location, and
    lognormal within a factor of 50 for a scale, rate or shape. A probability gets beta(1, 1), the shape of a GEV or GPD
    normal(0, 0.5) above -1, and Student's degrees of freedom gamma(2, 0.1). A prior is cut to its parameter's range.
    A Poisson rate gets a wide gamma of shape 0.5, which suits counts that are all 0 too.
    With an expert's range the parameter `quantile` has a lognormal prior (normal, for a family that takes either sign)
    with that central interval, independent of the shape's, and the scale, rate or location follows from it.
    Wider priors put every value twice as far from the median, on the log scale for a positive parameter.

    Returns: `converged`, `n`, `n_censored`, `n_dropped`; `predictive_median`, `predictive_lower` and `predictive_upper`
    of a new value, and its `notation` if one distribution matches it from the 0.5% to the 99.5% quantile; with an
    expert's range, the `estimate`, `lower` and `upper` of that quantile. Tables
    `posterior` (with the joint `mode`), `priors`, `wider_priors`, `checks` (prior and posterior predictive), `draws`,
    and when asked for `quantiles` and `exceedances` (where `predictive` is the probability for a new value).

    Reference: Gelman and others (2013), Bayesian Data Analysis, third edition, chapter 6; Vehtari and others (2021),
    Bayesian Analysis 16, 667-718.
    """
    assert seed is not None
    fitting.check_figures(quantiles, thresholds)
    observations = read_observations(
        data,
        column=column,
        right_censored=right_censored,
        censored_values=censored_values,
        left_censored=left_censored,
        lower_column=lower_column,
        upper_column=upper_column,
        all_exact=all_exact,
        with_priors=True,
    )
    model = FamilyModel.read(distribution, priors or {}, fixed or {}, observations)
    if told := expert.ExpertRange.read(
        model.model.family, expert_quantile, expert_lower, expert_upper, expert_confidence
    ):
        model = model.told(told)
    if obstacle := model.obstacle:
        raise InputError("distribution", f"is {distribution}, which {obstacle}.")
    if not model.model.free:
        raise InputError("fixed", "leaves no parameter to estimate. Leave one out.")
    rng = np.random.default_rng(seed)
    with np.errstate(all="ignore"):
        with progress.stage(0, 0.8):
            posterior = sample(
                model.target(), effective_draws=inputs.draws_needed(effective_draws, confidence), rng=rng
            )
        with progress.stage(0.8, 1, "Checking"):
            return _result(model, posterior, quantiles, thresholds, confidence, rng)


def _result(
    model: FamilyModel,
    posterior: Posterior,
    quantiles: list[float] | None,
    thresholds: list[float] | None,
    confidence: float,
    rng: np.random.Generator,
) -> Result:
    observations = model.observations
    counts = {"n": observations.sample.n, "n_censored": observations.n_censored, "n_dropped": observations.n_dropped}
    notes = [
        *([model.expert.note()] if model.expert else []),
        *findings.prior_notes(model.priors, model.given, model.words),
        *observations.notes(),
    ]
    if posterior.failure:
        blanks = dict.fromkeys(["predictive_median", "predictive_lower", "predictive_upper", "notation"])
        return findings.unconverged(posterior, blanks | counts, notes)

    prediction = Prediction([model.member(posterior.draws)], rng)
    figures, predicted = findings.summarise(posterior.draws, confidence), prediction.limits(confidence)
    tails, notation = prediction.tables(quantiles, thresholds, confidence), prediction.notation(model.model)
    before = model.member(checks.prior_draws(model.priors, rng))
    after = model.member(posterior.thinned(checks.REPLICATES))
    checked = checks.sample_checks("prior", before, model.sample, rng) if model.given else []
    checked += checks.sample_checks("posterior", after, model.sample, rng)
    wider = findings.wider_draws(posterior, rng)
    wider_table, wider_note = findings.sensitivity(
        figures, findings.summarise(wider, confidence) if wider else None, model.words
    )
    kept = posterior.thinning(findings.KEPT_DRAWS)
    draws = {name: value[kept, 0] for name, value in posterior.draws.items()}
    median, limits = in_words(predicted)
    labelled = {model.words[name].lower(): each for name, each in figures.items()}
    sentences = list(tail_sentences(tails, confidence))
    sentences.insert(
        0 if model.expert else len(sentences), f"The {findings.parameters_in_words(labelled, confidence)}."
    )
    sentences.append(f"Expect a new value of about {median} ({figure(confidence * 100, 8)}% interval {limits}).")
    all_given = model.given.keys() == model.priors.keys()  # Under a weak prior the band would fill the chart.
    chart_seed = int(rng.integers(2**32))
    lead = (
        dict(zip(("estimate", "lower", "upper"), figures[expert.QUANTILE].values(), strict=True))
        if model.expert
        else {}
    )
    return Result(
        summary=observations.warned(" ".join(sentences[:2])),
        values={**lead, **prediction.values(confidence), "notation": notation, **counts, "converged": True},
        tables={
            "posterior": findings.posterior_table(posterior, figures),
            **tails,
            "priors": findings.priors_table(model.priors, model.given),
            **wider_table,
            "checks": checks.checks_table(checked),
            "draws": pd.DataFrame(draws | {"prediction": prediction.simulated[kept, 0]}),
        },
        notes=[*checks.check_notes(checked, remedy="Try another distribution."), wider_note, *notes],
        draw=lambda: {
            **posterior_charts.parameter_charts(posterior, chart_seed),
            "prediction": posterior_charts.prediction_chart(prediction, confidence, observations.name),
            "check": posterior_charts.check_chart(observations, before if all_given else None, after, confidence),
            **posterior_charts.trace_charts(posterior),
        },
        headline=[*(lead or prediction.values(confidence)), "n"],
        labels=findings.labels_of(posterior) | ({"estimate": model.expert.label} if model.expert else {}),
        percent=findings.PERCENT,
        row_level=["checks", "check"],
    )
