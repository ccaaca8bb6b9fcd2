"""Every method on rows drawn like its example's, through the library, the command, the API and its page."""

import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from click.testing import CliRunner

import samplestats
from benchmarks.sweep.measuring import ANALYSIS, Costs, cost
from samplestats.core.registry import Method
from samplewise.accounts.roles import Role
from samplewise.accounts.teams import add_member
from samplewise.cli.main import main
from samplewise.jobs.running import run_queued_jobs
from samplewise.methods.equivalents import command_line
from tests.browsing import inputs_of
from tests.guards.world import Caller
from tests.surveys.samples import file_of

ROWS = 1_000
UNITS = ("customer", "worker", "day", "year", "town", "batch", "hour", "part")
"""Columns of the examples that name a unit. More rows bring more units, as they would in a larger study."""


def rows_like(example: pd.DataFrame, rows: int) -> pd.DataFrame:
    """Whole copies of the example, which keep its design, with a little noise on what was measured."""
    copies, rng = max(round(rows / len(example)), 1), np.random.default_rng(1)
    data = pd.concat([example] * copies, ignore_index=True)
    copy = pd.Series(np.arange(len(data)) // len(example))
    for name, column in example.items():
        if name in UNITS and column.nunique() > 2:
            is_number = column.dtype.kind == "i"
            data[name] += copy * (column.max() - column.min() + 1) if is_number else "-" + copy.astype(str)
        elif column.dtype.kind == "f" and column.nunique() > len(column) / 10:
            data[name] = (
                data[name] * rng.lognormal(0, 0.1 * min(column.std() / column.abs().mean(), 0.3), len(data))
            ).round(5)
    return data


def interfaces(method: Method, rows: int, caller: Caller, folder: Path) -> dict[str, Callable[[], object]]:
    """The API and the page are timed from the request or the form, through the job, to the result."""
    params = ({"seed": 1} if "seed" in method.parameters else {}) | dict(method.example.params)
    data, file, dataset = None, None, None
    team = caller.user.memberships.get().team_id
    if method.example.data:
        data, file = rows_like(method.example.data(), rows), str(folder / "data.csv")
        data.to_csv(file, index=False)
        dataset = caller.api.post("/api/v1/datasets/", {"file": file_of(data)}).json()["id"]
        run_queued_jobs(team_id=team)
    runs = []

    def command() -> None:
        printed = CliRunner().invoke(main, shlex.split(command_line(method, params, file))[1:])
        assert printed.exit_code == 0, printed.output

    def api() -> None:
        body = {"method": method.name, "params": params, "dataset": dataset}
        runs.append(caller.api.post("/api/v1/analyses/", body, "application/json").json()["id"])
        run_queued_jobs(team_id=team)
        run = caller.api.get(f"/api/v1/analyses/{runs[-1]}/").json()
        assert run["result"], run["error"]

    def page() -> None:
        address = f"/analyses/new/{method.name}/?like={runs[0]}&dataset={dataset or ''}"
        sent = caller.pages.post(address, inputs_of(caller.pages.get(address).text))
        assert sent.status_code == 302, "The form is refused."
        run_queued_jobs(team_id=team)
        assert caller.pages.get(sent.url).status_code == 200

    return {"library": lambda: method.function(data=data, **params), "command": command, "API": api, "page": page}


def sweep(scale: int) -> Costs:
    """A method that takes no rows is timed at the usual size alone."""
    caller, costs = Caller(add_member(username="analyst", team_name="Analysts", role=Role.EDITOR).user), {}
    with tempfile.TemporaryDirectory() as folder:
        for method in (each for each in samplestats.all_methods() if scale == 1 or each.example.data):
            for at, (name, use) in enumerate(interfaces(method, ROWS * scale, caller, Path(folder)).items()):
                try:
                    costs[f"{method.name} by {name}"] = cost(use, ANALYSIS, warm=at > 0)
                except (AssertionError, LookupError, samplestats.InputError) as error:
                    costs[f"{method.name} by {name}"] = f"{error!r:.150}"
    return costs
