import unicodedata

from django.db import models
from django.urls import reverse


def tidy(name: str) -> str:
    return " ".join(name.split())


def key_of(name: str) -> str:
    """What names share when they differ only in letter case or spacing. SQLite can fold the case of ASCII alone."""
    return tidy(unicodedata.normalize("NFC", name)).casefold()


class Severity(models.TextChoices):
    CRITICAL = "critical"
    MAJOR = "major"
    MINOR = "minor"


class Kind(models.TextChoices):
    PASS_FAIL = "pass_fail", "Pass or fail"
    COUNT = "count", "Count"
    MEASUREMENT = "measurement", "Measurement"


class Named(models.Model):
    name = models.CharField(max_length=100)
    name_key = models.CharField(max_length=300, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Supplier(Named):
    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="suppliers")
    notes = models.TextField(blank=True, max_length=5000)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "name_key"], name="one_supplier_per_name")]

    def get_absolute_url(self) -> str:
        return reverse("qc:supplier", args=[self.pk])


class Part(Named):
    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="parts")
    instructions = models.TextField(blank=True, max_length=5000)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "name_key"], name="one_part_per_name")]

    def get_absolute_url(self) -> str:
        return reverse("qc:part", args=[self.pk])


class Check(Named):
    """Something that an inspector looks for. It is retired, never deleted, as logged items refer to it."""

    severity = models.CharField(max_length=10, choices=Severity.choices, default=Severity.MAJOR)
    instructions = models.TextField(blank=True, max_length=1000)
    retired = models.BooleanField(default=False)

    class Meta:
        abstract = True


class Characteristic(Check):
    """What is observed on every item. Its kind and unit never change, so its readings stay comparable."""

    part = models.ForeignKey(Part, models.PROTECT, related_name="characteristics")
    kind = models.CharField(max_length=20, choices=Kind.choices)
    unit = models.CharField(max_length=20, blank=True)
    lower = models.FloatField(null=True, blank=True)
    upper = models.FloatField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    @property
    def limits(self) -> str:
        """Such as "11.95 to 12.05 mm"."""
        lower, upper = ("" if end is None else f"{end:.15g}" for end in (self.lower, self.upper))
        ends = (
            f"{lower} to {upper}" if lower and upper else f"at least {lower}" if lower else upper and f"at most {upper}"
        )
        return f"{ends} {self.unit}".strip()


class DefectType(Check):
    """What an inspector may call a defect."""

    part = models.ForeignKey(Part, models.PROTECT, related_name="defect_types")

    class Meta:
        ordering = ["id"]
