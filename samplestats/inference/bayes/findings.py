"""What every sampled posterior reports: its parameters, its priors, and what wider priors would change."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats
from samplestats.core.display import figure, percent
from samplestats.core.result import Result
from samplestats.core.wording import listed
from samplestats.distributions.notation import digits_for, shortened, write
from samplestats.distributions.words import coded, in_prose
from samplestats.inference.bayes import checks, prediction
from samplestats.inference.bayes.beliefs import NOTABLE_MOVE, in_words, limits_of, move_between
from samplestats.inference.bayes.posterior_charts import trace_charts
from samplestats.inference.mcmc.posterior import Posterior
from samplestats.inference.mcmc.prior import Prior
from samplestats.inference.mcmc.sampler import with_priors

Figures = dict[str, float]
KEPT_DRAWS = 4_000

LABELS = {
    "n_censored": "Censored values",
    "quantiles.estimate": "Quantile",
    "ess": "Effective draws",
    "log_marginal_likelihood_se": "Its Monte Carlo error",
    "r_hat": "R-hat",
    "posterior.mode": "Most probable",
    "priors.default": "Default",
    "wider_priors": "With priors twice as wide",
    "wider_priors.move": "Largest move, as a share of the interval",
    "draws": "Draws from the posterior",
    **prediction.LABELS,
    **checks.LABELS,
}
PERCENT = (*prediction.PERCENT, "wider_priors.move")


def labels_of(posterior: Posterior) -> dict[str, str]:
    headers = {f"draws.{name}": posterior.words.get(name, name) for name in posterior.draws}
    priors = shortened("prior", *(each.distribution for each in posterior.proposal.target.priors.values()))
    return LABELS | coded("parameter", posterior.words) | headers | priors


def summarise(draws: Mapping[str, Floats], confidence: float) -> dict[str, Figures]:
    """Each parameter's median and limits."""
    limits = limits_of(np.hstack([*draws.values()]), confidence)
    return {name: {key: float(row[at]) for key, row in limits.items()} for at, name in enumerate(draws)}


def posterior_table(posterior: Posterior, figures: Mapping[str, Figures]) -> pd.DataFrame:
    """With blanks for a parameter that has no `figures`."""
    rows = []
    for name, draws in posterior.draws.items():
        row = {"parameter": name, "ess": np.floor(posterior.ess[name]), "r_hat": posterior.r_hat[name]}
        if name in figures:
            centre, unit = figures[name]["median"], np.ptp(draws)  # Squares in the data's own unit may overflow.
            scaled = (draws - centre) / unit
            moments = {"mean": centre + unit * scaled.mean(), "sd": unit * scaled.std()}
            row |= figures[name] | moments | {"mode": (posterior.mode or {}).get(name, np.nan)}
        rows.append(row)
    return pd.DataFrame(rows, columns=["parameter", "mean", "sd", "median", "lower", "upper", "mode", "ess", "r_hat"])


def priors_table(priors: Mapping[str, Prior], given: Collection[str]) -> pd.DataFrame:
    rows = [
        (name, write(each.distribution, None if name in given else digits_for(each.distribution)), name not in given)
        for name, each in priors.items()
    ]
    return pd.DataFrame(rows, columns=["parameter", "prior", "default"])


def prior_notes(priors: Mapping[str, Prior], given: Collection[str], words: Mapping[str, str]) -> Iterator[str]:
    ranges = {name: prior.quantile([0.025, 0.975]) for name, prior in priors.items() if name not in given}
    if defaults := [
        f"{in_prose(name, words)} being from {' to '.join(figure(end, 2, beside=high - low) for end in (low, high))}"
        for name, (low, high) in ranges.items()
    ]:
        yield f"Where you gave no prior, a weak one was used. It gives 95% to {', and to '.join(defaults)}."
    for name, prior in priors.items():
        if prior.kept < 0.99:
            kept = percent(prior.kept, 0)
            yield f"The prior for {in_prose(name, words)} was cut to values {prior.allowed}, which hold {kept} of it."


def wider_draws(posterior: Posterior, rng: np.random.Generator) -> dict[str, Floats] | None:
    return with_priors(posterior, posterior.proposal.target.widened().priors, rng)


def sensitivity(
    figures: Mapping[str, Figures], wider: Mapping[str, Figures] | None, words: Mapping[str, str]
) -> tuple[dict[str, pd.DataFrame], str]:
    """The table `wider_priors`, and a note on the figure that moves most."""
    if wider is None:
        return {}, "With priors twice as wide the run does not converge, so the answer may lean on the priors."
    moves = {name: move_between(figures[name], other) for name, other in wider.items()}
    table = pd.DataFrame({"parameter": name, **other, "move": moves[name]} for name, other in wider.items())
    most = max(moves, key=lambda name: moves[name])
    verdict = "The answer leans on the priors" if moves[most] > NOTABLE_MOVE else "The priors' width matters little"
    (median, limits), (before, old_limits) = in_words(wider[most]), in_words(figures[most])
    change = f"{in_prose(most, words)} would move most, from {before} ({old_limits}) to {median} ({limits})"
    return {"wider_priors": table}, f"{verdict}: were they twice as wide, {change}."


def parameters_in_words(figures: Mapping[str, Figures], confidence: float) -> str:
    """Such as "a is about 2 (95% credible interval 1 to 3) and b about 5 (4 to 6)"."""
    (first, (median, limits)), *others = ((name, in_words(each)) for name, each in figures.items())
    parts = [f"{first} is about {median} ({figure(confidence * 100, 8)}% credible interval {limits})"]
    parts += [f"{name} about {median} ({limits})" for name, (median, limits) in others]
    return listed(parts, len(parts))


def unconverged(posterior: Posterior, values: Mapping[str, object], notes: Collection[str]) -> Result:
    """A result that says what went wrong, and gives no estimate."""
    return Result(
        summary=f"The run has not converged, so it gives no figures: {posterior.failure}.",
        values={**values, "converged": False},
        tables={"posterior": posterior_table(posterior, {})},
        notes=[
            "This happens when the data cannot tell parameters apart, or when the model can match them exactly. "
            "Give narrower priors or use fewer parameters.",
            *notes,
        ],
        draw=lambda: trace_charts(posterior),
        headline=["converged"],
        labels=labels_of(posterior),
    )
