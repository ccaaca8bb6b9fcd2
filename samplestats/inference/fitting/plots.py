"""The charts by which a fit is checked: densities over the histogram, a Q-Q plot and likelihood curves."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from samplestats.core import charts
from samplestats.core.arrays import evenly
from samplestats.core.charts import Spec
from samplestats.core.columns import Floats
from samplestats.core.histograms import round_edges
from samplestats.distributions.family import Family
from samplestats.distributions.preview import curve
from samplestats.inference.description.marks import UNPADDED
from samplestats.inference.fitting import empirical, search
from samplestats.inference.fitting.comparison import Comparison
from samplestats.inference.fitting.coordinates import endless, moved
from samplestats.inference.fitting.fitted import Fitted
from samplestats.inference.fitting.rounding import Rounding
from samplestats.inference.fitting.sample import Sample

SHOWN = 3
_MOST_BARS = 40
_MOST_DOTS = 300
_MOST_FOR_CURVES = 6000


def draw(comparison: Comparison, confidence: float) -> dict[str, Spec]:
    members = [each.fitted.member for each in comparison.candidates[:SHOWN]]
    drawn = {"density": _density(comparison, members), "qq": _qq(comparison, members)}
    best = comparison.best.fitted
    for name in best.model.inner:
        drawn[f"likelihood_{name}"] = _likelihood(best, name, confidence)
    return {name: spec for name, spec in drawn.items() if spec}


def _family(members: list[Family]) -> Spec:
    # Colours and dashes share one legend only if their order is given as a domain.
    legend = {"title": None, "symbolOpacity": 1}
    return charts.category("family", "Distribution", scale={"domain": [each.label for each in members]}, legend=legend)


def _density(comparison: Comparison, members: list[Family]) -> Spec:
    observations = comparison.observations
    sample = observations.sample
    x = charts.number("value", observations.name, scale=UNPADDED)
    y = charts.number("density", "Density", axis={"format": "~g"})
    if sample.censored:
        # Censored values have no bar to stand in, and the exact ones alone would give a false picture.
        title, layers = "Fitted distributions", []
        low, high = curve(members[0])["value"].agg(["min", "max"])
        top = math.inf
    else:
        edges = _edges(sample, Rounding(1, 0) if members[0].discrete else comparison.rounding)
        heights = np.histogram(sample.values[0], edges, weights=sample.shares)[0] / np.diff(edges)
        bars = pd.DataFrame({"value": edges[:-1], "end": edges[1:], "density": heights})
        mark = {"type": "rect", "color": charts.MUTED, "opacity": 0.35}
        layers = [charts.layer(mark, data=bars, x=x, x2=charts.number("end", "Up to"), y=y, y2={"datum": 0})]
        low, high, top = edges[0], edges[-1], 1.6 * heights.max()
        beyond = round(sample.counts[(sample.values[0] < low) | (sample.values[0] > high)].sum())
        title = f"Data and fits, without {beyond:,} far value{'s' * (beyond > 1)}" if beyond else "Data and fits"
    lines = pd.concat(
        curve(member, max(low, member.support()[0]), min(high, member.support()[1])).assign(family=member.label)
        for member in members
    )
    family = _family(members)
    line = charts.layer("line", data=lines[lines["density"] <= top], x=x, y=y, color=family, strokeDash=family)
    return charts.chart(title, *layers, line)


def _edges(sample: Sample, rounding: Rounding | None) -> Floats:
    """Bars over the body of the data. With rounded data each holds as many possible values as the next."""
    low, q1, q3, high = (sample.values[0, sample.column_at(level)].item() for level in (0, 0.25, 0.75, 2))
    reach = 8 * max(q3 - q1, rounding.step if rounding else 0) or math.inf
    body = sample.values[(sample.values >= q1 - reach) & (sample.values <= q3 + reach)]
    low, high = body[0], body[-1]
    bars = min(max(math.isqrt(sample.n), 5), _MOST_BARS)
    if rounding is None:
        return round_edges(low, high, bars)
    steps = round((high - low) / rounding.step) + 1
    each = math.ceil(steps / max(bars, 15))
    # Bars start at a multiple of their width, so that the first does not give away the smallest value.
    before = round(low / rounding.step) % each
    return np.asarray(low + rounding.step * (each * np.arange(math.ceil((before + steps) / each) + 1) - before - 0.5))


def _qq(comparison: Comparison, members: list[Family]) -> Spec | None:
    _, observed, levels = empirical.plotting_points(comparison.observations.sample)
    if not len(observed):
        return None
    shown = evenly(len(observed), _MOST_DOTS)
    points = pd.concat(
        pd.DataFrame({"fitted": member.quantile(levels[shown]), "observed": observed[shown], "family": member.label})
        for member in members
    )
    # On linear axes a few huge values would push all the others into one corner.
    logged = min(observed[0], points["fitted"].min()) > 0 and observed[-1] > 30 * np.median(observed)
    scale, axis = ({"type": "log", "nice": False}, {"format": "~g"}) if logged else ({"zero": False}, {})
    x = charts.number("fitted", "Fitted quantile", scale=scale, axis=axis)
    y = charts.number("observed", comparison.observations.name, scale=scale, axis=axis)
    ends = pd.DataFrame({"fitted": observed[[0, -1]], "observed": observed[[0, -1]]})
    family = _family(members)
    dots = {"type": "point", "filled": True, "size": 28, "opacity": 0.75}
    return charts.chart(
        "Q-Q plot: a good fit follows the line",
        charts.layer({"type": "line", "color": charts.MUTED, "strokeWidth": 1}, data=ends, x=x, y=y),
        charts.layer(dots, data=points.iloc[::-1], x=x, y=y, color=family, shape=family),
    )


def _likelihood(fitted: Fitted, name: str, confidence: float) -> Spec | None:
    """The likelihood of each value of one parameter, with the others at their best for that value."""
    if fitted.axes is None or name in endless(fitted.member) or name not in fitted.standard_errors():
        return None
    model, sample = fitted.model, fitted.model.smooth(fitted.sample)
    if max(map(len, sample.all_counts)) > _MOST_FOR_CURVES:
        return None
    with np.errstate(all="ignore"):
        # To first order the other parameters follow this one along its column of the covariance matrix.
        change = (
            np.ravel(moved(fitted.member, model.inner, 1e-3 * fitted.axes).values()[name])
            - fitted.member.values()[name]
        )
        steps = np.linspace(-4, 4, 41)[:, None] * (change / np.hypot.reduce(change, initial=0) @ fitted.axes)
        members = moved(fitted.member, model.inner, steps)
        if others := [other for other in model.inner if other != name]:
            members = search.descend(search.unlikelihood, members, others, replace(sample, simulated=True))
        relative = np.exp(sample.log_likelihood(members) - sample.log_likelihood(fitted.member))
    points = pd.DataFrame({"value": np.ravel(members.values()[name]), "likelihood": relative})
    points = points[(points["likelihood"] > 0) & (points["likelihood"] < 1.01)]
    points = points[(points["value"] - fitted.member.values()[name]).abs() < 12 * fitted.standard_errors()[name]]
    if len(points) < 5:
        return None
    called = fitted.member.parameters()[name].label.lower()
    y = charts.share("likelihood", "Likelihood, relative to the best")
    x = charts.number("value", f"{fitted.member.label}: {called}", scale=UNPADDED, tip_format=".8~g")
    cutoff = pd.DataFrame({"likelihood": [np.exp(-special.chdtri(1, 1 - confidence) / 2)]})
    return charts.chart(
        f"Likely values of the {called} ({confidence * 100:g}% above the dashes)",
        charts.layer({"type": "line", "interpolate": "monotone"}, data=points, x=x, y=y),
        charts.layer({"type": "rule", "color": charts.MUTED, "strokeDash": [4, 4]}, data=cutoff, y=y),
        height=200,
    )
