"""Simulated comparisons: of means, of shares that reverse within strata, of survival, and in a field trial."""

import numpy as np
import pandas as pd

from analysis.demo.analyst import Analyst
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs


def fill(admin: User, team: Team) -> None:
    rng, analyse = np.random.default_rng(2025), Analyst(admin, team).analyse
    analyse("Glue trial", _joints(rng), compare_groups={"column": "Strength (MPa)", "by": "Glue", "pairwise": "holm"})
    analyse("Parcels", _parcels(rng), contingency={"column": "On time", "by": "Courier", "strata": "Destination"})
    analyse("Subscriptions", _subscriptions(rng), survival={"time": "Months", "event": "Cancelled", "by": "Welcome"})
    analyse("Barley trial", _plots(rng), anova={"formula": "Yield ~ Field + Variety * Nitrogen"})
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


def _plots(rng: np.random.Generator) -> pd.DataFrame:
    """Nitrogen pays with two varieties. The tall one falls over."""
    field, variety, fed = np.indices((4, 3, 2)).reshape(3, -1)
    usual = np.array([[5.2, 6.6], [5.6, 6.8], [5.9, 5.7]])[variety, fed] + np.array([0, 0.5, -0.4, 0.2])[field]
    plots = {
        "Field": np.array(["Brook", "Church", "Hill", "Mill"])[field],
        "Variety": np.array(["Dwarf", "Standard", "Tall"])[variety],
        "Nitrogen": np.where(fed, "High", "Low"),
        "Yield": rng.normal(usual, 0.25).round(2),
    }
    return pd.DataFrame(plots).sample(frac=1, random_state=rng, ignore_index=True)
