"""An item's photo. It is served as a download of a picture type, whatever the file holds."""

import re
from uuid import UUID

from django.core.files.base import ContentFile, File
from django.db import transaction
from django.http import FileResponse, Http404

from qc.lots.access import item_of, item_to_change, lot_for
from qc.lots.items import save_lot
from qc.lots.models import Lot
from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.audit import trail
from samplewise.documents.replies import download
from samplewise.errors import Conflict

LARGEST_PHOTO = 20 * 2**20
_SIGNATURES = {"jpg": rb"\xff\xd8\xff", "png": rb"\x89PNG\r\n\x1a\n", "webp": rb"(?s)RIFF....WEBP"}


@transaction.atomic
def attach_photo(*, lot_id: int, by: User, key: UUID, photo: "File[bytes]") -> Lot:
    """Safe to repeat. A photo is evidence, so it cannot be replaced."""
    lot = lot_for(by, lot_id, lock=True)
    item = item_to_change(by, lot, key)
    if photo.size > LARGEST_PHOTO:
        raise InputError("photo", f"is over {LARGEST_PHOTO // 2**20} MB. Send a smaller picture.")
    content = photo.read()
    extension = next((name for name, start in _SIGNATURES.items() if re.match(start, content)), None)
    if extension is None:
        raise InputError("photo", "is not a JPEG, PNG or WebP picture. Save it as one of those.")
    if item.photo:
        with item.photo.open("rb") as stored:
            if stored.read() != content:
                raise Conflict("That item has a photo already.")
        return lot
    item.photo.save(f"photo.{extension}", ContentFile(content))
    save_lot(lot)
    trail.record("item.photographed", item, by=by, team=lot.team_id)
    return lot


def photo_of(by: User, lot_id: int, key: UUID) -> FileResponse:
    item = item_of(lot_for(by, lot_id), key)
    if not item.photo:
        raise Http404
    return download(item.photo.open("rb"), f"{item}.{str(item.photo.name).rpartition('.')[2]}")
