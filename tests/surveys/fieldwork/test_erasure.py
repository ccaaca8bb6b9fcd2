"""Plants a marker wherever a respondent's data goes, erases them, and looks in every table and stored file."""

import io
import zipfile
from pathlib import Path
from uuid import uuid4

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from python_calamine import CalamineWorkbook

from analysis.dashboards.models import Dashboard, Pin
from analysis.datasets.models import Dataset
from analysis.runs.models import Run
from analysis.runs.wording import Wording
from samplewise.backups.rows import files_named_in
from samplewise.erasure import Mentions, Person, Record
from samplewise.erasure.repeats import erasures_in_trail, repeat_erasures
from samplewise.uploads.models import Upload
from samplewise.uploads.services import read_again, read_original
from surveys import logic
from surveys.attachments.services import attach
from surveys.fieldwork.review.models import Flag
from surveys.fieldwork.samples.models import Contact
from surveys.interviews.corrections import correct_response
from surveys.interviews.models import Response
from surveys.openrosa.models import Submission
from surveys.openrosa.xforms import form_for_devices
from surveys.questionnaire.drafts import change_draft
from surveys.questionnaire.models import Version
from surveys.waves.releases import release_wave
from tests.surveys.samples import DESIGN, file_of, poll

MARKER = "zq7marker"


def unpacked(content):
    if content.startswith(b"PAR1"):
        table = pq.read_table(io.BytesIO(content))
        return repr((table.to_pydict(), table.schema.metadata)).encode()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return b"".join(unpacked(archive.read(name)) for name in archive.namelist())
    return content


@pytest.fixture
def places(committing_db, settings, tmp_path, monkeypatch):
    """Gives the tables, and the folders of the stored files, that hold the marker."""
    settings.MEDIA_ROOT = tmp_path

    def search():
        found = set()
        with connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
                cells = (
                    bytes(cell) if isinstance(cell, memoryview) else cell for row in cursor.fetchall() for cell in row
                )
                if any(MARKER in str(cell).lower() for cell in cells):
                    found.add(table)
        files = [path for path in tmp_path.rglob("*") if path.is_file()]
        holding = [path for path in files if MARKER.encode() in unpacked(path.read_bytes()).lower()]
        return found | {
            "/".join(p for p in path.relative_to(tmp_path).parent.parts if not p.isdecimal()) for path in holding
        }

    return search


@pytest.fixture
def erase(call, run_jobs):
    def run(path):
        queued = call("post", f"{path}/erase/")
        run_jobs()
        assert call("get", f"jobs/{queued['job']}/")["error"] is None
        return queued["id"]

    return run


def analyse(api, call, run_jobs, table, column):
    dataset = api.post("/api/v1/datasets/", {"file": file_of(table)}).json()["id"]
    run_jobs()
    params = {"column": column, "statistic": "proportion"}
    run = call("post", "analyses/", {"method": "survey_estimate", "dataset": dataset, "params": params})["id"]
    run_jobs()
    return run


