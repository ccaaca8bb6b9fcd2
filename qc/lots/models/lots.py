"""A lot, the plans at work on it, and the import that it may have come from."""

from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from qc.catalog.models import Severity
from qc.plans.models import Counts


class Decision(models.TextChoices):
    CONTINUE = "continue", "Undecided"
    ACCEPT = "accept", "Accepted"
    REJECT = "reject", "Rejected"


class Status(models.TextChoices):
    OPEN = "open"
    PAUSED = "paused"
    HELD = "held", "Awaiting an editor"
    DECIDED = "decided"
    CANCELLED = "cancelled"
    IMPORTING = "importing"


UNDER_WAY = (Status.OPEN, Status.PAUSED, Status.HELD)


class Action(models.TextChoices):
    RETURN = "return", "Return to the supplier"
    SORT = "sort", "Sort every item"
    REWORK = "rework", "Rework"
    SCRAP = "scrap", "Scrap"
    CONCESSION = "concession", "Use under a concession"


class Regime(models.TextChoices):
    """How strictly MIL-STD-105E inspects a supplier's part."""

    NORMAL = "normal"
    TIGHTENED = "tightened"
    STOPPED = "stopped"


class LotQuerySet(models.QuerySet["Lot"]):
    def visible(self) -> "LotQuerySet":
        return self.exclude(status=Status.IMPORTING)

    def on_record(self) -> "LotQuerySet":
        """The lots whose codes are taken."""
        return self.exclude(status__in=[Status.CANCELLED, Status.IMPORTING])

    def decided(self) -> "LotQuerySet":
        """The lots that figures are made of. A verdict stands while a correction awaits an editor."""
        return self.filter(status__in=[Status.DECIDED, Status.HELD]).exclude(decision=Decision.CONTINUE)


class Lot(models.Model):
    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="lots")
    code = models.CharField(max_length=100)
    code_key = models.CharField(max_length=300)
    part = models.ForeignKey("catalog.Part", models.PROTECT, related_name="lots")
    supplier = models.ForeignKey("catalog.Supplier", models.PROTECT, related_name="lots")
    size = models.BigIntegerField()
    checklist = models.JSONField(default=list)
    """The part's characteristics as they were when the lot was opened: `observations.Observed`s."""
    seed = models.BigIntegerField()
    """Of the random order in which items are drawn."""
    resubmits = models.ForeignKey("self", models.PROTECT, null=True, related_name="resubmissions")
    attempt = models.PositiveIntegerField(default=1)
    """1 unless the lot is a resubmission."""
    source = models.ForeignKey("LotImport", models.PROTECT, null=True, related_name="lots")
    opened_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    opened_at = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=10, choices=Status.choices, default=Status.OPEN)
    decision = models.CharField(max_length=10, choices=Decision.choices, default=Decision.CONTINUE)
    """What the plans say. No disposition changes it."""
    decided_at = models.DateTimeField(null=True)
    disposition = models.CharField(max_length=20, choices=Action.choices, blank=True)
    """The latest that was signed off."""
    n = models.PositiveIntegerField(default=0)
    """The items that count. A correction can bring the verdict forward, and leave items past it that do not."""
    defective = models.PositiveIntegerField(default=0)
    defects = models.PositiveBigIntegerField(default=0)
    """The same as `defective`, unless one of the lot's plans counts defects."""
    critical = models.PositiveIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0)
    """Rises with every change."""

    objects = LotQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["part", "supplier", "code_key", "attempt"],
                condition=~models.Q(status__in=[Status.CANCELLED, Status.IMPORTING]),
                name="one_lot_per_code",
            )
        ]
        indexes = [
            models.Index(fields=["team", "status"], name="lots_by_status"),
            models.Index(fields=["team", "decided_at"], name="lots_by_date"),
            models.Index(fields=["team", "code_key"], name="lots_by_code"),
        ]

    def __str__(self) -> str:
        return self.code if self.attempt == 1 else f"{self.code} (attempt {self.attempt})"

    def get_absolute_url(self) -> str:
        return reverse("lots:lot", args=[self.pk])

    @property
    def next_page(self) -> str:
        """Where work on it goes on: the bench, or once that is over its record."""
        at_bench = self.status in (Status.OPEN, Status.PAUSED)
        return reverse("lots:bench", args=[self.pk]) if at_bench else self.get_absolute_url()

    @cached_property
    def tests(self) -> list["Inspection"]:
        """Its inspections, read once, so that they can be advanced in memory."""
        return list(self.inspections.all())

    @property
    def counts_defects(self) -> bool:
        return any(inspection.counts == Counts.DEFECTS for inspection in self.tests)

    @property
    def under_way(self) -> bool:
        return self.status in UNDER_WAY

    @property
    def can_come_back(self) -> bool:
        mended = self.disposition in (Action.RETURN, Action.SORT, Action.REWORK)
        return mended and self.status == Status.DECIDED and self.decision == Decision.REJECT


class Inspection(models.Model):
    """One plan at work on a lot. It stops counting at its own verdict, or undecided when the lot is rejected."""

    lot = models.ForeignKey(Lot, models.CASCADE, related_name="inspections")
    version = models.ForeignKey("plans.PlanVersion", models.PROTECT, null=True, related_name="inspections")
    """None for a past inspection that was imported with its verdict."""
    table = models.ForeignKey("plans.LimitsTable", models.PROTECT, related_name="+")
    """The version's, unless the lot's size or the switching rules call for another. Read it with `limits_of`."""
    remark = models.CharField(max_length=300, blank=True)
    """How the table came about, if it is not the version's."""
    counts = models.CharField(max_length=10, choices=Counts.choices)
    severities = models.CharField(max_length=30, blank=True)
    """Of the defects that it counts, with spaces between."""
    characteristic = models.ForeignKey("catalog.Characteristic", models.PROTECT, null=True, related_name="+")
    """Whose readings it adds up."""
    finite = models.BooleanField(default=False)
    """Whether the table is made for a lot of exactly this size."""
    regime = models.CharField(max_length=10, choices=Regime.choices, blank=True)
    single_n = models.PositiveIntegerField(null=True)
    """What a single sample with the same protection would take from this lot."""

    decision = models.CharField(max_length=10, choices=Decision.choices, default=Decision.CONTINUE)
    n = models.PositiveIntegerField(default=0)
    defects = models.PositiveBigIntegerField(default=0)
    total = models.FloatField(default=0)
    """The sum of the readings."""

    class Meta:
        ordering = ["id"]

    @property
    def misses_risks(self) -> bool:
        return self.version is not None and self.version.meets_risks is False and self.table_id == self.version.table_id

    @property
    def scope(self) -> str:
        if self.characteristic_id:
            name = next(each["name"] for each in self.lot.checklist if each["id"] == self.characteristic_id)
            return f"Mean of {name}"
        counted = self.severities.split()
        return "All defects" if len(counted) == len(Severity) else f"{' and '.join(counted).capitalize()} defects"


class LotImport(models.Model):
    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    upload = models.ForeignKey("uploads.Upload", models.PROTECT, related_name="+")
    columns = models.JSONField(default=dict)
    """Which of the file's columns holds what."""
    plan = models.ForeignKey("plans.Plan", models.PROTECT, null=True, related_name="+")
    """For the lots whose rows name none, in place of their part's."""
    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")
    unused_columns = models.JSONField(null=True)
    """Before a job, those that may go unused, or None for any. After it, those that it found unused."""
    lot_count = models.PositiveIntegerField(default=0)
    item_count = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.upload.filename

    def get_absolute_url(self) -> str:
        return reverse("lots:import", args=[self.pk])
