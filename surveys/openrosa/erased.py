"""Keeping out an erased interview that is sent again, or edited."""

from collections.abc import Iterable
from uuid import UUID

from surveys.interviews.models import ErasedKey
from surveys.openrosa.models import Submission


def keep_out(wave_id: int, keys: Iterable[UUID | None]) -> None:
    """Delete what devices have sent under these keys, with all edits of it, and take none of it again.

    The caller holds the wave's lock.
    """
    sent, new = Submission.objects.filter(wave=wave_id), set(filter(None, keys))
    while new:
        ErasedKey.objects.bulk_create([ErasedKey(wave_id=wave_id, key=key) for key in new], ignore_conflicts=True)
        sent.filter(key__in=new).delete()
        new = set(sent.filter(edits__in=new).values_list("key", flat=True))
