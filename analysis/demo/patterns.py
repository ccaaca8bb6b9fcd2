"""Simulated data with a pattern to find: kinds of shop, drifting voters, a curve, and blanks that mislead."""

import numpy as np
import pandas as pd

from analysis.demo.analyst import Analyst
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs


def fill(admin: User, team: Team) -> None:
    rng, analyse = np.random.default_rng(2026), Analyst(admin, team).analyse
    shops = _shops(rng)
    analyse("Shops", shops, pca={"columns": list(shops)}, cluster={"columns": list(shops), "k": 3, "seed": 1})
    analyse("Voter panel", _voters(rng), markov_chain={"column": "Party", "subject": "Voter", "wave": "Wave"})
    analyse("Bicycle hires by day", _hires(rng), additive_model={"formula": "Hires ~ s(Temperature) + Weather"})
    analyse(
        "Household budgets",
        _budgets(rng),
        impute={"formula": "Income ~ Earners", "columns": ["Income", "Rent"], "imputations": 20, "seed": 1},
    )
    run_queued_jobs(team_id=team.pk)


def _shops(rng: np.random.Generator) -> pd.DataFrame:
    """Station kiosks, high-street shops and superstores."""
    usual = np.repeat([[90, 1500, 7, 12], [420, 700, 21, 45], [2400, 1900, 58, 30]], [30, 40, 20], axis=0)
    figures = rng.permutation(usual * rng.lognormal(0, 0.13, usual.shape)).round()
    return pd.DataFrame(figures, columns=["Floor area (m²)", "Customers a day", "Basket (€)", "Fresh food (%)"])


def _voters(rng: np.random.Generator, count: int = 200, waves: int = 4) -> pd.DataFrame:
    """The Greens start smallest, but keep whom they win."""
    cuts = np.cumsum([[0.74, 0.08], [0.03, 0.93], [0.12, 0.14]], axis=1)
    parties = [rng.choice(3, count, p=[0.45, 0.15, 0.4])]
    while len(parties) < waves:
        parties.append((rng.random((count, 1)) > cuts[parties[-1]]).sum(axis=1))
    wave, voter = np.divmod(np.arange(count * waves), count)
    party = np.array(["Centre", "Greens", "Labour"])[np.concatenate(parties)]
    return pd.DataFrame({"Voter": voter + 1, "Wave": wave + 1, "Party": party})


def _hires(rng: np.random.Generator, count: int = 180) -> pd.DataFrame:
    """Warmth brings riders out, until it is too hot."""
    temperature, wet = rng.uniform(0, 36, count).round(1), rng.random(count) < 0.3
    hires = rng.normal(380 + 600 * np.exp(-(((temperature - 23) / 11) ** 2)) - 190 * wet, 55).round()
    return pd.DataFrame({"Temperature": temperature, "Weather": np.where(wet, "Rain", "Dry"), "Hires": hires})


def _budgets(rng: np.random.Generator, count: int = 240) -> pd.DataFrame:
    """Those with high rents tend to keep their income to themselves, so the complete rows are the poorer ones."""
    earners = rng.integers(1, 4, count)
    income = rng.normal(1_100 + 1_300 * earners, 600)
    rent = rng.normal(250 + 0.22 * income, 80)
    told = rng.random(count) > 0.8 / (1 + np.exp((1_300 - rent) / 70))
    return pd.DataFrame(
        {"Earners": earners, "Rent": rent.round(-1), "Income": np.where(told, income.round(-1), np.nan)}
    )
