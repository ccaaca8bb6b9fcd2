"""A view of the poll, a view of measured shafts, and a simulated event log with its steps."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.datasets.models import Dataset
from analysis.datasets.services import view_dataset
from analysis.datasets.sources.inspections import InspectionsView
from analysis.datasets.sources.waves import WavesView
from analysis.demo.analyst import Analyst
from analysis.demo.lots import SHAFT
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs
from surveys.questionnaire.models import Survey
from surveys.waves.access import waves_of

_OUTAGE = ("2025-03-26 11:00", "2025-03-26 14:00")


def fill(admin: User, team: Team) -> None:
    analyst = Analyst(admin, team)

    def analyse(dataset: Dataset, method: str, **params: Any) -> None:
        run_queued_jobs(team_id=team.pk)
        analyst.run(method, dataset.pk, **params)

    poll = Survey.objects.get(team=team, name__startswith="City opinion poll")
    latest = WavesView(survey=poll.pk, waves=[wave.pk for wave in waves_of(poll)[-2:]])
    analyse(view_dataset(team_id=team.pk, by=admin, view=latest), "survey_estimate", column="trust_council")

    shafts = InspectionsView(rows="items", part=team.parts.get(name=SHAFT).pk)
    measured = view_dataset(team_id=team.pk, by=admin, view=shafts, name="Measured shafts (simulated)")
    analyse(measured, "plot_columns", x="supplier", y="Diameter (mm)")

    hours = {"zone": "Europe/London", "opens": "08:00", "closes": "18:00", "weekdays": [1, 2, 3, 4, 5]}
    calls = analyst.dataset(
        "Help desk calls",
        _calls(),
        {"kind": "waits", "column": "Received", "gaps": [_OUTAGE], **hours},
        {"kind": "derive", "name": "Shift", "formula": 'if(hour(Received) < 13, "Morning", "Afternoon")'},
    )
    analyse(calls, "plot_columns", x="Shift", y="wait_minutes")
    hourly = {"kind": "counts", "column": "Received", "gaps": [_OUTAGE], **hours}
    analyse(analyst.dataset("Help desk calls by the hour", _calls(), hourly), "plot_columns", x="period", y="count")
    run_queued_jobs(team_id=team.pk)


def _calls() -> pd.DataFrame:
    """Three working weeks across a change of the clocks. Mornings are busier, and the lines were once down."""
    rng, hours = np.random.default_rng(11), pd.date_range("2025-03-17", "2025-04-05", freq="h")
    hours = hours[(hours.day_of_week < 5) & (hours.hour >= 8) & (hours.hour < 18)]
    hours = hours[(hours < pd.Timestamp(_OUTAGE[0])) | (hours >= pd.Timestamp(_OUTAGE[1]))]
    starts = hours.repeat(rng.poisson(np.where(hours.hour < 13, 9, 5)))
    received = (starts + pd.to_timedelta(rng.integers(3600, size=len(starts)), unit="s")).sort_values()
    topics = rng.choice(["Password", "Printer", "Network", "Software"], len(received), p=[0.4, 0.15, 0.2, 0.25])
    return pd.DataFrame(
        {"Received": received, "Topic": topics, "Length": rng.lognormal(1.6, 0.6, len(topics)).round(1)}
    )
