"""A plan's behaviour over lots of every quality, as a table and as charts."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from samplestats.core import charts, progress
from samplestats.core.charts import Spec
from samplestats.quality.plans.evaluation import Evaluation
from samplestats.quality.plans.sampling import Sampling

_CHARTS = {
    "oc": ("Which lots pass", charts.share("p_accept", "Chance of acceptance")),
    "asn": ("How much is inspected", charts.number("asn", "Average items inspected", tip_format=",.1f")),
    "aoq": (
        "What gets through",
        charts.share("aoq", "Outgoing quality", tip_format=".3~%"),
    ),
}


def curve(evaluation: Evaluation, fractions: Sequence[float]) -> pd.DataFrame:
    rows = []
    for done, p in enumerate(fractions):
        progress.report(done / len(fractions), "Working through lots of each quality")
        rows.append({"p": p, **evaluation.at(p)._asdict()})
    return pd.DataFrame(rows)


def telling_fractions(evaluation: Evaluation, sampling: Sampling, include: Iterable[float] = ()) -> list[float]:
    """Qualities from perfect to one that hardly ever passes."""
    worst = 1e5 if sampling.counts_defects else 1.0
    low, high = 1e-8, worst
    for _ in range(10):
        middle = float(np.sqrt(low * high))
        low, high = (middle, high) if evaluation.at(middle).p_accept > 0.005 else (low, middle)
    step = float(f"{high / 40:.1g}")
    fractions = np.minimum(np.arange(np.ceil(high / step) + 1) * step, worst)
    if size := sampling.finite_lot:
        fractions = np.round(fractions * size) / size
    return sorted({*(float(f"{p:.12g}") for p in fractions), *include})


def quality_axis(sampling: Sampling) -> Spec:
    if sampling.counts_defects:
        return charts.number("p", "Defects per item in the lot")
    return charts.share("p", "Defective items in the lot", tip_format=".3~%")


def curve_charts(table: pd.DataFrame, x: Spec, marks: Mapping[str, float] | None = None) -> dict[str, Spec]:
    """The OC, ASN and AOQ curves, as far as the table has them. `marks` names qualities in it to point out."""
    drawn = {}
    for name, (title, y) in _CHARTS.items():
        if y["field"] not in table:
            continue
        layers = [charts.layer({"type": "line", "point": len(table) < 15}, x=x, y=y)]
        if marks:
            marked = pd.DataFrame({"lot": list(marks), "p": list(marks.values())}).merge(table)
            color, shape = (
                charts.category("lot", "Lot", scale={"domain": list(marks), "range": looks}, legend={"title": None})
                for looks in ([charts.GOOD, charts.BAD], ["circle", "square"])
            )
            dot = {"type": "point", "filled": True, "size": 90, "opacity": 1}
            layers.append(charts.layer(dot, data=marked, x=x, y=y, color=color, shape=shape))
        drawn[name] = charts.chart(title, *layers, data=table)
    return drawn


def plan_charts(evaluation: Evaluation, sampling: Sampling, p1: float, p2: float) -> dict[str, Spec]:
    table = curve(evaluation, telling_fractions(evaluation, sampling, (p1, p2)))
    return curve_charts(table, quality_axis(sampling), {"Good lot": p1, "Bad lot": p2})
