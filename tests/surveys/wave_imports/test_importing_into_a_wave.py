import io
from uuid import UUID

import openpyxl
import pytest
from django.test import Client

from surveys.interviews.models import Response
from surveys.wave_imports import job
from surveys.waves.models import Respondent, Wave
from tests.surveys.designer.conftest import Designer
from tests.surveys.household import INTERVIEWS, LONG, exported, new_wave, xlsform
from tests.surveys.openrosa.phone import Phone
from tests.surveys.samples import file_of


@pytest.fixture
def wave(api, survey):
    return new_wave(api, survey, "Spring", xlsform())


@pytest.fixture
def add(api, wave, run_jobs):
    """Imports a file, and gives the import with its job's status and error."""

    def run(content, name="typed.csv", into=None, **settings):
        reply = api.post(f"/api/v1/waves/{into or wave}/imports/", {"file": file_of(content, name), **settings})
        assert reply.status_code == 202, reply.json()
        run_jobs()
        made = reply.json()
        return api.get(f"/api/v1/jobs/{made['job']}/").json() | api.get(f"/api/v1/wave-imports/{made['id']}/").json()

    return run


@pytest.fixture
def stored(api, wave):
    def answers(name=None, of=None):
        responses = api.get(f"/api/v1/waves/{of or wave}/responses/").json()["results"][::-1]
        return [each["answers"].get(name) if name else each["answers"] for each in responses]

    return answers


def places(lines):
    return [(line["place"], line["column"]) for line in lines]


def test_cells_are_read_as_people_type_them(add, stored):
    done = add(
        "Do you trust the council?;about/IN;Postcode;age;weight;moved\n"
        "YES;north;01234;٤٠;71,5;31.12.2019\n"
        " no ;7;NA;Refused;80;02.03.2020\n"
        "yes;010 - South;1.50;55;;\n"
    )

    assert (done["status"], done["rows"], done["flag_count"]) == ("done", 3, 0)
    names = ("trust", "in", "postcode", "age", "weight", "moved")
    assert [[answers[name] for name in names] for answers in stored()] == [
        ["yes", "007", "01234", 40, 71.5, "2019-12-31"],
        ["no", "007", "NA", -99, 80, "2020-03-02"],
        ["yes", "010", "1.50", 55, None, None],
    ]


def test_several_choices_are_read_however_they_are_parted(add, stored):
    cells = ["tv web", "TV,web", "tv | Web", "Television, Sites, apps and blogs", "television and web", "[tv; web;]"]

    add("trust,news\n" + "".join(f'yes,"{cell}"\n' for cell in cells))
    add("trust,news/tv,news/web,news/radio\nyes,1,x,0\n")

    assert stored("news") == [["tv", "web"]] * 7


def test_a_code_that_is_another_choices_label_is_never_guessed(api, survey, add, stored):
    form = xlsform([["select_one stars", "stars", "Stars?"]], {"stars": {"0": "1", "1": "2", "2": "3"}})
    wave = new_wave(api, survey, "Stars", form)

    assert "choices_as" in add("stars\n1\n2\n", into=wave)["error"]
    add("stars\n1\n2\n", into=wave, choices_as="codes"), add("stars\n1\n3\n", into=wave)

    assert stored("stars", wave) == ["1", "2", "0", "2"]


def test_one_unreadable_cell_stops_all_and_every_fault_is_reported_by_row(add, monkeypatch):
    monkeypatch.setattr(job, "BATCH", 1)

    done = add("trust,age,news\nyes,40,tv\nyes,41,tv\nmaybe,42,tv\nyes,old,tv telly\n")

    assert places(done["error_lines"]) == [("line 4", "trust"), ("line 5", "news"), ("line 5", "age")]
    assert (done["status"], Response.objects.count(), Wave.objects.get().counted) == ("failed", 0, 0)
    assert "line 4" in done["error"]


