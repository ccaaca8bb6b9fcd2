"""Triggers with which the database itself refuses to change the audit trail."""

from django.db import connections

_MESSAGE = "The audit trail is append-only."
_ABORT = f"BEGIN SELECT RAISE(ABORT, '{_MESSAGE}'); END"

_STATEMENTS = {
    "sqlite": [
        f"CREATE TRIGGER IF NOT EXISTS audit_no_update BEFORE UPDATE ON audit_entry {_ABORT}",
        f"CREATE TRIGGER IF NOT EXISTS audit_no_delete BEFORE DELETE ON audit_entry {_ABORT}",
        # INSERT OR REPLACE removes the old row without firing the delete trigger.
        "CREATE TRIGGER IF NOT EXISTS audit_no_replace BEFORE INSERT ON audit_entry "
        f"WHEN EXISTS (SELECT 1 FROM audit_entry WHERE id = NEW.id) {_ABORT}",
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{_MESSAGE}'; END $$",
        "CREATE OR REPLACE TRIGGER audit_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entry "
        "FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()",
    ],
}


def install_guards(*, using: str, **signal: object) -> None:
    """Runs after every migration, because SQLite drops a table's triggers when it rebuilds the table."""
    connection = connections[using]
    if "audit_entry" in connection.introspection.table_names():
        with connection.cursor() as cursor:
            for statement in _STATEMENTS[connection.vendor]:
                cursor.execute(statement)
