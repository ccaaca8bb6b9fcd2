"""Simulated data sets, each with the analyses that someone would run on it."""

import numpy as np
import pandas as pd

from analysis.demo.analyst import Analyst
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs


def fill(admin: User, team: Team) -> None:
    analyst = Analyst(admin, team)
    _beliefs(analyst)
    _river(analyst)
    _repairs(analyst)
    _everyday(analyst)
    run_queued_jobs(team_id=team.pk)


def _beliefs(analyst: Analyst) -> None:
    """Bayes' rule, and an expert's range that two batches of trials update in turn."""
    analyst.run(
        "bayes_rule",
        priors={"Cracked weld": 0.02, "Sound weld": 0.98},
        likelihoods={"Cracked weld": 0.9, "Sound weld": 0.05},
    )
    prior = analyst.value_of(analyst.run("elicit_prior", distribution="beta", lower=0.01, upper=0.15), "prior")
    first = analyst.run("bayes_update", distribution="binomial", prior=prior, successes=4, trials=40)
    prior = analyst.value_of(first, "next_prior")
    analyst.run(
        "bayes_update",
        distribution="binomial",
        prior=prior,
        successes=5,
        trials=80,
        unknown_thresholds=[0.1],
        future=200,
    )


def _river(analyst: Analyst) -> None:
    rng = np.random.default_rng(7)
    stage = np.sort(rng.uniform(0.7, 3, 24)).round(2)
    discharge = (11 * (stage - 0.4) ** 1.9 * rng.lognormal(0, 0.06, len(stage))).round(2)
    analyst.analyse(
        "River gaugings",
        pd.DataFrame({"Stage": stage, "Discharge": discharge}),
        bayes_curve={
            "formula": "Discharge ~ c * (Stage - h0)^b",
            "errors": "lognormal",
            "priors": {
                "c": "lognormal(log_mean=2, log_sd=1.5)",
                "h0": "normal(mean=0.3, sd=0.5)",
                "b": "normal(mean=2, sd=0.5)",
                "sd": "exponential(rate=10)",
            },
            "predict_at": [{"Stage": 2.5}],
            "seed": 1,
        },
    )
    analyst.analyse(
        "River low flows by year",
        pd.DataFrame({"Year": np.arange(1965, 2025), "Lowest flow (m³/s)": (2 + 6 * rng.weibull(3, 60)).round(2)}),
        extremes={"column": "Lowest flow (m³/s)", "minima": True, "return_periods": [10, 50], "seed": 1},
    )
    gusts = (48 + 6 * rng.gamma(3, 1, 900) * rng.lognormal(0, 0.15, 900)).round()
    analyst.analyse(
        "Storm gusts at the river bridge",
        pd.DataFrame({"Storm": np.arange(1, 901), "Gust (km/h)": gusts}),
        extremes={"column": "Gust (km/h)", "distribution": "gpd", "threshold": 80.5, "years": 30, "seed": 1},
    )


def _repairs(analyst: Analyst) -> None:
    """A fit that feeds a simulation, rival models, and the choice of an estimator."""
    rng = np.random.default_rng(11)
    log = pd.DataFrame(
        {
            "Days since last failure": np.ceil(45 * rng.weibull(1.8, 40)),
            "Repair hours": rng.lognormal(1.4, 0.5, 40).round(1),
        }
    )
    wear = {"shape": "uniform(min=1, max=4)", "scale": "lognormal(log_mean=3.7, log_sd=0.8)"}
    fit, _ = analyst.analyse(
        "Compressor repairs",
        log,
        fit={
            "column": "Repair hours",
            "distributions": ["lognormal", "gamma", "normal"],
            "quantiles": [0.9],
            "thresholds": [8],
            "seed": 1,
        },
        bayes_compare={
            "column": "Days since last failure",
            "models": {
                "Random failures": {"distribution": "exponential", "priors": {"rate": "gamma(shape=2, rate=80)"}},
                "Wear": {"distribution": "weibull", "priors": wear},
            },
            "seed": 1,
        },
    )
    repair = analyst.value_of(fit, "notation")
    variables = {"crew": "pert(min=0.5, mode=1, max=4)", "parts": "gamma(shape=2, rate=1)", "repair": repair}
    analyst.run("simulate", variables=variables, formula="max(crew, parts) + repair", threshold=12, seed=1)
    analyst.run(
        "estimator_study",
        population=repair,
        n=len(log),
        target="quantile",
        quantile=0.5,
        estimators=["median(x)", "mle", "moments"],
        repetitions=4_000,
        seed=1,
    )


def _everyday(analyst: Analyst) -> None:
    rng = np.random.default_rng(2024)
    analyst.analyse(
        "Warranty claims by week",
        pd.DataFrame({"Week": np.arange(1, 15), "Claims": rng.poisson(3.4, 14)}),
        bayes_update={"distribution": "poisson", "column": "Claims", "prior": "gamma(shape=10, rate=2)", "future": 4},
    )
    analyst.analyse(
        "Pump bearing lives",
        pd.DataFrame({"Pump": np.arange(101, 221), "Hours to failure": (9000 * rng.weibull(2.2, 120)).round()}),
        fit={
            "column": "Hours to failure",
            "distributions": ["weibull", "gamma", "lognormal", "exponential"],
            "seed": 1,
        },
    )
    north_less_east = {"statistic": "difference", "by": "Depot", "groups": ["East", "North"], "seed": 1}
    by_van = {"column": "Hours", "strata": "Depot", "clusters": "Van", "seed": 1}
    [mean] = analyst.analyse("Spring deliveries", _deliveries(rng), bootstrap=by_van)
    analyst.run("describe", mean.dataset_id, column="Hours", by="Depot")
    analyst.run("bootstrap", mean.dataset_id, column="Hours", **north_less_east)
    _seals(analyst, rng)
    analyst.analyse(
        "River floods by year",
        pd.DataFrame({"Year": np.arange(1965, 2025), "Peak flow (m³/s)": rng.gumbel(310, 85, 60).round()}),
        extremes={"column": "Peak flow (m³/s)", "seed": 1},
    )


def _seals(analyst: Analyst, rng: np.random.Generator) -> None:
    """A test that was stopped at 10,000 hours, and an engineer's range for the median life."""
    cells = [">10000" if hours > 10_000 else f"{hours:.0f}" for hours in 9000 * rng.weibull(2.2, 12)]
    seals = analyst.dataset("Seal life test", pd.DataFrame({"Hours": cells}), {"kind": "censored", "column": "Hours"})
    analyst.run(
        "bayes_fit", seals.pk, column="Hours", distribution="weibull", expert_lower=6000, expert_upper=11_000, seed=1
    )


def _deliveries(rng: np.random.Generator, count: int = 360) -> pd.DataFrame:
    depot = rng.integers(4, size=count)
    distance = rng.gamma(4, 30, count).round()
    usual = np.array([14, 19, 15, 17])[depot] + distance / 20
    return pd.DataFrame(
        {
            "Sent": pd.Timestamp("2025-03-01") + pd.to_timedelta(np.sort(rng.integers(92, size=count)), unit="D"),
            "Depot": np.array(["East", "North", "South", "West"])[depot],
            "Van": 100 * (depot + 1) + np.arange(count) % 12,
            "Distance (km)": distance,
            "Hours": np.where(rng.random(count) < 0.02, np.nan, (usual * rng.lognormal(0, 0.3, count)).round(1)),
        }
    )