def test_a_panel_member_is_erased_from_everywhere(
    places, erase, api, call, draw, people, respond, survey, wave, editor, run_jobs, trend
):
    people.loc[0, ["id", "name", "email"]] = [MARKER, f"Ada {MARKER}", f"{MARKER}@example.org"]
    theirs, other, third, *_ = draw(n=120)
    respond(third, trust="no", why="Slow")
    api.post(f"/api/v1/waves/{wave}/frames/", {"file": file_of(people.drop(columns="area"), "later.csv")})
    kept, response = (
        respond(other, trust="no", why="Slow"),
        Response.objects.get(pk=respond(theirs, trust="no", why=MARKER)["id"]),
    )
    correct_response(response_id=response.pk, by=editor, changes={"why": f"{MARKER}!?"}, reason=f"Said {MARKER}")
    attach(response, ContentFile(MARKER.encode(), name=f"{MARKER}.txt"))
    call("post", f"cases/{theirs['id']}/attempts/", {"key": uuid4(), "outcome": "no_answer", "note": MARKER})
    call("post", f"responses/{response.pk}/decisions/", {"verdict": "approve", "reason": MARKER})
    call("post", f"waves/{wave}/coding/", {"question": "why", "codes": {f"{MARKER}!?": "Other", "Slow": "Speed"}})
    Flag.objects.create(wave_id=wave, response_id=kept["id"], twin=response, kind="near_duplicate", evidence=MARKER)
    release_wave(wave_id=wave, by=editor)
    trend("why")
    second = call("post", f"surveys/{survey}/waves/", {"name": "Wave 2"})["id"]
    call("post", f"waves/{second}/panel/", {"earlier": wave, "preload": ["why"]})
    again = next(c for c in call("get", f"waves/{second}/cases/")["results"] if c["code"] == MARKER)
    call("post", f"cases/{again['id']}/interview/", {"key": uuid4()})
    device = call("post", f"waves/{second}/devices/", {"name": "Tablet"})["url"]
    xml = f'<data id="data"><case_id>{MARKER}</case_id><trust>no</trust><why>{MARKER}</why></data>'
    for sent in (xml, xml.replace("<trust>no", "<trust>yes")):  # The second is late, and waits for review.
        api.post(f"{device.rstrip('/')}/submission", {"xml_submission_file": file_of(sent, "a.xml")})
        call("post", f"waves/{second}/close/")
    assert [*Submission.objects.order_by("pk").values_list("status", flat=True)] == ["stored", "waiting"]
    export = call("post", f"surveys/{survey}/exports/", {"format": "csv"})["id"]
    run_jobs()
    exported = api.get(f"/api/v1/exports/{export}/").getvalue()
    if exported.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(exported))
        exported = archive.read(next(name for name in archive.namelist() if "codebook" not in name))
    run = analyse(api, call, run_jobs, exported, "why")
    assert b"example.org" not in exported
    assert places() >= {
        *("waves_case", "samples_contact", "cases_attempt", "interviews_revision", "interviews_progress"),
        *("review_flag", "review_decision", "attachments_attachment", "openrosa_submission", "uploads_upload"),
        *("trends_cachedtrend", "surveys/snapshots", "surveys/releases", "surveys/attachments"),
        *("uploads", "exports", "results"),
    }

    erase(f"responses/{response.pk}")

    assert places() == set()
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        assert all(MARKER.encode() not in each.read_bytes() for each in database.parent.glob(f"{database.name}*"))
    assert [row["n"] for row in trend("why")["estimates"]] == [2]
    assert call("get", f"waves/{wave}/")["responses"] == call("get", f"analyses/{run}/")["result"]["values"]["n"] == 2
    assert [frame["rows"] for frame in call("get", f"waves/{wave}/frames/")["results"]] == [119, 119]
    assert [each["text"] for each in call("get", f"waves/{wave}/coding/?question=why")["wordings"]] == ["Slow"]


def workbook(**sheets):
    with pd.ExcelWriter(file := io.BytesIO(), engine="xlsxwriter") as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False, startrow=2 * (name == "people"))
    return file.getvalue()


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
        ("frame.xlsx", workbook(people=people[:8], calls=calls, towns=towns)),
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
    for name, content in (("failed.zip", packed.getvalue()), ("typed.xlsx", workbook(responses=answers, pet=pets))):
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


def test_anonymous_rows_are_erased_from_an_imported_file_and_its_codebook(
    places, erase, bring, api, call, run_jobs, trend
):
    table = poll(years=[2020, 2021], n=48).assign(job=["clerk", "nurse"] * 48).sample(frac=1, random_state=1)
    table.iloc[[5, 60], -1] = [f"{MARKER} one", f"{MARKER} two"]
    bring(table, **DESIGN)
    analyse(api, call, run_jobs, table, "job")
    marked = [each.pk for each in Response.objects.with_answers() if MARKER in each.answers["job"]]
    assert places() >= {"questionnaire_question", "questionnaire_version", "uploads", "results"}

    for response in marked:
        erase(f"responses/{response}")

    assert places() == set()
    assert call("get", "datasets/")["results"][0]["rows"] == Response.objects.count() == 94
    assert {row["level"] for row in trend("job")["estimates"]} == {"clerk", "nurse"}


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


