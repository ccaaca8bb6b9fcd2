import pytest

from tests.surveys.conftest import api, bring, survey, trend, wave, waves  # noqa: F401


class Bench:
    """Calls of the API that wait for their jobs."""

    def __init__(self, client, run_jobs):
        self.client, self.run_jobs = client, run_jobs

    def get(self, path):
        return self.client.get(f"/api/v1/{path}/").json()

    def post(self, path, **body):
        return self.client.post(f"/api/v1/{path}/", body, "json")

    def done(self, reply):
        assert reply.status_code == 202, reply.json()
        self.run_jobs()
        return self.get(f"jobs/{reply.json()['job']}")["error"]

    def made(self, path, **body):
        reply = self.post(path, **body)
        assert self.done(reply) is None
        return reply.json()["id"]

    def step(self, dataset, kind, **body):
        """Gives the job's error."""
        return self.done(self.post(f"datasets/{dataset}/steps", kind=kind, **body))

    def run(self, dataset, method, unweighted=False, **params):
        return self.get(
            f"analyses/{self.made('analyses', method=method, dataset=dataset, params=params, unweighted=unweighted)}"
        )


@pytest.fixture
def bench(api, run_jobs):  # noqa: F811
    return Bench(api, run_jobs)
