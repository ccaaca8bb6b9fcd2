"""What the calls about lots take."""

from typing import Any

from rest_framework import serializers

from qc.lots.finding import SHOWN
from qc.lots.models import Action
from qc.lots.observations import MOST_DEFECTS_ON_AN_ITEM, Entry
from qc.lots.opening import LARGEST_LOT
from samplewise.api.views import InTeam

LONGEST_NOTE = 2000


class NewLot(InTeam[Any]):
    code = serializers.CharField(max_length=100)
    part = serializers.CharField(max_length=100, help_text="By name. It is created on first use.")
    supplier = serializers.CharField(max_length=100, help_text="By name. It is created on first use.")
    size = serializers.IntegerField(min_value=1, max_value=LARGEST_LOT)
    plan = serializers.IntegerField(
        required=False, allow_null=True, help_text="A plan's id. Left out, the lot gets its part's plans."
    )


class LotFilter(serializers.Serializer[Any]):
    q = serializers.CharField(required=False, max_length=200, help_text="Words of the code, part or supplier.")
    show = serializers.ChoiceField(list(SHOWN), required=False)
    part = serializers.IntegerField(required=False, help_text="A part's id.")
    supplier = serializers.IntegerField(required=False, help_text="A supplier's id.")


class ItemEntry(serializers.Serializer[Any]):
    """Its fields come out together, as `entry`."""

    defects = serializers.IntegerField(
        min_value=0,
        max_value=MOST_DEFECTS_ON_AN_ITEM,
        required=False,
        help_text="0 for a good item. It adds to what `observations` and `defect_types` show, and counts as major.",
    )
    observations = serializers.DictField(
        required=False,
        help_text='By characteristic: a reading, a count, "pass" or "fail". '
        "Every measurement is needed; `defects` may stand for all the rest.",
    )
    defect_types = serializers.DictField(
        child=serializers.IntegerField(min_value=0, max_value=MOST_DEFECTS_ON_AN_ITEM),
        required=False,
        help_text="How many defects of each of the part's types, by name.",
    )
    serial = serializers.CharField(max_length=100, required=False, allow_blank=True)
    note = serializers.CharField(max_length=LONGEST_NOTE, required=False, allow_blank=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        entry = Entry(**{name: attrs.pop(name) for name in Entry.__annotations__ if name in attrs})
        return attrs | {"entry": entry}


class NewItem(ItemEntry):
    key = serializers.UUIDField(help_text="Chosen by the client. The same key and content again stores nothing new.")
    unit = serializers.IntegerField(min_value=1, required=False, help_text="The item's place in the lot, from 1.")


class Reason(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=LONGEST_NOTE)


class ItemCorrection(ItemEntry, Reason):
    pass


class Undo(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=LONGEST_NOTE, required=False, allow_blank=True)


class Photo(serializers.Serializer[Any]):
    photo = serializers.FileField(help_text="JPEG, PNG or WebP, up to 20 MB.")


class NewDisposition(Reason):
    action = serializers.ChoiceField(Action.choices)


class Resubmission(serializers.Serializer[Any]):
    size = serializers.IntegerField(min_value=1, max_value=LARGEST_LOT, help_text="What is left of the lot.")
