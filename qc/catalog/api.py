import math
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from qc.catalog import access
from qc.catalog.models import Characteristic, DefectType, Part, Supplier
from qc.catalog.services import save_check, save_listed
from samplewise.accounts.roles import COLLECTORS, EDITORS
from samplewise.api.views import Api, InTeam, lists


class DefectTypeSerializer(serializers.ModelSerializer[DefectType]):
    class Meta:
        model = DefectType
        fields = ["id", "name", "severity", "instructions", "retired"]


class CharacteristicSerializer(serializers.ModelSerializer[Characteristic]):
    class Meta:
        model = Characteristic
        fields = ["id", "name", "kind", "unit", "lower", "upper", "severity", "instructions", "retired"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for name in ("lower", "upper"):
            if not math.isfinite(attrs.get(name) or 0):
                raise serializers.ValidationError({name: "Give a number, or null for no limit."})
        return attrs


class PartSerializer(InTeam[Part]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)
    instructions = serializers.CharField(max_length=5000, required=False, allow_blank=True)
    characteristics = CharacteristicSerializer(many=True, read_only=True)
    defect_types = DefectTypeSerializer(many=True, read_only=True)


class SupplierSerializer(InTeam[Supplier]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)
    notes = serializers.CharField(max_length=5000, required=False, allow_blank=True)


class Parts(Api):
    @lists(PartSerializer)
    def get(self, request: Request) -> Response:
        """A team's parts."""
        parts = access.parts_of(self.user, self.team(COLLECTORS).pk)
        return self.listed(parts.prefetch_related("characteristics", "defect_types"), PartSerializer)

    @extend_schema(request=PartSerializer, responses={201: PartSerializer})
    def post(self, request: Request) -> Response:
        """Add a part."""
        part = save_listed(Part(team=self.team(EDITORS)), by=self.user, **self.parsed(PartSerializer))
        return Response(PartSerializer(part).data, status=201)


class OnePart(Api):
    @extend_schema(responses=PartSerializer)
    def get(self, request: Request, part_id: int) -> Response:
        """A part, with its characteristics and defect types."""
        return Response(PartSerializer(access.part_for(self.user, part_id)).data)

    @extend_schema(request=PartSerializer, responses=PartSerializer)
    def put(self, request: Request, part_id: int) -> Response:
        """Change a part's name or instructions."""
        part = access.part_for(self.user, part_id, EDITORS)
        return Response(PartSerializer(save_listed(part, by=self.user, **self.parsed(PartSerializer))).data)


class Suppliers(Api):
    @lists(SupplierSerializer)
    def get(self, request: Request) -> Response:
        """A team's suppliers."""
        return self.listed(access.suppliers_of(self.user, self.team(COLLECTORS).pk), SupplierSerializer)

    @extend_schema(request=SupplierSerializer, responses={201: SupplierSerializer})
    def post(self, request: Request) -> Response:
        """Add a supplier."""
        supplier = save_listed(Supplier(team=self.team(EDITORS)), by=self.user, **self.parsed(SupplierSerializer))
        return Response(SupplierSerializer(supplier).data, status=201)


class OneSupplier(Api):
    @extend_schema(responses=SupplierSerializer)
    def get(self, request: Request, supplier_id: int) -> Response:
        """One supplier."""
        return Response(SupplierSerializer(access.supplier_for(self.user, supplier_id)).data)

    @extend_schema(request=SupplierSerializer, responses=SupplierSerializer)
    def put(self, request: Request, supplier_id: int) -> Response:
        """Change a supplier's name or notes."""
        supplier = access.supplier_for(self.user, supplier_id, EDITORS)
        return Response(SupplierSerializer(save_listed(supplier, by=self.user, **self.parsed(SupplierSerializer))).data)


class _Checks(Api):
    def saved(self, check: Any, serializer: Any) -> Response:
        status = 200 if check.pk else 201
        return Response(serializer(save_check(check, by=self.user, **self.parsed(serializer))).data, status=status)


class Characteristics(_Checks):
    @extend_schema(request=CharacteristicSerializer, responses={201: CharacteristicSerializer})
    def post(self, request: Request, part_id: int) -> Response:
        """Add something to observe on every item of a part."""
        return self.saved(Characteristic(part=access.part_for(self.user, part_id, EDITORS)), CharacteristicSerializer)


class OneCharacteristic(_Checks):
    @extend_schema(request=CharacteristicSerializer, responses=CharacteristicSerializer)
    def put(self, request: Request, characteristic_id: int) -> Response:
        """Change or retire a characteristic, for lots opened from now on. Its kind and unit cannot change."""
        return self.saved(access.characteristic_to_change(self.user, characteristic_id), CharacteristicSerializer)


class DefectTypes(_Checks):
    @extend_schema(request=DefectTypeSerializer, responses={201: DefectTypeSerializer})
    def post(self, request: Request, part_id: int) -> Response:
        """Add a name for a part's defects."""
        return self.saved(DefectType(part=access.part_for(self.user, part_id, EDITORS)), DefectTypeSerializer)


class OneDefectType(_Checks):
    @extend_schema(request=DefectTypeSerializer, responses=DefectTypeSerializer)
    def put(self, request: Request, defect_type_id: int) -> Response:
        """Change or retire a defect type. Items that are already logged keep what it was."""
        return self.saved(access.defect_type_to_change(self.user, defect_type_id), DefectTypeSerializer)


urlpatterns = [
    path("parts/", Parts.as_view()),
    path("parts/<int:part_id>/", OnePart.as_view()),
    path("parts/<int:part_id>/characteristics/", Characteristics.as_view()),
    path("parts/<int:part_id>/defect-types/", DefectTypes.as_view()),
    path("characteristics/<int:characteristic_id>/", OneCharacteristic.as_view()),
    path("defect-types/<int:defect_type_id>/", OneDefectType.as_view()),
    path("suppliers/", Suppliers.as_view()),
    path("suppliers/<int:supplier_id>/", OneSupplier.as_view()),
]
