"""Regression, ANOVA, mixed, additive and imputed models beside statsmodels.

Both sides start from the data frame and end with a table of tests. Only ours also checks the model's assumptions.
A first argument divides the number of rows, for a quick trial.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from statsmodels.gam.api import BSplines, GLMGam
from statsmodels.imputation.mice import MICE, MICEData

import samplestats
from benchmarks.timing import Comparison, in_turns, print_table

NUMBERS = ["x1", "x2", "x3", "x4", "x5"]
TERMS = " + ".join([*NUMBERS, "region"])
NESTED = [NUMBERS[:count] for count in (1, 3, 5)]
IMPUTATIONS = 10


def simulated(n: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    x, region, unit = rng.normal(size=(n, 5)), rng.integers(5, size=n), np.arange(n) // 50
    signal = x @ [0.5, -0.3, 0.2, 0, 0.1] + region / 10
    own = rng.normal(size=(unit.max() + 1, 2))[unit]
    return pd.DataFrame(x, columns=NUMBERS).assign(
        region=np.array(list("ABCDE"))[region],
        shift=rng.choice(["day", "late", "night"], n),
        unit=unit,
        y=signal + rng.normal(size=n),
        event=(rng.logistic(signal) > 0).astype(int),
        count=rng.poisson(np.exp(signal) * rng.gamma(2, 0.5, n)),
        repeated=signal + own[:, 0] + own[:, 1] * x[:, 0] / 2 + rng.normal(size=n),
        curved=np.sin(2 * x[:, 0]) + x[:, 1] ** 2 / 4 + rng.normal(size=n),
    )


def matrix(data: pd.DataFrame) -> pd.DataFrame:
    return pd.get_dummies(data[[*NUMBERS, "region"]], drop_first=True, dtype=float).assign(intercept=1.0)


def peer_fit(model: Callable, data: pd.DataFrame, outcome: str, **options: object) -> object:
    fit = model(data[outcome], matrix(data)).fit(**options)
    return fit.pvalues, fit.conf_int(), fit.llf


def peer_ranking(data: pd.DataFrame) -> object:
    return sorted(sm.OLS(data["y"], data[columns].assign(intercept=1.0)).fit().aic for columns in NESTED)


def peer_mixed(data: pd.DataFrame, random: list[str]) -> object:
    x = matrix(data)
    return sm.MixedLM(data["repeated"], x, data["unit"], exog_re=x[random]).fit().pvalues


def peer_anova(data: pd.DataFrame) -> object:
    return sm.stats.anova_lm(sm.OLS.from_formula("y ~ region * shift", data).fit(), typ=2)


def peer_additive(data: pd.DataFrame) -> object:
    splines = BSplines(data[["x1", "x2"]], df=[20, 20], degree=[3, 3])
    return GLMGam(data["curved"], np.ones((len(data), 1)), smoother=splines, alpha=[10.0, 10.0]).fit().bse


def peer_impute(data: pd.DataFrame) -> object:
    return MICE("y ~ x1 + x2", sm.OLS, MICEData(data)).fit(n_imputations=IMPUTATIONS).pvalues


def comparisons(n: int) -> Iterator[Comparison]:
    data = simulated(n)

    def beside(work: str, ours: Callable, peer_name: str, peer: Callable) -> Comparison:
        mine, theirs = in_turns(ours, peer, budget=0.4)
        return Comparison(f"{work}, n = {n:,}", mine, f"statsmodels {peer_name}", theirs)

    poisson = partial(sm.GLM, family=sm.families.Poisson())
    for family, outcome, name, model, options in [
        ("linear", "y", "OLS", sm.OLS, {}),
        ("logistic", "event", "Logit", sm.Logit, {"disp": 0}),
        ("poisson", "count", "Poisson", sm.Poisson, {"disp": 0}),
        ("quasi_poisson", "count", "GLM", poisson, {"scale": "X2"}),
        ("negative_binomial", "count", "NegativeBinomial", sm.NegativeBinomial, {"disp": 0}),
    ]:
        columns = data[[outcome, *NUMBERS, "region"]]
        ours = partial(samplestats.regression, data=columns, formula=f"{outcome} ~ {TERMS}", family=family)
        yield beside(f"Regression, {family}", ours, name, partial(peer_fit, model, columns, outcome, **options))
    ours = partial(samplestats.compare_models, data=data, formulas=[f"y ~ {' + '.join(each)}" for each in NESTED])
    yield beside(f"{len(NESTED)} models ranked", ours, "OLS", partial(peer_ranking, data))
    cells = data[["y", "region", "shift"]]
    ours = partial(samplestats.anova, data=cells, formula="y ~ region * shift")
    yield beside("Two-way ANOVA", ours, "anova_lm", partial(peer_anova, cells))
    for part, random in [("1", ["intercept"]), ("x1", ["intercept", "x1"])]:
        ours = partial(samplestats.mixed_model, data=data, formula=f"repeated ~ {TERMS} + ({part} | unit)")
        yield beside(f"Mixed model, ({part} given unit)", ours, "MixedLM", partial(peer_mixed, data, random))
    ours = partial(samplestats.additive_model, data=data[["curved", "x1", "x2"]], formula="curved ~ s(x1) + s(x2)")
    yield beside("Additive model", ours, "GLMGam, penalties given", partial(peer_additive, data))
    holed = data[["y", "x1", "x2"]].mask(np.random.default_rng(2).random((n, 3)) < [0.2, 0.1, 0])
    ours = partial(samplestats.impute, data=holed, formula="y ~ x1 + x2", imputations=IMPUTATIONS, seed=1)
    yield beside(f"{IMPUTATIONS} imputations", ours, "MICE", partial(peer_impute, holed))


if __name__ == "__main__":
    print_table(comparisons(100_000 // int(sys.argv[1] if sys.argv[1:] else 1)))
