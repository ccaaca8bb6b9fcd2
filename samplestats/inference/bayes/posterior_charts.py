"""Pictures of a sampled posterior: each parameter's belief and chains, and what it predicts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from samplestats.core.charts import ACCENT, MUTED, PALETTE, Spec, category, chart, layer, number, share
from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.distributions.bounded import Uniform
from samplestats.distributions.family import Family
from samplestats.inference.bayes.charts import densities_chart, shaded_chart
from samplestats.inference.bayes.prediction import Prediction
from samplestats.inference.description.marks import UNPADDED, by_part, few
from samplestats.inference.fitting.empirical import plotting_points
from samplestats.inference.fitting.observations import Observations
from samplestats.inference.mcmc.posterior import CHAINS, Posterior
from samplestats.inference.mcmc.sampler import with_priors
from samplestats.inference.mcmc.span import Span

_POINTS = 160


def parameter_charts(posterior: Posterior, seed: int) -> dict[str, Spec]:
    rng = np.random.default_rng(seed)
    with np.errstate(all="ignore"):
        return {f"belief_{name}": _belief_chart(posterior, name, rng) for name in posterior.proposal.target.priors}


def trace_charts(posterior: Posterior) -> dict[str, Spec]:
    drawn = {}
    for name, draws in posterior.draws.items():
        # A run that fails can reach the very ends of the numbers, where no axis can be drawn.
        chains = np.where(np.abs(draws) < 1e-290, 0, draws.clip(-1e290, 1e290)).reshape(CHAINS, -1)
        steps = np.linspace(0, chains.shape[1] - 1, _POINTS).astype(np.intp)
        points = pd.concat(
            pd.DataFrame({"step": steps + 1, "value": chain[steps], "chain": f"Chain {at}"})
            for at, chain in enumerate(chains, 1)
        )
        lines = layer(
            {"type": "line", "strokeWidth": 1, "opacity": 0.7},
            x=number("step", "Step", scale=UNPADDED),
            y=number("value", posterior.words.get(name, name), scale={"zero": False}),
            color=category("chain", "Chain", legend={"title": None}),
        )
        drawn[f"trace_{name}"] = chart(
            f"Chains of {posterior.called(name)}: they should overlap", lines, data=points, height=150
        )
    return drawn


def _belief_chart(posterior: Posterior, name: str, rng: np.random.Generator) -> Spec:
    """The likelihood has the other parameters integrated out, which makes it the posterior under a flat prior."""
    prior, draws = posterior.proposal.target.priors[name], posterior.draws[name]
    low, high = _body(np.quantile(draws, [0.002, 0.25, 0.75, 0.998]))
    reach = (high - low) / 2
    window = Span(low - reach, high + reach) & prior.allowed & Span(*prior.distribution.domain)
    values = np.linspace(window.low, window.high, 2 * _POINTS + 1)[1::2]
    curves = {"Prior": np.exp(prior.log_density(values))}
    try:
        if flat := with_priors(posterior, {name: replace(prior, distribution=Uniform(window.low, window.high))}, rng):
            curves["Likelihood"] = _smoothed(flat[name], window)
    except InputError:
        pass  # The window is too narrow for the numbers to resolve, so the chart goes without the likelihood.
    curves["Posterior"] = _smoothed(draws, window)
    top = 2 * curves["Posterior"].max()
    points = pd.concat(pd.DataFrame({"value": values, "density": y, "curve": label}) for label, y in curves.items())
    title = f"Belief about {posterior.called(name)}"
    return densities_chart(
        points[points["density"] <= top], title=title, axis=posterior.words.get(name, name), height=200
    )


def _body(quantiles: Floats) -> tuple[float, float]:
    """From far quantiles and quartiles, a range in which a heavy tail does not squeeze the rest."""
    low, q1, q3, high = quantiles
    reach = 6 * (q3 - q1) or np.inf
    return max(low, q1 - reach), min(high, q3 + reach)


def _smoothed(draws: Floats, window: Span) -> Floats:
    """A kernel density, which keeps an edge where the draws pile up against one."""
    from scipy.ndimage import gaussian_filter1d

    width = (window.high - window.low) / _POINTS
    places = np.floor((draws.ravel() - window.low) / width)
    counts = np.bincount(places[(places >= 0) & (places < _POINTS)].astype(np.intp), minlength=_POINTS).astype(float)
    held = slice(*np.flatnonzero(counts)[[0, -1]] + [0, 1])
    counts[held] = gaussian_filter1d(counts[held], 0.3 + 0.16 * np.ptp(np.quantile(places, [0.25, 0.75])))
    return np.asarray(counts / (draws.size * width))


def prediction_chart(prediction: Prediction, confidence: float, axis: str) -> Spec:
    limits = prediction.limits(confidence)
    low, high = _body(prediction.quantile([0.001, 0.25, 0.75, 0.999]))

    def between(start: float, end: float) -> pd.DataFrame:
        values = np.linspace(start, end, _POINTS) if np.isfinite(end - start) else np.empty(0)
        values = np.unique(np.round(values)) if prediction.discrete else values
        return pd.DataFrame({"value": values, "density": prediction.density(values)})

    with np.errstate(all="ignore"):
        whole = between(min(low, limits["lower"]), max(high, limits["upper"]))
        middle = between(limits["lower"], limits["upper"])
    return shaded_chart(whole, middle, confidence, discrete=prediction.discrete, title="What to expect next", axis=axis)


def check_chart(observations: Observations, prior: Family | None, posterior: Family, confidence: float) -> Spec:
    """The data's cumulative distribution, over the bands that the priors and the posterior give it."""
    _, observed, levels = plotting_points(observations.sample)
    if posterior.discrete:  # A count's cumulative probability includes all of its ties.
        levels = levels[np.searchsorted(observed, observed, side="right") - 1] + 0.5 / observations.sample.n
    dots = pd.DataFrame({"value": observed, "share": levels, "part": "Data"}).drop_duplicates()
    with np.errstate(all="ignore"):
        usual = _body(np.median(posterior.quantile([0.005, 0.25, 0.75, 0.995]), axis=0))
    values = np.linspace(min(usual[0], observations.recorded[0]), max(usual[1], observations.recorded[-1]), _POINTS)
    values = np.unique(np.round(values)) if posterior.discrete else values
    level = f"{confidence * 100:g}%"
    bands = [(f"Priors, {level}", prior, MUTED, 0.18)] if prior else []
    bands.append((f"Posterior, {level}", posterior, ACCENT, 0.4))
    looks = {part: tint for part, _, tint, _ in bands} | ({"Data": PALETTE[1]} if len(dots) else {})
    x, colour = number("value", observations.name, scale=UNPADDED), by_part(looks)
    layers = []
    for part, member, _, opacity in bands:
        if (shares := member.cdf(values)[np.ravel(member.valid())]).size:
            lower, upper = np.quantile(shares, [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)
            band = pd.DataFrame({"value": values, "share": lower, "upper": upper, "part": part})
            mark = {"type": "area", "opacity": opacity, "interpolate": "step-after" if member.discrete else "linear"}
            y, y2 = share("share", "Share at or below"), share("upper", "Up to")
            layers.append(layer(mark, data=band, x=x, y=y, y2=y2, color=colour))
    points = {"type": "point", "filled": True, "size": 24, "opacity": 0.9}
    layers.append(layer(points, data=few(dots), x=x, y=share("share", "Share at or below"), color=colour))
    return chart("The data beside the model", *layers)
