"""Weighing models against each other by Bayes factors."""

from typing import Annotated, NotRequired

import numpy as np
import pandas as pd
from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.core.kinds import Column, Confidence, Kind, LevelValue, Mapping, Number, Rows, Seed
from samplestats.core.parameters import suggest
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.distributions.words import PARAMETER_WORDS
from samplestats.inference.bayes import comparison_checks, findings, inputs
from samplestats.inference.bayes.comparison import Comparison
from samplestats.inference.bayes.family_model import FamilyModel
from samplestats.inference.bayes.marginal import marginal_of
from samplestats.inference.bayes.posterior_charts import prediction_chart
from samplestats.inference.bayes.prediction import Prediction, tail_sentences
from samplestats.inference.fitting import inputs as fitting
from samplestats.inference.fitting.observations import Observations, read_observations
from samplestats.inference.fitting.sample import Sample

_MOST_MODELS = 30
_MOST_TRIALS = 10**12
_MODEL = Rows(
    "Model",
    columns={
        "distribution": inputs.FAMILY,
        "priors": Mapping("Priors", key=fitting.PARAMETER, value=inputs.PRIOR),
        "fixed": inputs.FIXED,
    },
)
_LABELS = {
    "best": "Most probable model",
    "prior_probability": "Probability before the data",
    "probability_se": "Its Monte Carlo error",
    "bayes_factor": "Bayes factor against the first",
    "bayes_factor_se": "Its Monte Carlo error",
    "log_bayes_factor": "Log Bayes factor",
    "wider_probability": "Probability with priors twice as wide",
}
_PERCENT = [f"models.{name}" for name in ("prior_probability", "probability", "probability_se", "wider_probability")]


@with_config(ConfigDict(extra="forbid", allow_inf_nan=False))
class Candidate(TypedDict):
    distribution: str
    priors: NotRequired[dict[str, str] | None]
    fixed: NotRequired[dict[str, float] | None]


def _times_between_failures() -> pd.DataFrame:
    return pd.DataFrame({"days": (40 * np.random.default_rng(4).weibull(1.5, 20)).round(1)})


