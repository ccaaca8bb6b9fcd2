"""What people decide over and above the plans, with who said so and why."""

from django.conf import settings
from django.db import models

from qc.lots.models.items import Item
from qc.lots.models.lots import Action, Decision, Lot, Status


class Correction(models.Model):
    class State(models.TextChoices):
        PENDING = "pending", "Awaiting an editor"
        APPLIED = "applied"
        DECLINED = "declined"

    lot = models.ForeignKey(Lot, models.PROTECT, related_name="corrections")
    item = models.ForeignKey(Item, models.PROTECT, related_name="corrections")
    number = models.PositiveIntegerField()
    """The item's, at the time."""
    before = models.JSONField()
    after = models.JSONField(null=True)
    """None for an undo."""
    decision_before = models.CharField(max_length=10, choices=Decision.choices)
    decision_after = models.CharField(max_length=10, choices=Decision.choices)
    status_before = models.CharField(max_length=10, choices=Status.choices)
    reason = models.TextField(blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=10, choices=State.choices)
    reviewed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    reviewed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Item {self.number} of {self.lot}"


class Disposition(models.Model):
    """What is to be done with a decided lot. An inspector may propose it, and an editor signs it off."""

    lot = models.ForeignKey(Lot, models.PROTECT, related_name="dispositions")
    action = models.CharField(max_length=20, choices=Action.choices)
    reason = models.TextField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    signed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    signed_at = models.DateTimeField(null=True)
    lapsed_at = models.DateTimeField(null=True)
    """When a later disposition or a changed verdict put it out of force."""

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.lot)


class Restart(models.Model):
    """An editor's leave to inspect a supplier's part again after the switching rules had stopped it."""

    supplier = models.ForeignKey("catalog.Supplier", models.PROTECT, related_name="+")
    part = models.ForeignKey("catalog.Part", models.PROTECT, related_name="+")
    reason = models.TextField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.part} from {self.supplier}"