def test_titles_lose_their_name_and_what_may_be_someone_elses_is_left_and_listed(
    places, erase, api, call, draw, people, respond, wave, editor, run_jobs, pages_as
):
    name, phone = f"Zoë {MARKER}", "01632 960123"
    people["phone"], people["note"] = "", ""
    people.loc[0, "name"], people.loc[:1, "phone"], people.loc[2, "note"] = name, phone, f"Son of {name}"
    theirs, spouse, son, *_ = draw(n=120, phone="phone")
    told, hinted = (
        respond(spouse, trust="no", why=f"Ask {name.upper()}."),
        respond(son, trust="no", why=f"Mrs {MARKER}"),
    )
    respond(trust="no", why=f"{MARKER}ish is another word")
    for title in (f"{name}'s complaint", f"{MARKER} family", f"Calls to {phone}"):
        call("post", "dashboards/", {"name": title})
    api.post(f"/api/v1/waves/{wave}/frames/", {"file": file_of(f"PK\x03\x04 {name}", f"Zoë_{MARKER}.xlsx")})
    run_jobs()

    erasure = erase(f"cases/{theirs['id']}")

    left = call("get", f"erasures/{erasure}/")["left"]
    in_trail = [each for each in left if each["why"] == "in_trail"]
    assert {(each["why"], each["what"], each["where"].split(" › ")[-1]) for each in left if each not in in_trail} == {
        ("named", "Rows 1, 2 below the header", "frame.parquet"),
        ("unreadable", "The whole file, whose text names them", "[erased].xlsx"),
        ("named", "The answer to why", f"Response {told['id']}"),
        ("part", "The answer to why", f"Response {hinted['id']}"),
        ("named", "Phone number", "Case 001"),
        ("named", "A dashboard's name", f"Calls to {phone}"),
        ("part", "A dashboard's name", f"{MARKER} family"),
    }
    assert Response.objects.get(pk=told["id"]).current_revision().answers["why"] == f"Ask {name.upper()}."
    assert Dashboard.objects.order_by("pk")[0].name == "[erased]'s complaint"
    typed = [f"{name}'s complaint", f"{MARKER} family", f"Calls to {phone}", f"Zoë_{MARKER}.xlsx"]
    assert {each["what"] for each in in_trail} == {f"An entry's subject: “{title}”" for title in typed}
    assert f'href="/interviews/{told["id"]}/"' in pages_as(editor).get(f"/surveys/erasures/{erasure}/").text

    for each in left:
        status = 200 if each["why"] == "unreadable" else 409
        call("post", f"erasures/{erasure}/", {"number": each["number"]}, status=status)

    assert len(call("get", f"erasures/{erasure}/")["left"]) == len(left) - 1
    assert Upload.objects.get(filename="[erased].xlsx").original.read() == b""
    assert not places() & {"erasing_erasure", "jobs_job"}


def test_data_sets_lose_them_even_if_unread_and_keep_the_sheets_and_analyses_that_never_had_them(
    places, erase, api, call, draw, people, editor, run_jobs
):
    people.loc[0, "email"] = f"{MARKER}@example.org"
    theirs, scores = draw(n=120)[0], people[["email"]].assign(x=range(120))
    book = workbook(old=scores[10:15], new=scores[:4])
    kept, moved = (
        api.post("/api/v1/datasets/", {"file": file_of(book, "book.xlsx"), "sheet": "old"}).json()["id"] for _ in "12"
    )
    api.post("/api/v1/datasets/", {"file": file_of(people[:3].assign(seen="01/02/2020"), "unsure.csv")})
    run_jobs()
    run = call("post", "analyses/", {"method": "describe", "dataset": moved, "params": {"column": "x"}})["id"]
    read_again(upload_id=Dataset.objects.get(pk=moved).upload_id, by=editor, options={"sheet": "new"})
    run_jobs()
    assert Upload.objects.get(filename="unsure.csv").questions

    erase(f"cases/{theirs['id']}")

    assert places() == set()
    assert [name for name in files_named_in(apps.get_models()) if not default_storage.exists(name)] == []
    for table in (Dataset.objects.get(pk=kept).table().frame, Run.objects.get(pk=run).data()):
        assert table["x"].tolist() == [10, 11, 12, 13, 14]
    assert Dataset.objects.get(pk=moved).table().frame["x"].tolist() == [1, 2, 3]
    assert read_original(Upload.objects.get(filename="unsure.parquet")).frame["email"].tolist() == [*people.email[1:3]]


