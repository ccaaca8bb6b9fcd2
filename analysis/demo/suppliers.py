"""A control chart that signals, a capability study, gauge and agreement studies and a classifier, on simulated data."""

import random
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

import numpy as np
import pandas as pd
from django.core.files.base import ContentFile
from django.utils import timezone

import samplestats
from analysis.demo.lots import SHAFT
from qc.catalog.models import Characteristic
from qc.imports.services import upload_lots
from qc.trends.models import Study
from qc.trends.studies.services import create_study
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs

WEEKS, WORN_WEEKS, SHAFTS_A_LOT = 26, 3, 10
INSPECTORS = ["Amara", "Bo", "Carmen"]


def fill(admin: User, team: Team) -> None:
    history = ContentFile("\n".join(_shafts()).encode(), "Simulated shaft diameters.csv")
    upload_lots(team_id=team.pk, by=admin, file=history, options={}, columns={})
    run_queued_jobs(team_id=team.pk)

    study = partial(create_study, team_id=team.pk, by=admin)
    diameter = Characteristic.objects.get(part__team=team, part__name=SHAFT).pk
    gauge = samplestats.find_method(Study.Method.GAUGE)
    assert gauge
    assert gauge.example.data
    gaps = _file(gauge.example.data(), "Simulated gap readings.csv")
    study(name="Feeler gauge, line 2", method=Study.Method.GAUGE, file=gaps, params=gauge.example.params)
    verdicts = _file(_verdicts(), "Simulated visual checks.csv")
    study(name="Visual check of housings", method=Study.Method.AGREEMENT, file=verdicts, params={"columns": INSPECTORS})
    study(name="Shaft capability", method=Study.Method.CAPABILITY, characteristic=diameter, params={})
    castings = _castings()
    sorting = {"columns": list(castings.columns[1:]), "by": "State", "classes": ["sound", "porous"]}
    castings_file = _file(castings, "Simulated sectioned castings.csv")
    study(name="Porous or sound?", method=Study.Method.CLASSIFIER, file=castings_file, params=sorting)
    baseline = {"baseline": 20 * SHAFTS_A_LOT}
    study(name="Shaft diameter", method=Study.Method.CHART, characteristic=diameter, params=baseline)
    run_queued_jobs(team_id=team.pk)


def _file(table: pd.DataFrame, name: str) -> "ContentFile[bytes]":
    return ContentFile(table.to_csv(index=False).encode(), name)


def _shafts() -> Iterator[str]:
    """A tool wears over the last weeks. Every shaft is still within its limits."""
    rng = random.Random(3)
    yield "lot,part,supplier,size,date,verdict,Diameter"
    for week in range(WEEKS):
        mean = 12 + 0.005 * max(week + 1 - (WEEKS - WORN_WEEKS), 0)
        lot = f"S-{92 + week},{SHAFT},Lindqvist Turning,250,{timezone.localdate() - timedelta(weeks=WEEKS - week)}"
        for _ in range(SHAFTS_A_LOT):
            yield f"{lot},accepted,{rng.gauss(mean, 0.01):.4f}"


def _verdicts() -> pd.DataFrame:
    """Three inspectors see the same housings, and differ on those near the line."""
    rng = np.random.default_rng(6)
    flaws = rng.normal(size=60)
    return pd.DataFrame({name: np.where(rng.normal(flaws, 0.3) > 0.5, "fail", "pass") for name in INSPECTORS})


def _castings() -> pd.DataFrame:
    rng = np.random.default_rng(4)
    porous = rng.random(400) < 0.4
    return pd.DataFrame(
        {
            "State": np.where(porous, "porous", "sound"),
            "Mass (g)": rng.normal(840 - 7 * porous, 5).round(1),
            "Surface": np.where(rng.random(400) < 0.15 + 0.55 * porous, "pitted", "smooth"),
            "Ring (Hz)": rng.normal(2200 - 55 * porous, 30).round(),
            "Hardness (HB)": rng.normal(190 - 9 * porous, 8).round(),
            "Echo loss (dB)": rng.normal(6 + 1.6 * porous, 1).round(1),
        }
    )
