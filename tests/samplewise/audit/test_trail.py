import pytest
from django.db import DatabaseError, connection, transaction
from django.db.transaction import TransactionManagementError

from samplewise.accounts.models import Team
from samplewise.accounts.teams import found_team
from samplewise.audit import trail
from samplewise.audit.models import Entry

REPLACE = {
    "sqlite": "INSERT OR REPLACE INTO audit_entry SELECT * FROM audit_entry",
    "postgresql": "TRUNCATE audit_entry",
}


@pytest.mark.parametrize("statement", ["UPDATE audit_entry SET reason = 'x'", "DELETE FROM audit_entry", None])
def test_the_database_refuses_to_change_an_entry(team, statement):
    connection.check_constraints()
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement or REPLACE[connection.vendor])


def test_a_change_whose_entry_cannot_be_written_does_not_happen(committing_db, monkeypatch):
    def refuse(*args, **kwargs):
        raise DatabaseError

    monkeypatch.setattr(Entry, "save", refuse)
    with pytest.raises(DatabaseError):
        found_team(name="Plant", admin=None)

    assert not Team.objects.exists()


def test_an_entry_outside_a_transaction_is_refused(committing_db):
    team = found_team(name="Plant", admin=None)

    with pytest.raises(TransactionManagementError):
        trail.record("team.renamed", team, by=None, team=team.pk)


def test_editors_read_their_own_teams_trail_only(editor, viewer, stranger, pages_as, api_as):
    entries = api_as(editor).get("/api/v1/audit/").json()["results"]

    assert [entry["subject"] for entry in entries] == ["viewer", "editor", "Acme"]
    assert [entry.subject for entry in pages_as(editor).get("/audit/?q=added+VIEW").context["page"]] == ["viewer"]
    assert pages_as(viewer).get("/audit/").status_code == 403
