import io
from datetime import timedelta
from urllib.parse import urlsplit
from uuid import uuid4

import pandas as pd
import pytest
from django.db.models import F
from django.test import Client

from samplewise import mail
from samplewise.jobs.models import Job
from samplewise.jobs.routines import run_routines
from samplewise.jobs.running import carry_out, claim_job
from surveys.fieldwork.invitations.models import Mailing
from surveys.interviews.gates import ending_of
from surveys.interviews.models import Response
from surveys.interviews.services import finish_interview, interview_of
from tests.programs import free_port
from tests.surveys.household import new_wave
from tests.surveys.panel import xlsform

BACK = {f"on_{end}": f"https://panel.example.org/{end}?r={{id}}" for end in ("complete", "screen_out", "quota_full")}


def finish_latest(**answers):
    response = Response.objects.latest("pk")
    interview = interview_of(response)
    while interview.page().kind != "end":
        assert interview.submit({name: [value] for name, value in answers.items()})
    response.progress.save()
    finish_interview(response)
    return ending_of(Response.objects.get(pk=response.pk))


@pytest.fixture
def send(call, wave):
    def start(**more):
        body = {"key": uuid4(), "subject": "Hello", "body": "Dear {name}: {link}", **more}
        return call("post", f"waves/{wave}/mailings/", body)["job"]

    return start


def test_a_personal_link_works_once_and_opening_it_starts_nothing(api, draw, wave):
    draw(n=3)
    links = pd.read_csv(io.BytesIO(api.get(f"/api/v1/waves/{wave}/personal-links/").getvalue()))
    path, visitor = urlsplit(links["link"][0]).path, Client(enforce_csrf_checks=True)

    assert visitor.get(path).status_code == 200
    assert not Response.objects.exists()
    assert visitor.post(path)["Location"] == Client().post(path)["Location"]
    assert finish_latest(trust="yes").counts

    assert b"has been used" in visitor.get(path).content
    assert visitor.post(path).status_code == 409
    assert visitor.get(path.replace("/p/", "/p/1", 1)).status_code == 404
    assert visitor.get(path[:-2] + "x/").status_code == 404
    assert Response.objects.count() == 1


def test_a_provider_gets_each_respondent_back_at_the_right_address(call, wave):
    call("post", f"waves/{wave}/quotas/", {"name": "Doubters", "limit": 0, "where": ["trust:no"]})
    call("post", f"waves/{wave}/quotas/", {"name": "Trusting", "limit": 1, "where": ["trust:yes"]})
    path = call("post", f"waves/{wave}/provider-links/", {"name": "Panel", "id_parameter": "pid", **BACK})["path"]

    def answer(provider_id, trust):
        assert Client().post(path + provider_id, {"key": uuid4()}).status_code == 302
        return finish_latest(trust=trust).redirect.removeprefix("https://panel.example.org/")

    assert answer("a%26b", "yes") == "complete?r=a%26b"
    assert answer("2", "no") == "screen_out?r=2"
    assert answer("3", "yes") == "quota_full?r=3"
    assert Client().post(path + "2", {"key": uuid4()}).status_code == 409
    assert b"lacks your id" in Client().get(path).content
    assert call("get", f"waves/{wave}/")["responses"] == 1


def test_only_the_browser_that_began_can_resume_and_a_withdrawn_link_stops_it(call, wave):
    link = call("post", f"waves/{wave}/provider-links/", {"name": "Panel", "id_parameter": "pid"})

    own, path = Client(), link["path"] + "7"

    address = own.post(path, {"key": uuid4()})["Location"]

    assert own.get(path)["Location"] == address
    assert Client().post(path, {"key": uuid4()}).status_code == 409
    call("post", f"provider-links/{link['id']}/withdraw/")
    assert own.get(address).status_code == own.get(link["path"] + "8").status_code == 404


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "example.org", "https://{id}.example.org/", "https://a.org/ b"]
)
def test_a_redirect_must_be_a_fixed_web_address(call, wave, address):
    body = {"name": "Panel", "id_parameter": "pid", "on_complete": address}

    assert call("post", f"waves/{wave}/provider-links/", body, status=400)["field"] == "on_complete"


