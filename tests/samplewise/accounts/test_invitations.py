import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from samplewise.accounts import invitations, teams
from samplewise.accounts.models import Invitation, User
from samplewise.accounts.roles import Role

NEWCOMER = {"name": "Ingrid Berg", "username": "Ingrid", "password": "three plain words"}


@pytest.fixture
def link(admin, team):
    return invitations.link_to(invitations.invite(team_id=team.pk, by=admin, role=Role.COLLECTOR)[1])


def test_the_link_is_shown_once_and_stored_only_as_a_hash(admin, pages_as):
    pages = pages_as(admin)
    [(_, link)] = pages.post("/members/", {"role": "viewer"}, follow=True).context["links"]

    assert Client().get(link).status_code == 200
    assert pages.get("/members/").context["links"] == []
    assert link.split("/")[-2] not in str(list(Invitation.objects.values()))


def test_a_pasted_list_is_mailed_where_it_has_addresses_and_a_refusal_is_shown(
    admin, pages_as, inbox, run_jobs, django_assert_max_num_queries
):
    pages = pages_as(admin)
    people = '"Berg, Ada" <ada@example.org>; bo@example.org\n\nCy Young\nDee\trefused@example.org\nbo@example.org'

    assert "is not an e-mail address" in pages.post("/members/", {"role": "editor", "people": "Al\nbo@"}).text
    links = pages.post("/members/", {"role": "editor", "people": people}, follow=True).context["links"]
    run_jobs()

    assert [each.note for each, _ in links] == ["Cy Young"]
    assert [message["To"] for message in inbox] == ["ada@example.org", "bo@example.org"]
    assert [each.note for each in Invitation.objects.order_by("id")] == ["Berg, Ada", "", "Cy Young", "Dee"]
    with django_assert_max_num_queries(5):  # The session, the user, their teams, the members and the invitations.
        assert "No such user" in pages.get("/members/").text
    Client().post(re.search(r"/join/\S+", inbox[0].get_content())[0], NEWCOMER)
    Client().post(re.search(r"/join/\S+", inbox[1].get_content())[0], NEWCOMER | {"username": "b", "email": "b@b.org"})
    # Either link may have been forwarded.
    assert [User.objects.get(username=name).email for name in ("ingrid", "b")] == ["", "b@b.org"]


def test_a_link_admits_one_person_in_the_invited_role(link, team, client):
    assert client.post(link, NEWCOMER, follow=True).status_code == 200
    assert User.objects.get(username="ingrid").role_in(team.pk) == Role.COLLECTOR
    assert Client().post(link, NEWCOMER | {"username": "second"}).status_code == 409


def test_a_taken_name_does_not_use_up_the_link(link, client):
    reply = client.post(link, NEWCOMER | {"username": "ADMIN"})

    assert "is taken" in reply.context["form"].errors["username"][0]
    assert client.post(link, NEWCOMER).status_code == 302


def test_someone_with_an_account_joins_as_themselves(link, team, stranger, pages_as):
    home = pages_as(stranger).post(link, follow=True)

    assert home.context["team"] == team
    assert stranger.memberships.count() == 2


def test_a_member_who_tries_the_link_keeps_their_role(link, admin, team, pages_as):
    assert b"already in Acme" in pages_as(admin).post(link).content
    assert team.memberships.get().role == Role.ADMIN


def test_an_expired_link_is_refused(link, client):
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert client.post(link, NEWCOMER).status_code == 409


def test_a_withdrawn_link_is_refused(link, admin, api_as, client):
    assert api_as(admin).delete(f"/api/v1/invitations/{Invitation.objects.get().pk}/").status_code == 204
    assert client.post(link, NEWCOMER).status_code == 409


def test_a_link_lapses_when_its_sender_stops_being_admin(link, admin, team, client):
    successor = teams.add_member(username="successor", team_name=team.name, role=Role.ADMIN).user
    teams.change_role(member_id=admin.memberships.get().pk, by=successor, role=Role.EDITOR)

    assert client.post(link, NEWCOMER).status_code == 409
