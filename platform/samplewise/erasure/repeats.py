"""Carrying erasures over a restore, which would otherwise bring back the people erased since the backup."""

from collections.abc import Callable, Sequence

from django.db import transaction

from samplewise.accounts.models import Team
from samplewise.audit.models import Entry

ERASED, UNDONE = "respondent.erased", "respondent.erasure_undone"

REPEATERS: list[Callable[[Entry], bool]] = []
"""Each erases again whom an entry is about, and says whether they are now gone."""


def erasures_in_trail() -> list[Entry]:
    return list(Entry.objects.filter(action__in=[ERASED, UNDONE]).select_related("team", "by").order_by("id"))


def repeat_erasures(earlier: Sequence[Entry], *, same_history: bool) -> tuple[int, list[Entry]]:
    """Of those in the trail that was replaced: how many were repeated, and those that could not be.

    Unless the backup is an earlier state of that site, an id in it may be someone else's, so nobody is erased.
    """
    known = {entry.at for entry in erasures_in_trail()}
    since = [entry for entry in earlier if entry.at not in known]
    left = list(since)
    try:
        for entry in since if same_history else ():
            if any(repeat(entry) for repeat in REPEATERS):
                left.remove(entry)
    finally:  # The earlier trail is gone, so an interruption must not lose who is still to be erased.
        _note_undone(left, same_history=same_history)
    return len(since) - len(left), left


@transaction.atomic
def _note_undone(entries: Sequence[Entry], *, same_history: bool) -> None:
    for entry in entries:
        Entry.objects.create(
            team=Team.objects.filter(pk=entry.team_id or 0).first() if same_history else None,
            action=UNDONE,
            subject_type="site",
            subject_id=0,
            subject=entry.subject,
            reason=entry.reason or f"A restore went back to before {entry.at:%Y-%m-%d %H:%M} UTC. Erase them again.",
        )
