from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.arrays import divide
from samplestats.core.charts import Spec
from samplestats.core.columns import Codes, Floats
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Number, Seed
from samplestats.core.progress import stage
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.models.multivariate import drawing, partitions
from samplestats.models.multivariate.points import Columns, Points, Scale, read_points, simulated_customers
from samplestats.models.multivariate.silhouette import MOST_EXACT, SCORED, silhouettes

_MOST_TRIED, _CLEAR, _WEAK = 10, 0.5, 0.25
_LINKAGES = {
    "ward": "What keeps the clusters tight (Ward)",
    "complete": "Their furthest rows (complete)",
    "average": "Their average distance",
    "single": "Their nearest rows (single)",
}
_LABELS = {
    "k": "Clusters",
    "within_ss": "Sum of squares within clusters",
    "total_ss": "Total sum of squares",
    "silhouette": "Separation (silhouette)",
    "centers": "Means of the clusters",
    "candidates": "Numbers of clusters tried",
    "assignments": "Each row's cluster",
}


@method(
    title="Clusters",
    question="Do the rows fall into natural groups?",
    example=Example({"columns": ["visits", "spend", "distance", "discount"], "seed": 1}, simulated_customers),
)
def cluster(
    *,
    data: pd.DataFrame,
    columns: Columns,
    algorithm: Annotated[
        str,
        Choice(
            "How to group",
            "A tree also shows how the groups nest, and takes up to 10,000 rows.",
            options={"kmeans": "Around centres (k-means)", "hierarchical": "As a tree (hierarchical)"},
        ),
    ] = "kmeans",
    k: Annotated[
        int | None, Number("Clusters", "Left out, the best number from 2 to 10 is taken.", at_least=2, at_most=100)
    ] = None,
    scale: Scale = True,
    linkage: Annotated[
        str,
        Choice(
            "Merge clusters by",
            "How the distance between two clusters is measured.",
            options=_LINKAGES,
            advanced=True,
            when={"algorithm": ("hierarchical",)},
        ),
    ] = "ward",
    seed: Seed = None,
) -> Result:
    """Sort the rows into groups that are alike in some measurements, and say how distinct the groups are.

    Clusters are numbered largest first. Without `k`, the number from 2 to 10 with the highest silhouette is taken.

    Method: the best of 25 k-means++ starts (100 up to 1,000 rows, refined by Hartigan's transfers), or agglomeration
    on Euclidean distances for at most 10,000 rows. From 200 to 2,000 rows, the number of clusters is chosen on 25
    starts each, and that number is then searched in full. Past 10,000 rows, the starts run on a weighted sample and the
    best two are finished on all rows, and the silhouette is estimated from 3,000 rows. Where distances tie,
    several trees are equally right, and the order of the rows picks one.

    Returns: values `n`, `n_dropped`, `k`, and on the scale clustered `within_ss`, `total_ss` and `silhouette`; tables
    `clusters`, `centers` (in the columns' own units), `assignments`, `candidates` without `k`, and `merges` for a tree.

    Reference: Rousseeuw (1987), Journal of Computational and Applied Mathematics 20.
    """
    points, rng = read_points(data, columns, scale=scale), np.random.default_rng(seed)
    x = np.ascontiguousarray(points.z.T)
    tree = partitions.merge_tree(x, linkage) if algorithm == "hierarchical" else None
    tried, found = _numbers_to_try(x, k), []
    is_rough = tree is None and len(tried) > 1 and len(x) in partitions.ROUGH_ROWS
    search = partitions.rough_k_means if is_rough else partitions.k_means
    for at, count in enumerate(tried):
        with stage(0.8 * at / len(tried), 0.8 * (at + 1) / len(tried)):
            found.append(search(x, count, rng) if tree is None else partitions.cut(tree, count))
    with stage(0.8, 1):
        scored, widths = silhouettes(x, found, rng)
    best = int(np.mean(widths, axis=1).argmax())
    if is_rough:
        with stage(1, 1):
            found[best] = partitions.best_of(x, [found[best], partitions.k_means(x, tried[best], rng)])
            widths[best] = silhouettes(x, [found[best]], rng)[1][0]
    means = np.mean(widths, axis=1)
    labels, centres = found[best], partitions.centres_of(x, found[best])
    within, total = partitions.within_squares(x, labels), float(points.variances.sum()) * (points.n - 1)
    tables = _tables(points, labels, centres, scored, widths[best])
    if k is None:
        tables["candidates"] = pd.DataFrame({"k": tried, "silhouette": means})
    if tree is not None:
        tables["merges"] = pd.DataFrame({"step": np.arange(1, points.n), "height": tree[:, 2] * points.unit})

    def draw() -> dict[str, Spec]:
        return {
            "map": drawing.cluster_map(points, labels),
            "profiles": drawing.profiles(points, centres, labels),
            **({} if tree is None else {"dendrogram": drawing.dendrogram(tree, len(centres), points.unit)}),
            "fit": drawing.silhouette_plot(labels[scored], widths[best]),
        }

    return Result(
        summary=_summary(points, labels, centres, means[best], 1 - within / total),
        values={
            "n": points.n,
            "n_dropped": points.n_dropped,
            "k": len(centres),
            "within_ss": within * points.unit * points.unit,
            "total_ss": total * points.unit * points.unit,
            "silhouette": means[best],
        },
        tables=tables,
        notes=[*_notes(labels, widths[best], chosen=k is None), *points.notes()],
        draw=draw,
        headline=["k", "silhouette", "n"],
        labels=_LABELS,
        # The centre of a cluster of one is that row.
        row_level=["assignments", "map", *(["centers", "profiles"] if np.bincount(labels).min() == 1 else [])],
    )


