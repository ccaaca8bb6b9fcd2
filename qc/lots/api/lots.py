from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from qc.catalog.access import supplier_for
from qc.lots import dispositions, history, opening
from qc.lots.access import lot_for, lots_of
from qc.lots.api import bodies
from qc.lots.api.replies import LotSerializer, LotSummary, NextDraws, SwitchingSerializer
from qc.lots.draws import next_units
from qc.lots.finding import narrowed
from qc.lots.models import Lot
from qc.lots.printing import inspection_record, sheet_of_lot
from qc.lots.standing import good_items_to_accept
from qc.lots.switching import regimes_by_part, restart_inspection
from samplewise.accounts.roles import COLLECTORS
from samplewise.api.views import Api, lists


def in_full(lot: Lot, status: int = 200) -> Response:
    return Response(LotSerializer(history.load(lot)).data, status=status)


class Lots(Api):
    @lists(LotSummary)
    @extend_schema(parameters=[bodies.LotFilter])
    def get(self, request: Request) -> Response:
        """A team's lots. An inspector gets those under way and those that they worked on."""
        asked = {name: value for name, value in request.query_params.items() if name not in ("team", "limit", "cursor")}
        lots = lots_of(self.user, self.team(COLLECTORS).pk)
        return self.listed(narrowed(lots, **self.parsed(bodies.LotFilter, asked)), LotSummary)

    @extend_schema(request=bodies.NewLot, responses={201: LotSerializer})
    def post(self, request: Request) -> Response:
        """Open a lot."""
        team = self.team(COLLECTORS)
        return in_full(opening.open_lot(team_id=team.pk, by=self.user, **self.parsed(bodies.NewLot)), 201)


class OneLot(Api):
    @extend_schema(responses=LotSerializer)
    def get(self, request: Request, lot_id: int) -> Response:
        """How a lot stands, with its inspections, corrections and dispositions."""
        return in_full(lot_for(self.user, lot_id))


class Draws(Api):
    @extend_schema(responses=NextDraws)
    def get(self, request: Request, lot_id: int) -> Response:
        """The next ten items for the caller to draw, and how many good ones would accept the lot."""
        lot = lot_for(self.user, lot_id)
        units = next_units(lot, self.user.pk)[:10]
        return Response({"units": units, "good_items_to_accept": good_items_to_accept(lot)})


class Pause(Api):
    @extend_schema(request=None, responses=LotSerializer)
    def post(self, request: Request, lot_id: int, paused: bool) -> Response:
        """Pause a lot, or resume it. A paused lot takes no items."""
        return in_full(opening.pause_lot(lot_id=lot_id, by=self.user, paused=paused))


class CancelLot(Api):
    @extend_schema(request=bodies.Reason, responses=LotSerializer)
    def post(self, request: Request, lot_id: int) -> Response:
        """Cancel an undecided lot that was opened by mistake."""
        return in_full(opening.cancel_lot(lot_id=lot_id, by=self.user, **self.parsed(bodies.Reason)))


class Dispositions(Api):
    @extend_schema(request=bodies.NewDisposition, responses={201: LotSerializer})
    def post(self, request: Request, lot_id: int) -> Response:
        """Say what is to be done with a decided lot. An editor's word is signed off; an inspector's is a proposal."""
        given = self.parsed(bodies.NewDisposition)
        return in_full(dispositions.dispose_of_lot(lot_id=lot_id, by=self.user, **given), 201)


class SignOff(Api):
    @extend_schema(request=None, responses=LotSerializer)
    def post(self, request: Request, lot_id: int, disposition_id: int) -> Response:
        """Sign off a proposed disposition."""
        return in_full(dispositions.sign_off(lot_id=lot_id, by=self.user, disposition_id=disposition_id))


class Resubmit(Api):
    @extend_schema(request=bodies.Resubmission, responses={201: LotSerializer})
    def post(self, request: Request, lot_id: int) -> Response:
        """Open a new lot, linked to this rejected one, after its return, sorting or rework."""
        return in_full(opening.resubmit_lot(lot_id=lot_id, by=self.user, **self.parsed(bodies.Resubmission)), 201)


class Record(Api):
    @extend_schema(responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    def get(self, request: Request, lot_id: int) -> FileResponse:
        """A lot's inspection record."""
        return inspection_record(lot_for(self.user, lot_id))


class LotTallySheet(Api):
    @extend_schema(responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    def get(self, request: Request, lot_id: int) -> FileResponse:
        """A blank tally sheet for each of a lot's plans."""
        return sheet_of_lot(lot_for(self.user, lot_id))


class Switching(Api):
    @extend_schema(responses=SwitchingSerializer)
    def get(self, request: Request, supplier_id: int) -> Response:
        """How strictly MIL-STD-105E now inspects each part from a supplier."""
        regimes = regimes_by_part(supplier_for(self.user, supplier_id))
        return Response({"parts": [{"id": part.pk, "name": part.name, "regime": each} for part, each in regimes]})


class RestartInspection(Api):
    @extend_schema(request=bodies.Reason, responses={204: None})
    def post(self, request: Request, supplier_id: int, part_id: int) -> Response:
        """Take a supplier's part from stopped back to tightened inspection."""
        restart_inspection(supplier_id=supplier_id, part_id=part_id, by=self.user, **self.parsed(bodies.Reason))
        return Response(status=204)


urlpatterns = [
    path("suppliers/<int:supplier_id>/switching/", Switching.as_view()),
    path("suppliers/<int:supplier_id>/parts/<int:part_id>/restart/", RestartInspection.as_view()),
    path("lots/", Lots.as_view()),
    path("lots/<int:lot_id>/", OneLot.as_view()),
    path("lots/<int:lot_id>/record/", Record.as_view()),
    path("lots/<int:lot_id>/tally-sheet/", LotTallySheet.as_view()),
    path("lots/<int:lot_id>/draws/", Draws.as_view()),
    path("lots/<int:lot_id>/pause/", Pause.as_view(), {"paused": True}),
    path("lots/<int:lot_id>/resume/", Pause.as_view(), {"paused": False}),
    path("lots/<int:lot_id>/cancel/", CancelLot.as_view()),
    path("lots/<int:lot_id>/dispositions/", Dispositions.as_view()),
    path("lots/<int:lot_id>/dispositions/<int:disposition_id>/sign/", SignOff.as_view()),
    path("lots/<int:lot_id>/resubmit/", Resubmit.as_view()),
]
