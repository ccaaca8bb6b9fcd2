from django.conf import settings
from django.db import models

from surveys.interviews.models import Sitting


class PaperForm(models.Model):
    """Its first entry is the response."""

    wave = models.ForeignKey("waves.Wave", models.PROTECT, related_name="+", db_index=False)
    number = models.CharField(max_length=50)
    response = models.OneToOneField("interviews.Response", models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wave", "number"], name="one_paper_form_per_number")]

    def __str__(self) -> str:
        return f"Form {self.number}"


class SecondEntry(Sitting):
    """It enters no result, except through the differences that an editor settles in its favour."""

    class Status(models.TextChoices):
        TYPING = "typing", "Being typed again"
        AGREED = "agreed", "Both entries agree"
        DIFFERS = "differs", "Entries differ"
        SETTLED = "settled", "Settled"

    paper = models.OneToOneField(PaperForm, models.CASCADE, related_name="second")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.TYPING)
    answers = models.JSONField(default=dict)
