"""Survey variance as a textbook writes it: dense, row by row, and sharing no code with the library."""

import numpy as np
import pandas as pd

TARGETS = {"sex": {"f": 0.55, "m": 0.45}, "age": {"old": 0.6, "young": 0.4}}


def random_sample(seed, *, lonely=False):
    """Two stages in four strata, the last of them sampled whole, with blank answers and reused cluster labels."""
    rng = np.random.default_rng(seed)
    counts = [1 if lonely else 2, *rng.integers(2, 6, size=3)]
    rows = [
        {"stratum": h, "cluster": c, "unit": u, "clusters": count + (3 - h) * 4, "units": units + c}
        for h, count in enumerate(counts)
        for c in range(count)
        for units in [rng.integers(2, 5)]
        for u in range(units)
        for _ in range(rng.integers(3, 6))
    ]
    data, n = pd.DataFrame(rows), len(rows)
    return data.assign(
        weight=rng.uniform(0.5, 3, n),
        y=np.where(rng.random(n) < 0.1, np.nan, rng.normal(5 + data["cluster"], 2)),
        x=rng.uniform(1, 4, n),
        answer=rng.choice(["a", "b", "c"], n),
        yes=rng.integers(2, size=n),
        # One group is confined to some of the strata and clusters.
        group=np.where((data["stratum"] + data["cluster"]) % 3 == 1, "r", rng.choice(["p", "q"], n)),
        wave=rng.integers(1, 3, n),
        sex=rng.choice(["f", "m"], n),
        age=rng.choice(["old", "young"], n),
        row=np.arange(n),
    ).sample(frac=1, random_state=seed)


class Textbook:
    def __init__(self, data, *, clusters=("row",), fpc=(), single_cluster="error", variance="linearization", **rest):
        self.data, self.clusters, self.fpc, self.rule, self.method = data, clusters, fpc, single_cluster, variance
        self.targets, self.start = rest.get("targets", {}), data["weight"].to_numpy()
        within = data[rest["targets_within"]].to_numpy() if "targets_within" in rest else np.zeros(len(data))
        self.constraints = [
            (rows & (data[column] == level).to_numpy(), share * self.start[rows].sum())
            for rows in (within == group for group in np.unique(within))
            for column, shares in self.targets.items()
            for level, share in shares.items()
        ]
        self.weights = self.raked(self.start)

    def raked(self, weights):
        weights = weights.copy()
        for _ in range(40):
            before = weights.copy()
            for rows, total in self.constraints:
                weights[rows] *= total / (weights @ rows)
            if np.abs(weights - before).max() < 1e-11:
                break
        return weights

    def covariance(self, statistic, domain):
        """Of `statistic(weights)`, which is linearized by differentiating it with a complex step."""
        scores = np.array([np.imag(statistic(self.weights + 1e-20j * row)) * 1e20 for row in np.eye(len(self.data))])
        scores = scores.reshape(len(self.data), -1)
        if self.targets:
            x, root = np.array([rows for rows, _ in self.constraints], float).T, np.sqrt(self.start)[:, None]
            scores = scores - x @ np.linalg.lstsq(x * root, scores * root)[0]
        scores = scores * self.weights[:, None]
        stratum = self.data["stratum"].to_numpy()
        held = np.isin(stratum, stratum[domain])
        centre = scores[held].sum(axis=0) / self.data[held].groupby(["stratum", self.clusters[0]]).ngroups
        first, later, unusable = 0, 0, 0
        for inside in (stratum == h for h in np.unique(stratum)):
            members, fraction = self._members(inside, 0)
            if len(members) == 1 and fraction < 1:
                unusable += held[inside].any()
                if self.rule == "adjust" and held[inside].any():
                    gap = scores[inside].sum(axis=0) - centre
                    first += (1 - fraction) * np.outer(gap, gap)
            elif self.method == "jackknife":
                first += (1 - fraction) * self._jackknife(statistic, inside, members)
            else:
                first += self._between(scores, members, fraction)
            if len(self.fpc) == 2 and self.method == "linearization":
                later += fraction * sum(self._between(scores, *self._members(rows, 1)) for rows in members)
        strata = len(np.unique(stratum[domain]))
        return first * (strata / (strata - unusable) if self.rule == "average" else 1) + later

    def se(self, statistic, domain):
        return np.sqrt(np.diagonal(self.covariance(statistic, domain)))

    def df(self, domain):
        return self.data[domain].groupby(["stratum", self.clusters[0]]).ngroups - self.data[domain]["stratum"].nunique()

    def _members(self, inside, stage):
        labels = self.data[self.clusters[stage]].to_numpy()
        members = [inside & (labels == label) for label in np.unique(labels[inside])]
        return members, len(members) / self.data[self.fpc[stage]][inside].iloc[0] if self.fpc else 0

    def _between(self, scores, members, fraction):
        totals = np.array([scores[rows].sum(axis=0) for rows in members])
        return (1 - fraction) * len(members) * np.atleast_2d(np.cov(totals.T))

    def _jackknife(self, statistic, inside, members):
        n = len(members)
        grown = self.start * np.where(inside, n / (n - 1), 1)
        moves = np.array([statistic(self.raked(grown * ~rows)) - statistic(self.weights) for rows in members])
        return (n - 1) / n * moves.reshape(n, -1).T @ moves.reshape(n, -1)
