from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse

from surveys.fieldwork.samples.plan import likely_columns
from surveys.questionnaire.models import Survey, Variable
from surveys.waves.models import Case, Respondent, Wave

CONTACT_DETAILS = ("name", "email", "phone", "address")
CONTACT_FIELDS = (*CONTACT_DETAILS, "language")
"""A language helps to reach someone, but does not tell who they are."""


class Frame(models.Model):
    """A list of all who could be sampled."""

    survey = models.ForeignKey(Survey, models.PROTECT, related_name="frames")
    upload = models.ForeignKey("uploads.Upload", models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.upload.filename

    @property
    def job_id(self) -> int | None:
        job_id: int | None = self.upload.job_id
        return job_id

    @property
    def reading(self) -> str:
        """Tells its table from any earlier or later one, in which rows may stand elsewhere."""
        return str(self.upload.table_file).rpartition("/")[2]

    def columns_by_role(self) -> dict[str, str]:
        """Its id and contact columns: as its latest draw named them, and otherwise as their headers suggest."""
        plan = self.samples.filter(size__gt=0).order_by("pk").values_list("plan", flat=True).last() or {}
        named = {role: plan[role] for role in ("id", *CONTACT_DETAILS) if plan.get(role)}
        return likely_columns(self.upload.columns) | named


class Sample(models.Model):
    """One draw from a frame, or one carrying over of an earlier wave. A wave's later ones top it up."""

    wave = models.ForeignKey(Wave, models.PROTECT, related_name="samples")
    frame = models.ForeignKey(Frame, models.PROTECT, null=True, related_name="samples")
    earlier = models.ForeignKey(Wave, models.PROTECT, null=True, related_name="+")
    plan = models.JSONField(default=dict)
    """For a draw, the `Plan` with its seed."""
    preload = models.JSONField(default=list)
    """Ids of the variables whose earlier answers are filled in."""
    population = models.JSONField(default=list)
    """The frame's make-up: `[column, [[group, count], …]]` for each column that respondents are compared on."""
    size = models.PositiveIntegerField(default=0)
    """0 until its cases are stored."""
    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Sample for {self.wave.name}"

    def get_absolute_url(self) -> str:
        return reverse("fieldwork:sample", args=[self.wave_id])


class Selection(models.Model):
    """How a case came into the sample, and whose work it is."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="selection")
    sample = models.ForeignKey(Sample, models.PROTECT, related_name="selections")
    weight = models.FloatField()
    """Within its own sample. The wave's design pools the samples."""
    stratum = models.TextField(blank=True)
    cluster = models.TextField(blank=True)
    groups = models.JSONField(default=dict)
    """Its group in each column of the sample's `population`."""
    key = models.UUIDField(default=uuid4)
    """Behind its personal link, and the key of the one interview that the link can start."""
    interviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")


class Contact(models.Model):
    """How to reach a respondent. It is kept apart from answers, and no export of answers reads it."""

    respondent = models.OneToOneField(Respondent, models.CASCADE, primary_key=True, related_name="contact")
    name = models.TextField(blank=True)
    email = models.TextField(blank=True)
    phone = models.TextField(blank=True)
    address = models.TextField(blank=True)
    language = models.TextField(blank=True, db_default="")
    """As the frame spells it."""


class ContactMark(models.Model):
    """An editor's word on whether a question's answers are contact details, whatever its name suggests."""

    variable = models.OneToOneField(Variable, models.CASCADE, primary_key=True, related_name="+")
    contact = models.BooleanField()
