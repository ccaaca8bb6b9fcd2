"""Simulated outcomes that plain least squares gets wrong: yes or no, counts, and a trial in split plots."""

import numpy as np
import pandas as pd

from analysis.datasets.services import paste_dataset
from analysis.demo.analyst import Analyst
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs


def fill(admin: User, team: Team) -> None:
    rng, analyst = np.random.default_rng(2027), Analyst(admin, team)
    missed = {"formula": "Missed ~ `Days booked ahead` + Reminder", "family": "logistic"}
    analyst.analyse("Clinic appointments", _appointments(rng), regression=missed)

    # The Poisson model's notes say that the counts vary too much for it, and point to the negative binomial.
    vans = analyst.dataset("Van breakdowns", _vans(rng))
    for family in ("poisson", "negative_binomial"):
        analyst.run("regression", vans.pk, formula="Breakdowns ~ Age + Route", family=family, exposure="Months in use")

    cells = _tiles(rng).to_csv(sep="\t", index=False)
    tiles = paste_dataset(team_id=team.pk, by=admin, cells=cells, name="Kiln trial, pasted (simulated)")
    run_queued_jobs(team_id=team.pk)
    analyst.run("anova", tiles.pk, formula="Hardness ~ Heat * Glaze + Error(Day/Heat)")
    run_queued_jobs(team_id=team.pk)


def _appointments(rng: np.random.Generator, count: int = 900) -> pd.DataFrame:
    """The longer the wait, the more patients forget. A text message halves the odds."""
    ahead, reminded = rng.integers(1, 61, count), rng.random(count) < 0.5
    odds = np.exp(-2 + 0.035 * ahead) * np.where(reminded, 0.5, 1)
    return pd.DataFrame(
        {
            "Days booked ahead": ahead,
            "Reminder": np.where(reminded, "Text message", "Letter"),
            "Missed": np.where(rng.random(count) < odds / (1 + odds), "yes", "no"),
        }
    )


def _vans(rng: np.random.Generator, count: int = 160) -> pd.DataFrame:
    """Old vans and town routes break down more, and some vans are simply worse than others."""
    age, town, months = rng.integers(1, 11, count), rng.random(count) < 0.5, rng.integers(6, 37, count)
    rate = 0.08 * 1.15**age * np.where(town, 1.6, 1) * rng.gamma(3, 1 / 3, count)
    return pd.DataFrame(
        {
            "Age": age,
            "Route": np.where(town, "Town", "Motorway"),
            "Months in use": months,
            "Breakdowns": rng.poisson(rate * months),
        }
    )


def _tiles(rng: np.random.Generator) -> pd.DataFrame:
    """A firing has one heat and holds all three glazes, so heats are compared between firings and glazes within."""
    day, heat, glaze = np.indices((4, 3, 3)).reshape(3, -1)
    usual = np.array([[58, 61, 60], [63, 67, 64], [66, 75, 65]])[heat, glaze]
    firing = rng.normal(0, 1.5, 4)[day] + rng.normal(0, 2, (4, 3))[day, heat]
    return pd.DataFrame(
        {
            "Day": day + 1,
            "Heat": np.array([1100, 1150, 1200])[heat],
            "Glaze": np.array(["Ash", "Feldspar", "Tin"])[glaze],
            "Hardness": rng.normal(usual + firing, 1.2).round(1),
        }
    )
