from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from surveys.attachments.models import Attachment
from surveys.attachments.services import files_of
from surveys.interviews.models import Response
from surveys.openrosa.models import Submission
from surveys.waves.models import Wave
from surveys.waves.services import set_status
from tests.surveys.openrosa.phone import filled
from tests.surveys.samples import QUESTIONS, file_of, small_xlsform


def ages(responses):
    return [(each["answers"]["age"], each["revision"]) for each in responses()]


def contents():
    return {name: each.file.read() for name, each in files_of(Response.objects.get()).items()}


def test_an_interview_that_breaks_rules_is_stored_and_flagged(phone, responses):
    phone.send(trust="", age="old", more="<extra>kept</extra>")

    (response,) = responses()
    flags = {(flag["rule"], flag["value"]) for flag in response["flags"]}
    assert flags == {("required", ""), ("type", "old"), ("unknown", "kept")}
    assert response["answers"]["news"] == ["tv", "web"]


def test_a_resend_stores_nothing_new_however_it_is_laid_out(phone, responses, waiting):
    phone.send()

    reply = phone.post(filled(phone.form).replace("<about>", "\n <about>\n").replace("<moved/>", "<moved></moved>"))

    assert (reply.status_code, ages(responses), waiting()) == (201, [(40, 1)], [])
    assert Wave.objects.get().counted == 1


def test_files_arrive_over_several_posts_under_any_name(phone):
    files = {f"{number}.jpg": b"%d" % number for number in range(230)} | {"a&amp;b ; ø照.png": b"x", "empty": b""}
    names = list(files)

    for start in (0, 120, 100):
        phone.send(files={name: files[name] for name in names[start : start + 120]})

    assert contents() == files
    assert Attachment.objects.count() == len(files)


def test_a_differing_resend_waits_and_becomes_a_revision_if_accepted(phone, responses, waiting, pages_as, editor):
    phone.send()
    assert b"review" in phone.send(age="41").content
    phone.send(age="41")
    (held,) = waiting()
    assert (held["reason"], ages(responses)) == ("differs", [(40, 1)])

    pages = pages_as(editor)
    page = pages.get(f"/surveys/submissions/{held['id']}/")
    for _ in range(2):
        pages.post(f"/surveys/submissions/{held['id']}/accept/")

    assert [(line.stored, line.sent) for line in page.context["lines"]] == [("40", "41")]
    assert (ages(responses), waiting(), Wave.objects.get().counted) == ([(41, 2)], [], 1)


def test_a_differing_file_waits_too(api, phone, waiting):
    phone.send(files={"a.jpg": b"first"})
    phone.send(files={"a.jpg": b"second"})
    assert contents() == {"a.jpg": b"first"}

    api.post(f"/api/v1/submissions/{waiting()[0]['id']}/accept/")

    assert contents() == {"a.jpg": b"second"}


def test_after_the_wave_closes_a_new_one_waits_and_a_resend_does_not(api, phone, wave, editor, responses, waiting):
    phone.send(1)
    set_status(wave_id=wave, by=editor, status=Wave.Status.CLOSED)
    phone.send(1), phone.send(2, age="50", files={"a.jpg": b"a"}), phone.send(3, age="60")
    third, second = waiting()
    assert (phone.forms(), second["reason"], ages(responses)) == ([], "late", [(40, 1)])

    api.post(f"/api/v1/submissions/{second['id']}/accept/")
    api.post(f"/api/v1/submissions/{third['id']}/dismiss/")
    phone.send(3, age="60")

    assert (ages(responses), waiting(), Wave.objects.get().counted) == ([(50, 1), (40, 1)], [], 2)
    assert Attachment.objects.get().response_id == responses()[0]["id"]
    assert api.post(f"/api/v1/submissions/{second['id']}/dismiss/").status_code == 409


@pytest.mark.parametrize("order", [(1, 2, 3), (3, 2, 1), (1, 3, 2), (2, 1, 3, 1, 2)])
def test_edits_revise_one_response_in_whatever_order_they_come(phone, responses, waiting, order):
    for number in order:
        phone.send(number, edits=number - 1, age=f"{number}9")

    assert (ages(responses), waiting()) == ([(39, 3)], [])
    assert [each.answers["age"] for each in Response.objects.get().revisions.order_by("number")] == [19, 29, 39]