def test_their_name_goes_from_formulas_parameters_and_pins_and_what_others_share_stays(
    places, erase, bring, api, call, run_jobs, survey
):
    name, table = f"Zoë {MARKER}", poll(years=[2020, 2021], n=12)
    table = table.assign(name=["Al Bo", "Cy Do"] * 12, address=["1 High St", "2 Low St"] * 12)
    table.loc[0, "name"] = name
    bring(table, **DESIGN)
    dataset = api.post("/api/v1/datasets/", {"file": file_of(table)}).json()["id"]
    formulas = [
        f'name != "{name.upper()}" or address = "1 High St" or contains(name, "{MARKER}") or contains(address, "High")',
        f'if(address = "1 High St", "{name}", "other")',
    ]
    for step in ({"kind": "filter", "formula": formulas[0]}, {"kind": "derive", "name": "who", "formula": formulas[1]}):
        run_jobs()
        call("post", f"datasets/{dataset}/steps/", step)
    run_jobs()
    params = {"column": "who", "targets": {"who": {name: 0.5, "other": 0.5}}}
    run = call("post", "analyses/", {"method": "survey_estimate", "dataset": dataset, "params": params})["id"]
    board = call("post", "dashboards/", {"name": "Trust"})["id"]
    for where in (f"name:{name}", "address:1 High St"):
        pin = {"kind": "trend", "survey": survey, "question": "trust", "where": [where], "title": "Trust"}
        call("post", f"dashboards/{board}/pins/", pin)
    run_jobs()
    assert places() >= {"datasets_dataset", "runs_run", "dashboards_pin", "results"}

    erase(f"responses/{next(each.pk for each in Response.objects.with_answers() if each.answers['name'] == name)}")

    assert places() == set()
    assert Dataset.objects.get().steps[0]["formula"] == formulas[0].replace(name.upper(), "[erased]").replace(
        MARKER, "[erased]"
    )
    assert call("get", f"analyses/{run}/")["result"]["values"]["n"] == Dataset.objects.get().rows == 23
    assert [pin.source["where"][0]["codes"] for pin in Pin.objects.all()] == [["[erased]"], ["1 High St"]]


def test_a_word_goes_from_a_formula_only_where_it_picks_them_alone():
    people = pd.DataFrame({"surname": ["Young", "Olde"], "phone": ["07700900123", "07700900456"]})
    mentions = Mentions.of(Person(1, [], names={"Young"}, details={"07700900123"}))

    def scrubbed(formula):
        wording = Wording([{"formula": formula}], [], mentions)
        wording.compare(people, np.array([True, False]))
        return wording.theirs_alone.scrubbed(formula)

    for same in ('if(age < 30, "Young", "Old")', 'contains(phone, "07700")'):
        assert scrubbed(same) == same
    assert scrubbed('surname != "Young"') == 'surname != "[erased]"'
    assert scrubbed('not contains(`phone`, "07700900123")') == 'not contains(`phone`, "[erased]")'


def test_an_erasure_is_repeated_in_an_earlier_state_of_the_site_and_only_named_in_another(places, erase, draw, people):
    people.loc[0, "name"] = MARKER
    theirs = draw(n=120)[0]
    with transaction.atomic():
        erase(f"cases/{theirs['id']}")
        trail = erasures_in_trail()
        transaction.set_rollback(True)

    assert repeat_erasures(trail, same_history=False) == (0, trail)
    assert "samples_contact" in places()
    assert repeat_erasures(trail, same_history=True) == (1, [])
    assert Contact.objects.filter(name=MARKER).count() == 0
