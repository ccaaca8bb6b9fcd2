"""Triggers with which the database itself refuses to change the audit trail."""

from django.db import connections

_MESSAGE = "The audit trail is append-only."
_ABORT = f"BEGIN SELECT RAISE(ABORT, '{_MESSAGE}'); END"
_RAISE = f"RAISE integrity_constraint_violation USING MESSAGE = '{_MESSAGE}';"

_KEPT = ("id", "at", "action", "subject_type", "subject_id")
_ONLY_STRIKES_OUT = " AND ".join(
    [
        *(f'NEW."{name}" = OLD."{name}"' for name in _KEPT),
        *(f"COALESCE(NEW.{name}, 0) = COALESCE(OLD.{name}, 0)" for name in ("team_id", "by_id")),
        *(f"NEW.{name} IN (OLD.{name}, '[erased]')" for name in ("subject", "reason")),
        "NEW.details IN (OLD.details, '{}')",
        "EXISTS (SELECT 1 FROM audit_entry AS notice WHERE notice.subject_type = 'audit.entry' "
        "AND notice.subject_id = OLD.id AND notice.action = 'entry.struck_out')",
    ]
)
"""As `striking` does it. No entry can be made to say something else, or lose words without a trace."""

_STATEMENTS = {
    "sqlite": [
        "CREATE TRIGGER IF NOT EXISTS audit_no_rewording BEFORE UPDATE ON audit_entry "
        f"WHEN ({_ONLY_STRIKES_OUT}) IS NOT TRUE {_ABORT}",
        "DROP TRIGGER IF EXISTS audit_no_update",  # Of a database from before entries could be struck out.
        f"CREATE TRIGGER IF NOT EXISTS audit_no_delete BEFORE DELETE ON audit_entry {_ABORT}",
        # INSERT OR REPLACE removes the old row without firing the delete trigger.
        "CREATE TRIGGER IF NOT EXISTS audit_no_replace BEFORE INSERT ON audit_entry "
        f"WHEN EXISTS (SELECT 1 FROM audit_entry WHERE id = NEW.id) {_ABORT}",
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION audit_check() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN IF {_ONLY_STRIKES_OUT} THEN RETURN NEW; END IF; {_RAISE} END $$",
        "CREATE OR REPLACE TRIGGER audit_no_rewording BEFORE UPDATE ON audit_entry "
        "FOR EACH ROW EXECUTE FUNCTION audit_check()",
        f"CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {_RAISE} END $$",
        "CREATE OR REPLACE TRIGGER audit_no_change BEFORE DELETE OR TRUNCATE ON audit_entry "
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