def test_an_edit_overwrites_neither_a_later_change_nor_another_devices_work(phone, phone_in, wave, responses, waiting):
    phone.send(1), phone.send(2, edits=1, age="41")

    phone.send(3, edits=1, age="42"), phone_in(wave).send(4, edits=2, age="43")

    assert ([held["reason"] for held in waiting()], ages(responses)) == (["stale_edit"] * 2, [(41, 2)])


def test_an_interview_on_another_form_waits(phone, responses, waiting):
    reply = phone.post('<data id="trees"><height>4</height><meta><instanceID>1</instanceID></meta></data>')

    assert (reply.status_code, responses(), waiting()[0]["reason"]) == (201, [], "other_form")


def test_a_fault_in_the_check_loses_nothing(api, phone, waiting, responses, monkeypatch, pages_as, editor):
    with monkeypatch.context() as patch:
        patch.setattr("surveys.logic.check_answers", lambda *given, **options: 1 / 0)
        phone.send()
        (held,) = waiting()
        assert pages_as(editor).get(f"/surveys/submissions/{held['id']}/").status_code == 200

    api.post(f"/api/v1/submissions/{held['id']}/accept/")

    assert (held["reason"], ages(responses)) == ("unchecked", [(40, 1)])


def test_the_devices_times_are_kept_beside_the_time_of_receipt(api, survey, phone_in, collector):
    xlsform = small_xlsform([["start", "start"], ["end", "end"], *QUESTIONS])
    api.post(f"/api/v1/surveys/{survey}/questionnaire/", {"xlsform": file_of(xlsform, "form.xlsx")})
    wave = api.post(f"/api/v1/surveys/{survey}/waves/", {"name": "One"}, format="json").json()["id"]
    phone, start, end = (
        phone_in(wave, interviewer="collector"),
        "2021-03-01T00:10:00.000+13:00",
        "2021-03-01T00:40:00.000+13:00",
    )

    phone.post(filled(phone.form, more=f"<start>{start}</start><end>{end}</end>"), Date="Fri, 05 Mar 2021 08:00:00 GMT")

    response = Response.objects.get()
    assert (response.paradata["started"], response.paradata["ended"]) == (start, end)
    assert (response.interviewed_on, response.by) == (date(2021, 3, 1), collector)
    assert Submission.objects.get().sent_at == datetime(2021, 3, 5, 8, tzinfo=UTC)
    assert timezone.now() - response.received_at < timedelta(minutes=5)


def test_deleting_a_response_takes_all_that_was_sent_of_it(phone):
    phone.send(2, edits=1, files={"a.jpg": b"a"}), phone.send(1), phone.send(1, age="70", files={"b.jpg": b"b"})

    Response.objects.get().delete()

    assert (Submission.objects.count(), Attachment.objects.count()) == (0, 0)


def test_one_that_still_cannot_be_checked_is_refused_and_kept(api, phone, waiting, responses, monkeypatch):
    monkeypatch.setattr("surveys.logic.check_answers", lambda *given, **options: 1 / 0)
    phone.send()

    reply = api.post(f"/api/v1/submissions/{waiting()[0]['id']}/accept/")

    assert (reply.status_code, len(waiting()), responses()) == (409, 1, [])


def test_the_history_reads_each_revision_by_its_own_version(api, survey, phone, phone_in, waiting, pages_as, editor):
    phone.send()
    api.post(f"/api/v1/surveys/{survey}/questionnaire/", {"xlsform": file_of(small_xlsform(QUESTIONS[:-2]), "f.xlsx")})
    later = api.post(f"/api/v1/surveys/{survey}/waves/", {"name": "Two"}, format="json").json()["id"]
    phone.post(filled(phone_in(later).form, 2, edits=1).replace("<rating>3</rating><thanks/>", ""))
    for held in waiting():
        api.post(f"/api/v1/submissions/{held['id']}/accept/")

    page = pages_as(editor).get(f"/interviews/{Response.objects.get().pk}/")

    assert page.context["history"][0][1] == [("How is the city run?", "Well", "Not asked")]
