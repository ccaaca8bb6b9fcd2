"""Fitting a curve from a formula the Bayesian way."""

from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core import progress
from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Confidence, Formula, Kind, Mapping, Number, Seed
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes
from samplestats.inference.bayes import checks, findings, inputs, posterior_charts
from samplestats.inference.bayes.beliefs import in_words
from samplestats.inference.bayes.prediction import tail_sentences
from samplestats.inference.curves.charts import curve_charts
from samplestats.inference.curves.checks import curve_checks
from samplestats.inference.curves.model import NOISE, WORDS, CurveModel
from samplestats.inference.curves.predictions import CurvePredictions
from samplestats.inference.curves.sampling import sample_curve
from samplestats.inference.fitting.inputs import Quantiles, Thresholds, check_figures
from samplestats.inference.mcmc.posterior import Posterior

_ERRORS = {"normal": "The same everywhere (normal)", "lognormal": "In proportion to the curve (lognormal)"}


def _gaugings() -> pd.DataFrame:
    rng = np.random.default_rng(2)
    stage = np.sort(rng.uniform(0.8, 3, 12)).round(2)
    return pd.DataFrame({"stage": stage, "discharge": (8 * (stage - 0.4) ** 1.8 * rng.lognormal(0, 0.08, 12)).round(2)})


@method(
    title="Fit a curve with priors",
    question="Which curve do these data and what I knew before point to?",
    example=Example(
        {
            "formula": "discharge ~ c * (stage - h0)^b",
            "errors": "lognormal",
            "priors": {
                "c": "lognormal(log_mean=2, log_sd=1.5)",
                "h0": "normal(mean=0.3, sd=0.5)",
                "b": "normal(mean=2, sd=0.5)",
                "sd": "exponential(rate=10)",
            },
            "predict_at": [{"stage": 2.5}, {"stage": 3.5}],
            "seed": 1,
        },
        _gaugings,
    ),
)
def bayes_curve(
    *,
    data: pd.DataFrame,
    formula: Annotated[
        str,
        Formula(
            "Formula",
            "A column, ~ and its curve, with parameters that you name. Use + - * / ^, exp, log, sqrt, min and max.",
            example="discharge ~ c * (stage - h0)^b",
        ),
    ],
    errors: Annotated[str, Choice("Noise", "How far the values stray from the curve.", options=_ERRORS)] = "normal",
    priors: Annotated[
        dict[str, str],
        Mapping(
            "Priors",
            "What you believed about each parameter of the formula, and about sd, the noise's standard deviation.",
            key=Kind("Parameter"),
            value=inputs.PRIOR,
        ),
    ],
    predict_at: Annotated[
        list[dict[str, float]] | None,
        Mapping(
            "Predict at",
            "For each prediction, a value of every column that the curve uses.",
            key=Column("Column", holds="numbers"),
            value=Number("Value"),
        ),
    ] = None,
    quantiles: Quantiles = None,
    thresholds: Thresholds = None,
    effective_draws: inputs.EffectiveDraws = 4_000,
    confidence: Confidence = 0.95,
    seed: Seed = None,
) -> Result:
    """Fit a curve that you write as a formula, and predict from it with honest intervals.

    Use it for a relation whose form is known, such as a river's rating curve or a saturation curve, above all when
    the data alone cannot settle its parameters. A name with a prior is a parameter, and any other is a column.

    Method: Markov chains whose proposals are learnt from the posterior, in coordinates that straighten it. Values at
    which the curve is undefined in some row have likelihood 0. With lognormal noise the curve is the median, and `sd`
    is that of the logarithm. A run that has not converged gives no figures. Wider priors put every value twice as far
    from the median, on the log scale for a prior of positive values. Checks use at most 500 rows.

    Returns: `converged`, `n`, `n_dropped`, and `log_marginal_likelihood` with its Monte Carlo error, for comparing
    curves; `median`, `lower` and `upper` of the first prediction.
    Tables `posterior` (with the joint `mode`), `predictions` (with a `notation` for simulating a new value, if
    one distribution matches it), `priors`, `wider_priors`, `checks` (prior and posterior predictive), `draws` (with new
    values for the first 20 predictions), and when asked for `quantiles` and `exceedances` at each prediction.

    Reference: Gelman and others (2013), Bayesian Data Analysis, third edition, chapter 6; Vehtari and others (2021),
    Bayesian Analysis 16, 667-718.
    """
    assert seed is not None
    check_figures(quantiles, thresholds)
    if (quantiles or thresholds) and not predict_at:
        raise InputError("predict_at", "is missing. Quantiles and thresholds need a place on the curve.")
    curve = CurveModel.read(data, formula, priors, logged=errors == "lognormal")
    asked = CurvePredictions(curve, predict_at or [], confidence)
    counts = {"n": len(curve.y), "n_dropped": len(data) - len(curve.y)}
    notes = [*findings.prior_notes(curve.priors, priors, WORDS), *blank_notes(counts["n_dropped"])]
    notes += [
        f'"{name}" has a prior, so the column of that name is not used.'
        for name in curve.expression.names
        if name in priors and name in data
    ]
    rng = np.random.default_rng(seed)
    with np.errstate(all="ignore"):
        with progress.stage(0, 0.7):
            posterior = sample_curve(curve, inputs.draws_needed(effective_draws, confidence), rng)
        if posterior.failure:
            return findings.unconverged(posterior, counts, notes)
        with progress.stage(0.7, 0.8, "Predicting"):
            predicted = asked.tables(posterior.draws, quantiles, thresholds, rng)
        with progress.stage(0.8, 1, "Checking"):
            return _result(asked, posterior, predicted, counts, notes, rng)