@method(
    title="Compare models by their evidence",
    question="Which model do the data favour, and by how much?",
    example=Example(
        {
            "column": "days",
            "models": {
                "random failures": {"distribution": "exponential", "priors": {"rate": "gamma(shape=2, rate=80)"}},
                "wear": {
                    "distribution": "weibull",
                    "priors": {"shape": "uniform(min=1, max=4)", "scale": "lognormal(log_mean=3.7, log_sd=0.8)"},
                },
            },
            "seed": 1,
        },
        _times_between_failures,
    ),
)
def bayes_compare(
    *,
    data: pd.DataFrame | None = None,
    column: Annotated[str | None, Column("Column", "The measurements or counts.", holds="numbers")] = None,
    successes: Annotated[
        int | None,
        Number("Successes", "How often it happened, in place of a column.", at_least=0, at_most=_MOST_TRIALS),
    ] = None,
    trials: Annotated[
        int | None, Number("Trials", "How often it could have happened.", at_least=1, at_most=_MOST_TRIALS)
    ] = None,
    models: Annotated[
        dict[str, Candidate],
        Mapping(
            "Models",
            "Name each one, and give every parameter a prior or a fixed value.",
            key=Kind("Name"),
            value=_MODEL,
        ),
    ],
    model_priors: Annotated[
        dict[str, float] | None,
        Mapping(
            "Probabilities before the data",
            "How probable each model was. Left out, they are equally probable.",
            key=Kind("Name"),
            value=Number("Probability", at_least=0),
            advanced=True,
        ),
    ] = None,
    quantiles: fitting.Quantiles = None,
    thresholds: fitting.Thresholds = None,
    right_censored: Annotated[str | None, fitting.RIGHT_CENSORED] = None,
    censored_values: Annotated[list[LevelValue] | None, fitting.CENSORED_VALUES] = None,
    all_exact: Annotated[bool | None, fitting.ALL_EXACT] = None,
    left_censored: Annotated[str | None, fitting.LEFT_CENSORED] = None,
    lower_column: Annotated[str | None, fitting.LOWER_COLUMN] = None,
    upper_column: Annotated[str | None, fitting.UPPER_COLUMN] = None,
    effective_draws: inputs.EffectiveDraws = 8_000,
    confidence: Confidence = 0.95,
    seed: Seed = None,
) -> Result:
    """Find how probable each of some models is, and predict from all of them together.

    Use it to weigh explanations that you can each state as a distribution with priors, such as guessing against
    skill. A Bayes factor depends on the priors however many data there are, so it has no default ones: to rank
    families without priors, use `fit`.

    Method: The marginal likelihood is exact for a model with no free parameter or a conjugate prior for counts, an
    integral over one parameter, and found by importance sampling for more. Predictions average the models by their
    probabilities; with `successes` they are of the successes in as many trials again. Wider priors put every value
    twice as far from the median. A run that has not converged gives no figures.

    Returns: `best`, its `probability`, `converged`, `n`, and `predictive_median`, `predictive_lower` and
    `predictive_upper` of a new value. Tables `models` (with Monte Carlo errors), `checks` (prior and posterior
    predictive, by model), `draws` (new values, for simulating), and when asked for `quantiles` and `exceedances`.

    Reference: Kass and Raftery (1995), Journal of the American Statistical Association 90, 773-795.
    """
    assert seed is not None
    fitting.check_figures(quantiles, thresholds)
    if not 2 <= len(models) <= _MOST_MODELS:
        raise InputError("models", f"has {len(models):,}. Give from 2 to {_MOST_MODELS} models to compare.")
    columns = {
        "column": column,
        "right_censored": right_censored,
        "left_censored": left_censored,
        "lower_column": lower_column,
        "upper_column": upper_column,
    }
    observations = _observations(data, columns, censored_values, all_exact, successes, trials)
    read = {name: _model(name, each, observations, trials) for name, each in models.items()}
    if len({each.model.family.discrete for each in read.values()}) > 1:
        raise InputError(
            "models", "mixes counts with continuous values, whose likelihoods do not compare. Use one kind."
        )
    beforehand, rng = _beforehand(list(models), model_priors), np.random.default_rng(seed)
    counts = {
        "n": trials or observations.sample.n,
        "n_censored": observations.n_censored,
        "n_dropped": observations.n_dropped,
    }
    with np.errstate(all="ignore"):
        with progress.stage(0, 0.7):
            comparison = _compare(read, beforehand, inputs.draws_needed(effective_draws, confidence), rng)
        if comparison.failures:
            return _unconverged(comparison, counts)
        if not comparison.possible:
            raise InputError("models", f"has none that allows these data. {' '.join(comparison.impossible_notes())}")
        with progress.stage(0.7, 1):
            wider = _compare(read, beforehand, 1_000, rng, wider=True)
        prediction = Prediction(comparison.members(), rng)
        tails = prediction.tables(quantiles, thresholds, confidence)
        return _result(comparison, wider, prediction, tails, counts, confidence)


def _observations(
    data: pd.DataFrame | None,
    columns: dict[str, str | None],
    censored_values: list[LevelValue] | None,
    all_exact: bool | None,
    successes: int | None,
    trials: int | None,
) -> Observations:
    if successes is None and trials is None:
        if data is None:
            raise InputError("data", "is missing. Give a table and its column, or successes and trials.")
        return read_observations(
            data, **columns, censored_values=censored_values, all_exact=all_exact, with_priors=True
        )
    for name, given in columns.items():
        if given is not None:
            raise InputError(name, "cannot be combined with successes and trials. Leave one out.")
    if successes is None or trials is None:
        raise InputError("trials" if trials is None else "successes", "is missing. Give both successes and trials.")
    if successes > trials:
        raise InputError("successes", f"is {successes:,}, more than the {trials:,} trials.")
    return Observations(f"Successes in {trials:,} trials", Sample(np.array([[float(successes)]]), np.ones(1)), 0)


