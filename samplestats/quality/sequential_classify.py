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
from samplestats.quality.classifier.one_item import classify_item
from samplestats.quality.classifier.trained import UNDECIDED
from samplestats.quality.classifier.training import Classifier
from samplestats.quality.plans.requirement import check_risks
from samplestats.quality.plans.wording import counted

_LABELS = {
    "column": "Feature",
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
    by: Annotated[str, Column("Class", "The known class of each row.", holds="categories")],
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
    trained = classifier.trained
    errors = classifier.cross_validate().assign(nominal=[alpha, beta])
    found = _training_rows(classifier, errors) if observation is None else classify_item(trained, observation)
    notes = [
        f"On rows it was not trained on, it names {percent(wrong)} of {level_text(name)} wrongly, "
        f"above the {figure(nominal * 100)}% allowed."
        for name, wrong, nominal in zip(errors["class"], errors["wrong"], errors["nominal"], strict=True)
        if wrong > nominal
    ]
    features = pd.DataFrame(
        [(each.name, each.separation) for each in trained.features], columns=["column", "separation"]
    )
    return Result(
        summary=found.summary,
        values={
            **found.values,
            "lower": trained.lower,
            "upper": trained.upper,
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


def _features_chart(features: pd.DataFrame) -> Spec:
    shown = features.nlargest(25, "separation")
    bars = charts.layer("bar", x=charts.number("separation", "Separation"), y=charts.category("column", "Feature"))
    return charts.chart("The most telling features", bars, data=shown, height=60 + 24 * len(shown))
