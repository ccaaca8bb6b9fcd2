"""Turning rows of a frame into a wave's cases and its design."""

import json
from dataclasses import dataclass
from typing import Any

import pandas as pd

from samplestats import InputError
from samplestats.core.columns import level_text
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys.fieldwork.samples.adding import add_cases, require_room_for_cases
from surveys.fieldwork.samples.models import CONTACT_FIELDS, Contact, Sample
from surveys.fieldwork.samples.plan import MOST_CASES, Plan
from surveys.waves.models import Case, Respondent, Wave

MOST_COMPARED = 12


@dataclass(frozen=True)
class Drawn:
    members: pd.DataFrame
    """As `add_cases` takes them, but without their respondents."""
    contacts: list[Contact]
    """One for each, unsaved."""
    samples_before: int


def draw(sample: Sample, frame: pd.DataFrame) -> Drawn:
    """Whoever is in the wave already, or was in the panel that it continues, is not drawn again."""
    from samplestats.surveys.field.drawing import draw_sample

    plan, wave = Plan(**sample.plan), sample.wave
    columns = plan.columns(list(frame.columns))
    codes = _codes(frame[columns["id"]])
    before = wave.samples.filter(size__gt=0).count()
    panel = {wave.pk, *wave.samples.exclude(earlier=None).values_list("earlier", flat=True)}
    free = frame[~codes.isin(list(Case.objects.filter(wave__in=panel).values_list("code", flat=True)))]
    design = {role: columns.get(role, "") for role in ("strata", "clusters")}
    drawn = draw_sample(free, seed=plan.seed, n=plan.n, sizes=plan.sizes, per_cluster=plan.per_cluster, **design)
    if len(drawn) > MOST_CASES:
        raise InputError("n", f"makes {len(drawn):,} cases, and one draw takes at most {MOST_CASES:,}.")
    rows = free.index[drawn["row"].to_numpy()]
    personal = [name for role, name in columns.items() if role not in (*design, "language")]
    groups = _compared(frame.drop(columns=personal))
    sample.population = [[name, list(column.value_counts(sort=False).items())] for name, column in groups.items()]
    own_groups = {name: column[rows].tolist() for name, column in groups.items()}
    details = {role: texts_of(frame[columns[role]][rows]) for role in CONTACT_FIELDS if role in columns}
    # A top-up is drawn independently of the rest, so its strata are its own.
    suffix = f"(top-up {before} in {wave.name})" if before else ""
    units = drawn.to_dict("records")
    members = {
        "code": codes[rows].tolist(),
        "weight": drawn["weight"].tolist(),
        "stratum": [f"{unit.get('stratum', '')} {suffix}".strip() for unit in units],
        "cluster": [str(unit.get("cluster", "")) for unit in units],
        "groups": [json.dumps({name: each[at] for name, each in own_groups.items()}) for at in range(len(rows))],
    }
    contacts = [Contact(**{role: texts[at] for role, texts in details.items()}) for at in range(len(rows))]
    return Drawn(pd.DataFrame(members), contacts, before)


def store(sample: Sample, drawn: Drawn) -> None:
    """Call it in a transaction."""
    wave = Wave.objects.select_for_update(no_key=True).get(pk=sample.wave_id)
    require_room_for_cases(wave)
    if wave.samples.filter(size__gt=0).count() != drawn.samples_before:
        raise Conflict("Other cases were added to this wave meanwhile. Draw the sample again.")
    earlier = Case.objects.filter(selection__sample__frame=sample.frame_id, wave__survey=wave.survey_id)
    known = dict(earlier.values_list("code", "respondent")) if sample.frame_id else {}
    new = [code for code in drawn.members["code"] if code not in known]
    people = Respondent.objects.bulk_create(Respondent(survey_id=wave.survey_id) for _ in new)
    known |= {code: person.pk for code, person in zip(new, people, strict=True)}
    members = drawn.members.assign(respondent_id=[known[code] for code in drawn.members["code"]])
    for contact, pk in zip(drawn.contacts, members["respondent_id"].tolist(), strict=True):
        contact.respondent_id = pk
    given = [each for each in drawn.contacts if any(getattr(each, name) for name in CONTACT_FIELDS)]
    Contact.objects.bulk_create(given, ignore_conflicts=True)
    plan = Plan(**sample.plan)
    add_cases(sample, members, {"stratum": plan.strata, "cluster": plan.clusters})
    trail.record("sample.drawn", sample, by=sample.by, team=wave.survey.team_id, cases=sample.size, seed=plan.seed)


def texts_of(cells: "pd.Series[Any]") -> list[str]:
    return ["" if pd.isna(cell) else level_text(cell).replace("\0", "").strip() for cell in cells.tolist()]


def _codes(cells: "pd.Series[Any]") -> "pd.Series[str]":
    codes = pd.Series(texts_of(cells), index=cells.index, dtype=str)
    faults = {
        "is blank": codes == "",
        "is too long": codes.str.len() > 200,
        "repeats an earlier id": codes.duplicated(),
    }
    for problem, wrong in faults.items():
        if wrong.any():
            raise InputError(
                "id",
                f'column "{cells.name}" {problem} in row {int(wrong.to_numpy().argmax()) + 1:,} below the header. '
                "Give each row an id of its own, of at most 200 characters.",
            )
    return codes


def _compared(frame: pd.DataFrame) -> "dict[str, pd.Series[str]]":
    from samplestats.surveys.field.nonresponse import in_groups

    grouped = ((str(name), in_groups(column)) for name, column in frame.items())
    kept = [(name, each) for name, each in grouped if each is not None and each.nunique() > 1]
    return dict(kept[:MOST_COMPARED])
