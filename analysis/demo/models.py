"""A simulated trial of new starters, with models of it to compare, and a baking experiment's run sheet."""

import numpy as np
import pandas as pd

from analysis.demo.analyst import Analyst
from analysis.runs.sheets.services import Entry, record_outcomes
from analysis.runs.sheets.sheet import PLANNER, Sheet, sheet_for
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs

_BAKING = {"design": "blocks", "factors": {"Flour": ["Rye", "Wheat"], "Oven": [200, 230]}, "replicates": 4, "seed": 3}


def fill(admin: User, team: Team) -> None:
    analyst = Analyst(admin, team)
    [first] = analyst.analyse("New packers' first weeks", _packers(), regression={"formula": "Boxes ~ Week"})
    # The regressions ignore that each packer was timed six times. Their notes say so, and point to the mixed model.
    analyst.run("regression", first.dataset_id, formula="Boxes ~ Week + Coaching")
    analyst.run("mixed_model", first.dataset_id, formula="Boxes ~ Week + Coaching + (Week | Packer)")
    plan = analyst.run(PLANNER, None, **_BAKING)
    run_queued_jobs(team_id=team.pk)
    _bake(sheet_for(admin, plan.pk), admin)


def _bake(sheet: Sheet, by: User) -> None:
    """Loaves' heights. The last block is left for the visitor to fill in."""
    baked, rng = sheet.plan[sheet.plan["block"] < 4], np.random.default_rng(5)
    heights = 82 + 14 * (baked["Flour"] == "Wheat") + 5 * (baked["Oven"] == 230) + 2 * baked["block"]
    outcomes = zip(baked["unit"], (heights + rng.normal(0, 2, len(baked))).round(1), strict=True)
    record_outcomes(sheet=sheet, by=by, entries=[Entry(unit, height) for unit, height in outcomes])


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
