from surveys.questionnaire.models import Survey, Variable, Version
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

    assert all(f"Sheet survey, row {row}" in page.text for row in (2, 4))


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


def test_a_question_renamed_in_a_file_can_keep_its_variable(api, api_as, pages_as, editor, collector, survey):
    pages, base = pages_as(editor), f"/surveys/{survey}/questionnaire/"

    def upload(revision, *rows):
        file = file_of(small_xlsform([[kind, name, f"{name}?"] for kind, name in rows]), "form.xlsx")
        return pages.post(base + "files/", {"action": "import", "revision": revision, "xlsform": file})["Location"]

    def say(client=api, **was):
        return client.post(f"/api/v1{base}renames/", {"revision": 2, "was": was}, format="json").status_code

    assert upload(0, ("integer", "age"), ("integer", "size"), ("text", "town")) == base
    pages.post(base + "review/", {"revision": 1})
    age = Variable.objects.get(name="age").pk
    assert upload(1, ("decimal", "years"), ("integer", "size"), ("integer", "rooms"), ("date", "day")).endswith(
        "review/"
    )

    offered = {each["name"]: list(each["could_be"]) for each in api.get(f"/api/v1{base}renames/").json()["results"]}
    assert offered == {"years": ["age"], "rooms": ["age"]}
    assert [say(years="town"), say(years="size"), say(day="age"), say(years="age", rooms="age")] == [400] * 4
    assert say(api_as(collector), years="age") == 403
    pages.post(base + "review/", {"revision": 2, "renames": "", "was:years": "", "was:rooms": "age"})
    assert '<option value="age" selected>' in pages.get(base + "review/").text
    pages.post(base + "review/", {"revision": 3, "was:years": "age", "was:rooms": ""})

    asked = dict(Version.objects.get(number=2).questions.values_list("name", "variable"))
    assert asked["years"] == age != asked["rooms"]
