"""What is drawn from a lot, and what is found on it."""

from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from qc.catalog.models import Severity
from qc.lots.models.lots import Lot


def photo_name(item: "Item", filename: str) -> str:
    """The user's own name for the file never becomes a path."""
    return f"photos/{item.lot.team_id}/{uuid4().hex}.{filename.rpartition('.')[2]}"


class Item(models.Model):
    """One inspected item as it now stands. Its corrections hold what it was before."""

    lot = models.ForeignKey(Lot, models.CASCADE, related_name="items", db_index=False)
    key = models.UUIDField()
    fingerprint = models.CharField(max_length=32)
    """Of what was first sent, to tell a resend from a clash even after a correction."""
    number = models.PositiveIntegerField(null=True)
    """Its place in the order of inspection. None once it is undone."""
    unit = models.BigIntegerField(null=True)
    """Its place in the lot, if it was drawn as the bench said."""
    observations = models.JSONField(default=dict)
    """By characteristic's id: true for a pass and false for a fail, a count, or a reading."""
    found = models.JSONField(default=list)
    """Its defects: `observations.Found`s."""
    defects = models.PositiveIntegerField(default=0)
    """All of `found`, added up."""
    serial = models.CharField(max_length=100, blank=True)
    note = models.TextField(blank=True)
    photo = models.FileField(upload_to=photo_name, blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lot", "key"], name="one_item_per_key")]

    def __str__(self) -> str:
        return f"Item {self.number} of {self.lot}" if self.number else f"An undone item of {self.lot}"


class Hand(models.Model):
    """The places in a lot that one inspector is told to draw, in order. Logged ones stay, in case of an undo."""

    lot = models.ForeignKey(Lot, models.CASCADE, related_name="hands", db_index=False)
    inspector = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    units = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lot", "inspector"], name="one_hand_per_inspector")]


class DefectTally(models.Model):
    """A lot's defects of one name, among the items that count, so that a Pareto chart need read no item."""

    lot = models.ForeignKey(Lot, models.CASCADE, related_name="tallies", db_index=False)
    name = models.CharField(max_length=100, blank=True)
    """Of a characteristic or a defect type. Blank for defects that were given no type."""
    severity = models.CharField(max_length=10, choices=Severity.choices)
    count = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lot", "name", "severity"], name="one_tally_per_name")]
