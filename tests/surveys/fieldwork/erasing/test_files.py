"""Which rows of frames, lookup tables and imported files are an erased person's."""

import io
import zipfile

import pandas as pd
from python_calamine import CalamineWorkbook

from samplewise.erasure import Person, Record
from samplewise.uploads.models import Upload
from surveys import logic
from surveys.fieldwork.samples.models import Contact
from surveys.interviews.models import Response
from surveys.openrosa.xforms import form_for_devices
from surveys.questionnaire.drafts import change_draft
from surveys.questionnaire.models import Version
from tests.surveys.samples import file_of, workbook_of_tables
from tests.traces import MARKER, unpacked


def sheets_of(name):
    with Upload.objects.get(filename=name).original.open("rb") as file:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
    return {sheet.name: [row for row in sheet.to_python() if any(row)] for sheet in sheets}


def test_people_go_from_every_sheet_lookup_and_imported_file_and_others_stay(
    places, erase, api, call, survey, editor, run_jobs, pages_as
):
    """Case 7 answers, and 9 is never sampled. Towns have such ids too."""
    ids = list(range(1, 11))
    names = [f"{MARKER} {at}" if at in (7, 9) else f"Person {at}" for at in ids]
    people = pd.DataFrame({"id": ids, "name": names, "email": [f"{name[:9]}{name[-1]}@example.org" for name in names]})
    calls, towns = people[["name", "id"]].assign(note="Busy"), pd.DataFrame({"id": ids, "town": "Ely"})

    def attach_lookups(work):
        form = work.draft.questionnaire
        pull = "pulldata('accounts', 'note', 'key', ${case_id})"
        form.items = [
            logic.Question(type="hidden", name="case_id"),
            logic.Question(type="calculate", name="note", calculation=pull),
            logic.Question(type="select_one_from_file", name="who", label={"": "Who?"}, choices="members.csv"),
            logic.Group(type="repeat", name="pet", items=[logic.Question(type="text", name="kind", label={"": "Pet"})]),
        ]
        accounts = pd.DataFrame({"key": ids, "note": [f"{name} owes" for name in names]})
        members = people[["id", "name"]].set_axis(["name", "label"], axis=1)
        for name, table in {"accounts": accounts, "members": members, "towns": towns}.items():
            form.lookups[f"{name}.csv"] = logic.read_lookup(table.to_csv(index=False).encode())
        return "Attached"

    change_draft(survey_id=survey, by=editor, revision=None, edit=attach_lookups)
    wave = call("post", f"surveys/{survey}/waves/", {"name": "Wave 1"})["id"]
    served = form_for_devices(Version.objects.get(number=1).pk)
    change_draft(survey_id=survey, by=editor, revision=None, edit=lambda w: w.draft.questionnaire.lookups.clear() or "")
    for name, content in (
        ("frame.xlsx", workbook_of_tables(people=people[:8], calls=calls, towns=towns)),
        ("reserve.csv", people[8:]),
    ):
        api.post(
            f"/api/v1/waves/{wave}/frames/", {"file": file_of(content, name), "sheet": "people" * ("xlsx" in name)}
        )
    run_jobs()
    frame = min(each["id"] for each in call("get", f"waves/{wave}/frames/")["results"])
    call("post", f"waves/{wave}/samples/", {"frame": frame, "id": "id", "name": "name", "email": "email", "n": 8})
    run_jobs()
    answers = pd.DataFrame({"response_id": ["a", "b"], "case_code": [7, 2], "who": [7, 2]})
    pets = pd.DataFrame({"response_id": ["a", "b", "a"], "kind": [MARKER, "cat", MARKER]})
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("responses.csv", answers.assign(who=99).to_csv(index=False))
        archive.writestr("pet.csv", pets.to_csv(index=False))
    for name, content in (
        ("failed.zip", packed.getvalue()),
        ("typed.xlsx", workbook_of_tables(responses=answers, pet=pets)),
    ):
        api.post(f"/api/v1/waves/{wave}/imports/", {"file": file_of(content, name), "strict": True})
        run_jobs()
    assert places() >= {"questionnaire_version", "questionnaire_question", "questionnaire_change", "uploads"}
    assert any(MARKER.encode() in bytes(each.content) for each in served.files.all())

    erase(f"responses/{Response.objects.get(case__code='7').pk}")
    (match,) = call("post", f"waves/{wave}/people/search/", {"text": f"{MARKER.upper()}9@example.org"})["matches"]
    page = pages_as(editor).post(f"/surveys/waves/{wave}/fieldwork/erase/", {"text": "9"})
    assert match.pop("cells")["name"] in page.text
    call("post", f"waves/{wave}/people/erase/", match)
    run_jobs()

    assert places() == set()
    assert (form_for_devices(served.pk).label, served.files.count()) == (served.label, 3)
    call("post", f"waves/{wave}/people/erase/", match, status=409)
    assert {name: len(rows) - 1 for name, rows in sheets_of("frame.xlsx").items()} == {
        "people": 7,
        "calls": 8,
        "towns": 10,
    }
    assert sheets_of("frame.xlsx")["calls"][1][:2] == ["Person 1", 1]
    assert sheets_of("typed.xlsx")["pet"] == [["response_id", "kind"], ["b", "cat"]]
    assert b"cat" in unpacked(Upload.objects.get(filename="failed.zip").original.read())
    assert [len(each["rows"]) for each in Version.objects.get(number=1).definition["lookups"].values()].count(8) == 2
    assert [each["rows"] for each in call("get", f"waves/{wave}/frames/")["results"]] == [1, 7]
    erase(f"responses/{Response.objects.get().pk}")
    assert len(sheets_of("frame.xlsx")["people"]) == 7


def test_a_row_of_another_table_is_not_taken_for_theirs_by_its_id():
    person = Person(1, [Record({"id": "2", "name": "Ada", "region": "North", "age": "40"}, "id")])
    parts = pd.DataFrame({"id": [1, 2], "region": "North"})
    others = pd.DataFrame({"ID": [2, 2], "Name": ["Bo", "ada"], "Region": "North", "Age": [31, 40]})

    assert person.rows_in(parts).tolist() == [False, False]
    assert person.rows_in(others).tolist() == [False, True]


def test_someone_on_two_frames_goes_from_both_and_whoever_has_their_id_on_another_stays(
    places, erase, api, call, draw, people, wave, survey, run_jobs
):
    people.loc[0, ["name", "email"]] = [MARKER, f"{MARKER}@example.org"]
    people["member"] = people.pop("id")
    theirs = draw(n=120, id="member")[0]
    second = call("post", f"surveys/{survey}/waves/", {"name": "Wave 2"})["id"]
    for other in (people[5:8].assign(member=["000", "001", "002"]), people[:3].assign(member=["002", "000", "001"])):
        frame = api.post(f"/api/v1/waves/{second}/frames/", {"file": file_of(other, "other.csv")}).json()["id"]
    run_jobs()
    call("post", f"waves/{second}/samples/", {"frame": frame, "id": "member", "name": "name", "email": "email", "n": 3})
    run_jobs()

    erase(f"cases/{theirs['id']}")

    assert places() == set()
    assert [each["rows"] for each in call("get", f"waves/{wave}/frames/")["results"]] == [2, 3, 119]
    assert Contact.objects.count() == 121
