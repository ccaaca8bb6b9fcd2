from django.db import models

from surveys.questionnaire.models import Variable


class CodingFrame(models.Model):
    """The categories for one open question, through all the survey's waves."""

    source = models.OneToOneField(Variable, models.PROTECT, related_name="+")
    coded = models.OneToOneField(Variable, models.PROTECT, related_name="+")
    """Holds the categories in results. It has a `Question` wherever the source has one, but is never asked."""

    def __str__(self) -> str:
        return self.coded.name


class Category(models.Model):
    frame = models.ForeignKey(CodingFrame, models.CASCADE, related_name="categories")
    label = models.CharField(max_length=100)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label

    @property
    def code(self) -> str:
        return f"c{self.pk}"


class Code(models.Model):
    """The category of one wording, whoever gives it and whenever."""

    frame = models.ForeignKey(CodingFrame, models.CASCADE, related_name="codes", db_index=False)
    digest = models.CharField(max_length=64)
    """Of the wording, whatever its case and spacing, so that no answer is stored a second time."""
    category = models.ForeignKey(Category, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["frame", "digest"], name="one_code_per_wording")]
