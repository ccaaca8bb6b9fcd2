import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from samplewise.accounts.models import PasswordReset
from samplewise.accounts.roles import Role
from samplewise.accounts.teams import add_member

NEW = {"password": "a few words in a row"}


@pytest.fixture
def ask_link(admin, editor, api_as):
    return lambda: api_as(admin).post(f"/api/v1/members/{editor.memberships.first().pk}/password-link/")


def test_a_mailed_link_sets_a_password_once_and_ends_other_sessions(editor, client, pages_as, inbox, run_jobs):
    editor.email = "Ed@example.org"
    editor.save()
    elsewhere = pages_as(editor)
    replies = [
        client.post("/sign-in/forgot/", {"who": who}, follow=True) for who in ["nobody", *["ED@example.org"] * 5]
    ]
    run_jobs()
    first, second, _ = (re.search(r"/sign-in/reset/\S+", message.get_content())[0] for message in inbox)

    assert all("a link is on its way" in reply.text for reply in replies)
    assert Client().get(first).status_code == 200  # A mail scanner's visit does not use it up.
    assert "too short" in client.post(first, {"password": "short"}).text
    assert client.post(first, NEW).url == "/"
    assert [Client().get(link).status_code for link in (first, second)] == [409, 409]
    assert (client.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert Client().post("/sign-in/", {"username": "editor", **NEW}).url == "/"


def test_an_admins_link_lapses_after_a_day(ask_link, client):
    link = ask_link().json()["url"]
    assert client.get(link).status_code == 200

    PasswordReset.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert client.post(link, NEW).status_code == 409


def test_an_admin_gains_no_way_into_another_team(ask_link, client):
    earlier = ask_link().json()["url"]
    add_member(username="editor", team_name="Others", role=Role.EDITOR)

    assert (ask_link().status_code, client.post(earlier, NEW).status_code) == (403, 409)
