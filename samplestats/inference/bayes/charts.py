"""Pictures of what was believed, what the data say, and what comes next."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from samplestats.core.charts import ACCENT, MUTED, PALETTE, Spec, category, chart, layer, number, share
from samplestats.distributions.family import Family
from samplestats.distributions.preview import curve
from samplestats.inference.bayes.beliefs import figures_of

_COLOURS = {"Prior": MUTED, "Likelihood": PALETTE[1], "Posterior": ACCENT}
_DASHES = {"Prior": [6, 4], "Likelihood": [2, 2], "Posterior": [1, 0]}
_MOST_LABELS = 20


def learning_chart(curves: Mapping[str, Family], *, axis: str, is_share: bool) -> Spec:
    """The densities named Prior, Likelihood and Posterior. A vague prior is cut off, so that the rest shows."""
    informed = np.concatenate([curve(each)["value"] for name, each in curves.items() if name != "Prior"])
    low, high = informed.min(), informed.max()
    prior_low, prior_high = curves["Prior"].quantile([0.005, 0.995])
    low, high = np.clip(prior_low, 2 * low - high, low), np.clip(prior_high, high, 2 * high - low)
    points = pd.concat(_between(each, low, high).assign(curve=name) for name, each in curves.items())
    return densities_chart(points, title="Belief before and after the data", axis=axis, is_share=is_share)


def densities_chart(points: pd.DataFrame, *, title: str, axis: str, is_share: bool = False, height: int = 280) -> Spec:
    """`points` has a `value`, a `density` and the `curve` that they belong to: Prior, Likelihood or Posterior."""
    curves = dict.fromkeys(points["curve"])
    x = (share if is_share else number)("value", axis, scale={"zero": False, "nice": False})
    y = number("density", "Density")
    lines = layer(
        {"type": "line", "strokeWidth": 2},
        x=x,
        y=y,
        color=_by_curve(curves, _COLOURS),
        strokeDash=_by_curve(curves, _DASHES),
        tips=[category("curve", "Curve")],
    )
    fill = layer({"type": "area", "opacity": 0.15}, x=x, y=y) | {
        "transform": [{"filter": {"field": "curve", "equal": "Posterior"}}]
    }
    return chart(title, fill, lines, data=points, height=height)


def shares_chart(curves: Mapping[str, Mapping[str, Family]], confidence: float) -> Spec:
    """For each of the commonest labels, the median and interval of its Prior, Likelihood and Posterior."""
    labels = _commonest(curves["Posterior"])
    rows = [
        {"label": label, "curve": name, **figures_of(shares[label], confidence)}
        for label in labels
        for name, shares in curves.items()
    ]
    place = {
        "y": category("label", "Label"),
        "yOffset": category("curve", "", list(curves)),
        "color": _by_curve(curves, _COLOURS),
    }
    shape = _by_curve(curves, {"Prior": "square", "Likelihood": "diamond", "Posterior": "circle"})
    return chart(
        "Belief before and after the data",
        layer(
            {"type": "rule", "strokeWidth": 2},
            data=None,
            tips=(),
            x=share("lower", "Share"),
            x2=share("upper", "Up to"),
            **place,
        ),
        layer(
            {"type": "point", "filled": True, "size": 70, "opacity": 1},
            data=None,
            tips=[category("curve", "Curve")],
            x=share("median", "Share"),
            shape=shape,
            **place,
        ),
        data=pd.DataFrame(rows),
        height=54 * len(labels),
    )


def range_chart(belief: Family, confidence: float, *, title: str, axis: str) -> Spec:
    """A distribution with its central interval shaded."""
    figures = figures_of(belief, confidence)
    lower, upper = figures["lower"], figures["upper"]
    usual = curve(belief)["value"].to_numpy()
    points = curve(belief, usual.min(initial=lower), usual.max(initial=upper))
    middle = curve(belief, lower, upper)
    return shaded_chart(points, middle, confidence, discrete=belief.discrete, title=title, axis=axis)


def shaded_chart(
    points: pd.DataFrame, middle: pd.DataFrame, confidence: float, *, discrete: bool, title: str, axis: str
) -> Spec:
    """The `value` and `density` of a whole distribution, and of its central interval."""
    parts = [f"Central {confidence * 100:g}%", "Less likely"]
    inside = points["value"].between(middle["value"].min(), middle["value"].max())
    x = number("value", axis, scale={"zero": False, "nice": False, "padding": 14 * discrete})
    colour = category("part", "", scale={"domain": parts, "range": [ACCENT, MUTED]}, legend={"symbolOpacity": 1})
    if discrete:
        bars = layer(
            {"type": "bar", "width": min(max(220 // len(points), 1), 24)},
            x=x | {"axis": {"format": ",d"} | ({"values": points["value"].tolist()} if len(points) < 12 else {})},
            y=share("density", "Probability"),
            color=colour,
        )
        return chart(title, bars, data=points.assign(part=np.where(inside, *parts)))
    y = number("density", "Density", stack=None)
    whole = layer({"type": "area", "opacity": 0.3}, data=points.assign(part=parts[1]), x=x, y=y, color=colour)
    middle = middle.assign(part=parts[0])
    return chart(title, whole, layer({"type": "area", "opacity": 0.6}, data=middle, x=x, y=y, color=colour))


def counts_chart(predictions: Mapping[str, Family], confidence: float, *, axis: str) -> Spec:
    """The expected count of each of the commonest labels, and its interval."""
    rows = [{"label": label, **figures_of(predictions[label], confidence)} for label in _commonest(predictions)]
    y = category("label", "Label")
    return chart(
        f"What to expect next, with {confidence * 100:g}% intervals",
        layer(
            {"type": "rule", "strokeWidth": 2, "color": ACCENT},
            y=y,
            x=number("lower", axis),
            x2=number("upper", "Up to"),
        ),
        layer({"type": "point", "filled": True, "size": 80, "opacity": 1}, y=y, x=number("mean", axis)),
        data=pd.DataFrame(rows),
        height=max(32 * len(rows), 80),
    )


def _between(belief: Family, low: float, high: float) -> pd.DataFrame:
    """Points from `low` to `high`, closer together where the density is, and short of an end where it is infinite."""
    points = pd.concat([curve(belief).iloc[::2], curve(belief, low, high)]).sort_values("value")
    spiked = np.isinf(belief.density(belief.support())) * (high - low) / 200
    return points[points["value"].between(low + spiked[0], high - spiked[1])]


def _by_curve(curves: Mapping[str, object], looks: Mapping[str, object]) -> Spec:
    return category("curve", "", scale={"domain": list(curves), "range": [looks[name] for name in curves]})


def _commonest(beliefs: Mapping[str, Family]) -> list[str]:
    return sorted(beliefs, key=lambda label: -beliefs[label].moments()[0])[:_MOST_LABELS]
