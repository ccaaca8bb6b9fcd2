"""A program uploads a file and analyses it, against a running site with real workers."""

import pytest

from tests.live import finished
from tests.programs import eventually

FILE = "wait,calls\n" + "".join(f"{wait},{wait % 4}\n" for wait in range(1, 41))


@pytest.fixture(scope="module")
def api(site):
    return site.member("editor").api()


@pytest.fixture(scope="module")
def dataset(api):
    reply = api.post("datasets/", files={"file": ("waits.csv", FILE)})
    assert finished(api, reply)["status"] == "done"
    return reply.json()["id"]


def test_a_file_is_described_fitted_resampled_and_learnt_from(api, dataset):
    def result(method, **params):
        reply = api.post("analyses/", json={"method": method, "params": params, "dataset": dataset})
        assert finished(api, reply)["error"] is None
        return api.get(f"analyses/{reply.json()['id']}/").json()["result"]

    fitted = result("fit", column="wait", distributions=["exponential"], resamples=0)
    resampled = result("bootstrap", column="wait", statistic="mean", seed=1)["values"]
    updated = result("bayes_update", distribution="poisson", column="calls", prior="gamma(shape=2, rate=1)")

    assert result("describe", column="wait")["values"]["mean"] == 20.5
    assert fitted["tables"]["parameters"][0]["estimate"] == pytest.approx(1 / 20.5)
    assert resampled["se"] == pytest.approx(((40**2 - 1) / 12 / 40) ** 0.5, rel=0.05)
    assert updated["tables"]["posterior"][0]["mean"] == pytest.approx((2 + 60) / (1 + 40))


def test_long_work_shows_progress_and_can_be_cancelled(api):
    file = "x\n" + "".join(f"{at**0.5}\n" for at in range(50_000))
    uploaded = api.post("datasets/", files={"file": ("many.csv", file)})
    finished(api, uploaded)
    params = {"column": "x", "statistic": "sd", "resamples": 1_000_000}
    reply = api.post("analyses/", json={"method": "bootstrap", "params": params, "dataset": uploaded.json()["id"]})
    job = f"jobs/{reply.json()['job']}/"

    eventually(lambda: api.get(job).json()["progress"])
    api.post(f"{job}cancel/")

    assert finished(api, reply)["status"] == "cancelled"
    assert api.get(f"analyses/{reply.json()['id']}/").json()["result"] is None
