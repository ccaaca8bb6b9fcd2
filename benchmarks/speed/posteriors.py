"""Posteriors of 4,000 effective draws beside nutpie's sampling alone and PyMC's first call.

Our time includes the checks, the wider priors and the tables, and our effective draws hold in the tails too. The peers
are asked only for as many draws as give that bulk effective sample size.
"""

import logging
import math
import time
from collections.abc import Callable, Iterator
from itertools import count

import arviz
import numpy as np
import nutpie
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
from scipy import stats

import samplestats
from benchmarks.accuracy.posterior_accuracy import rating_curve
from benchmarks.timing import Comparison, print_table, seconds

EFFECTIVE_DRAWS = 4_000
CORES = 2


def beside_peers(
    work: str, ours: Callable[[int], object], model: pm.Model, nutpie_target: float, pymc_target: float | None
) -> Iterator[Comparison]:
    seeds = count()
    own_time = seconds(lambda: ours(next(seeds)))
    compiled = nutpie.compile_pymc_model(model)

    def with_nutpie(draws: int) -> arviz.InferenceData:
        return nutpie.sample(compiled, draws=draws, chains=CORES, cores=CORES, seed=1, progress_bar=False)

    pilot = with_nutpie(EFFECTIVE_DRAWS).posterior
    smallest = min(float(arviz.ess(pilot[each.name].to_numpy())) for each in model.free_RVs)
    draws = math.ceil(EFFECTIVE_DRAWS**2 / smallest)
    yield Comparison(work, own_time, "nutpie, sampling alone", seconds(lambda: with_nutpie(draws)), nutpie_target)
    if pymc_target:
        start = time.perf_counter()
        pm.sample(draws, model=model, chains=CORES, cores=CORES, random_seed=1, progressbar=False, nuts_sampler="pymc")
        yield Comparison(work, own_time, "PyMC, first call", time.perf_counter() - start, pymc_target)


def _fitting(x: np.ndarray, distribution: str, **priors: str) -> Callable[[int], object]:
    data = pd.DataFrame({"x": x})
    return lambda seed: samplestats.bayes_fit(
        data=data, column="x", distribution=distribution, priors=priors, seed=seed
    )


def weibull() -> Iterator[Comparison]:
    x = 50 * np.random.default_rng(1).weibull(1.5, 65)
    with pm.Model() as model:
        pm.Weibull("x", pm.LogNormal("shape", 0, 1), pm.LogNormal("scale", 4, 1), observed=x)
    ours = _fitting(x, "weibull", shape="lognormal(log_mean=0, log_sd=1)", scale="lognormal(log_mean=4, log_sd=1)")
    return beside_peers("Weibull posterior, n = 65", ours, model, 2, 100)


def gev() -> Iterator[Comparison]:
    x = stats.genextreme.rvs(0.05, 3.9, 0.2, size=65, random_state=1)
    with pm.Model() as model:
        location, scale = pm.Normal("location", 4, 1), pm.LogNormal("scale", -1.5, 1)
        shape = pm.Normal("shape", 0, 0.2, initval=0.01)
        inside = 1 + shape * (x - location) / scale
        logs = -pt.log(scale) - (1 + 1 / shape) * pt.log(inside) - inside ** (-1 / shape)
        pm.Potential("x", pt.switch(inside > 0, logs, -np.inf).sum())
    ours = _fitting(
        x,
        "gev",
        location="normal(mean=4, sd=1)",
        scale="lognormal(log_mean=-1.5, log_sd=1)",
        shape="normal(mean=0, sd=0.2)",
    )
    return beside_peers("GEV posterior, n = 65", ours, model, 2, 100)


def rating() -> Iterator[Comparison]:
    params = rating_curve(35, 0.08).params
    stage, discharge = params["data"].to_numpy().T
    with pm.Model() as model:
        # Above the lowest stage the likelihood is 0, so cutting the prior there leaves the posterior as it is.
        h0 = pm.TruncatedNormal("h0", 0.5, 1, upper=stage.min())
        centre = pm.Normal("log_c", 2.5, 1.5) + pm.Normal("b", 2, 0.5) * pt.log(stage - h0)
        pm.Normal("discharge", centre, pm.Exponential("sd", 10), observed=np.log(discharge))
    work = "Rating curve from a formula, 35 gaugings"
    return beside_peers(work, lambda seed: samplestats.bayes_curve(**params, seed=seed), model, 3, None)


if __name__ == "__main__":
    logging.getLogger("pymc").setLevel(logging.CRITICAL)
    print_table(row for comparisons in (weibull, gev, rating) for row in comparisons())