def _result(
    asked: CurvePredictions,
    posterior: Posterior,
    predicted: dict[str, pd.DataFrame],
    counts: dict[str, int],
    notes: list[str],
    rng: np.random.Generator,
) -> Result:
    curve, confidence = asked.curve, asked.confidence
    figures, first = findings.summarise(posterior.draws, confidence), asked.first(posterior.draws)
    checked = curve_checks(curve, posterior, rng)
    draws = findings.wider_draws(posterior, rng)
    wider = None if draws is None else findings.summarise(draws, confidence) | (asked.first(draws) if first else {})
    wider_table, wider_note = findings.sensitivity(figures | first, wider, WORDS)
    own = {name: each for name, each in figures.items() if name != NOISE}
    sentences = [f"In the curve, {findings.parameters_in_words(own, confidence)}."]
    for subject, each in first.items():
        median, limits = in_words(each)
        sentences.insert(
            0, f"The {subject} is about {median} ({figure(confidence * 100, 8)}% credible interval {limits})."
        )
    if first and (tails := list(tail_sentences(predicted, confidence))):
        sentences[1:] = tails
    lead = next(iter(first.values()), {})
    chart_seed = int(rng.integers(2**32))
    remedy = "Try another formula or the other kind of noise, and look for outliers."
    return Result(
        summary=" ".join(sentences),
        values={
            **lead,
            **counts,
            "log_marginal_likelihood": posterior.log_marginal_likelihood,
            "log_marginal_likelihood_se": posterior.log_marginal_likelihood_se,
            "converged": True,
        },
        tables={
            "posterior": findings.posterior_table(posterior, figures),
            **predicted,
            "priors": findings.priors_table(curve.priors, curve.priors),
            **wider_table,
            "checks": checks.checks_table(checked),
            "draws": asked.draws_table(posterior.thinned(findings.KEPT_DRAWS), rng),
        },
        notes=[*checks.check_notes(checked, remedy=remedy), *asked.notes(posterior.draws), wider_note, *notes],
        draw=lambda: {
            **curve_charts(curve, posterior, asked.rows, confidence, chart_seed),
            **posterior_charts.parameter_charts(posterior, chart_seed),
            **posterior_charts.trace_charts(posterior),
        },
        headline=[*lead, "n"],
        labels={
            **findings.labels_of(posterior),
            "median": f"Predicted {next(iter(first), 'value')}",
            **{f"{table}.median": "Median" for table in ("posterior", "wider_priors")},
            "predictions.median": "Curve",
            **{f"predictions.{asked.header(name)}": name for name in curve.predictors},
        },
        percent=findings.PERCENT,
        row_level=["checks", "curve", "residuals"],
    )
