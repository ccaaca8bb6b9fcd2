"""A questionnaire with all that is awkward in a file, and interviews on it."""

import io
from uuid import uuid4

import xlsxwriter

from tests.surveys.samples import file_of

LONG = "satisfaction.with-the_district_council_overall"
QUESTIONS = [
    ["select_one yes_no", "trust", "Do you trust the council?", "yes"],
    ["text", "why", "Why not?", "", "${trust} = 'no'"],
    ["select_one district", "in", "Which district?"],
    ["text", "postcode", "Postcode?"],
    ["integer", "age", "How old are you? Enter -99 if refused.", "", "", ". >= 18 or . = -99"],
    ["decimal", "weight", "What do you weigh?"],
    ["date", "moved", "When did you move here?"],
    ["select_multiple news", "news", "Where do you get news?"],
    ["select_one scale", LONG, "¿Cómo va la ciudad? " * 20],
    ["phonenumber", "phone"],
    ["begin_repeat", "member", "Member"],
    ["integer", "years", "Age?"],
    ["begin_repeat", "trip", "Trip"],
    ["text", "to", "Where to?"],
    ["end_repeat"],
    ["end_repeat"],
]
CHOICES = {
    "yes_no": {"yes": "Yes", "no": "No"},
    "district": {"007": "North", "010": "South"},
    "news": {"tv": "Television", "web": "Sites, apps and blogs", "radio": "Radio"},
    "scale": {"1": "Badly", "2": "Fairly", "3": "Well", "8": "Don't know"},
}
INTERVIEWS = [
    {
        "trust": "no", "why": '=1+1, "naïve"\nنص', "in": "007", "postcode": "01234", "age": 40, "weight": 71.25,
        "moved": "2019-12-31", "news": ["web", "tv"], LONG: "8", "phone": "+4712345678",
        "member": [{"@id": 1, "years": 9, "trip": [{"to": "School"}, {"to": "NA"}]}, {"@id": 5, "years": 70}],
    },
    {
        "trust": "yes", "in": "010", "postcode": "00001", "age": -99, "weight": None, "moved": None, "news": None,
        LONG: "3", "phone": None, "member": [{"@id": 1, "years": 2, "trip": [{"to": "Park"}]}],
    },
]  # fmt: skip


def xlsform(questions=QUESTIONS, choices=CHOICES):
    header = ["type", "name", "label", "required", "relevant", "constraint", "refused_code"]
    rows = [[*row, "-99"] if row[1:2] == ["age"] and len(row) == 6 else row for row in questions]
    listed = [[name, *choice] for name, each in choices.items() for choice in each.items()]
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for title, lines in {"survey": [header, *rows], "choices": [["list_name", "name", "label"], *listed]}.items():
            sheet = book.add_worksheet(title)
            for at, line in enumerate(lines):
                sheet.write_row(at, 0, line)
    return file.getvalue()


def new_wave(api, survey, name, form=None, interviews=()):
    """Its id. Without a form it asks the survey's latest."""
    if form:
        assert (
            api.post(f"/api/v1/surveys/{survey}/questionnaire/", {"xlsform": file_of(form, "f.xlsx")}).status_code < 300
        )
    wave = api.post(f"/api/v1/surveys/{survey}/waves/", {"name": name}, format="json").json()["id"]
    for answers in interviews:
        body = {"key": uuid4(), "answers": answers, "mode": "phone", "interviewed_on": "2026-03-31"}
        assert api.post(f"/api/v1/waves/{wave}/responses/", body, format="json").status_code == 201
    return wave


def exported(api, survey, run_jobs, **asked):
    reply = api.post(f"/api/v1/surveys/{survey}/exports/", asked, format="json").json()
    run_jobs()
    job = api.get(f"/api/v1/jobs/{reply['job']}/").json()
    assert job["status"] == "done", job
    return api.get(f"/api/v1/exports/{reply['id']}/").getvalue()
