"""A simulated quarterly poll, imported with its design and weighted, and a visitor survey that is in the field."""

from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
from django.core.files.base import ContentFile
from django.utils import timezone

from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs
from samplewise.tables import Table
from surveys import logic
from surveys.imports.layout import Layout
from surveys.imports.services import upload_results
from surveys.interviews.services import submit_response
from surveys.questionnaire.services import create_survey
from surveys.trends.editing import annotate, group_answers
from surveys.waves.models import Wave
from surveys.waves.releases import release_wave
from surveys.waves.services import open_wave, set_status
from surveys.weighting.services import set_targets

VISITOR_SURVEY = "Library visitor survey (simulated)"
AREAS, PER_AREA = 80, 14
TRUST = [0.25, 0.28, 0.22, 0.3, 0.33, 0.3, 0.27, -0.12]
"""How each quarter leans. Trust holds, then drops in the last."""
TRAM = [-0.1, -0.05, 0.0, 0.05, 0.1, 0.14, 0.18, 0.45]
REWORDED_AT = 5
"""The quarter from which one question is put differently, which breaks its trend."""

_REWORDED = {"top_issue": "What is the most important issue facing you and your household?"}
_CENSUS = {"sex": {"Female": 51.0, "Male": 49.0}, "age": {"18-34": 29.0, "35-54": 36.0, "55+": 35.0}}
_WORDING = {
    "trust_council": "Do you trust the city council to do what is right?",
    "tram": "Do you support or oppose the new tram line?",
    "top_issue": "What is the most important issue facing the city?",
    "life_satisfaction": "How satisfied are you with your life, from 0 to 10?",
    "district": "District",
    "sex": "Sex",
    "age": "Age in years",
}
_ANSWERS = {
    "trust_council": {1: "Yes", 2: "No", 8: "Don't know"},
    "tram": {1: "Support", 2: "Neither", 3: "Oppose"},
    "top_issue": {1: "Housing", 2: "Transport", 3: "Safety", 4: "Jobs"},
    "district": {1: "Old Town", 2: "Harbour", 3: "Northfield", 4: "Hillside"},
    "sex": {1: "Female", 2: "Male"},
}


def fill(admin: User, team: Team) -> None:
    rng = np.random.default_rng(2)
    _visitor_survey(admin, team, rng)
    survey = create_survey(team_id=team.pk, by=admin, name="City opinion poll (simulated)")
    layout = Layout(wave="quarter", weights="weight", strata="district", clusters="area", carry_over="clusters")
    quarters = pd.period_range(end=pd.Period(timezone.localdate(), "Q") - 1, periods=len(TRUST))
    waves = _poll(rng, quarters)
    for part, wording in ((waves[:REWORDED_AT], _WORDING), (waves[REWORDED_AT:], _WORDING | _REWORDED)):
        labels = {name: dict(answers.items()) for name, answers in _ANSWERS.items()}
        table = Table(pd.concat(part, ignore_index=True), labels=wording, value_labels=labels)  # type: ignore[arg-type]
        file = ContentFile(table.to_parquet(), name=f"city_poll_to_{part[-1]['quarter'][0]}.parquet".replace(" ", "_"))
        upload_results(survey_id=survey.pk, by=admin, file=file, options={}, layout=layout)
        run_queued_jobs(team_id=team.pk)
    latest = survey.waves.latest("pk")
    set_targets(wave_id=latest.pk, by=admin, targets=_CENSUS, bounds=[0.3, 3], all_waves=True)
    release_wave(wave_id=latest.pk, by=admin)
    annotate(survey_id=survey.pk, by=admin, date=quarters[-1].start_time.date(), text="Council tax raised")
    satisfied = {"label": "Satisfied (7 to 10)", "codes": ["7", "8", "9", "10"]}
    group_answers(survey_id=survey.pk, by=admin, question="life_satisfaction", nets=[satisfied])
    group_answers(survey_id=survey.pk, by=admin, question="age", edges=[35, 55])


