from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from samplewise.accounts.teams import first_admin
from samplewise.accounts.users import set_password, sign_in_path

PASSWORD = "three plain words"


@pytest.fixture
def editor(editor):
    set_password(by=editor, password=PASSWORD)
    return editor


def sign_in(username, password, **request):
    return Client().post("/sign-in/", {"username": username, "password": password}, **request).status_code


def test_a_user_name_is_read_in_any_case(editor):
    assert sign_in(" Editor", PASSWORD) == 302


def test_the_first_admin_has_no_password(db):
    assert not first_admin().has_usable_password()
    assert sign_in("admin", "admin") == 200


def test_five_wrong_passwords_shut_out_that_name_at_that_address_for_a_while(editor, viewer):
    set_password(by=viewer, password=PASSWORD)
    spellings = ["editor", "Editor", "EDITOR", "eDitor", "editor "]

    assert [sign_in(name, "a guess") for name in spellings] == [200, 200, 200, 200, 429]
    assert sign_in("editor", PASSWORD) == 429
    assert sign_in("viewer", PASSWORD) == 302
    assert sign_in("editor", PASSWORD, REMOTE_ADDR="127.0.0.2") == 302

    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in("editor", PASSWORD) == 302


def test_a_mistyped_password_is_not_stored(editor):
    sign_in("editor", "three plain wordz")

    assert "wordz" not in str(list(AccessAttempt.objects.values()))


def test_a_link_signs_in_once(editor):
    link, first, second = sign_in_path(editor), Client(), Client()
    first.get(link)

    assert first.get("/").status_code == 200
    assert b"has been used" in second.get(link, follow=True).content
    assert second.get("/").status_code == 302


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(editor, pages_as):
    here, elsewhere = pages_as(editor), pages_as(editor)

    assert here.post("/account/password/", {"current": "a guess", "password": "four other words"}).status_code == 200
    assert here.post("/account/password/", {"current": PASSWORD, "password": "short"}).status_code == 200
    assert here.post("/account/password/", {"current": PASSWORD, "password": "four other words"}).status_code == 302
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)


def test_a_link_replaces_a_forgotten_password(editor, client):
    client.get(sign_in_path(editor))
    client.post("/account/password/", {"password": "four other words"})

    assert sign_in("editor", "four other words") == 302
