"""How long an analyst waits from submitting a small analysis to its result."""

import tempfile
import time
from pathlib import Path

import httpx

import samplestats
from benchmarks.timing import Comparison, print_table, seconds
from tests.live import Site, finished

METHODS = ("describe", "fit", "bootstrap", "bayes_update", "regression", "cluster")


def submit_to_result(api: httpx.Client, name: str) -> Comparison:
    """On the method's example, through the embedded queue."""
    method = samplestats.find_method(name)
    assert method
    example = api.post(f"methods/{name}/example/")
    finished(api, example)
    dataset = api.get(f"analyses/{example.json()['id']}/").json()["dataset"]

    def work() -> None:
        queued = api.post("analyses/", json={"method": name, "params": method.example.params, "dataset": dataset})
        while (run := api.get(f"analyses/{queued.json()['id']}/").json())["status"] in ("queued", "running"):
            time.sleep(0.02)
        assert run["result"], run["error"]

    return Comparison(f"`{name}`, from submit to result", seconds(work, budget=1.5), "the aim", 0.5, 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        api = site.start().member().api()
        print_table(submit_to_result(api, name) for name in METHODS)


if __name__ == "__main__":
    main()