def _poll(rng: np.random.Generator, quarters: pd.PeriodIndex) -> list[pd.DataFrame]:
    """The same areas every quarter, with new people. Too many of them are women, and too few young."""
    n, area = AREAS * PER_AREA, np.repeat(np.arange(AREAS), PER_AREA)
    district, mood = area % 4 + 1, rng.normal(0, 0.25, AREAS)[area]
    waves = []
    for at, (quarter, trust) in enumerate(zip(quarters, TRUST, strict=True)):
        age = (18 + 70 * rng.beta(1.7, 2.1, n)).astype(int)
        trusts = rng.normal(trust + mood + (age - 50) / 70) > 0
        for_tram = rng.normal(TRAM[at] + 0.5 * (district == 3) - (age - 50) / 60)
        issues = [0.38, 0.22, 0.2, 0.2] if at >= REWORDED_AT else [0.26, 0.24, 0.2, 0.3]
        answers = {
            "trust_council": np.where(rng.random(n) < 0.06, 8, np.where(trusts, 1, 2)),
            "tram": None if at == 3 else 3 - np.digitize(for_tram, [-0.4, 0.15]),
            "top_issue": rng.choice([1, 2, 3, 4], n, p=issues),
            "life_satisfaction": rng.normal(6.9 + mood, 1.7).round().clip(0, 10).astype(int),
            "district": district,
            "sex": rng.choice([1, 2], n, p=[0.57, 0.43]),
            "age": age,
        }
        design = {"quarter": f"Q{quarter.quarter} {quarter.year}", "area": area, "weight": 70 + 15 * district}
        waves.append(pd.DataFrame(answers | design).astype({"tram": "Int64"}))
    return waves


def _visitor_survey(admin: User, team: Team, rng: np.random.Generator) -> None:
    xlsform = ContentFile(logic.write_xlsform(_questionnaire()), name="visitors.xlsx")
    survey = create_survey(team_id=team.pk, by=admin, name=VISITOR_SURVEY, xlsform=xlsform)
    for name, count, found_share in (("Wave 1", 60, 0.66), ("Wave 2", 45, 0.84)):
        wave = open_wave(survey_id=survey.pk, by=admin, name=name)
        # The second wave gets the same mix from `collecting`. A change of mode would break its trends.
        modes = ["in person"] * 10 + ["paper"] * 3 + ["web"] if name == "Wave 1" else ["in person"]
        for at in range(count):
            answers = visit(rng, found_share=found_share)
            mode = modes[at % len(modes)]
            submit_response(wave_id=wave.pk, by=admin, key=uuid4(), answers=answers, mode=mode)
        if name == "Wave 1":
            set_status(wave_id=wave.pk, by=admin, status=Wave.Status.CLOSED)


def visit(rng: np.random.Generator, *, found_share: float) -> dict[str, Any]:
    """One visitor's answers."""
    found = rng.random() < found_share
    purposes = rng.choice(["borrow", "study", "computer", "event"], 2, p=[0.5, 0.25, 0.15, 0.1])
    return {
        "found": "yes" if found else "no",
        "purpose": sorted(set(purposes.tolist())),
        "rating": str(np.clip(round(rng.normal(4.1 if found else 2.9, 0.8)), 1, 5)),
        "visits": int(rng.poisson(3)),
        "age": int(rng.integers(16, 85)),
    }


def _questionnaire() -> logic.Questionnaire:
    def ask(name: str, kind: str, label: str, **more: object) -> logic.Question:
        return logic.Question.model_validate({"name": name, "type": kind, "label": {"": label}, **more})

    def listed(labels: dict[str, str]) -> list[logic.Choice]:
        return [logic.Choice(name=code, label={"": label}) for code, label in labels.items()]

    about: list[logic.Item] = [
        ask("visits", "integer", "How many times did you come in the last month?", constraint=". >= 0 and . <= 62",
            constraint_message={"": "Enter a number from 0 to 62."}),
        ask("age", "integer", "How old are you, in years?", constraint=". >= 16 and . <= 110",
            constraint_message={"": "Enter an age from 16 to 110."}),
    ]  # fmt: skip
    return logic.Questionnaire(
        settings=logic.Settings(title="Library visitor survey"),
        items=[
            ask("found", "select_one", "Did you find what you came for today?", choices="yes_no", required="yes"),
            ask("missed", "text", "What could you not find?", relevant="${found} = 'no'", appearance="multiline"),
            ask("purpose", "select_multiple", "What did you come to do?", choices="purposes"),
            ask("rating", "select_one", "How would you rate your visit?", choices="ratings", required="yes"),
            logic.Group(name="about", type="group", label={"": "About you"}, appearance="field-list", items=about),
        ],
        choice_lists={
            "yes_no": listed({"yes": "Yes", "no": "No"}),
            "purposes": listed(
                {"borrow": "Borrow or return", "study": "Study", "computer": "Use a computer", "event": "Join an event"}
            ),
            "ratings": listed({"5": "Very good", "4": "Good", "3": "Fair", "2": "Poor", "1": "Very poor"}),
        },
    )
