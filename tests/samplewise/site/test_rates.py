from dataclasses import replace
from uuid import uuid4

import pytest
from django.test import Client

from analysis.runs.models import Run
from samplewise.jobs import crowding
from samplewise.site import rates
from samplewise.site.rates import Allowances, Rate
from tests.surveys.samples import file_of, small_xlsform


@pytest.fixture
def stopped_clock(monkeypatch):
    monkeypatch.setattr(rates, "Allowances", lambda: Allowances(clock=lambda: 0))


def test_an_allowance_grows_back_evenly_and_old_callers_are_forgotten(monkeypatch):
    monkeypatch.setattr(rates, "MOST_CALLERS", 2)
    times, rate = iter([0, 0, 0, 29, 30, 30, 30, 30, 30]), Rate(2, 60, "tries")
    allowances = Allowances(clock=lambda: next(times))

    refusals = [allowances.spend(rate, caller) for caller in "aaaaaabca"]

    assert [each and each.wait for each in refusals] == [None, None, 30, 1, None, 30, None, None, None]


def test_a_busy_office_is_never_throttled():
    """One address starts 50 interviews and makes 1,000 calls a second, after 200 at once."""
    for rate, a_second in [(rates.STARTS, 50), (rates.CALLS, 1000)]:
        times = [0] * 200 + [at / a_second for at in range(min(600 * a_second, 2 * rate.most))]
        allowances = Allowances(clock=iter(times).__next__)
        assert not any(allowances.spend(rate, "office") for _ in times)


@pytest.mark.parametrize(
    ("name", "method", "path"),
    [
        ("STARTS", "post", "/s/secret/"),
        ("STARTS", "post", "/o/1/secret/"),
        ("SIGN_INS", "post", "/sign-in/"),
        ("RESETS", "post", "/sign-in/forgot/"),
        ("SHARED_PAGES", "get", "/shared/secret/pins/1/"),
        ("SHARED_REPORTS", "get", "/shared/secret/report.pdf"),
        *(("WRONG_SECRETS", "get", f"/{path}/wrong/") for path in ("s", "p/1", "answer/1", "join", "sign-in/reset")),
        ("WRONG_SECRETS", "get", "/collect/wrong/formList"),
        ("WRONG_SECRETS", "get", "/api/v1/jobs/"),
    ],
)
def test_one_address_past_a_rate_is_told_how_long_to_wait(db, stopped_clock, monkeypatch, name, method, path):
    rate, spend = getattr(rates, name), Allowances.spend
    lowered = {rate: replace(rate, most=2, seconds=60)}
    monkeypatch.setattr(Allowances, "spend", lambda self, rate, caller: spend(self, lowered.get(rate, rate), caller))
    send = getattr(Client(headers={"Authorization": "Bearer wrong"}), method)

    replies = [send(path, REMOTE_ADDR=f"2001:db8:0:{end}") for end in ("1::1", "1::2", "1::3", "2::1")]

    assert [reply.status_code == 429 for reply in replies] == [False, False, True, False]
    assert replies[2]["Retry-After"] == "30"
    assert f"too many {rate.of}. Wait 30 s" in replies[2].text


def test_a_hundred_respondents_start_from_an_address_that_sent_too_many_wrong_links(editor, api_as, stopped_clock):
    api, office = api_as(editor), Client()
    survey = api.post("/api/v1/surveys/", {"name": "Poll", "xlsform": file_of(small_xlsform(), "form.xlsx")}).json()
    wave = api.post(f"/api/v1/surveys/{survey['id']}/waves/", {"name": "First"}).json()
    link = api.post(f"/api/v1/waves/{wave['id']}/public-links/", {"name": "Staff"}, format="json").json()["url"]

    wrong = [office.get("/s/wrong/").status_code for _ in range(rates.WRONG_SECRETS.most + 1)]

    assert wrong[-2:] == [404, 429]
    assert {office.post(link, {"key": uuid4()}).status_code for _ in range(100)} == {302}


def test_each_token_has_its_own_allowance(editor, api_as, stopped_clock, monkeypatch):
    monkeypatch.setattr(rates, "CALLS", replace(rates.CALLS, most=1))
    api = api_as(editor)
    other = api.post("/api/v1/tokens/", {"name": "Other"}, format="json").json()["token"]

    assert api.get("/api/v1/jobs/").json()["code"] == "throttled"
    api.credentials(HTTP_AUTHORIZATION=f"Bearer {other}")
    assert api.get("/api/v1/jobs/").status_code == 200


def test_a_user_with_too_many_waiting_jobs_is_refused_until_some_end(editor, admin, api_as, run_jobs, monkeypatch):
    monkeypatch.setattr(crowding, "MOST_WAITING", 1)
    api = api_as(editor)

    def export(api):
        return api.post("/api/v1/lots/exports/", {"format": "csv"}, format="json")

    assert export(api).status_code == 202
    upload = api.post("/api/v1/datasets/", {"file": file_of("a\n1")})
    for reply in (export(api), upload, api.post("/api/v1/methods/bayes_update/example/")):
        assert (reply.status_code, reply["Retry-After"]) == (429, "30")
    assert not Run.objects.exists()
    assert export(api_as(admin)).status_code == 202
    run_jobs()
    assert export(api).status_code == 202
