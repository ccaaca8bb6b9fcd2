from typing import Literal, NotRequired, TypedDict
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from samplewise.links import new_secret


def stored_name(row: models.Model, filename: str) -> str:
    """A new path for each file, so that no file is ever overwritten and no user's name for one becomes a path."""
    return f"surveys/{row._meta.model_name}s/{uuid4().hex}"


class Survey(models.Model):
    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    smallest_cell = models.PositiveIntegerField(default=10)
    """Viewers get no figure that rests on fewer respondents."""
    link_key = models.CharField(max_length=64, default=new_secret)
    """Signs personal links. The site's own key would not do: a worker on another host mails them, and lacks it."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("surveys:survey", args=[self.pk])


class Version(models.Model):
    """A questionnaire. Publishing gives it a number and its `Question`s, and from then on it never changes."""

    survey = models.ForeignKey(Survey, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField(null=True)
    """None for the survey's draft, and while an import is under way."""
    definition = models.JSONField()
    """The questionnaire, in the stored form of `surveys.logic`."""
    edits = models.PositiveIntegerField(default=0)
    """Rises with each change to a draft, so that an editor can tell that another got there first."""
    renamed = models.JSONField(default=dict)
    """In a draft: for each renamed question, the name of the variable that it continues."""
    dismissed = models.JSONField(default=list)
    """The keys of the advice that editors have set aside."""
    batch = models.ForeignKey("imports.Import", models.PROTECT, null=True, related_name="versions")
    """The import that generated it."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["survey", "number"], name="one_version_per_number"),
            models.UniqueConstraint(fields=["survey"], condition=Q(number=None, batch=None), name="one_draft"),
        ]

    def __str__(self) -> str:
        return f"Version {self.number}" if self.number else "Draft"


class Change(models.Model):
    """One step in the editing of a draft."""

    class Stack(models.TextChoices):
        UNDO = "undo"
        REDO = "redo"

    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    revision = models.PositiveIntegerField()
    """The draft's `edits` after it."""
    summary = models.CharField(max_length=200)
    touched = models.JSONField()
    """The questions, lists, files and settings that it changed."""
    stack = models.CharField(max_length=4, choices=Stack.choices, blank=True)
    """Which command would take it back, if any still can."""
    before = models.JSONField()
    """The parts of the draft that taking it back restores."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.summary


class MediaFile(models.Model):
    """A picture, sound or film that a survey's questions show. Of those with one name, the latest is in force."""

    survey = models.ForeignKey(Survey, models.PROTECT, related_name="+")
    name = models.TextField()
    file = models.FileField(upload_to=stored_name)
    md5 = models.CharField(max_length=32)

    def __str__(self) -> str:
        return self.name


class Kind(models.TextChoices):
    """What a variable holds. Question types that hold the same, such as integer and decimal, share a kind."""

    CHOICE = "choice", "One choice"
    CHOICES = "choices", "Several choices"
    NUMBER = "number", "Number"
    TEXT = "text", "Text"
    DATE = "date", "Date"
    OTHER = "other", "Other"


class Variable(models.Model):
    """What a trend follows through the versions. Renaming keeps it; another kind is another variable."""

    survey = models.ForeignKey(Survey, models.PROTECT, related_name="variables")
    name = models.CharField(max_length=255)
    """What it is called now. Each `Question` keeps the name that it had in its version."""
    kind = models.CharField(max_length=10, choices=Kind.choices)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["survey", "name", "kind"], name="one_variable_per_name")]

    def __str__(self) -> str:
        return self.name


class Choice(TypedDict):
    code: str | int
    """Answers hold it as text. It is a number here if it was one in an imported file."""
    label: str
    mark: NotRequired[Literal["dont_know", "refused", "not_applicable"]]
    n: NotRequired[int]
    """How many gave it in the files imported so far."""


class Question(models.Model):
    """A variable as one version asks it: a line of that version's codebook."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="questions")
    variable = models.ForeignKey(Variable, models.PROTECT, related_name="questions")
    position = models.PositiveIntegerField()
    name = models.CharField(max_length=255)
    """Its key in the answers."""
    repeat = models.CharField(max_length=255, blank=True)
    """The innermost repeat that it stands in, if any."""
    label = models.TextField(blank=True)
    choices = models.JSONField(default=list)
    """`Choice`s."""
    missing_codes = models.JSONField(default=list)
    """Answers, as text, that stand for no answer and enter no estimate."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "variable"], name="one_question_per_variable")]

    def __str__(self) -> str:
        return self.name