def _model(name: str, given: Candidate, observations: Observations, trials: int | None) -> FamilyModel:
    distribution, fixed = given["distribution"], given.get("fixed") or {}
    try:
        if trials is not None and (distribution != "binomial" or fixed.get("trials", trials) != trials):
            raise InputError("distribution", f"must be binomial with {trials:,} trials, as the data are.")
        fixed = fixed if trials is None else fixed | {"trials": trials}
        model = FamilyModel.read(distribution, given.get("priors") or {}, fixed, observations)
        if distribution == "binomial" and "trials" not in fixed:
            raise InputError("fixed", "lacks the binomial's number of trials. Add it.")
        if missing := [parameter for parameter in model.model.free if parameter not in model.given]:
            raise InputError(
                "priors", f"lacks {missing[0]}. A Bayes factor depends on the prior, so give one, or fix it."
            )
    except InputError as error:
        raise InputError("models", f'has "{name}", whose {error}') from None
    return model


def _beforehand(names: list[str], given: dict[str, float] | None) -> Floats:
    given = given or dict.fromkeys(names, 1 / len(names))
    for name in given.keys() - set(names):
        raise InputError("model_priors", f'names "{name}", which is not a model. {suggest(name, names)}')
    if missing := [name for name in names if name not in given]:
        raise InputError("model_priors", f'lacks "{missing[0]}". Give every model a probability.')
    shares = np.array([given[name] for name in names])
    if not 0 < shares.sum() < np.inf:
        raise InputError("model_priors", "gives every model a probability of 0. Give at least one more.")
    return np.asarray(shares / shares.sum())


def _compare(
    models: dict[str, FamilyModel], beforehand: Floats, draws: int, rng: np.random.Generator, *, wider: bool = False
) -> Comparison:
    marginals = {}
    for at, (name, model) in enumerate(models.items()):
        with progress.stage(at / len(models), (at + 1) / len(models)):
            marginals[name] = marginal_of(model, draws, rng, wider=wider)
    return Comparison(models, marginals, beforehand)


def _unconverged(comparison: Comparison, counts: dict[str, int]) -> Result:
    blank = comparison.table().iloc[:, :1].reindex(columns=comparison.table().columns)
    return Result(
        summary=f"The run has not converged, so it gives no figures: {comparison.failures[0]}.",
        values={"best": None, **counts, "converged": False},
        tables={"models": blank},
        notes=["Give that model narrower priors or fewer parameters, or leave it out."],
        headline=["converged"],
        labels=findings.LABELS | _LABELS,
    )


def _result(
    comparison: Comparison,
    wider: Comparison,
    prediction: Prediction,
    tails: dict[str, pd.DataFrame],
    counts: dict[str, int],
    confidence: float,
) -> Result:
    best = comparison.models[comparison.best]
    checked = comparison_checks.check_models(comparison, prediction.rng)
    return Result(
        summary=best.observations.warned(" ".join([comparison.finding(), *tail_sentences(tails, confidence)])),
        values={
            "best": comparison.best,
            "probability": comparison.probabilities.max(),
            **prediction.values(confidence),
            **counts,
            "converged": True,
        },
        tables={
            "models": comparison.table().assign(wider_probability=np.nan if wider.failures else wider.probabilities),
            **tails,
            "checks": comparison_checks.table(checked),
            "draws": pd.DataFrame({"prediction": prediction.rng.permutation(prediction.simulated[::2, 0])}),
        },
        notes=[
            *comparison_checks.notes(checked, comparison.best),
            *comparison.impossible_notes(),
            *([comparison.wider_note(wider)] if any(each.given for each in comparison.models.values()) else []),
            *dict.fromkeys(
                n
                for each in comparison.models.values()
                for n in findings.prior_notes(each.given, each.given, PARAMETER_WORDS)
            ),
            *best.observations.notes(),
        ],
        draw=lambda: {
            "probabilities": comparison.chart(),
            "prediction": prediction_chart(prediction, confidence, best.observations.name),
        },
        headline=["best", "probability", "n"],
        labels=findings.LABELS | _LABELS,
        percent=["probability", *_PERCENT, *findings.PERCENT],
        row_level=["checks"],
    )
