"""Where one item stands after the measurements taken so far."""

from collections.abc import Mapping

import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.columns import level_text
from samplestats.core.kinds import LevelValue
from samplestats.core.result import Result
from samplestats.quality.classifier.trained import UNDECIDED, Trained
from samplestats.quality.plans.wording import counted

_LABELS = {
    "log_ratio": "Evidence so far",
    "coefficient": "Evidence added",
    "column": "Feature",
    "next_column": "Measure next",
    "n": "Features used",
}


def classify_item(classifier: Trained, observation: Mapping[str, LevelValue | None]) -> Result:
    steps, named = classifier.classify(observation)
    names, taken = [feature.name for feature in classifier.features], counted(len(steps), "feature")
    log_ratio = float(steps["coefficient"].sum())
    following = names[len(steps)] if named == UNDECIDED and len(steps) < len(names) else None
    if named != UNDECIDED:
        decision = classifier.classes[named]
        summary = f"This item is classed as {level_text(decision)}, from {taken} of {len(names)}."
    elif following:
        decision, summary = "continue", f"No class is named after {taken}. Measure {following} next."
    else:
        leaning = level_text(classifier.classes[log_ratio > 0])
        decision, summary = "undecided", f"This item is undecided after {taken}, though it leans towards {leaning}."
    return Result(
        summary=summary,
        values={"decision": decision, "n": len(steps), "log_ratio": log_ratio, "next_column": following},
        tables={"steps": steps},
        headline=["decision", "n"],
        labels=_LABELS,
        draw=lambda: {"steps": _steps_chart(steps, classifier)},
    )


def _steps_chart(steps: pd.DataFrame, classifier: Trained) -> Spec:
    path = pd.DataFrame(
        {"step": range(len(steps) + 1), "column": ["", *steps["column"]], "log_ratio": [0, *steps["log_ratio"]]}
    )
    names = [f"Names {level_text(name)}" for name in classifier.classes]
    edges = pd.DataFrame({"log_ratio": [classifier.lower, classifier.upper], "line": names})
    total = len(classifier.features)
    x = charts.number(
        "step", "Features used", scale={"domain": [0, total]}, axis={"format": "d", "tickCount": min(total, 6)}
    )
    y = charts.number("log_ratio", "Evidence so far", scale={"padding": 12})
    color = charts.category("line", "Line", scale={"domain": ["This item", *names]}, legend={"title": None})
    return charts.chart(
        "How the evidence built up",
        charts.layer({"type": "rule", "strokeWidth": 2, "strokeDash": [6, 3]}, data=edges, y=y, color=color),
        charts.layer(
            {"type": "line", "point": True},
            data=path.assign(line="This item"),
            x=x,
            y=y,
            color=color,
            tips=[charts.category("column", "Feature")],
        ),
    )
