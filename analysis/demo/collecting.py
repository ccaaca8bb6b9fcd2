"""The visitor survey's open wave gets a second version, piloted and translated, and answers by every way in."""

from datetime import timedelta
from functools import partial
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
from django.core.files.base import ContentFile
from django.utils import timezone

from analysis.demo.polls import VISITOR_SURVEY, visit
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs
from surveys.designer.editing import read_edit
from surveys.designer.services import edit_draft
from surveys.interviews.services import finish_interview, interview_of
from surveys.links.models import Link
from surveys.links.services import arrive, create_link
from surveys.openrosa.devices import add_device
from surveys.openrosa.posts import Post
from surveys.openrosa.receiving import receive
from surveys.openrosa.xforms import form_for_devices
from surveys.paper.services import submit_first_entry, submit_second_entry
from surveys.pilots.services import start_pilot, submit_pilot
from surveys.questionnaire.drafts import work_on
from surveys.questionnaire.media import add_media
from surveys.questionnaire.models import Survey
from surveys.wave_imports.report import Settings
from surveys.wave_imports.services import import_responses
from surveys.waves.models import Wave
from surveys.waves.services import ask_latest_version

_PLAN = "floor_plan.svg"
_ROOMS = {"a": "A: Lending", "b": "B: Children", "c": "C: Study room", "d": "D: Computers"}
_RATED = {"staff": "Help from staff", "hours": "Opening hours", "quiet": "Quiet places to sit"}
_SPANISH_NAME = "Español (es)"
_SPANISH = {
    "found/label": "¿Encontró lo que vino a buscar hoy?",
    "missed/label": "¿Qué no pudo encontrar?",
    "purpose/label": "¿A qué vino?",
    "room/label": "¿En qué parte de la biblioteca pasó más tiempo?",
    "rating/label": "¿Cómo valora su visita?",
    "services/label": "¿Cómo valora lo siguiente?",
    "staff/label": "La ayuda del personal",
    "hours/label": "El horario",
    "quiet/label": "Los lugares tranquilos para sentarse",
    "about/label": "Sobre usted",
    "visits/label": "¿Cuántas veces vino en el último mes?",
    "visits/constraint_message": "Escriba un número de 0 a 62.",
    "age/label": "¿Cuántos años tiene?",
    "age/hint": "Escriba -99 si prefiere no decirlo.",
    "age/constraint_message": "Escriba una edad de 16 a 110 años.",
}
_SPANISH_CHOICES = {
    "yes_no": {"yes": "Sí", "no": "No"},
    "purposes": {"borrow": "Préstamo", "study": "Estudiar", "computer": "Usar un ordenador", "event": "Una actividad"},
    "room": {"a": "A: Préstamo", "b": "B: Infantil", "c": "C: Sala de estudio", "d": "D: Ordenadores"},
    "ratings": {"5": "Muy bien", "4": "Bien", "3": "Regular", "2": "Mal", "1": "Muy mal"},
}
_SECONDS = {"found": 5, "purpose": 9, "room": 26, "rating": 5, "services": 17, "about": 12}


def fill(admin: User, team: Team) -> None:
    rng, survey = np.random.default_rng(7), Survey.objects.get(team=team, name=VISITOR_SURVEY)
    _redraft(survey, admin)
    _pilot(survey, admin, rng)
    wave = ask_latest_version(wave_id=survey.waves.latest("pk").pk, by=admin)
    _answer_on_the_web(create_link(wave_id=wave.pk, by=admin, name="Poster at the entrance"), rng)
    _enter_paper(wave, admin, rng)
    _send_from_tablet(wave, admin, rng)
    rows = [_answers(rng) for _ in range(12)]
    rows[4]["visits"] = 90
    cards = pd.DataFrame(rows).assign(purpose=[" ".join(row["purpose"]) for row in rows])
    file = ContentFile(cards.to_csv(index=False).encode(), name="reply_cards.csv")
    import_responses(wave_id=wave.pk, by=admin, file=file, options={}, settings=Settings(mode="paper"))
    run_queued_jobs(team_id=team.pk)
    # The next draft has a poor question and a rewording that Spanish lacks, for the designer to advise on.
    poor = {"label": {"": "Don't you agree that the staff are friendly and the rooms are clean?"}}
    _edit(survey, admin, "update", item=_edit(survey, admin, "add", kind="text", item="rating"), fields=poor)
    reworded = {"English (en)": "Did you find everything that you came for?", _SPANISH_NAME: _SPANISH["found/label"]}
    _edit(survey, admin, "update", item="found", fields={"label": reworded})


def _edit(survey: Survey, by: User, action: str, **fields: object) -> str:
    command = read_edit({"action": action, **fields})
    return edit_draft(survey_id=survey.pk, by=by, revision=work_on(survey).revision, edit=command)[1]


