from surveys.questionnaire.models import Survey, Version
from tests.surveys.samples import QUESTIONS, file_of, small_xlsform

FAULTY = [["txet", "a", "A?"], ["text", "b", "B?"], ["integer", "c", "C?", "", "${nowhere} = 1"]]


def test_every_fault_is_listed_by_row_and_no_survey_is_made(api):
    reply = api.post("/api/v1/surveys/", {"name": "Poll", "xlsform": file_of(small_xlsform(FAULTY), "form.xlsx")})

    assert (reply.status_code, reply.json()["field"]) == (400, "xlsform")
    assert all(f"row {row}" in reply.json()["detail"] for row in (2, 4))
    assert not Survey.objects.exists()


def test_the_page_lists_the_faults(pages_as, editor, survey):
    page = pages_as(editor).post(
        f"/surveys/{survey}/questionnaire/files/",
        {"action": "import", "revision": 0, "xlsform": file_of(small_xlsform(FAULTY), "f.xlsx")},
    )

    assert all(f'<td class="num">{row}</td>' in page.text for row in (2, 4))


def test_a_wave_needs_a_questionnaire(api, survey):
    assert "no questionnaire yet" in api.post(f"/api/v1/surveys/{survey}/waves/", {"name": "One"}).json()["detail"]


def test_new_drafts_leave_the_published_version_as_it_was(api, survey, wave):
    frozen = Version.objects.get().definition
    for count in (1, 2):
        file = file_of(small_xlsform(QUESTIONS[:count]), "form.xlsx")
        api.post(f"/api/v1/surveys/{survey}/questionnaire/", {"xlsform": file})

    assert api.post(f"/api/v1/surveys/{survey}/waves/", {"name": "wave 1"}).status_code == 409
    assert [api.post(f"/api/v1/surveys/{survey}/waves/", {"name": name}).json()["version"] for name in "AB"] == [2, 2]
    assert Version.objects.get(number=1).definition == frozen
    assert Version.objects.get(number=2).questions.count() == 2
