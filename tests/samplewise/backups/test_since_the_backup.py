"""What a restore makes of the time since its backup. `test_backups.py` and the administrator's job use the command."""

from zipfile import ZipFile

import pytest
from django.db import transaction
from django.test import Client

from samplewise.accounts import teams, users
from samplewise.accounts.models import Membership, User
from samplewise.accounts.roles import Role
from samplewise.audit import trail
from samplewise.audit.models import Entry
from samplewise.backups import manifest
from samplewise.backups.access import access_now, carry_over, end_all
from samplewise.backups.erasures import erasures_in_copies
from samplewise.backups.manifest import BACKED_UP, Manifest
from samplewise.backups.rows import write_rows
from samplewise.erasure.repeats import ERASED


def test_later_passwords_addresses_roles_and_removals_hold(admin, editor, viewer, collector, api_as, pages_as):
    users.set_password(by=editor, password="the old words")
    viewers, editors, session, link = api_as(viewer), api_as(editor), pages_as(admin), users.sign_in_path(collector)
    with transaction.atomic():
        users.set_password(by=editor, password="the new words")
        users.set_profile(by=editor, name="", email="new@example.org", password="the new words")
        teams.change_role(member_id=editor.memberships.get().pk, by=admin, role=Role.VIEWER)
        teams.remove_member(member_id=viewer.memberships.get().pk, by=admin)
        assert Client().get(link).url == "/"
        later = access_now()
        transaction.set_rollback(True)

    assert carry_over(later) == {"passwords": 1, "members": 2, "passes": 1}

    editor = User.objects.get(pk=editor.pk)
    assert (editor.check_password("the new words"), editor.email) == (True, "new@example.org")
    roles = dict(Membership.objects.values_list("user__username", "role"))
    assert roles == {"admin": "admin", "editor": "viewer", "collector": "collector"}
    assert [api.get("/api/v1/teams/").status_code for api in (viewers, editors)] == [401, 200]
    assert (session.get("/").status_code, Client().get(link).url) == (302, "/sign-in/")

    assert end_all() == {"passwords": 1, "passes": 1}
    assert not User.objects.get(pk=editor.pk).check_password("the new words")


def back_up_the_trail(path, year):
    with ZipFile(path, "w") as archive:
        with archive.open(manifest.table_member("audit_entry"), "w") as member:
            tables = {"audit_entry": write_rows(Entry, member)}
        made = f"{year}-01-01T00:00Z"
        contents = Manifest(release="", made_at=made, secret_key="", migrations=[], tables=tables, files=[])
        archive.writestr(manifest.NAME, contents.model_dump_json())
    trail.record_of_site(BACKED_UP, path.name, made_at=contents.made_at.isoformat())
    return contents


@pytest.mark.parametrize("source", ["the data folder", "a newer backup"])
def test_erasures_outlast_the_database(source, admin, team, tmp_path, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setenv("SAMPLEWISE_DATA_DIR", str(tmp_path / "data"))
    (tmp_path / "other.zip").write_text("No backup")
    with transaction.atomic():
        contents = back_up_the_trail(backup := tmp_path / "old.zip", 2020)
        newcomer = users.create_user(username="newcomer")
        with django_capture_on_commit_callbacks(execute=source == "the data folder"):
            trail.record(ERASED, team, by=newcomer, team=team.pk, response_id=7)
        at = Entry.objects.get(action=ERASED).at
        if source == "a newer backup":
            back_up_the_trail(tmp_path / "new.zip", 2022)
        transaction.set_rollback(True)

    [found] = erasures_in_copies(backup, contents)

    assert (found.at, found.team, found.by, found.details) == (at, team, None, {"response_id": 7})
    assert erasures_in_copies(backup, back_up_the_trail(tmp_path / "another site.zip", 2021)) == []