def _numbers_to_try(x: Floats, k: int | None) -> list[int]:
    most = min(partitions.distinct_rows(x), len(x) - 1)
    if most < 2:
        raise InputError("columns", "have only two complete rows. Give at least three.")
    if k is not None and k > most:
        raise InputError("k", f"is {k}, too many clusters for so few different rows. Give at most {most}.")
    return list(range(2, min(most, _MOST_TRIED) + 1)) if k is None else [k]


def _tables(points: Points, labels: Codes, centres: Floats, scored: Codes, widths: Floats) -> dict[str, pd.DataFrame]:
    k = len(centres)
    numbered, own = np.arange(1, k + 1), labels[scored]
    separation = divide(np.bincount(own, widths, k).astype(float), np.bincount(own, minlength=k))
    means = {"column": points.columns * k, "mean": (centres * points.steps + points.means).ravel()}
    return {
        "clusters": pd.DataFrame({"cluster": numbered, "n": np.bincount(labels), "silhouette": separation}),
        "centers": pd.DataFrame({"cluster": numbered.repeat(len(points.columns)), **means}),
        "assignments": pd.DataFrame({"row": points.rows + 1, "cluster": labels + 1}),
    }


def _summary(points: Points, labels: Codes, centres: Floats, silhouette: float, explained: float) -> str:
    how = "well separated" if silhouette > _CLEAR else "overlapping" if silhouette > _WEAK else "barely distinct"
    at = int(divide(centres[0] ** 2, points.variances, 0).argmax())
    mean, gap = points.means[at], centres[0, at] * points.steps[at]
    return (
        f"The rows fall into {len(centres)} {how} clusters, which account for {percent(explained, 0)} of the "
        f"variation. The largest has {percent(float(np.mean(labels == 0)), 0)} of the rows and stands out most in "
        f"{points.columns[at]}: {figure(mean + gap, 3, beside=gap)} against {figure(mean, 3, beside=gap)} overall."
    )


def _notes(labels: Codes, widths: Floats, *, chosen: bool) -> list[str]:
    notes, sizes = [], np.bincount(labels)
    if widths.mean() <= _CLEAR:
        notes.append(
            f"The separation is {widths.mean():.2f} out of 1. Any data can be cut into clusters, and below about "
            f"{_CLEAR} these may be slices of one cloud and not natural groups."
        )
    if chosen and len(sizes) == _MOST_TRIED:
        notes.append(f"No more than {_MOST_TRIED} clusters were tried. Ask for a larger number to compare.")
    if sizes[-1] <= 2 and sizes[0] >= 10:
        notes.append("A cluster has only one or two rows, which may be outliers. Check them.")
    if len(labels) > MOST_EXACT:
        margin = figure(1.96 * widths.std() / np.sqrt(SCORED), 1)
        notes.append(f"The separation is estimated from {SCORED:,} rows drawn at random, to within about {margin}.")
    return notes
