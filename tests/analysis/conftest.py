import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import samplestats
from analysis.datasets.services import upload_dataset
from analysis.runs.services import start_run

DELIVERIES = "hours,depot\n" + "".join(f"{hours},East\n" for hours in (1, 2, 3, 4, 5, 6, 7)) + "4321,=West\n,East\n"


@pytest.fixture
def upload(editor, team):
    def send(text=DELIVERIES):
        return upload_dataset(team_id=team.pk, by=editor, file=SimpleUploadedFile("deliveries.csv", text.encode()))

    return send


@pytest.fixture
def dataset(upload, run_jobs):
    dataset = upload()
    run_jobs()
    dataset.refresh_from_db()
    return dataset


@pytest.fixture
def describe(editor, team, dataset):
    """Queues a description of the deliveries."""

    def start(**params):
        method, params = samplestats.find_method("describe"), {"column": "hours"} | params
        return start_run(team_id=team.pk, by=editor, method=method, params=params, dataset_id=dataset.pk)

    return start


@pytest.fixture
def run(describe, run_jobs):
    run = describe(by="depot")
    run_jobs()
    run.refresh_from_db()
    return run