def test_a_broken_rule_is_flagged_as_by_the_api_unless_the_import_is_strict(api, wave, add):
    content = "trust,why,age\nyes,,40\nyes,Because,12\n"
    assert add(content, strict=True)["error_count"] == 2

    done = add(content, mode="paper")

    response = api.get(f"/api/v1/waves/{wave}/responses/").json()["results"][0]
    assert places(done["flag_lines"]) == [("line 3", "age"), ("line 3", "why")]
    assert ([flag["rule"] for flag in response["flags"]], response["mode"]) == (["constraint", "hidden"], "paper")
    assert Wave.objects.get().counted == 2


def test_a_column_that_is_no_question_is_left_out_only_on_request(add):
    content = "trust,agee\nyes,40\n"

    (line,) = add(content)["error_lines"]
    done = add(content, skip_unknown=True)

    assert '"age"' in line["message"]
    assert (done["rows"], done["notes"]) == (1, ["Left out these columns: agee."])


def test_nobody_is_counted_twice(add, stored):
    first = add("response_id,trust\n1,yes\n")
    assert add("response_id,trust\n1,yes\n")["id"] == first["id"]

    assert add("response_id,trust\n1,yes\n2,no\n")["rows"] == 1
    assert places(add("response_id,trust\n2,yes\n")["error_lines"]) == [("line 2", "response_id")]
    assert places(add("response_id,trust\n3,yes\n3,yes\n")["error_lines"]) == [("line 3", "response_id")]
    assert stored("trust") == ["yes", "no"]


def test_rows_are_tied_to_the_samples_cases(add, survey, wave):
    case = Respondent.objects.create(survey_id=survey).cases.create(wave_id=wave, code="007")

    assert places(add("case_code,trust\n007,yes\n008,yes\n007,no\n")["error_lines"]) == [
        ("line 3", "case_code"),
        ("line 4", "case_code"),
    ]
    add("case_code,trust\n007,yes\n")

    assert Response.objects.get().case == case


@pytest.mark.parametrize(
    ("format", "labels"), [("csv", False), ("xlsx", True), ("spss", False), ("stata", False), ("parquet", False)]
)
def test_our_own_exports_come_back_unchanged(api, survey, run_jobs, add, stored, format, labels):
    source = new_wave(api, survey, "Source", None, INTERVIEWS)
    content = exported(api, survey, run_jobs, format=format, labels=labels, contacts=True, waves=[source])
    name = "poll.xlsx" if format == "xlsx" else "poll.zip"

    done, again = add(content, name), add(content, name, into=source)

    assert (done["error"], done["flag_lines"]) == (None, [])
    assert stored() == stored(of=source)
    assert stored(LONG) == ["8", "3"]
    assert (again["status"], again["rows"]) == ("done", 0)


@pytest.mark.parametrize(("format", "name"), [("xlsx", "a.xlsx"), ("stata", "a.zip")])
def test_shared_labels_and_a_column_of_dont_knows_come_back(api, survey, run_jobs, add, stored, format, name):
    questions = [["select_one town", "town", "Town?"], ["select_one scale", "rating", "How is it run?"]]
    form = xlsform(questions, {"town": {"a": "Newport", "b": "Newport"}, "scale": {"1": "Well", "8": "Don't know"}})
    source = new_wave(api, survey, "Source", form, interviews := [{"town": town, "rating": "8"} for town in "ba"])
    content = exported(api, survey, run_jobs, format=format, labels=format == "xlsx", waves=[source])

    add(content, name, into=(copy := new_wave(api, survey, "Copy")))

    assert stored(of=copy) == interviews


