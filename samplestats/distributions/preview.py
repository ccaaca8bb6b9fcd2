"""A picture of a distribution, so that a prior can be seen before it is used."""

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.wording import listed
from samplestats.distributions.family import Family, Parametric
from samplestats.distributions.joint import Dirichlet, Joint
from samplestats.distributions.notation import parse

_POINTS = 200
_MOST_CURVES = len(charts.PALETTE)


def curve(distribution: Family, low: float | None = None, high: float | None = None) -> pd.DataFrame:
    """The columns `value` and `density`, from `low` to `high` or over the range that holds nearly all values."""
    far_low, q1, q3, far_high = distribution.quantile([0.001, 0.25, 0.75, 0.999])
    # A heavy tail would otherwise squeeze the body into one pixel.
    reach = max(6 * (q3 - q1), 10 * distribution.discrete)
    low = max(far_low, q1 - reach) if low is None else low
    high = min(far_high, q3 + reach) if high is None else high
    if not np.isfinite([low, high]).all():
        return pd.DataFrame({"value": [], "density": []})
    values = np.linspace(low, high, _POINTS)
    if distribution.discrete:
        values = np.unique(np.round(values))
    density = distribution.density(values)
    return pd.DataFrame({"value": values, "density": density})[np.isfinite(density)]


def in_words(distribution: Parametric, *, digits: int) -> str:
    """Such as "Gamma with shape 2 and rate 0.5"."""
    labels = {name: kind.label.lower() for name, kind in distribution.parameters().items()}
    parts = [f"{labels.get(name, name)} {figure(value, digits)}" for name, value in distribution.values().items()]
    return f"{distribution.label} with {listed(parts, len(parts))}"


def preview(notation: str, parameter: str = "distribution") -> Spec:
    """A density chart: of each share for a Dirichlet, and of the mean for a normal-inverse-gamma."""
    distribution = parse(notation, parameter)
    if isinstance(distribution, Dirichlet):
        return _shares(distribution)
    axis = "Mean" if isinstance(distribution, Joint) else "Value"
    shown = distribution.marginals()["mean"] if isinstance(distribution, Joint) else distribution
    assert isinstance(shown, Family)
    if (points := curve(shown)).empty:
        raise InputError(parameter, "is too narrow or too wide to draw.")
    x = charts.number("value", axis, scale={"zero": False, "nice": False, "padding": 14 * shown.discrete})
    if shown.discrete:
        width = min(max(240 // len(points), 1), 24)
        marks = charts.layer({"type": "bar", "width": width}, x=x, y=charts.share("density", "Probability"))
    else:
        area = {"type": "area", "line": {"color": charts.ACCENT}, "fillOpacity": 0.2}
        marks = charts.layer(area, x=x, y=charts.number("density", "Density"))
    return charts.chart(in_words(distribution, digits=4), marks, data=points, height=180)


def _shares(prior: Dirichlet) -> Spec:
    shares = list(prior.marginals().items())[:_MOST_CURVES]
    lines = charts.layer(
        "line",
        x=charts.share("value", "Share"),
        y=charts.number("density", "Density"),
        color=charts.category("label", "Label"),
    )
    title = "Each label's share" if len(shares) == len(prior.weights) else f"The first {len(shares)} labels' shares"
    points = pd.concat([curve(share).assign(label=label) for label, share in shares])
    return charts.chart(title, lines, data=points, height=180)
