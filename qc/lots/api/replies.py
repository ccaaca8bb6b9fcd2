"""What the calls about lots reply."""

from typing import Any

from rest_framework import serializers

from qc.lots.models import Correction, Decision, Disposition, Inspection, Item, Lot, Regime


class Verdict(serializers.Serializer[Any]):
    """How a lot stands after an item."""

    decision = serializers.ChoiceField(Decision.choices)
    n = serializers.IntegerField(help_text="Items so far.")
    defects = serializers.IntegerField(help_text="Defective items so far, or defects if a plan counts those.")


class LotSummary(serializers.ModelSerializer[Lot]):
    part = serializers.CharField(source="part.name")
    supplier = serializers.CharField(source="supplier.name")

    class Meta:
        model = Lot
        fields = [
            *("id", "code", "part", "supplier", "size", "status", "decision", "n", "defects", "critical"),
            *("disposition", "resubmits", "opened_at", "decided_at"),
        ]


class InspectionSerializer(serializers.ModelSerializer[Inspection]):
    plan = serializers.IntegerField(source="version.plan_id", allow_null=True)
    version = serializers.IntegerField(source="version.number", allow_null=True)
    scope = serializers.CharField()
    misses_risks = serializers.BooleanField(
        help_text="Whether this lot's table runs more risk than its plan asked for."
    )

    class Meta:
        model = Inspection
        fields = [
            *("plan", "version", "scope", "counts", "regime", "remark", "misses_risks"),
            *("decision", "n", "defects", "total"),
        ]


class CorrectionSerializer(serializers.ModelSerializer[Correction]):
    key = serializers.UUIDField(source="item.key")
    by = serializers.CharField(source="by.username")
    reviewed_by = serializers.CharField(source="reviewed_by.username", allow_null=True)

    class Meta:
        model = Correction
        fields = [
            *("id", "key", "number", "before", "after", "decision_before", "decision_after", "reason", "by", "at"),
            *("state", "reviewed_by", "reviewed_at"),
        ]


class DispositionSerializer(serializers.ModelSerializer[Disposition]):
    by = serializers.CharField(source="by.username")
    signed_by = serializers.CharField(source="signed_by.username", allow_null=True)

    class Meta:
        model = Disposition
        fields = ["id", "action", "reason", "by", "at", "signed_by", "signed_at", "lapsed_at"]


class LotSerializer(LotSummary):
    """Give it a lot that has been through `history.load`."""

    inspections = InspectionSerializer(many=True)
    corrections = CorrectionSerializer(many=True)
    dispositions = DispositionSerializer(many=True)

    class Meta(LotSummary.Meta):
        fields = [*LotSummary.Meta.fields, "checklist", "inspections", "corrections", "dispositions"]


class ItemSerializer(serializers.ModelSerializer[Item]):
    by = serializers.CharField(source="by.username")
    observations = serializers.SerializerMethodField(help_text="By the characteristic's name. A pass is true.")
    photo = serializers.BooleanField(help_text="Whether it has one.")

    class Meta:
        model = Item
        fields = ["key", "number", "unit", "defects", "observations", "found", "serial", "note", "photo", "by", "at"]

    def get_observations(self, item: Item) -> dict[str, Any]:
        return {each["name"]: item.observations.get(str(each["id"])) for each in item.lot.checklist}


class NextDraws(serializers.Serializer[Any]):
    units = serializers.ListField(child=serializers.IntegerField(), help_text="Places in the lot, from 1.")
    good_items_to_accept = serializers.IntegerField(allow_null=True, help_text="Null if no number of them would.")


class PartRegime(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    regime = serializers.ChoiceField(Regime.choices, help_text="The strictest, if its plans differ.")


class SwitchingSerializer(serializers.Serializer[Any]):
    parts = PartRegime(many=True)
