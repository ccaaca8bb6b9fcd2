from contextlib import suppress
from functools import partial
from uuid import uuid4

import pytest
from django.db import IntegrityError

from samplewise.errors import Conflict
from surveys.fieldwork import endings
from surveys.fieldwork.invitations.models import ProviderLink
from surveys.fieldwork.invitations.services import start_for_provider, start_personal
from surveys.fieldwork.samples.models import Selection
from surveys.interviews import services
from surveys.interviews.corrections import correct_response
from surveys.interviews.models import Response
from surveys.interviews.respondents import address_of
from surveys.links.services import arrive, create_link
from surveys.waves.models import Wave
from surveys.waves.services import set_status
from tests.racing import all_of, linger_after, together, without_locks
from tests.surveys.interviews.tab import Tab


def test_a_full_quota_leaves_out_only_those_who_fit_it(call, wave, respond):
    respond(age=20)
    call("post", f"waves/{wave}/quotas/", {"name": "Young", "limit": 2, "where": ["age:18..34", "trust:yes"]})

    sent = [respond(age=34), respond(age=18), respond(age=35), respond(age=20, trust="no"), respond()]

    assert [each["excluded"] for each in sent] == [False, True, False, False, False]
    assert call("get", f"waves/{wave}/")["responses"] == 5
    assert [(each["filled"], each["left_out"]) for each in call("get", f"waves/{wave}/quotas/")["results"]] == [(2, 1)]


def test_a_quota_follows_its_answer_to_another_code_and_its_places_are_freed_but_never_overfilled(
    call, wave, respond, editor, reverse_the_scale
):
    call("post", f"waves/{wave}/quotas/", {"name": "Badly", "limit": 1, "where": ["rating:1"]})
    first = respond(rating="1")["id"]
    reverse_the_scale()
    call("post", f"waves/{wave}/publish/")
    second = respond(rating="3")["id"]

    call("post", f"responses/{second}/decisions/", {"verdict": "approve", "reason": "Wanted"}, status=409)
    call("post", f"responses/{first}/decisions/", {"verdict": "exclude", "reason": "A test"})
    call("post", f"responses/{second}/decisions/", {"verdict": "approve", "reason": "Wanted"})
    correct_response(response_id=second, by=editor, changes={"rating": "1"}, reason="Misheard")

    assert [respond(rating="3")["excluded"] for _ in range(2)] == [False, True]


def test_an_interview_ends_as_soon_as_it_is_known_to_fit_a_full_quota(
    committing_db, call, wave, respond, editor, pages_as
):
    call("post", f"waves/{wave}/quotas/", {"name": "Young", "limit": 1, "where": ["trust:yes", "age:18..34"]})
    respond(age=20)
    young, old = (Tab(address_of(services.start_self_completion(wave_id=wave, key=uuid4()))) for _ in range(2))

    assert young.answer("yes").controls.questions == old.answer("yes").controls.questions == ["age", "moved"]
    assert young.fill({"age": "30"}).press("back").controls.questions == ["trust"]
    assert "all the answers that we need" in young.press().press().text
    assert old.answer("50").controls.questions == ["news"]
    assert Response.objects.get(excluded=True).current_revision().answers["age"] == 30

    correct_response(response_id=respond(age=40)["id"], by=editor, changes={"age": 25}, reason="Misheard")
    (quota,) = call("get", f"waves/{wave}/quotas/")["results"]
    assert (quota["filled"], quota["over"], quota["left_out"]) == (2, 1, 1)
    assert "Young is past its limit" in pages_as(editor).get(f"/surveys/waves/{wave}/fieldwork/quotas/").text


@pytest.mark.parametrize("where", ["trust:maybe", "age:old", "age:9..1", "age:..", "nothing:1", "why:x"])
def test_a_condition_that_cannot_hold_is_refused(call, wave, where):
    assert (
        call("post", f"waves/{wave}/quotas/", {"name": "Q", "limit": 1, "where": [where]}, status=400)["field"]
        == "where"
    )


@pytest.fixture
def race(committing_db, call, wave, admin, monkeypatch):
    """Four finish on the web as four are sent whole, for a quota of three. Each lingers after counting."""
    call("post", f"waves/{wave}/quotas/", {"name": "Trusting", "limit": 3, "where": ["trust:yes"]})
    begun = [services.start_self_completion(wave_id=wave, key=uuid4(), preloaded={"trust": "yes"}) for _ in range(4)]
    sending = partial(services.submit_response, wave_id=wave, by=admin, answers={"trust": "yes"})
    racers = [partial(services.finish_interview, each) for each in begun] + [
        partial(sending, key=uuid4()) for _ in begun
    ]

    def run(*wait):
        linger_after(monkeypatch, endings, "first_full", *wait)
        together(lambda finish: finish(), racers)
        assert not Response.objects.filter(status="in_progress")
        return Response.objects.counting().count()

    return run


def test_a_quota_holds_when_many_finish_at_once(race):
    assert race() == Wave.objects.get().counted == 3


def test_without_the_waves_lock_it_would_not(race, monkeypatch):
    monkeypatch.setattr(Wave, "touching", lambda wave, counted: ("SELECT 'open', 0", []))  # An update locks it too.
    with without_locks():
        assert race(all_of(8)) == 8


def test_a_link_opened_many_times_at_once_starts_one_interview(committing_db, draw, call, wave, monkeypatch):
    draw(n=2)
    selection, control = Selection.objects.select_related("case")
    linger_after(monkeypatch, services, "require_open")
    link = ProviderLink.objects.get(
        pk=call("post", f"waves/{wave}/provider-links/", {"name": "Panel", "id_parameter": "pid"})["id"]
    )

    def come(key):
        with suppress(Conflict):
            return start_for_provider(link, key=key, provider_id="7")

    assert len({response.pk for response in together(start_personal, [selection] * 6)}) == 1
    assert len(list(filter(None, together(come, [uuid4() for _ in range(6)])))) == 1
    assert Response.objects.count() == 2

    # Without the lock each would start its own, and only the database's constraint is left to refuse them.
    linger_after(monkeypatch, services, "require_open", all_of(6))
    with without_locks(), pytest.raises(IntegrityError):
        together(start_personal, [control] * 6)


def test_a_key_sent_many_times_at_once_is_stored_once(committing_db, wave, admin, monkeypatch):
    sent, link = uuid4(), create_link(wave_id=wave, by=admin, name="Web")
    linger_after(monkeypatch, services, "checked_answers", all_of(4))

    stored = together(lambda key: services.submit_response(wave_id=wave, by=admin, key=key, answers={}), [sent] * 4)
    begun = together(lambda key: arrive(link, key=key, language="", device_time=None), [uuid4()] * 4)

    assert sorted(new for _, new in stored) == [False, False, False, True]
    assert len({response.pk for response, _ in stored}) == len({response.pk for response in begun}) == 1
    assert (Response.objects.count(), Wave.objects.get().counted) == (2, 1)


def test_a_wave_that_closes_while_a_response_is_checked_does_not_take_it(wave, admin, monkeypatch):
    close = partial(set_status, wave_id=wave, by=admin, status=Wave.Status.CLOSED)
    linger_after(monkeypatch, services, "checked_answers", close)

    with pytest.raises(Conflict, match="is closed"):
        services.submit_response(wave_id=wave, by=admin, key=uuid4(), answers={})

    assert (Response.objects.count(), Wave.objects.get().counted) == (0, 0)
