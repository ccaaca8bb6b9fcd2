"""Recording outcomes, and analysing them."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid5

from django.db import transaction

from analysis.datasets.services import frame_dataset
from analysis.runs.access import run_to_edit
from analysis.runs.models import Outcome, Run
from analysis.runs.services import known_method, start_run
from analysis.runs.sheets.sheet import Sheet, outcome_text
from samplestats import InputError
from samplestats.models.experiments.run_sheet import RESPONSE
from samplewise.accounts.models import User
from samplewise.audit import trail
from samplewise.errors import Conflict

_BATCH = 500


@dataclass(frozen=True)
class Entry:
    unit: int
    value: float | None
    was: float | None = None
    """What the sender saw there. If it has changed since, the entry is not stored."""


@dataclass(frozen=True)
class Clash:
    unit: int
    value: float | None
    by: str

    def __str__(self) -> str:
        if self.value is None:
            return f"Unit {self.unit} has been emptied."
        return f"Unit {self.unit} has {outcome_text(self.value)}, entered by {self.by}."


@transaction.atomic
def record_outcomes(*, sheet: Sheet, by: User, entries: Sequence[Entry]) -> list[Clash]:
    """Store the entries that overwrite nothing unseen, and return the others' clashes. Safe to repeat."""
    run = run_to_edit(by, sheet.run.pk, lock=True)
    _check_units(sheet, [entry.unit for entry in entries])
    outcomes = run.outcomes.select_related("by")
    if len(entries) <= _BATCH:
        outcomes = outcomes.filter(unit__in=[entry.unit for entry in entries])
    stored, clashes, changed = {each.unit: each for each in outcomes}, [], []
    for entry in entries:
        value = now.value if (now := stored.get(entry.unit)) else None
        if value not in (entry.value, entry.was):
            clashes.append(Clash(entry.unit, value, str(now.by) if now else ""))
        elif value != entry.value:
            changed.append(entry)
    for start in range(0, len(changed), _BATCH):
        batch = changed[start : start + _BATCH]
        run.outcomes.filter(unit__in=[entry.unit for entry in batch]).delete()
        new = [Outcome(run=run, unit=each.unit, value=each.value, by=by) for each in batch if each.value is not None]
        Outcome.objects.bulk_create(new)
    if changed:
        trail.record("analysis.outcomes_recorded", run, by=by, team=run.team_id, units=len(changed))
    return clashes


@transaction.atomic
def record_all_or_none(*, sheet: Sheet, by: User, entries: Sequence[Entry], advice: str, replace: bool = False) -> None:
    if replace:
        stored = dict(run_to_edit(by, sheet.run.pk, lock=True).outcomes.values_list("unit", "value"))
        entries = [Entry(entry.unit, entry.value, stored.get(entry.unit)) for entry in entries]
    if clashes := record_outcomes(sheet=sheet, by=by, entries=entries):
        more = f" {len(clashes) - 3:,} more differ." if len(clashes) > 3 else ""
        raise Conflict(f"Nothing was stored. {' '.join(map(str, clashes[:3]))}{more} {advice}")


def _check_units(sheet: Sheet, units: Sequence[int]) -> None:
    if strays := [unit for unit in units if not 1 <= unit <= len(sheet.plan)]:
        raise InputError("outcomes", f"include unit {strays[0]}, but the plan has units 1 to {len(sheet.plan):,}.")
    if len(set(units)) < len(units):
        raise InputError("outcomes", "name a unit twice. Give each unit once.")


@transaction.atomic
def analyse_sheet(*, sheet: Sheet, by: User) -> Run:
    """The sheet as a data set, analysed with the plan's own formula. Unchanged outcomes give the same run."""
    plan, frame = run_to_edit(by, sheet.run.pk, lock=True), sheet.filled()
    if frame[RESPONSE].isna().all():
        raise Conflict("The run sheet has no outcomes yet. Enter some, and then analyse it.")
    key = uuid5(plan.key, repr(frame[RESPONSE].tolist()))
    if earlier := Run.objects.filter(team=plan.team_id, key=key).first():
        return earlier
    dataset = frame_dataset(team_id=plan.team_id, by=by, name=sheet.title, frame=frame)
    method, params = known_method("anova"), {"formula": sheet.formula}
    return start_run(team_id=plan.team_id, by=by, method=method, params=params, dataset_id=dataset.pk, key=key)
