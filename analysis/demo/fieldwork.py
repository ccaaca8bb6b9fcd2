"""A simulated panel of tenants: one wave released and revised, and one in the field with things for a supervisor."""

from datetime import timedelta
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
from django.core.files.base import ContentFile
from django.utils import timezone

from samplewise.accounts.models import Membership, Team, User
from samplewise.accounts.roles import Role
from samplewise.jobs.running import run_queued_jobs
from samplewise.site.address import absolute
from surveys import logic
from surveys.fieldwork.cases.services import assign_cases, record_attempt
from surveys.fieldwork.coding.services import code_answers
from surveys.fieldwork.erasing.services import erase_response
from surveys.fieldwork.invitations.reminders import schedule_reminders
from surveys.fieldwork.progress.services import set_target
from surveys.fieldwork.quotas.services import add_quota
from surveys.fieldwork.review.services import start_check
from surveys.fieldwork.samples.models import CONTACT_FIELDS, Contact
from surveys.fieldwork.samples.panels import carry_over
from surveys.fieldwork.samples.plan import Plan
from surveys.fieldwork.samples.services import start_drawing, upload_frame
from surveys.interviews.corrections import correct_response
from surveys.interviews.models import Response
from surveys.interviews.services import submit_response
from surveys.questionnaire.services import create_survey
from surveys.waves.models import Wave
from surveys.waves.releases import release_wave
from surveys.waves.services import open_wave

_ENGLISH, _SPANISH = "English (en)", "Español (es)"
_RATED = {
    "repairs": "las reparaciones", "heating": "la calefacción", "cleaning": "la limpieza", "safety": "la seguridad",
    "noise": "el ruido", "rent": "el alquiler", "lifts": "los ascensores", "gardens": "los jardines",
    "parking": "el aparcamiento", "recycling": "el reciclaje", "letters": "las cartas", "website": "la web",
    "caretaker": "la conserjería", "laundry": "la lavandería",
}  # fmt: skip
_WISHES = {
    "Quicker repairs": "Repairs",
    "Fix the lift": "Repairs",
    "Lower rent": "Rent",
    "Better lighting outside": "Safety",
    "A lock on the main door": "Safety",
    "Somewhere to keep bicycles": "",
    "More trees": "",
}
_INTERVIEWERS = ["Amara Okafor", "Jonas Lind", "Mei Tanaka"]


def fill(admin: User, team: Team) -> None:
    rng, today = np.random.default_rng(5), timezone.localdate()
    xlsform = ContentFile(logic.write_xlsform(_questionnaire()), name="tenants.xlsx")
    survey = create_survey(team_id=team.pk, by=admin, name="Tenant panel (simulated)", xlsform=xlsform)
    people = [admin.username, *(_interviewer(name, team) for name in _INTERVIEWERS)]
    first = open_wave(survey_id=survey.pk, by=admin, name="Wave 1")
    tenants = ContentFile(_frame(rng).to_csv(index=False).encode(), name="tenants.csv")
    frame = upload_frame(wave_id=first.pk, by=admin, file=tenants, options={})

    def draw_and_work(wave: Wave, n: int, began: int, reached: float) -> None:
        run_queued_jobs(team_id=team.pk)
        plan = Plan.model_validate(
            {"n": n, "strata": "estate", "seed": n, **{name: name for name in ("id", *CONTACT_FIELDS)}}
        )
        start_drawing(wave_id=wave.pk, by=admin, frame_id=frame.pk, plan=plan)
        run_queued_jobs(team_id=team.pk)
        assign_cases(wave_id=wave.pk, by=admin, interviewers=people)
        wave.starts_on = today - timedelta(days=began)
        wave.save(update_fields=["starts_on"])
        _work(wave, rng, reached)

    draw_and_work(first, 130, began=180, reached=1)
    code_answers(wave_id=first.pk, by=admin, question="wish", codes=_WISHES)
    _release_and_revise(first, admin)
    second = open_wave(survey_id=survey.pk, by=admin, name="Wave 2")
    carry_over(wave_id=second.pk, by=admin, earlier_id=first.pk, preload=["household"])
    set_target(wave_id=second.pk, by=admin, completes=140, due_on=today + timedelta(days=5))
    add_quota(wave_id=second.pk, by=admin, name="Living alone", limit=45, where=["household:1..1"])
    draw_and_work(second, 110, began=8, reached=0.8)
    add_quota(wave_id=second.pk, by=admin, name="Five or more at home", limit=3, where=["household:5.."])
    reminder = {"subject": "Your views on your home", "body": "Hello {name},\n\nThere is still time to answer: {link}"}
    spanish = {_SPANISH: {"subject": "Su opinión", "body": "Hola, {name}:\n\nAún puede responder: {link}"}}
    schedule_reminders(
        wave_id=second.pk, by=admin, after_days=3, most=2, site=absolute(""), translations=spanish, **reminder
    )
    start_check(wave_id=second.pk, by=admin)
    run_queued_jobs(team_id=team.pk)


def _release_and_revise(wave: Wave, admin: User) -> None:
    """After the release one answer is corrected, and a tenant whom it names asks to be erased."""
    release_wave(wave_id=wave.pk, by=admin)
    corrected, erased = wave.responses.order_by("pk")[:2]
    neighbour = Contact.objects.get(respondent__cases=erased.case_id).name
    changes = {"household": 7, "wish": f"A ramp for {neighbour} next door"}
    correct_response(response_id=corrected.pk, by=admin, changes=changes, reason="Checked by a call back")
    release_wave(wave_id=wave.pk, by=admin, reason="One household's size was typed wrongly.")
    erase_response(response_id=erased.pk, by=admin)
    run_queued_jobs(team_id=wave.survey.team_id)


