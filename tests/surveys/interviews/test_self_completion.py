import logging
import time
from datetime import datetime, timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from samplewise.errors import Conflict
from surveys.interviews import gates
from surveys.interviews.models import Progress, Response, Revision
from surveys.interviews.respondents import address_of
from surveys.interviews.services import start_self_completion
from surveys.links import views
from tests.surveys.interviews.tab import Tab
from tests.surveys.logic.forms import ask

AGE, NAME = ask("integer", "age", required="yes"), ask("text", "name")


def test_opening_a_link_stores_nothing_and_a_double_tap_starts_one(link_to):
    address = link_to(AGE).get_absolute_url()
    with CaptureQueriesContext(connection) as made:
        welcome = Tab(address)
    assert all(query["sql"].startswith("SELECT") for query in made)

    assert len({Client().post(address, welcome.controls.sent).url for _ in range(2)}) == 1
    assert Response.objects.count() == 1


def test_a_hundred_respondents_at_one_address_all_get_in(link_to, api):
    link = link_to(AGE)

    addresses = {Client().post(link.get_absolute_url(), {"key": uuid4()}).url for _ in range(100)}

    assert (
        len(addresses) == api.get(f"/api/v1/waves/{link.wave_id}/public-links/").json()["results"][0]["started"] == 100
    )


def test_it_resumes_from_the_link_or_from_its_own_address(link_to):
    link = link_to(AGE, NAME).get_absolute_url()
    tab = Tab(link).press("").answer("41").fill({"name": "Ada"}).press("pause")

    assert f"http://testserver{tab.address}" in tab.text
    assert tab.address in Tab(link, tab.client).html
    assert tab.address not in Tab(link).html
    assert Tab(tab.address).value("name") == "Ada"


def test_a_finished_interview_no_longer_shows_its_answers(respondent):
    tab = respondent(NAME).answer("Ada").press("finish")

    assert "Thank you" in tab.text
    assert "Ada" not in Tab(tab.address + "?page=name").html
    assert Response.objects.counting().get().mode == "web"


def test_an_address_opens_only_its_own_interview(respondent):
    mine, theirs = (respondent(AGE).address.split("/") for _ in range(2))

    assert Client().get(f"/answer/{theirs[2]}/{mine[3]}/").status_code == 404


def test_a_revoked_link_stops_with_its_unfinished_interviews(link_to, api):
    link = link_to(AGE)
    tab = Tab(link.get_absolute_url()).press("")
    assert api.get(f"/api/v1/public-links/{link.pk}/qr/").content.startswith(b"\x89PNG")

    api.post(f"/api/v1/public-links/{link.pk}/revoke/")

    assert [Client().get(each).status_code for each in (link.get_absolute_url(), tab.address)] == [404, 404]


def test_a_closed_wave_says_so_and_keeps_the_answers(link_to, api):
    link = link_to(AGE)
    tab = Tab(link.get_absolute_url()).press("").answer("41")
    api.post(f"/api/v1/waves/{link.wave_id}/close/")

    assert "not taking answers" in Tab(link.get_absolute_url()).text
    assert "not taking answers" in tab.press("finish").text
    api.post(f"/api/v1/waves/{link.wave_id}/reopen/")
    tab.press("finish")
    assert Revision.objects.get().answers == {"age": 41}


def test_a_failure_is_logged_without_the_link(link_to, monkeypatch, caplog):
    link = link_to(AGE)
    monkeypatch.setattr(views, "form_of", lambda version: 1 / 0)

    with caplog.at_level(logging.ERROR):
        assert Client(raise_request_exception=False).get(link.get_absolute_url()).status_code == 500

    assert "ZeroDivisionError" in caplog.text
    assert link.secret not in caplog.text


@pytest.mark.parametrize("offset", ["+14:00", "-12:00"])
def test_the_day_is_the_respondents_and_both_times_are_kept(link_to, api, offset):
    clock = f"2020-01-01T00:10:00{offset}"
    tab = Tab(link_to(ask("today", "day"), ask("date", "born")).get_absolute_url()).press("", device_time=clock)
    tab.answer("2000-01-01").press("finish", device_time=clock)

    stored = api.get(f"/api/v1/responses/{Response.objects.get().pk}/").json()
    there = datetime.fromisoformat(stored["received_at"]).astimezone(datetime.fromisoformat(clock).tzinfo)
    assert stored["answers"] == {"day": str(there.date()), "born": "2000-01-01"}
    assert (stored["device_time"], stored["interviewed_on"]) == (clock, str(there.date()))


def test_time_is_kept_by_page_and_leaves_out_a_break(respondent):
    tab = respondent(AGE, NAME)
    Progress.objects.update(saved_at=timezone.now() - timedelta(days=1))
    tab.fill({"age": "41"}).press(drawn_at=time.time() - 30).answer("Ada").press("finish")

    assert Response.objects.get().paradata["timings"] == pytest.approx({"age": 30, "name": 0}, abs=10)


def test_preloaded_answers_are_offered_and_a_gate_can_refuse_or_redirect(link_to, monkeypatch):
    wave = link_to(AGE).wave
    response = start_self_completion(wave_id=wave.pk, key=uuid4(), preloaded={"age": 40, "dropped": "x"})
    tab = Tab(address_of(response))
    assert tab.value("age") == "40"

    def refuse(response, answers):
        raise Conflict("Not now.")

    monkeypatch.setattr(gates, "_gates", [refuse])
    assert Tab(tab.press().address).press("finish").reply.status_code == 409
    full = gates.Ending("quota_full", counts=False, redirect="https://panel.example/full?id=1")
    monkeypatch.setattr(gates, "_gates", [lambda response, answers: full if answers["age"] == 40 else None])

    assert 'content="0; url=https://panel.example/full?id=1"' in tab.press("finish").html
    wave.refresh_from_db()
    assert (wave.counted, Response.objects.get().excluded) == (0, True)
