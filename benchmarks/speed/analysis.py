"""How long an analyst waits: for the command to start, and from submitting a small analysis to its result."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

import samplestats
from benchmarks.timing import Comparison, print_table, seconds
from tests.live import SAMPLEWISE, Site, finished

METHODS = ("describe", "fit", "bootstrap", "bayes_update", "regression", "cluster")


def start_up(folder: Path) -> Comparison:
    (file := folder / "small.csv").write_text("x\n" + "\n".join(map(str, range(200))))

    def timed(*command: str | Path) -> float:
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True), budget=8)

    ours = timed(SAMPLEWISE, "analyze", "describe", file, "--column", "x")
    bare = timed(sys.executable, "-c", "import pandas, scipy.stats")
    return Comparison("`samplewise analyze describe`, 200 rows", ours, "importing pandas and scipy.stats", bare, 0.67)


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

    return Comparison(f"`{name}`, from submit to result", seconds(work, budget=4), "the aim", 0.5, 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [start_up(Path(folder))]
        with Site(Path(folder)) as site:
            api = site.start().member().api()
            rows += [submit_to_result(api, name) for name in METHODS]
    print_table(rows)


if __name__ == "__main__":
    main()
