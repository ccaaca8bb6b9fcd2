"""Simulated data sets, each with the analyses that someone would run on it."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.datasets.services import simulated_dataset
from analysis.runs.services import known_method, start_run
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs


def fill(admin: User, team: Team) -> None:
    def analyse(name: str, frame: pd.DataFrame, **runs: dict[str, Any]) -> None:
        dataset = simulated_dataset(team_id=team.pk, by=admin, name=name, frame=frame)
        for method, params in runs.items():
            start_run(team_id=team.pk, by=admin, method=known_method(method), params=params, dataset_id=dataset.pk)

    rng = np.random.default_rng(2024)
    analyse(
        "Warranty claims by week",
        pd.DataFrame({"Week": np.arange(1, 15), "Claims": rng.poisson(3.4, 14)}),
        bayes_update={"distribution": "poisson", "column": "Claims", "prior": "gamma(shape=10, rate=2)", "future": 4},
    )
    analyse(
        "Pump bearing lives",
        pd.DataFrame({"Pump": np.arange(101, 221), "Hours to failure": (9000 * rng.weibull(2.2, 120)).round()}),
        fit={
            "column": "Hours to failure",
            "distributions": ["weibull", "gamma", "lognormal", "exponential"],
            "seed": 1,
        },
    )
    north_less_east = {"statistic": "difference", "by": "Depot", "groups": ["East", "North"], "seed": 1}
    analyse(
        "Spring deliveries",
        _deliveries(rng),
        describe={"column": "Hours", "by": "Depot"},
        bootstrap={"column": "Hours", **north_less_east},
    )
    hours = (9000 * rng.weibull(2.2, 12)).round()
    analyse(
        "Seal life test",
        pd.DataFrame({"Hours": np.minimum(hours, 10_000), "Still running": (hours > 10_000).astype(int)}),
        bayes_fit={
            "column": "Hours",
            "right_censored": "Still running",
            "distribution": "weibull",
            "priors": {"shape": "lognormal(log_mean=0.7, log_sd=0.4)"},
            "quantiles": [0.1],
            "seed": 1,
        },
    )
    analyse(
        "River floods by year",
        pd.DataFrame({"Year": np.arange(1965, 2025), "Peak flow (m³/s)": rng.gumbel(310, 85, 60).round()}),
        extremes={"column": "Peak flow (m³/s)", "seed": 1},
    )
    run_queued_jobs(team_id=team.pk)


def _deliveries(rng: np.random.Generator, count: int = 360) -> pd.DataFrame:
    depot = rng.integers(4, size=count)
    distance = rng.gamma(4, 30, count).round()
    usual = np.array([14, 19, 15, 17])[depot] + distance / 20
    return pd.DataFrame(
        {
            "Sent": pd.Timestamp("2025-03-01") + pd.to_timedelta(np.sort(rng.integers(92, size=count)), unit="D"),
            "Depot": np.array(["East", "North", "South", "West"])[depot],
            "Distance (km)": distance,
            "Hours": np.where(rng.random(count) < 0.02, np.nan, (usual * rng.lognormal(0, 0.3, count)).round(1)),
        }
    )
