"""Simulated comparisons: of means, of shares that reverse within strata, and of survival."""

import numpy as np
import pandas as pd

from analysis.datasets.services import simulated_dataset
from analysis.runs.services import known_method, start_run
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs


def fill(admin: User, team: Team) -> None:
    rng = np.random.default_rng(2025)
    studies: dict[str, tuple[str, pd.DataFrame, dict[str, object]]] = {
        "compare_groups": ("Glue trial", _joints(rng), {"column": "Strength (MPa)", "by": "Glue", "pairwise": "holm"}),
        "contingency": ("Parcels", _parcels(rng), {"column": "On time", "by": "Courier", "strata": "Destination"}),
        "survival": ("Subscriptions", _subscriptions(rng), {"time": "Months", "event": "Cancelled", "by": "Welcome"}),
    }
    for method, (name, frame, params) in studies.items():
        dataset = simulated_dataset(team_id=team.pk, by=admin, name=name, frame=frame)
        start_run(team_id=team.pk, by=admin, method=known_method(method), params=params, dataset_id=dataset.pk)
    run_queued_jobs(team_id=team.pk)


def _joints(rng: np.random.Generator) -> pd.DataFrame:
    glue = rng.permutation(np.arange(64) % 4)
    strength = rng.normal(np.array([17, 22, 20.5, 16.5])[glue], 2).round(1)
    return pd.DataFrame(
        {"Glue": np.array(["Acrylic", "Epoxy", "Hybrid", "Urethane"])[glue], "Strength (MPa)": strength}
    )


def _parcels(rng: np.random.Generator, count: int = 1_500) -> pd.DataFrame:
    """The better courier gets most of the hard routes, and so looks worse overall."""
    route = rng.integers(3, size=count)
    swift = rng.random(count) < np.array([0.15, 0.85, 0.5])[route]
    on_time = rng.random(count) < np.array([0.87, 0.42, 0.72])[route] + 0.09 * swift
    return pd.DataFrame(
        {
            "Courier": np.where(swift, "Swift", "Parcelink"),
            "Destination": np.array(["City", "Islands", "Suburbs"])[route],
            "On time": np.where(on_time, "yes", "no"),
        }
    )


def _subscriptions(rng: np.random.Generator, count: int = 300) -> pd.DataFrame:
    called = rng.random(count) < 0.5
    stay, seen = np.where(called, 30, 18) * rng.weibull(1.1, count), rng.uniform(6, 42, count)
    return pd.DataFrame(
        {
            "Welcome": np.where(called, "Phone call", "E-mail"),
            "Months": np.minimum(stay, seen).round(1),
            "Cancelled": (stay <= seen).astype(int),
        }
    )
