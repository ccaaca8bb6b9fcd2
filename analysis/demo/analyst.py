"""Who makes the demo's data sets and analyses."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from analysis.datasets.models import Dataset
from analysis.datasets.services import add_step, simulated_dataset
from analysis.runs.models import Run
from analysis.runs.services import known_method, start_run
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs


@dataclass(frozen=True)
class Analyst:
    user: User
    team: Team

    def run(self, method: str, dataset_id: int | None = None, **params: Any) -> Run:
        return start_run(
            team_id=self.team.pk, by=self.user, method=known_method(method), params=params, dataset_id=dataset_id
        )

    def dataset(self, name: str, frame: pd.DataFrame, *steps: dict[str, Any]) -> Dataset:
        dataset = simulated_dataset(team_id=self.team.pk, by=self.user, name=name, frame=frame)
        for step in steps:
            add_step(dataset_id=dataset.pk, by=self.user, step=step)
            run_queued_jobs(team_id=self.team.pk)
        return dataset

    def analyse(self, name: str, frame: pd.DataFrame, **runs: dict[str, Any]) -> list[Run]:
        dataset = self.dataset(name, frame)
        return [self.run(method, dataset.pk, **params) for method, params in runs.items()]

    def value_of(self, run: Run, name: str) -> object:
        """For the next analysis to build on."""
        run_queued_jobs(team_id=self.team.pk)
        result = Run.objects.get(pk=run.pk).result()
        assert result is not None
        return result.values[name]
