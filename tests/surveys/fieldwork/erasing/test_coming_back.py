"""An erased interview that is sent or imported again stays out."""

from uuid import UUID, uuid4

import pandas as pd
import pytest
from django.test import Client

from surveys import logic
from surveys.interviews.models import Response
from surveys.openrosa.models import Submission
from surveys.questionnaire.drafts import change_draft
from tests.surveys.household import exported
from tests.surveys.openrosa.phone import Phone
from tests.surveys.samples import file_of, workbook_of_tables
from tests.traces import MARKER

THEIRS = f"<previous_trust>{MARKER}</previous_trust>"


@pytest.fixture
def phone(call, wave):
    return Phone(Client(), call("post", f"waves/{wave}/devices/", {"name": "Tablet"}))


@pytest.fixture
def bring_in(api, call, wave, run_jobs):
    def run(content, name="answers.csv", wave=wave):
        queued = api.post(f"/api/v1/waves/{wave}/imports/", {"file": file_of(content, name)}).json()
        run_jobs()
        return call("get", f"wave-imports/{queued['id']}/") | {"error": call("get", f"jobs/{queued['job']}/")["error"]}

    return run


def test_a_device_is_thanked_and_nothing_is_kept_of_a_resend_or_an_edit(places, erase, phone):
    phone.send(1, more=THEIRS)
    phone.send(2, edits=1, more=THEIRS)
    phone.send(9)
    erase(f"responses/{Response.objects.get(key=UUID(int=1)).pk}")

    # The fifth overtakes the fourth, so nothing ties it to them until that comes.
    for number, edits in ((1, None), (2, 1), (3, 2), (5, 4), (4, 3), (6, 5), (5, 4)):
        reply = phone.send(number, edits=edits, more=THEIRS, files={"photo.jpg": MARKER.encode()})

    assert b"was erased" in reply.content
    assert places() == set()
    assert [each.key.int for each in (*Response.objects.all(), *Submission.objects.all())] == [9, 9]


def test_a_submission_that_waited_for_review_stays_out_too(places, erase, call, draw, wave, phone):
    theirs = draw(n=10)[0]
    call("post", f"waves/{wave}/close/")
    more = f"{THEIRS}<case_id>{theirs['code']}</case_id>"
    phone.send(1, more=more)
    assert places()
    erase(f"cases/{theirs['id']}")

    phone.send(1, more=more)

    assert places() == set()


def test_the_api_refuses_its_key_in_that_wave_alone(places, erase, call, survey, wave):
    sent = {"key": uuid4(), "answers": {"trust": "yes", "previous_trust": MARKER}}
    erase(f"responses/{call('post', f'waves/{wave}/responses/', sent)['id']}")

    assert "erased" in call("post", f"waves/{wave}/responses/", sent, status=409)["detail"]

    assert places() == set()
    call("post", f"waves/{wave}/responses/", sent | {"key": uuid4()})
    second = call("post", f"surveys/{survey}/waves/", {"name": "Wave 2"})["id"]
    call("post", f"waves/{second}/responses/", sent)
    assert [call("get", f"waves/{each}/")["responses"] for each in (wave, second)] == [1, 1]


@pytest.mark.parametrize("column", ["KEY", "response_id"])
def test_a_file_that_has_grown_brings_the_others_and_is_stored_without_their_row(places, erase, bring_in, column):
    rows = pd.DataFrame({column: ["a", "b", "c", "d"], "trust": "yes", "previous_trust": ["1", MARKER, "3", "4"]})
    bring_in(rows[:3])
    erase(f"responses/{Response.objects.order_by('pk')[1].pk}")

    grown = bring_in(rows)

    assert (grown["error"], grown["rows"]) == (None, 1)
    assert grown["notes"] == [
        "Left out 1 row with the id of an erased response: line 3.",
        "Left out 2 rows that the wave already has.",
    ]
    assert places() == set()
    erase(f"responses/{Response.objects.latest('pk').pk}")
    assert [each.answers["previous_trust"] for each in Response.objects.with_answers().order_by("pk")] == ["1", "3"]


def test_a_refused_file_loses_their_row_and_names_the_others_by_their_own_numbers(places, erase, bring_in):
    rows = pd.DataFrame({"key": ["a", "b"], "trust": "yes", "previous_trust": [MARKER, "2"]})
    bring_in(rows[:1])
    erase(f"responses/{Response.objects.get().pk}")

    refused = bring_in(workbook_of_tables(responses=rows.assign(age=[MARKER, "old"])), "answers.xlsx")

    assert "See row 3, age" in refused["error"]
    assert places() == set()


@pytest.mark.parametrize(("format", "name"), [("xlsx", "export.xlsx"), ("csv", "export.zip")])
def test_an_export_from_before_the_erasure_brings_back_neither_them_nor_their_repeats(
    places, erase, api, call, editor, respond, survey, bring_in, run_jobs, format, name
):
    def ask_of_pets(work):
        kind = logic.Question(type="text", name="kind", label={"": "Pet"})
        work.draft.questionnaire.items.append(logic.Group(type="repeat", name="pet", items=[kind]))
        return "Added"

    change_draft(survey_id=survey, by=editor, revision=None, edit=ask_of_pets)
    wave = call("post", f"surveys/{survey}/waves/", {"name": "Wave 2"})["id"]
    theirs = respond(wave=wave, previous_trust=MARKER, pet=[{"kind": MARKER}, {"kind": MARKER}])
    respond(wave=wave, pet=[{"kind": "cat"}])
    file = exported(api, survey, run_jobs, format=format, waves=[wave])
    erase(f"responses/{theirs['id']}")

    again = bring_in(file, name, wave)

    assert (again["error"], again["rows"], Response.objects.count()) == (None, 0, 1)
    assert places() == set()