def _redraft(survey: Survey, by: User) -> None:
    edit = partial(_edit, survey, by)
    room = {"label": {"": "In which part of the library did you spend most time?"}, "media": {"image": {"": _PLAN}}}
    rooms = [{"name": code, "label": {"": text}} for code, text in _ROOMS.items()]
    edit("update", item=edit("add", kind="select_one", item="purpose"), name="room", fields=room, choices=rooms)
    table, rated = edit("add", kind="table", item="rating"), {"label": {"": "How would you rate these?"}}
    statements = [{"name": name, "label": {"": text}} for name, text in _RATED.items()]
    edit("update", item=table, name="services", fields=rated, statements=statements)
    edit("use_choices", item="services", list="ratings")
    edit("update", item="age", fields={"hint": {"": "Enter -99 if you prefer not to say."}})
    edit("add_language", language=_SPANISH_NAME, written_in="English (en)")
    choices = {f"{name}/choice/{code}": text for name, each in _SPANISH_CHOICES.items() for code, text in each.items()}
    edit("translate", language=_SPANISH_NAME, texts=_SPANISH | choices)
    edit("retitle", titles={_SPANISH_NAME: "Encuesta a visitantes de la biblioteca"})
    plan = ContentFile(_floor_plan().encode(), name=_PLAN)
    add_media(survey_id=survey.pk, by=by, files=[plan], named=[_PLAN])


def _floor_plan() -> str:
    boxes = {"A": (2, 2, 190, 146), "B": (198, 2, 160, 70), "C": (198, 78, 77, 70), "D": (281, 78, 77, 70)}
    rooms = "".join(
        f'<rect x="{x}" y="{y}" width="{w}" height="{h}" rx="6" fill="#e8eef7" stroke="#51627a" stroke-width="2"/>'
        f'<text x="{x + w // 2}" y="{y + h // 2 + 9}">{letter}</text>'
        for letter, (x, y, w, h) in boxes.items()
    )
    looks = 'font-family="sans-serif" font-size="26" text-anchor="middle" fill="#25324a"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="360" height="150" viewBox="0 0 360 150" {looks}>{rooms}</svg>'
    )


def _answers(rng: np.random.Generator) -> dict[str, Any]:
    ratings = {name: str(rng.choice([5, 4, 3, 2], p=[0.3, 0.4, 0.2, 0.1])) for name in _RATED}
    return visit(rng, found_share=0.84) | ratings | {"room": str(rng.choice(list(_ROOMS)))}


def _pilot(survey: Survey, by: User, rng: np.random.Generator) -> None:
    """The floor plan is slow to read, some keep their age to themselves, and one leaves at once."""
    for at in range(9):
        answers = _answers(rng) | ({"age": -99} if at % 3 == 0 else {}) | ({"room": None} if at % 4 == 1 else {})
        timings = {page: round(seconds * rng.lognormal(0, 0.25), 1) for page, seconds in _SECONDS.items()}
        timings |= {"missed": 14.0} if answers["found"] == "no" else {}
        submit_pilot(survey_id=survey.pk, by=by, key=uuid4(), answers=answers, timings=timings)
    start_pilot(survey_id=survey.pk, by=by, key=uuid4())


def _answer_on_the_web(link: Link, rng: np.random.Generator) -> None:
    """Two answer in Spanish, and the last has only just begun."""
    for language in ("", _SPANISH_NAME, "", "", _SPANISH_NAME):
        response, answers = arrive(link, key=uuid4(), language=language, device_time=None), _answers(rng)
        interview, answers["purpose"] = interview_of(response), " ".join(answers["purpose"])
        while fields := interview.page().fields:
            accepted = interview.submit({each.path: str(answers.get(each.name, "")) for each in fields})
            assert accepted, interview.errors
        response.progress.save()
        finish_interview(response)
    arrive(link, key=uuid4(), language="", device_time=None)


def _enter_paper(wave: Wave, by: User, rng: np.random.Generator) -> None:
    """One form's entries agree, one's differ, and two have been entered once."""
    for number, slips in (("101", {}), ("102", {"age": 74, "rating": "2"}), ("103", None), ("104", None)):
        answers = _answers(rng) | ({"age": 47, "rating": "5"} if slips else {})
        submit_first_entry(wave_id=wave.pk, by=by, number=number, answers=answers)
        if slips is not None:
            submit_second_entry(wave_id=wave.pk, by=by, number=number, answers=answers | slips)


def _send_from_tablet(wave: Wave, by: User, rng: np.random.Generator) -> None:
    """One interview breaks a rule, and the first comes again with another answer."""
    device, _ = add_device(wave_id=wave.pk, by=by, name="Front desk tablet", interviewer=by.username)
    form, sent = form_for_devices(wave.version_id), [(uuid4(), _answers(rng)) for _ in range(4)]
    sent[2][1]["age"] = 12
    sent.append((sent[0][0], sent[0][1] | {"visits": sent[0][1]["visits"] + 10}))
    for at, (key, answers) in enumerate(sent):
        fields = {name: f"<{name}>{value}</{name}>" for name, value in answers.items()}
        fields["purpose"] = f"<purpose>{' '.join(answers['purpose'])}</purpose>"
        groups = {"services": _RATED.keys(), "about": ("visits", "age")}
        body = "".join(f"<{group}>{''.join(map(fields.pop, names))}</{group}>" for group, names in groups.items())
        body += "".join(fields.values()) + f"<meta><instanceID>uuid:{key}</instanceID></meta>"
        xml = f'<data id="{form.form_id}" version="{form.label}">{body}</data>'
        receive(device, Post(xml.encode()), sent_at=timezone.now() - timedelta(minutes=5 - at))
