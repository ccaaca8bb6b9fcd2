import math

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats
from samplestats.core.display import percent
from samplestats.core.errors import InputError
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import listed
from samplestats.models.multivariate.drawing import biplot, scree
from samplestats.models.multivariate.points import Columns, Points, Scale, read_points, simulated_customers

_MOST_SCORES, _ENOUGH, _ROWS_A_COLUMN = 1_000_000, 0.8, 5


@method(
    title="Principal components",
    question="Can a few scores stand for many columns?",
    example=Example({"columns": ["visits", "spend", "distance", "discount"]}, simulated_customers),
)
def pca(*, data: pd.DataFrame, columns: Columns, scale: Scale = True) -> Result:
    """Find the few combinations of the columns that hold most of their variation.

    Use it to see which measurements move together, or to place each row on a map. It takes up to 1,000 columns.
    Scores are given for as many components as fit in a million entries, and always for two.

    Method: eigenvectors of the correlation matrix, or of the covariance matrix without scaling, both with n - 1;
    a singular value decomposition where that is ill-conditioned. Loadings have unit length, and the largest is
    positive. The 95% interval for the first component's share is a large-sample one, by the delta method.

    Returns: values `n`, `n_dropped`, `n_components` (how many hold 80% of the variation) and `proportion` (the first
    one's share); tables `components`, `loadings` and `scores`.

    Reference: Jolliffe (2002), Principal Component Analysis, 2nd edition.
    """
    if len(columns) < 2:
        raise InputError("columns", "has only one column. Give at least two.")
    points = read_points(data, columns, scale=scale)
    variances, axes = points.principal_axes()
    shares, numbered = variances / variances.sum(), np.arange(1, len(axes) + 1, dtype=np.int32)
    scores = axes[: max(_MOST_SCORES // points.n, 2)] @ points.z
    with np.errstate(over="ignore"):
        sizes = {"variance": variances * points.unit * points.unit, "proportion": shares, "cumulative": shares.cumsum()}
    components = pd.DataFrame({"component": numbered, **sizes})
    loadings = {"component": numbered.repeat(len(columns)), "column": columns * len(axes), "loading": axes.ravel()}
    rows = points.rows.astype(np.int32) + 1
    scored = {"component": numbered[: len(scores)].repeat(points.n), "row": np.tile(rows, len(scores))}
    needed = int(np.searchsorted(shares.cumsum(), _ENOUGH - 1e-12)) + 1
    # North's rule: variances within their sampling error of each other have no directions of their own.
    distinct = variances[0] - variances[1] > 2 * variances[0] * math.sqrt(2 / points.n)
    limits = _first_share_limits(points, axes[0], scores[0], shares[0], scale=scale) if distinct else ""
    notes = _notes(points, scores, len(axes), distinct=distinct)
    scores *= points.unit
    return Result(
        summary=_summary(columns, axes[0], shares, needed, limits),
        values={"n": points.n, "n_dropped": points.n_dropped, "n_components": needed, "proportion": shares[0]},
        tables={
            "components": components,
            "loadings": pd.DataFrame(loadings),
            "scores": pd.DataFrame({**scored, "score": scores.ravel()}, copy=False),
        },
        notes=[*notes, *points.notes()],
        draw=lambda: {"scree": scree(components), "biplot": biplot(points, variances, axes)},
        headline=["proportion", "n_components", "n"],
        labels={
            "n_components": "Components that hold 80%",
            "proportion": "Held by the first component",
            "components.proportion": "Share of the variation",
            "cumulative": "Running total",
        },
        percent=["proportion", "components.proportion", "components.cumulative"],
        row_level=["scores", "biplot"],
    )


def _first_share_limits(points: Points, axis: Floats, scores: Floats, share: float, *, scale: bool) -> str:
    """From each row's influence on the share, on the logit scale. Scaling lets a row move the columns' weights too."""
    if share > 1 - 1e-9:
        return ""
    total = points.variances.sum()
    weights = share * total * axis**2 if scale else np.full(len(axis), share)
    influence = (scores**2 - np.einsum("i,ij,ij->j", weights, points.z, points.z)) / total
    factor = math.exp(min(1.96 * influence.std(ddof=1) / math.sqrt(points.n) / (share * (1 - share)), 50))
    lower, upper = (share / (share + (1 - share) * odds) for odds in (factor, 1 / factor))
    return f" (95% interval {percent(lower, 0)} to {percent(upper, 0)})"


def _summary(columns: list[str], axis: Floats, shares: Floats, needed: int, limits: str) -> str:
    leading = [at for at in np.argsort(-np.abs(axis))[:4] if abs(axis[at]) > axis.max() / 2]
    rises, falls = (listed([columns[at] for at in leading if axis[at] * side > 0]) for side in (1, -1))
    first = f"holds {percent(shares[0], 0)}{limits}"
    meaning = f"rises with {rises}{f', and falls with {falls}' if falls else ''}"
    if needed == 1:
        return f"One score {first} of the variation in {len(columns)} columns. It {meaning}."
    return (
        f"Together, {needed} scores hold {percent(shares[:needed].sum(), 0)} of the variation in "
        f"{len(columns)} columns. The first {first}: it {meaning}."
    )


def _notes(points: Points, scores: Floats, components: int, *, distinct: bool) -> list[str]:
    notes, squares = [], scores[0] ** 2
    if not distinct:
        notes.append("The first two components are close in size, so another sample could swap or mix them.")
    if points.n < _ROWS_A_COLUMN * len(points.columns):
        notes.append(f"There are fewer than {_ROWS_A_COLUMN} rows for each column, so the loadings are unsteady.")
    if (pull := squares.max() / squares.sum()) > max(0.2, 14 / points.n):
        row = points.rows[squares.argmax()] + 1
        notes.append(f"Row {row} is an outlier that makes up {percent(pull, 0)} of the first component. Check it.")
    if len(scores) < components:
        notes.append(f"With so many rows, scores are given for the first {len(scores)} components only.")
    return notes
