"""Writing and reading the audit trail."""

from collections.abc import Mapping

from django.db import connection
from django.db.models import Model, QuerySet
from django.db.transaction import TransactionManagementError

from samplewise.accounts.access import team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit.models import Entry


def record(
    action: str,
    subject: Model,
    /,
    *,
    by: User | None,
    team: int | None,
    reason: str = "",
    **details: str | float | None,
) -> None:
    """Note a change, such as `lot.opened`, inside the transaction that makes it. `str(subject)` is kept."""
    entry_for(action, subject, by=by, team=team, reason=reason, details=details).save()


def entry_for(
    action: str,
    subject: Model,
    /,
    *,
    by: User | None,
    team: int | None,
    reason: str = "",
    details: Mapping[str, str | float | None],
) -> Entry:
    """Unsaved, for a caller that stores it in one trip with its change."""
    if not connection.in_atomic_block:
        raise TransactionManagementError("An audit entry must share a transaction with its change.")
    return Entry(
        team_id=team,
        by=by,
        action=action,
        subject_type=subject._meta.label_lower,
        subject_id=subject.pk,
        subject=str(subject)[:200],
        reason=reason,
        details=details,
    )


def record_of_site(action: str, subject: str, **details: str) -> None:
    """Note what was done to the site as a whole."""
    Entry.objects.create(action=action, subject_type="site", subject_id=0, subject=subject[:200], details=details)


def entries_of(by: User, team_id: int) -> QuerySet[Entry]:
    return Entry.objects.filter(team=team_for(by, team_id, EDITORS)).select_related("by").order_by("-id")
