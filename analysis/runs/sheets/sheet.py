"""A plan's units with the outcomes so far."""

from dataclasses import dataclass

import pandas as pd
from django.http import Http404

from analysis.runs.access import run_to_edit
from analysis.runs.models import Run
from samplestats.core import kinds
from samplestats.core.columns import level_text
from samplestats.models.experiments.run_sheet import RESPONSE
from samplewise.accounts.models import User
from samplewise.errors import Conflict
from samplewise.methods.controls.base import Typed
from samplewise.methods.controls.single import Number

PLANNER = "design_experiment"

_OUTCOME = Number(kinds.Number("The outcome"))


@dataclass(frozen=True)
class Sheet:
    run: Run
    plan: pd.DataFrame
    """A row for each `unit`, numbered from 1 in the order of running."""
    formula: str
    summary: str

    @property
    def title(self) -> str:
        return f"Run sheet: {', '.join(self.run.params['factors'])}"

    @property
    def settings(self) -> list[str]:
        """The columns that say what to do with a unit. `treatment` only repeats the factors, unless it is one."""
        repeats = len(factors := self.run.params["factors"]) > 1 or "treatment" not in factors
        return [str(name) for name in self.plan if name != "unit" and not (repeats and name == "treatment")]

    def filled(self) -> pd.DataFrame:
        outcomes = dict(self.run.outcomes.values_list("unit", "value"))
        return self.plan.assign(**{RESPONSE: self.plan["unit"].map(outcomes).astype(float)})


def sheet_for(by: User, run_id: int) -> Sheet:
    if (run := run_to_edit(by, run_id)).method != PLANNER:
        raise Http404
    if (result := run.result()) is None:
        raise Conflict("This plan has not been drawn yet, so it has no run sheet.")
    plan = result.tables["plan"].infer_objects()
    # Levels such as 10 and "none" cannot share a stored column.
    plan = plan.assign(**{str(name): cells.map(level_text) for name, cells in plan.items() if cells.dtype == object})
    return Sheet(run, plan, result.values["formula"], result.summary)


def read_outcome(text: str) -> float | None:
    """With a decimal point or comma. None for a blank."""
    value = _OUTCOME.read(Typed([text]))
    return None if value is None else float(value)


def outcome_text(value: float | None) -> str:
    """Unrounded, and read back as the same number."""
    return _OUTCOME.filled(value).text
