from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from samplewise.statements import Statement, run
from surveys.questionnaire.models import Survey, Version, stored_name

NOT_HIDDEN = Q(batch=None) | Q(batch__visible=True)
"""Leaves out the rows of an import that has not finished."""


class WaveQuerySet(models.QuerySet["Wave"]):
    def visible(self) -> "WaveQuerySet":
        return self.filter(NOT_HIDDEN)


class Wave(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"

    survey = models.ForeignKey(Survey, models.PROTECT, related_name="waves")
    name = models.CharField(max_length=100)
    status = models.CharField(max_length=10, choices=Status.choices)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    """What new interviews ask. Each response keeps the version that it was given in."""
    starts_on = models.DateField(null=True)
    ends_on = models.DateField(null=True)
    continues = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    """The wave that first had this one's clusters or respondents. None if the sample was drawn afresh."""
    revision = models.PositiveBigIntegerField(default=0)
    """Rises with every change that could move an estimate. See `touch`."""
    counted = models.PositiveBigIntegerField(default=0)
    """How many of its responses count."""
    opt_in = models.BooleanField(default=False)
    """Whether its respondents chose to take part, so that its intervals rest on a model."""
    releases_made = models.PositiveIntegerField(default=0)
    """The number of the `Release` that its figures come from. 0 while they follow its responses."""
    released_revision = models.PositiveBigIntegerField(default=0)
    """Its `revision` at that release."""
    purges = models.PositiveIntegerField(default=0)
    """Rises with each erasure."""
    batch = models.ForeignKey("imports.Import", models.PROTECT, null=True, related_name="waves")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = WaveQuerySet.as_manager()

    class Meta:
        # An import that was cancelled must not hold on to a name, so imports check theirs under the survey's lock.
        constraints = [
            models.UniqueConstraint(fields=["survey", "name"], condition=Q(batch=None), name="one_wave_per_name")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("surveys:wave", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN

    @property
    def provisional(self) -> bool:
        return self.is_open and not self.releases_made

    @property
    def changed_since_release(self) -> bool:
        return bool(self.releases_made) and self.revision != self.released_revision

    @property
    def standing(self) -> str:
        """The label that goes with its figures."""
        return "Provisional" if self.provisional else _release_label(self.releases_made)

    @property
    def sample_id(self) -> int:
        """The same for all waves that share clusters or respondents."""
        return self.continues_id or self.pk

    def touch(self, *, counted: int = 0) -> None:
        """Outdate the snapshot and the estimates. Call it in the transaction that changes what counts, or a design."""
        run(self.touching(counted=counted))

    def touching(self, *, counted: int) -> Statement:
        sql = "UPDATE waves_wave SET revision = revision + 1, counted = counted + %s WHERE id = %s"
        return f"{sql} RETURNING status, purges", [counted, self.pk]


class Respondent(models.Model):
    """A person or household, through all the waves that they are in. An anonymous response has none."""

    survey = models.ForeignKey(Survey, models.PROTECT, related_name="respondents")
    batch = models.ForeignKey("imports.Import", models.PROTECT, null=True, related_name="+")


class Case(models.Model):
    """A respondent's place in one wave's sample, whether or not they respond."""

    wave = models.ForeignKey(Wave, models.PROTECT, related_name="cases", db_index=False)
    respondent = models.ForeignKey(Respondent, models.PROTECT, related_name="cases")
    code = models.CharField(max_length=200)
    """The team's own id for them."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wave", "code"], name="one_case_per_code")]

    def __str__(self) -> str:
        return f"Case {self.code}"

    def get_absolute_url(self) -> str:
        return reverse("fieldwork:case", args=[self.pk])


class Design(models.Model):
    """How a wave was sampled and weighted. It never changes: the one with the highest number is in force."""

    wave = models.ForeignKey(Wave, models.PROTECT, related_name="designs")
    number = models.PositiveIntegerField()
    units = models.FileField(upload_to=stored_name)
    """Parquet. The first column, `response` or `case`, holds ids; then any of `weight`, `stratum` and `cluster`."""
    sources = models.JSONField(default=dict)
    """What the team calls each of those three that the design has."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wave", "number"], name="one_design_per_number")]


class Snapshot(models.Model):
    """The responses that count, as Parquet. The row or its file may be deleted at any time: it is then rebuilt."""

    wave = models.OneToOneField(Wave, models.CASCADE, primary_key=True, related_name="snapshot")
    revision = models.PositiveBigIntegerField()
    file = models.FileField(upload_to=stored_name)


class Release(models.Model):
    """A wave's snapshot, frozen. Only an erasure changes it."""

    wave = models.ForeignKey(Wave, models.PROTECT, related_name="releases")
    number = models.PositiveIntegerField()
    file = models.FileField(upload_to=stored_name)
    responses = models.PositiveBigIntegerField()
    erased = models.PositiveIntegerField(default=0)
    """How many responses have been purged from it since."""
    reason = models.CharField(max_length=500, blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wave", "number"], name="one_release_per_number")]

    def __str__(self) -> str:
        return _release_label(self.number)


def _release_label(number: int) -> str:
    return f"Revision {number - 1}" if number > 1 else "Released" if number else ""
