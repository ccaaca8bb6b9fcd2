import io
from zipfile import ZipFile

import pandas as pd

from tests.surveys.household import exported
from tests.surveys.samples import file_of, small_xlsform

CONTACTS = [
    ["text", "respondentName", "Who is speaking?"],
    ["integer", "mobile_no", "Where can we call?"],
    ["text", "q7", "What is your e-mail address?"],
    ["text", "q8", "Where do we write?", "", "", "", "email"],
    ["text", "address_line1", "Street and number"],
]
OTHERS = [
    ["text", "brand_name", "Name a brand"],
    ["integer", "phone_hours", "Hours on your phone"],
    ["select_one yes_no", "email", "Do you use e-mail?"],
    ["text", "fix", "What should we address?"],
]


def test_questions_that_plainly_ask_for_contact_details_are_left_out_until_an_editor_says_otherwise(
    api, survey, bring, run_jobs, pages_as, editor
):
    api.post(
        f"/api/v1/surveys/{survey}/questionnaire/", {"xlsform": file_of(small_xlsform(CONTACTS + OTHERS), "f.xlsx")}
    )
    api.post(f"/api/v1/surveys/{survey}/waves/", {"name": "Wave 1"}, format="json")
    bring(pd.DataFrame({"Last name": ["Berg", "Osei"] * 3, "phone": [0, 1] * 3}), wave_name="Earlier")
    contacts = {row[1] for row in CONTACTS} | {"Last_name"}
    every = contacts | {row[1] for row in OTHERS} | {"phone"}

    def left_out(**asked):
        archive = ZipFile(io.BytesIO(exported(api, survey, run_jobs, **asked)))
        return every - set(pd.read_csv(archive.open("responses.csv")))

    assert left_out() == contacts
    assert left_out(contacts=True) == set()
    assert "<strong>mobile_no</strong>" in pages_as(editor).get(f"/surveys/{survey}/exports/").text
    pages_as(editor).post(f"/surveys/{survey}/contact-questions/", {"questions": ["q7", "fix"]})
    assert (
        left_out() == set(api.get(f"/api/v1/surveys/{survey}/contact-questions/").json()["questions"]) == {"q7", "fix"}
    )
