from uuid import UUID

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from qc.lots.access import lot_for
from qc.lots.api import bodies
from qc.lots.api.lots import in_full
from qc.lots.api.replies import ItemSerializer, LotSerializer, Verdict
from qc.lots.corrections import correct_item, review_correction
from qc.lots.items import record_item
from qc.lots.photos import attach_photo, photo_of
from samplewise.api.views import Api, lists


class Items(Api):
    @lists(ItemSerializer, by_team=False)
    def get(self, request: Request, lot_id: int) -> Response:
        """A lot's items. One that was undone has no number."""
        return self.listed(lot_for(self.user, lot_id).items.select_related("by"), ItemSerializer)

    @extend_schema(request=bodies.NewItem, responses={201: Verdict})
    def post(self, request: Request, lot_id: int) -> Response:
        """Log an item. A lot that is decided or paused answers 409."""
        lot = record_item(lot_id=lot_id, by=self.user, **self.parsed(bodies.NewItem))
        return Response({"decision": lot.decision, "n": lot.n, "defects": lot.defects}, status=201)


class OneItem(Api):
    @extend_schema(request=bodies.ItemCorrection, responses=LotSerializer)
    def put(self, request: Request, lot_id: int, key: UUID) -> Response:
        """Correct an item. If that changes the verdict, the lot is held until an editor reviews the correction."""
        return in_full(correct_item(lot_id=lot_id, by=self.user, key=key, **self.parsed(bodies.ItemCorrection)))


class UndoItem(Api):
    @extend_schema(request=bodies.Undo, responses=LotSerializer)
    def post(self, request: Request, lot_id: int, key: UUID) -> Response:
        """Take an item out of the count. If that changes the verdict, the lot is held until an editor reviews it."""
        return in_full(correct_item(lot_id=lot_id, by=self.user, key=key, entry=None, **self.parsed(bodies.Undo)))


class ItemPhoto(Api):
    parser_classes = [MultiPartParser]

    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, lot_id: int, key: UUID) -> FileResponse:
        """An item's photo."""
        return photo_of(self.user, lot_id, key)

    @extend_schema(request=bodies.Photo, responses={204: None})
    def post(self, request: Request, lot_id: int, key: UUID) -> Response:
        """Attach a photo to an item."""
        attach_photo(lot_id=lot_id, by=self.user, key=key, **self.parsed(bodies.Photo))
        return Response(status=204)


class Review(Api):
    @extend_schema(request=None, responses=LotSerializer)
    def post(self, request: Request, lot_id: int, correction_id: int, confirm: bool) -> Response:
        """Confirm or decline a correction that changes the verdict."""
        return in_full(review_correction(lot_id=lot_id, by=self.user, correction_id=correction_id, confirm=confirm))


urlpatterns = [
    path("lots/<int:lot_id>/items/", Items.as_view()),
    path("lots/<int:lot_id>/items/<uuid:key>/", OneItem.as_view()),
    path("lots/<int:lot_id>/items/<uuid:key>/undo/", UndoItem.as_view()),
    path("lots/<int:lot_id>/items/<uuid:key>/photo/", ItemPhoto.as_view()),
    path("lots/<int:lot_id>/corrections/<int:correction_id>/confirm/", Review.as_view(), {"confirm": True}),
    path("lots/<int:lot_id>/corrections/<int:correction_id>/decline/", Review.as_view(), {"confirm": False}),
]
