"""The one change that an entry can take: losing what someone typed, because it names an erased person."""

from collections.abc import Collection

from samplewise.accounts.models import User
from samplewise.audit import trail
from samplewise.audit.models import Entry


def strike_out(entry: Entry, fields: Collection[str], *, by: User) -> None:
    """Who did what to which row, and when, stays. The database wants the entry that says so first."""
    trail.record(Entry.STRIKING, entry, by=by, team=entry.team_id, parts=", ".join(fields))
    Entry.objects.filter(pk=entry.pk).update(**{name: Entry.STRUCK_OUT[name] for name in fields})
