"""A simulated trial of new starters, with a regression and a mixed model of it."""

import numpy as np
import pandas as pd

from analysis.datasets.services import simulated_dataset
from analysis.runs.services import known_method, start_run
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs

# The regression ignores that each packer was timed six times. Its notes say so, and point to the mixed model.
_RUNS = {"regression": "Boxes ~ Week + Coaching", "mixed_model": "Boxes ~ Week + Coaching + (Week | Packer)"}


def fill(admin: User, team: Team) -> None:
    dataset = simulated_dataset(team_id=team.pk, by=admin, name="New packers' first weeks", frame=_packers())
    for name, formula in _RUNS.items():
        start_run(
            team_id=team.pk, by=admin, method=known_method(name), params={"formula": formula}, dataset_id=dataset.pk
        )
    run_queued_jobs(team_id=team.pk)


def _packers(count: int = 24, weeks: int = 6) -> pd.DataFrame:
    rng = np.random.default_rng(31)
    packer, week = np.divmod(np.arange(count * weeks), weeks)
    coached = packer % 2 == 1
    boxes = rng.normal(52, 5, count)[packer] + rng.normal(2.4, 0.9, count)[packer] * week + 6 * coached
    return pd.DataFrame(
        {
            "Packer": [f"P{at + 1:02}" for at in packer],
            "Coaching": np.where(coached, "One to one", "In a group"),
            "Week": week + 1,
            "Boxes": (boxes + rng.normal(0, 2.5, len(week))).round(),
        }
    )