def test_an_export_is_not_read_by_the_codes_or_names_of_another_version(api, survey, run_jobs, add, stored):
    def asking(codes, *names):
        questions = [["select_one c", "trust", "Trust?"], *(["integer", name, "How many?"] for name in names)]
        return xlsform(questions, {"c": dict(zip(codes, ["Yes", "No"], strict=True))})

    source = new_wave(api, survey, "Source", asking("12", "q1", "q2"), interviews := [{"trust": "1", "q1": 5, "q2": 6}])
    old, early = new_wave(api, survey, "Old"), exported(api, survey, run_jobs, waves=[source])
    new = new_wave(api, survey, "New", asking("21", "q1", "q2"))
    in_codes, in_words = (exported(api, survey, run_jobs, waves=[source], labels=words) for words in (False, True))

    for content, wave in ((in_codes, old), (early, new)):
        assert "Write choices in words" in add(content, "poll.zip", into=wave)["error"]
    add(in_words, "poll.zip", into=old)
    assert stored(of=old) == interviews

    designer = Designer(api, survey)
    for name, to in (("q2", "q3"), ("q1", "q2")):
        designer.edit("update", item=name, name=to)
    designer.publish()
    renumbered = "version,received_at,q2\n4,2026-03-31 14:30:00,5\n"
    assert '"q2" is another question in version 4' in add(renumbered, into=old)["error"]


def test_a_larger_sheet_behind_the_responses_is_not_taken_for_them(add, stored):
    book = openpyxl.Workbook()
    book.active.title = "responses"
    book.active.append(["response_id", "trust"]), book.active.append([1, "yes"])
    members = book.create_sheet("member")
    for row in (["response_id", "years"], [1, 30], [1, 31]):
        members.append(row)
    book.save(file := io.BytesIO())

    add(file.getvalue(), "typed.xlsx")

    assert stored("member") == [[{"@id": 1, "years": 30}, {"@id": 2, "years": 31}]]


def test_the_blank_workbook_can_be_filled_in(api, survey, add, wave, stored, pages_as, editor):
    new_wave(api, survey, "Recoded", xlsform([["select_one c", "trust", "Trust?"]], {"c": {"1": "Yes", "2": "No"}}))
    book = openpyxl.load_workbook(io.BytesIO(pages_as(editor).get(f"/surveys/waves/{wave}/imports/blank/").getvalue()))
    assert {"yes", "no"} == {row[5] for row in book["codebook"].values if row[1] == "trust" and row[5]}
    book["responses"].append([1, "2026-03-31", "Yes"])
    book["member"].append([1, None, 30])
    book["member"].append([2, None, 31])
    book.save(file := io.BytesIO())
    assert places(add(file.getvalue(), "typed.xlsx")["error_lines"]) == [("member, row 3", "response_id")]

    book["member"].delete_rows(3)
    book.save(file := io.BytesIO())
    add(file.getvalue(), "typed.xlsx")

    assert stored("member") == [[{"@id": 1, "years": 30}]]


def test_an_import_that_dies_halfway_shows_nothing_and_is_cleared(api, wave, add, stored, monkeypatch):
    content = f"key,trust\n{UUID(int=1)},yes\n{UUID(int=2)},no\n"
    with monkeypatch.context() as patch:
        patch.setattr(Wave, "touch", lambda *given, **options: 1 / 0)
        # Rows that stayed would keep their ids from a device or the API.
        assert (add(content)["status"], Response.objects.count()) == ("failed", 0)
        patch.setattr(job, "clear_after", lambda *given: None)
        assert (add(content)["status"], Response.objects.count(), stored()) == ("failed", 2, [])
    Phone(Client(), api.post(f"/api/v1/waves/{wave}/devices/", {"name": "Tablet"}, format="json").json()).send(1)

    add(content)

    assert (stored("trust"), Response.objects.count()) == (["yes", "no"], 2)
    assert len(api.get(f"/api/v1/waves/{wave}/submissions/?status=waiting").json()["results"]) == 1


def test_a_closed_wave_takes_no_file(api, wave):
    Wave.objects.update(status=Wave.Status.CLOSED)

    assert api.post(f"/api/v1/waves/{wave}/imports/", {"file": file_of("trust\nyes\n")}).status_code == 409
