"""A wave's target, and its completes against it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import accumulate
from typing import Any

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from samplewise.accounts.models import Team, User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from surveys.fieldwork.progress.models import Target
from surveys.fieldwork.review.services import to_review
from surveys.fieldwork.samples.models import Selection
from surveys.waves.access import wave_for
from surveys.waves.models import Wave


@dataclass(frozen=True)
class Tally:
    name: str
    completes: int
    cases: int | None = None
    target: int | None = None
    """The wave's target, shared out as the sample's cases are."""


@dataclass(frozen=True)
class Day:
    day: date
    completes: int
    total: int
    target: int | None
    """Where an even pace would have brought the total."""


@dataclass(frozen=True)
class Standing:
    completes: int
    target: int | None
    due_on: date | None
    finding: str
    cases: int
    outside_sample: int
    days: list[Day]
    strata: list[Tally]
    modes: list[Tally]
    interviewers: list[Tally]


@transaction.atomic
def set_target(*, wave_id: int, by: User, completes: int, due_on: date | None = None) -> Target:
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    target, _ = Target.objects.update_or_create(wave=wave, defaults={"completes": completes, "due_on": due_on})
    trail.record("wave.target_set", wave, by=by, team=wave.survey.team_id, completes=completes)
    return target


def standing(wave: Wave) -> Standing:
    target, counted = _target_of(wave), wave.responses.counting()
    sample = Selection.objects.filter(sample__wave=wave)
    cases = sample.count()

    def tallies(done: Mapping[str, int], held: Mapping[str, int]) -> list[Tally]:
        shares = {name: round(target.completes * size / cases) for name, size in held.items()} if target else {}
        return [Tally(name, done.get(name, 0), held.get(name), shares.get(name)) for name in sorted({*done, *held})]

    def by(rows: Any, field: str) -> dict[Any, int]:
        return dict(rows.values_list(field).annotate(Count("pk")).order_by())

    strata, people = by(counted, "case__selection__stratum"), by(counted, "by")
    outside, assigned = strata.pop(None, 0), by(sample.exclude(interviewer=None), "interviewer")
    users = User.objects.in_bulk([pk for pk in (*people, *assigned) if pk])
    shared = Counter(map(str, users.values()))
    names: dict[int | None, str] = {pk: str(u) if shared[str(u)] == 1 else u.username for pk, u in users.items()}
    names[None] = "No interviewer"
    held = by(sample, "stratum")
    return Standing(
        completes=wave.counted,
        target=target.completes if target else None,
        due_on=target.due_on if target else None,
        finding=finding(wave),
        cases=cases,
        outside_sample=outside if cases else 0,
        days=_days(wave, by(counted.exclude(interviewed_on=None), "interviewed_on")),
        strata=tallies(*({name or "Whole frame": n for name, n in each.items()} for each in (strata, held)))
        if any(held)
        else [],
        modes=tallies({mode.capitalize() or "Not recorded": n for mode, n in _folded(by(counted, "mode")).items()}, {}),
        interviewers=tallies(*({names[pk]: n for pk, n in each.items()} for each in (people, assigned))),
    )


def finding(wave: Wave) -> str:
    """How it stands, in a sentence."""
    if not (target := _target_of(wave)):
        return f"{wave.counted:,} complete{'s' * (wave.counted != 1)}."
    reached = f"{wave.counted:,} of {target.completes:,} completes"
    if wave.counted >= target.completes:
        return f"{reached}: the target is met."
    if not wave.is_open or (expected := even_pace(wave, timezone.localdate())) is None:
        return f"{reached}."
    gap = wave.counted - expected
    pace = f"{abs(gap):,} {'ahead of' if gap > 0 else 'behind'} an even pace" if gap else "on pace"
    return f"{reached}, {pace}."


def even_pace(wave: Wave, day: date) -> int | None:
    """The completes that are due by the end of `day`."""
    if not ((target := _target_of(wave)) and target.due_on and wave.starts_on):
        return None
    gone, whole = ((end - wave.starts_on).days + 1 for end in (day, target.due_on))
    return round(target.completes * min(max(gone / max(whole, 1), 0), 1))


def waves_in_the_field(user: User, team: Team) -> dict[str, Any]:
    """For the home page."""
    open_now = Wave.objects.filter(survey__team=team, status=Wave.Status.OPEN).select_related("survey", "target")
    waves = open_now.order_by("-id")[:5]
    return {"fielded": [{"wave": each, "finding": finding(each), "flagged": to_review(each).count()} for each in waves]}


def _target_of(wave: Wave) -> Target | None:
    return getattr(wave, "target", None)


def _folded(counts: Mapping[str, int]) -> Counter[str]:
    return sum((Counter({name.casefold(): n}) for name, n in counts.items()), Counter())


def _days(wave: Wave, counts: Mapping[date, int]) -> list[Day]:
    days = sorted(counts)
    totals = accumulate(counts[day] for day in days)
    return [Day(day, counts[day], total, even_pace(wave, day)) for day, total in zip(days, totals, strict=True)]
