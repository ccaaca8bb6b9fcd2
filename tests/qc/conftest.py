import pytest

from tests.qc.inspecting import Plant


@pytest.fixture
def plant(api_as, editor, run_jobs):
    return Plant(api_as(editor), run_jobs)


@pytest.fixture
def inspector(api_as, collector, run_jobs):
    return Plant(api_as(collector), run_jobs)
