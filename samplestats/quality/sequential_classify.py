"""Wald's test used to tell two classes apart, one feature at a time."""

from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.columns import level_text
from samplestats.core.display import figure, percent
from samplestats.core.kinds import Choice, Column, Kind, Level, LevelValue, Mapping, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.classifier.training import UNDECIDED, Classifier
from samplestats.quality.plans.requirement import check_risks
from samplestats.quality.plans.wording import counted

_LABELS = {
    "log_ratio": "Evidence so far",
    "coefficient": "Evidence added",
    "column": "Feature",
    "next_column": "Measure next",
    "lower": "Evidence that names the first class",
    "upper": "Evidence that names the second class",
    "n_correct": "Training rows right",
    "n_wrong": "Training rows wrong",
    "n_undecided": "Training rows undecided",
    "mean_steps": "Average features used",
    "errors": "Error rates, cross-validated",
    "nominal": "Error allowed",
    "wrong": "Named wrongly",
    "undecided": "Left undecided",
    "errors.n": "Rows",
}


def _castings() -> pd.DataFrame:
    rng = np.random.default_rng(7)
    porous = rng.random(200) < 0.4
    return pd.DataFrame(
        {
            "state": np.where(porous, "porous", "sound"),
            "mass_g": rng.normal(840 - 7 * porous, 5).round(1),
            "ring_hz": rng.normal(2200 - 60 * porous, 30).round(),
            "surface": np.where(rng.random(200) < 0.15 + 0.55 * porous, "pitted", "smooth"),
        }
    )


@method(
    title="Sequential classifier",
    question="Which of two classes is this, from as few measurements as possible?",
    example=Example(
        {"columns": ["mass_g", "ring_hz", "surface"], "by": "state", "classes": ["sound", "porous"]}, _castings
    ),
)
def sequential_classify(
    *,
    data: pd.DataFrame,
    columns: Annotated[list[str], Column("Features", "Measurements or categories, in the order they are taken.")],
    by: Annotated[str, Column("Class", "The known class of each row.")],
    classes: Annotated[
        list[LevelValue] | None, Level("The two classes", "Needed if there are more than two.", of="by")
    ] = None,
    alpha: Annotated[
        float,
        Number(
            "Error allowed, first class",
            "The chance of taking the first class for the second.",
            above=0,
            below=1,
            percent=True,
        ),
    ] = 0.05,
    beta: Annotated[
        float,
        Number(
            "Error allowed, second class",
            "The chance of taking the second class for the first.",
            above=0,
            below=1,
            percent=True,
        ),
    ] = 0.10,
    order: Annotated[
        str,
        Choice(
            "Order of the features",
            "Starting with the most telling feature usually decides sooner.",
            options={"given": "As given", "separation": "Most telling first"},
        ),
    ] = "given",
    observation: Annotated[
        dict[str, LevelValue | None] | None,
        Mapping("Item to classify", "What has been measured on it so far.", key=Column("Feature"), value=Kind("Value")),
    ] = None,
) -> Result:
    """Weigh one feature after another until the evidence names one of two classes, or the features run out.

    Use it when each measurement costs time or money. Give an `observation` to classify one item; with only its first
    features, the result says which to measure next. Without one, every training row is classified.

    Method: features are independent within a class. Numbers are normal, and categories take their shares with one
    added to each count. Each adds its log likelihood ratio, and Wald's thresholds decide. Separation is the
    Bhattacharyya distance. Error rates come from ten-fold cross-validation, which also redoes the ordering.

    Returns: `lower`, `upper`, tables `features` and `errors`. With an observation: `decision` (a class, undecided or
    continue), `n`, `log_ratio`, `next_column` and table `steps`. Without: `n_correct`, `n_wrong`, `n_undecided` and
    `mean_steps`.

    Reference: Wald (1947), Sequential Analysis; Fu (1968), Sequential Methods in Pattern Recognition and
    Machine Learning.
    """
    check_risks(alpha, beta)
    classifier = Classifier.train(data, columns, by, classes, alpha, beta, best_first=order == "separation")
    errors = classifier.cross_validate().assign(nominal=[alpha, beta])
    found = _training_rows(classifier, errors) if observation is None else _one_item(classifier, observation)
    notes = [
        f"On rows it was not trained on, it names {percent(wrong)} of {level_text(name)} wrongly, "
        f"above the {figure(nominal * 100)}% allowed."
        for name, wrong, nominal in zip(errors["class"], errors["wrong"], errors["nominal"], strict=True)
        if wrong > nominal
    ]
    features = pd.DataFrame(classifier.separations().items(), columns=["column", "separation"])
    return Result(
        summary=found.summary,
        values={
            **found.values,
            "lower": classifier.lower,
            "upper": classifier.upper,
            "n_dropped": classifier.n_dropped,
        },
        tables={**found.tables, "errors": errors, "features": features},
        notes=[*notes, "Features count as independent evidence, so closely related ones make it too sure of itself."],
        headline=found.headline,
        labels={**_LABELS, **found.labels},
        percent=["errors.wrong", "errors.undecided", "errors.nominal"],
        draw=lambda: {**found.charts, "features": _features_chart(features)},
    )


def _training_rows(classifier: Classifier, errors: pd.DataFrame) -> Result:
    named, steps = classifier.classify_training_rows()
    n, correct, undecided = len(named), int((named == classifier.second).sum()), int((named == UNDECIDED).sum())
    wrong, left = (percent(float(np.average(errors[name], weights=errors["n"]))) for name in ("wrong", "undecided"))
    return Result(
        summary=f"Tried on rows it was not trained on, the classifier names the wrong class for {wrong} and leaves "
        f"{left} undecided. It uses {figure(steps.mean(), 3)} of "
        f"{counted(len(classifier.features), 'feature')} on average.",
        values={
            "n_correct": correct,
            "n_wrong": n - correct - undecided,
            "n_undecided": undecided,
            "mean_steps": steps.mean(),
            "n": n,
        },
        headline=["n_correct", "n_wrong", "n_undecided", "mean_steps"],
    )


def _one_item(classifier: Classifier, observation: dict[str, LevelValue | None]) -> Result:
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
        labels={"n": "Features used"},
        draw=lambda: {"steps": _steps_chart(steps, classifier)},
    )


def _steps_chart(steps: pd.DataFrame, classifier: Classifier) -> Spec:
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


def _features_chart(features: pd.DataFrame) -> Spec:
    shown = features.nlargest(25, "separation")
    bars = charts.layer("bar", x=charts.number("separation", "Separation"), y=charts.category("column", "Feature"))
    return charts.chart("The most telling features", bars, data=shown, height=60 + 24 * len(shown))
