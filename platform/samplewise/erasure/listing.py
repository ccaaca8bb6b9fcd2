"""Showing where the things that an erasure left stand, and emptying a file among them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from django.db.models import Model, QuerySet

from samplewise.accounts.models import User
from samplewise.audit import trail
from samplewise.audit.models import Entry
from samplewise.erasure.left import Left, Why
from samplewise.erasure.places import PLACES, Place, texts_in
from samplewise.erasure.uploads import empty
from samplewise.errors import Conflict
from samplewise.links import PublicLink
from samplewise.uploads.models import Upload


@dataclass(frozen=True)
class Listed:
    number: int
    """Its position among all that the erasure left."""
    why: str
    what: str
    where: str = ""
    page: str = ""


def listed(left: Sequence[Left]) -> list[Listed]:
    """Without what has since been deleted or emptied."""
    ids = defaultdict(set)
    for each in left:
        ids[each.model].add(each.id)
    rows = {label: _with_owners(PLACES[label]).in_bulk(pks - {None}) for label, pks in ids.items()}
    files = _owners_of_files(list(rows.get(Upload._meta.label_lower, ())))
    found = []
    for number, each in enumerate(left):
        if each.id is None:
            found.append(Listed(number, each.why, each.what))
        elif (row := rows[each.model].get(each.id)) and not _is_emptied(each, row):
            where, page = _whereabouts(files.get(row.pk, row) if isinstance(row, Upload) else row)
            # An entry has no page of its own on which to judge it.
            quoted = f": “{', '.join(texts_in(getattr(row, each.field)))}”" if isinstance(row, Entry) else ""
            found.append(Listed(number, each.why, each.what + quoted, where, page))
    return found


def empty_unreadable(left: Left, *, by: User) -> None:
    """On a user's word. Call it in a transaction. Safe to repeat."""
    if left.why != Why.UNREADABLE:
        raise Conflict("Only a file that could not be read is emptied from here. Open this one's own page.")
    for upload in Upload.objects.filter(pk=left.id or 0, size__gt=0):
        empty(upload)
        trail.record("upload.emptied", upload, by=by, team=upload.team_id)


def _with_owners(place: Place) -> QuerySet[Any]:
    return place.rows.select_related("__".join(place.owners)) if place.owners else place.rows


def _owners_of_files(upload_ids: Sequence[int]) -> dict[int, Model]:
    """An upload has no page of its own."""
    holders = (_with_owners(place) for place in PLACES.values() if hasattr(place.model, "upload"))
    return {
        row.upload_id: row for rows in holders for row in rows.filter(upload__in=upload_ids).select_related("upload")
    }


def _whereabouts(row: Model) -> tuple[str, str]:
    """The names of what it stands in, and the nearest page. A public link's own address is no page of the team's."""
    chain = list(accumulate(PLACES[row._meta.label_lower].owners, getattr, initial=row))
    names = dict.fromkeys(str(each) for each in reversed(chain) if type(each).__str__ is not Model.__str__)
    own = (each for each in chain if not isinstance(each, PublicLink))
    return " › ".join(names), next((each.get_absolute_url() for each in own if hasattr(each, "get_absolute_url")), "")


def _is_emptied(left: Left, row: Model) -> bool:
    return isinstance(row, Upload) and left.why == Why.UNREADABLE and not row.size