def _interviewer(name: str, team: Team) -> str:
    """They have no password, so nobody can sign in as them."""
    user = User(username=f"{name.split()[0].lower()}-{uuid4().hex[:6]}", name=name)
    user.set_unusable_password()
    user.save()
    Membership.objects.create(team=team, user=user, role=Role.COLLECTOR)
    return user.username


def _frame(rng: np.random.Generator, n: int = 2000) -> pd.DataFrame:
    given = rng.choice(["Ada", "Bo", "Carla", "Dev", "Elif", "Femi", "Greta", "Hugo", "Ines", "Jun", "Kofi", "Lena"], n)
    family = rng.choice(["Berg", "Costa", "Diaz", "Evans", "Haddad", "Khan", "Moreau", "Novak", "Osei", "Park"], n)
    estate = rng.choice(["Elm Court", "Quayside", "The Mills"], n, p=[0.45, 0.35, 0.2])
    return pd.DataFrame(
        {
            "id": [f"T{at:04}" for at in range(n)],
            "name": [f"{one} {other}" for one, other in zip(given, family, strict=True)],
            "email": [f"tenant{at}@example.org" for at in range(n)],
            "phone": [f"(202) 555-01{at % 100:02}" for at in range(n)],
            "address": [f"Flat {at % 300 + 1}, {name}" for at, name in enumerate(estate)],
            "language": ["English" if at % 5 else "Spanish" for at in range(n)],
            "estate": estate,
            "age group": rng.choice(["18 to 34", "35 to 64", "65 or more"], n, p=[0.35, 0.45, 0.2]),
        }
    )


def _work(wave: Wave, rng: np.random.Generator, reached: float) -> None:
    """Younger tenants are harder to reach. One interview is rushed, one is straight-lined and one is copied."""
    assert wave.starts_on is not None
    done: list[dict[str, Any]] = []
    for case in wave.cases.select_related("selection__interviewer").order_by("pk"):
        if (by := case.selection.interviewer) is None or rng.random() > reached:
            continue
        if rng.random() > (0.35 if case.selection.groups["age group"] == "18 to 34" else 0.82):
            outcome = str(rng.choice(["no_answer", "call_back", "refused", "ineligible"], p=[0.35, 0.3, 0.28, 0.07]))
            when = timezone.now().replace(minute=0) + timedelta(hours=int(rng.integers(-3, 48)))
            at = when if outcome == "call_back" else None
            record_attempt(case_id=case.pk, by=by, key=uuid4(), outcome=outcome, call_back_at=at)
            continue
        odd = {10: "rushed", 20: "straight", 30: "copied"}.get(len(done)) if reached < 1 else None
        answers = done[5] if odd == "copied" else _answers(rng, straight=odd == "straight")
        if by.name == _INTERVIEWERS[1] and reached < 1 and not odd:
            answers["recommend"] = "no"
        done.append(answers)
        response, _ = submit_response(
            wave_id=wave.pk,
            by=by,
            key=uuid4(),
            answers=answers | {"case_id": case.code},
            mode=str(rng.choice(["phone", "in person"], p=[0.7, 0.3])),
            interviewed_on=wave.starts_on + timedelta(days=int(rng.integers(9))),
        )
        seconds = 55 if odd == "rushed" else round(rng.lognormal(5.8, 0.15))
        Response.objects.filter(pk=response.pk).update(paradata={"timings": {"all": seconds}})


def _answers(rng: np.random.Generator, *, straight: bool) -> dict[str, Any]:
    mood = rng.normal(3.3, 0.45)
    ratings = {name: "3" if straight else str(np.clip(round(rng.normal(mood, 1.2)), 1, 5)) for name in _RATED}
    own = {"recommend": "yes" if rng.random() < 0.8 else "no", "household": int(rng.poisson(1.3)) + 1}
    return ratings | own | {"wish": str(rng.choice(list(_WISHES)))}


def _questionnaire() -> logic.Questionnaire:
    def worded(name: str, both: str) -> dict[str, object]:
        return {"name": name, "label": dict(zip((_ENGLISH, _SPANISH), both.split(" | "), strict=True))}

    def ask(name: str, kind: str, both: str, choices: str = "") -> dict[str, object]:
        return worded(name, both) | {"type": kind, "choices": choices}

    grades = ["Very good | Muy bien", "Good | Bien", "Fair | Regular", "Poor | Mal", "Very poor | Muy mal"]
    choices = {
        "yes_no": [worded("yes", "Yes | Sí"), worded("no", "No | No")],
        "ratings": [worded(code, both) for code, both in zip("54321", grades, strict=True)],
    }
    ratings = [
        ask(name, "select_one", f"How would you rate the {name}? | ¿Cómo valora {spanish}?", "ratings")
        for name, spanish in _RATED.items()
    ]
    phone = "If we may call you about that, what is your phone number? | Si podemos llamarle, ¿cuál es su teléfono?"
    items = [
        {"name": "case_id", "type": "hidden"},
        ask("recommend", "select_one", "Would you recommend us as a landlord? | ¿Nos recomendaría?", "yes_no"),
        worded("rated", "Your home | Su vivienda") | {"type": "group", "appearance": "field-list", "items": ratings},
        ask("household", "integer", "How many live in your home? | ¿Cuántas personas viven en su hogar?"),
        ask("wish", "text", "What one thing should we improve? | ¿Qué deberíamos mejorar primero?"),
        ask("callback_phone", "text", phone),
    ]
    settings = {"title": "Tenant survey", "default_language": _ENGLISH}
    return logic.Questionnaire.model_validate(
        {"settings": settings, "languages": [_ENGLISH, _SPANISH], "items": items, "choice_lists": choices}
    )
