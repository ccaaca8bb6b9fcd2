"""Several people follow one link at the same moment. Respondents' links are raced beside the quotas."""

from contextlib import suppress

import pytest
from django.contrib.auth import SESSION_KEY
from django.test import Client

from samplewise.accounts import invitations, resets
from samplewise.accounts.roles import Role
from samplewise.accounts.teams import add_member
from samplewise.accounts.users import sign_in_path
from samplewise.accounts.views import entry
from samplewise.errors import Conflict
from tests.racing import all_of, linger_after, together, without_locks

RACERS = 4


def sign_in_link(admin, team):
    def follow(racer):
        (client := Client()).get(link)
        return SESSION_KEY in client.session

    link = sign_in_path(admin)
    return follow, (entry.LinkBackend, "authenticate")


def invitation(admin, team):
    def follow(racer):
        with suppress(Conflict):
            return invitations.accept_invitation(secret=secret, by=users[racer])

    users = [add_member(username=f"racer{each}", team_name="Others", role=Role.ADMIN).user for each in range(RACERS)]
    secret = invitations.invite(team_id=team.pk, by=admin, role=Role.VIEWER)[1]
    return follow, (invitations, "invitation_with")


def password_link(admin, team):
    def follow(racer):
        with suppress(Conflict):
            return resets.use_link(secret=secret, password=f"a long password {racer}")

    secret = resets._new_link(admin, by=None).split("/")[-2]
    return follow, (resets, "reset_with")


@pytest.mark.parametrize("link", [sign_in_link, invitation, password_link])
def test_a_link_admits_one_and_without_the_lock_would_admit_all(link, committing_db, admin, team, monkeypatch):
    def admitted(*wait):
        follow, read = link(admin, team)
        with monkeypatch.context() as patch:
            linger_after(patch, *read, *wait)
            return sum(map(bool, together(follow, range(RACERS))))

    assert admitted() == 1

    admin.refresh_from_db()
    team.memberships.exclude(user=admin).delete()
    with without_locks():
        assert admitted(all_of(RACERS)) == RACERS