def test_each_is_invited_once_and_only_those_yet_to_answer_are_reminded(
    inbox, draw, people, send, run_jobs, call, wave, respond
):
    people.loc[1, "email"], people.loc[[0, *range(5, 120)], "email"] = "refused@example.org", ""
    cases = draw(n=120)
    key = uuid4()
    assert send(key=key) == send(key=key)
    run_jobs()
    respond(cases[2])
    call("post", f"cases/{cases[3]['id']}/attempts/", {"key": uuid4(), "outcome": "refused"})
    send(reminder=True)
    run_jobs()

    assert [message["To"] for message in inbox] == [f"p{at}@example.org" for at in (2, 3, 4, 4)]
    assert inbox[2].get_content() == inbox[3].get_content() != inbox[1].get_content()
    assert Client().get(urlsplit(inbox[3].get_content().split()[-1]).path).status_code == 200
    assert [(each["sent"], each["refused"]) for each in call("get", f"waves/{wave}/mailings/")["results"]] == [
        (1, 0),
        (3, 1),
    ]


def test_a_job_that_dies_after_a_message_has_left_does_not_send_it_again(inbox, draw, send, run_jobs, monkeypatch):
    draw(n=4)
    job, real = send(), mail.send

    def dying(**message):
        real(**message)
        if len(inbox) == 2:
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr(mail, "send", dying)
        carry_out(claim_job(job))
    Job.objects.filter(pk=job).update(status="queued")
    run_jobs()

    assert len(inbox) == len({message["To"] for message in inbox}) == 4


def test_each_is_mailed_and_turned_away_in_their_own_language(
    inbox, api, survey, people, draw, call, run_jobs, pages_as, editor
):
    wave = new_wave(api, survey, "Wave 2", xlsform())
    people["speaks"], people["kind"] = ["es-MX", "SPANISH", "Español", "en", "Welsh", None] * 20, list("abcdef") * 20
    cases = draw(wave, n=12, strata="kind", language="speaks")
    page, message = f"/surveys/waves/{wave}/fieldwork/invitations/invite/", {"subject": "Hello", "body": "{link}"}
    pages, typed = pages_as(editor), {"key": uuid4(), **message, "subject_0": "Hola"}

    assert "The message in Español (es) needs" in pages.post(page, typed).text
    call("post", f"waves/{wave}/mailings/", {"key": uuid4(), **message, "translations": {"fr": message}}, status=400)
    pages.post(page, typed | {"body_0": "{link}"})
    assert 'value="Hola"' in pages.get(page).text
    run_jobs()

    assert {each["To"]: each["Subject"] for each in inbox} == {
        f"p{at}@example.org": "Hola" if at % 6 < 3 else "Hello" for at in (int(case["code"]) for case in cases)
    }
    assert "Nobody to invite" in pages.get(page).text

    call("post", f"waves/{wave}/close/")
    links = {each["Subject"]: urlsplit(each.get_payload(decode=True).decode().strip()).path for each in inbox}
    assert "Gracias por su interés" in Client().get(links["Hola"]).text
    assert "Thank you for your interest" in Client().get(links["Hello"]).text
    assert "Gracias por su interés" in Client().get(links["Hello"], {"language": "Español (es)"}).text


def test_a_mail_server_that_is_down_fails_the_job_and_loses_nobody(inbox, draw, send, run_jobs, settings, call):
    draw(n=3)
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port()
    job = send()
    run_jobs()
    settings.EMAIL_PORT = port
    send()
    run_jobs()

    assert "did not take" in call("get", f"jobs/{job}/")["error"]
    assert len(inbox) == 3


def test_scheduled_reminders_go_out_once_each_when_due_and_then_stop(inbox, draw, send, run_jobs, call, wave, respond):
    cases = draw(n=3)
    call("put", f"waves/{wave}/reminders/", {"after_days": 3, "most": 2, "subject": "Still open", "body": "{link}"})
    send()
    run_jobs()

    def sent_after(days):
        Mailing.objects.update(created_at=F("created_at") - timedelta(days=days))
        before = len(inbox)
        for work in (run_routines, run_routines, run_jobs, run_routines, run_jobs):
            work()
        return len(inbox) - before

    respond(cases[0])
    assert [sent_after(days) for days in (2, 1, 2, 1, 9)] == [0, 2, 0, 2, 0]
    assert inbox[-1]["Subject"] == "Still open"
