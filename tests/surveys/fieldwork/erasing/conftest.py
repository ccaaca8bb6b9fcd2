import pytest


@pytest.fixture
def erase(call, run_jobs):
    def run(path):
        queued = call("post", f"{path}/erase/")
        run_jobs()
        assert call("get", f"jobs/{queued['job']}/")["error"] is None
        return queued["id"]

    return run
