"""Group comparisons, tables, survival, components, clusters, chains and plans beside library calls that do the same.

Both sides start from one data frame. Our time also covers the group summaries, effect sizes and checks of assumptions.
"""

import argparse
import math
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy import stats
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import SurvfuncRight, survdiff
from statsmodels.stats.contingency_tables import StratifiedTable

import samplestats
from benchmarks.timing import Comparison, in_turns, print_table

COLUMNS = list("abcde")
SHUFFLES, MOST_IN_A_TREE = 999, 5_000

Race = tuple[str, Callable[[], float], str, Callable[[], float]]
"""The work, our call, the peer's name and its call. Both calls return one figure, on which they must agree."""


def simulated(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    row, kind = np.arange(rows), rng.integers(5, size=rows)
    x = rng.normal(size=(rows, 5)) + 4 * np.eye(5)[kind]
    life, seen = rng.exponential(300 * np.exp(-x[:, 0] / 10)), rng.uniform(0, 900, rows)
    return pd.DataFrame(x, columns=COLUMNS).assign(
        two=np.array(["new", "old"])[row % 2],
        five=np.array(list("vwxyz"))[kind],
        passed=np.where(rng.random(rows) < 0.4, "yes", "no"),
        pair=row // 2,
        member=row // 10,
        wave=row % 10,
        days=np.minimum(life, seen).round(),
        ended=(life < seen).astype(int),
    )


def comparisons(data: pd.DataFrame) -> Iterator[Race]:
    def ours(by: str, test: str, figure: str = "p_value", **more: object) -> Callable[[], float]:
        return lambda: samplestats.compare_groups(data=data, column="a", by=by, test=test, **more).values[figure]

    def split(by: str) -> list[np.ndarray]:
        return [values.to_numpy() for _, values in data.groupby(by)["a"]]

    def matched() -> np.ndarray:
        return data.pivot(index="pair", columns="two", values="a").dropna().to_numpy().T

    def shuffled() -> float:
        test = stats.permutation_test(
            split("two"), lambda x, y, axis: y.mean(axis) - x.mean(axis), n_resamples=SHUFFLES, batch=20
        )
        return test.statistic

    def tukey() -> float:
        pairs = samplestats.compare_groups(data=data, column="a", by="five", test="student", pairwise="tukey")
        return pairs.tables["pairwise"]["lower"][0]

    def welch() -> float:
        return stats.ttest_ind(*split("two"), equal_var=False).pvalue

    def alone() -> float:
        return samplestats.compare_groups(data=data[["a", "two"]], column="a", by="two").values["p_value"]

    yield "Welch's t, given only its two columns", alone, "SciPy", welch
    yield "Welch's t", ours("two", "welch"), "SciPy", welch
    yield (
        "Welch's F",
        ours("five", "welch", "statistic"),
        "SciPy",
        lambda: stats.f_oneway(*split("five"), equal_var=False)[0],
    )
    yield "Paired t", ours("two", "paired", subject="pair"), "SciPy", lambda: stats.ttest_rel(*matched()).pvalue
    yield "Mann-Whitney", ours("two", "mann_whitney"), "SciPy, no shift", lambda: stats.mannwhitneyu(*split("two"))[1]
    signed_rank = ours("two", "wilcoxon", subject="pair")
    yield "Signed rank", signed_rank, "SciPy, no shift", lambda: stats.wilcoxon(*matched(), correction=True).pvalue
    yield (
        "Kruskal-Wallis",
        ours("five", "kruskal_wallis", "statistic"),
        "SciPy",
        lambda: stats.kruskal(*split("five"))[0],
    )
    yield "Tukey, 5 groups", tukey, "SciPy", lambda: stats.tukey_hsd(*split("five")).confidence_interval().low[1, 0]
    yield f"{SHUFFLES} permutations", ours("two", "permutation", "estimate", resamples=SHUFFLES), "SciPy", shuffled


def tables(data: pd.DataFrame) -> Iterator[Race]:
    def stratified() -> float:
        counts = pd.crosstab([data["five"], data["two"]], data["passed"]).to_numpy().reshape(-1, 2, 2)
        return StratifiedTable(list(counts)).oddsratio_pooled

    def moves() -> float:
        ordered = data.sort_values(["member", "wave"])
        following = ordered.groupby("member")[["wave", "five"]].shift(-1)
        after = following["five"].where(following["wave"] == ordered["wave"] + 1)
        return pd.crosstab(ordered["five"], after, normalize="index").iloc[0, 0]

    def chain() -> float:
        result = samplestats.markov_chain(data=data, subject="member", wave="wave", column="five")
        return result.tables["transitions"]["probability"][0]

    yield (
        "Chi-square",
        lambda: samplestats.contingency(data=data, column="passed", by="five").values["statistic"],
        "pandas and SciPy",
        lambda: stats.chi2_contingency(pd.crosstab(data["five"], data["passed"])).statistic,
    )
    yield (
        "Mantel-Haenszel",
        lambda: samplestats.contingency(data=data, column="passed", by="two", strata="five").values["mh_odds_ratio"],
        "pandas and statsmodels",
        stratified,
    )
    yield "Markov chain", chain, "pandas", moves


def lifetimes(data: pd.DataFrame) -> Iterator[Race]:
    def curves() -> float:
        for _, group in data.groupby("two"):
            SurvfuncRight(group["days"], group["ended"])
        return survdiff(data["days"], data["ended"], pd.factorize(data["two"])[0])[0]

    def ours(figure: str, **model: str) -> Callable[[], float]:
        return lambda: samplestats.survival(data=data, time="days", event="ended", **model).values[figure]

    yield "Kaplan-Meier and log-rank", ours("statistic", by="two"), "statsmodels", curves
    yield (
        "Cox, 5 terms",
        ours("log_likelihood", formula=f"~ {' + '.join(COLUMNS)}"),
        "statsmodels",
        lambda: PHReg(data["days"], data[COLUMNS], data["ended"], ties="efron").fit().llf,
    )


def points(data: pd.DataFrame) -> Iterator[Race]:
    few = data.head(MOST_IN_A_TREE)

    def components() -> float:
        model = PCA()
        model.fit_transform(scale(data[COLUMNS]))
        return model.explained_variance_ratio_[0]

    def k_means() -> float:
        return KMeans(5, n_init=25, random_state=1).fit(scale(data[COLUMNS])).inertia_ * (1 - 1 / len(data))

    def tree() -> float:
        x = scale(few[COLUMNS])
        return silhouette_score(x, hierarchy.fcluster(hierarchy.linkage(x, "ward"), 5, "maxclust"))

    def ours(rows: pd.DataFrame, algorithm: str, figure: str) -> Callable[[], float]:
        return lambda: samplestats.cluster(data=rows, columns=COLUMNS, algorithm=algorithm, k=5, seed=1).values[figure]

    yield "PCA", lambda: samplestats.pca(data=data, columns=COLUMNS).values["proportion"], "scikit-learn", components
    yield "k-means, 25 starts", ours(data, "kmeans", "within_ss"), "scikit-learn, no silhouette", k_means
    yield f"Ward, {len(few):,} rows", ours(few, "hierarchical", "silhouette"), "SciPy and scikit-learn", tree


def plans(data: pd.DataFrame) -> Iterator[Race]:
    blocks = len(data) // len(COLUMNS)

    def ours() -> float:
        plan = samplestats.design_experiment(design="blocks", factors={"kind": COLUMNS}, replicates=blocks, seed=1)
        return len(plan.tables["balance"])

    def shuffled() -> float:
        units = pd.MultiIndex.from_product([range(blocks), COLUMNS], names=["block", "kind"]).to_frame(index=False)
        return len(units.sample(frac=1, random_state=1).sort_values("block", kind="stable").value_counts(sort=False))

    yield "Plan in blocks", ours, "pandas", shuffled


def measured(rows: int, budget: float) -> Iterator[Comparison]:
    data = simulated(rows)
    for races in (comparisons, tables, lifetimes, points, plans):
        for work, ours, peer_name, peer in races(data):
            if not math.isclose(mine := ours(), theirs := peer(), rel_tol=1e-4):
                raise SystemExit(f"{work}: we give {mine}, and {peer_name} gives {theirs}.")
            our_time, its_time = in_turns(ours, peer, budget=budget)
            yield Comparison(work, our_time, peer_name, its_time)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--budget", type=float, default=0.4, help="seconds spent timing each side of a comparison")
    arguments = parser.parse_args()
    print_table(measured(arguments.rows, arguments.budget))
