import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from samplewise.accounts.models import PasswordReset
from samplewise.accounts.resets import make_link
from samplewise.accounts.roles import Role
from samplewise.accounts.teams import add_member
from samplewise.accounts.users import set_profile, sign_in_path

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


@pytest.mark.parametrize(("way", "still_works"), [("reset link", False), ("sign-in link", False), ("password", True)])
def test_a_password_set_without_the_old_one_ends_what_a_thief_could_have_made(
    way, still_works, admin, editor, ask_link, api_as, pages_as, client
):
    admin.set_password("the stolen words")
    admin.save()
    api, other = api_as(admin), add_member(username="other", team_name="Acme", role=Role.ADMIN).user
    made = [api.post("/api/v1/invitations/", {"role": "admin"}, format="json"), ask_link()]

    if way == "reset link":
        client.post(make_link(member_id=admin.memberships.get().pk, by=other), NEW)
    elif way == "sign-in link":
        client.get(sign_in_path(admin))
        client.post("/account/password/", NEW)
    else:
        pages_as(admin).post("/account/password/", NEW | {"current": "the stolen words"})

    admin.refresh_from_db()
    assert admin.check_password(NEW["password"])
    replies = [api.get("/api/v1/teams/"), *(Client().get(each.json()["url"]) for each in made)]
    assert [reply.status_code for reply in replies] == ([200] * 3 if still_works else [401, 409, 409])


def test_mail_lets_nobody_in_from_an_old_address_or_into_a_locked_account(editor, client, inbox, run_jobs):
    def ask():
        client.post("/sign-in/forgot/", {"who": "editor"})
        run_jobs()
        return inbox[-1].get_content()

    set_profile(by=editor, name="", email="old@example.org")
    link = re.search(r"/sign-in/reset/\S+", ask())[0]
    set_profile(by=editor, name="", email="new@example.org")
    assert client.get(link).status_code == 409

    editor.lock()
    editor.save()
    assert ("Ask one" in ask(), PasswordReset.objects.count()) == (True, 1)


def test_an_admins_link_lapses_after_a_day(ask_link, client):
    link = ask_link().json()["url"]
    assert client.get(link).status_code == 200

    PasswordReset.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert client.post(link, NEW).status_code == 409


def test_an_admin_gains_no_way_into_another_team(ask_link, client):
    earlier = ask_link().json()["url"]
    add_member(username="editor", team_name="Others", role=Role.EDITOR)

    assert (ask_link().status_code, client.post(earlier, NEW).status_code) == (403, 409)
