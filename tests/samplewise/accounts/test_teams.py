import re

import pytest

from samplewise.accounts.roles import Role
from samplewise.accounts.teams import add_member
from samplewise.audit.models import Entry


def member_url(user):
    return f"/api/v1/members/{user.memberships.get().pk}/"


@pytest.mark.parametrize(("who", "status"), [("admin", 200), ("editor", 403), ("collector", 403), ("stranger", 404)])
def test_only_the_teams_admin_changes_a_role(who, status, viewer, api_as, pages_as, request):
    caller = request.getfixturevalue(who)

    assert pages_as(caller).get(f"/members/{viewer.memberships.get().pk}/").status_code == status
    assert api_as(caller).put(member_url(viewer), {"role": "editor"}, format="json").status_code == status
    assert viewer.memberships.get().role == ("editor" if status == 200 else "viewer")


def test_a_change_of_role_is_audited_with_its_reason(admin, viewer, pages_as):
    pages_as(admin).post(f"/members/{viewer.memberships.get().pk}/", {"role": "editor", "reason": "Promoted"})

    entry = Entry.objects.get(action="member.changed")
    assert (entry.by, entry.subject, entry.reason, entry.details) == (admin, "viewer", "Promoted", {"role": "editor"})


def test_the_last_admin_cannot_leave_or_step_down(admin, api_as):
    api = api_as(admin)

    assert api.put(member_url(admin), {"role": "viewer"}, format="json").status_code == 409
    assert api.delete(member_url(admin)).status_code == 409


def test_removal_from_the_last_team_ends_sessions_and_tokens_but_keeps_the_user(admin, editor, api_as, pages_as):
    api, pages = api_as(editor), pages_as(editor)
    api_as(admin).delete(member_url(editor))

    assert (api.get("/api/v1/teams/").status_code, pages.get("/").status_code) == (401, 302)
    editor.refresh_from_db()
    assert not editor.is_active
    add_member(username="editor", team_name="Acme", role=Role.VIEWER)
    assert api.get("/api/v1/teams/").status_code == 401


def test_a_member_of_two_teams_must_say_which(admin, stranger, api_as):
    add_member(username="admin", team_name="others", role=Role.VIEWER)
    api = api_as(admin)

    assert api.get("/api/v1/members/").json()["field"] == "team"
    assert api.get("/api/v1/members/?team=acme").status_code == 200
    assert api.get(f"/api/v1/members/?team={stranger.memberships.get().team_id}").status_code == 403


def test_only_an_admin_starts_a_team_and_only_under_a_new_name(admin, editor, api_as):
    def create(user, name):
        return api_as(user).post("/api/v1/teams/", {"name": name}, format="json")

    assert create(editor, "Plant 2").status_code == 403
    assert create(admin, " ACME ").status_code == 400
    assert create(admin, "Ålesund").json()["role"] == "admin"
    assert create(admin, "ålesund").status_code == 400


@pytest.mark.parametrize(
    ("who", "shown"),
    [("admin", {"Members", "Jobs"}), ("editor", {"Jobs"}), ("collector", set()), ("viewer", set())],
)
def test_navigation_offers_each_role_only_what_it_can_open(who, shown, pages_as, request):
    pages = pages_as(request.getfixturevalue(who))
    links = [link for _, links in pages.get("/").context["sections"] for link in links]

    assert {link.entry.label for link in links} & {"Members", "Jobs"} == shown
    assert {pages.get(link.path).status_code for link in links} == {200}


def test_a_link_into_another_team_moves_there_but_a_form_left_open_stays_in_its_own(admin, team, stranger, pages_as):
    theirs = add_member(username="admin", team_name="Others", role=Role.ADMIN)
    pages = pages_as(admin)
    left_open = dict(re.findall(r'name="(drawn_in_team)" value="(\d+)"', pages.get("/members/team-name/").text))

    assert "<strong>Others</strong>" in pages.get(f"/members/{theirs.pk}/").text
    assert pages.get("/members/").context["team"] == theirs.team

    assert "belongs to another team" in pages.post("/members/team-name/", {"name": "ACME"}).text
    pages.post("/members/team-name/", left_open | {"name": "Acme Polls"})
    assert [place.team.name for place in admin.memberships.order_by("id")] == ["Acme Polls", "Others"]

    admin.memberships.filter(team=team).delete()
    assert pages.post("/members/team-name/", left_open | {"name": "Meant for Acme"}).status_code == 403
