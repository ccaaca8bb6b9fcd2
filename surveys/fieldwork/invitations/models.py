from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models

from surveys.interviews.models import Response
from surveys.waves.models import Case, Wave


class ProviderLink(models.Model):
    """The address to which a panel provider sends its members, each with their id."""

    wave = models.ForeignKey(Wave, models.PROTECT, related_name="provider_links")
    name = models.CharField(max_length=60)
    key = models.UUIDField(default=uuid4)
    id_parameter = models.CharField(max_length=40)
    """The part of the address that carries the provider's id for a respondent."""
    on_complete = models.CharField(max_length=1000, blank=True)
    on_screen_out = models.CharField(max_length=1000, blank=True)
    on_quota_full = models.CharField(max_length=1000, blank=True)
    """Where respondents go afterwards. `{id}` stands for the provider's id."""
    withdrawn = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wave", "name"], name="one_provider_link_per_name")]

    def __str__(self) -> str:
        return self.name


class Arrival(models.Model):
    """An interview that began at a provider's link."""

    response = models.OneToOneField(Response, models.CASCADE, primary_key=True, related_name="+")
    link = models.ForeignKey(ProviderLink, models.PROTECT, related_name="arrivals")
    provider_id = models.CharField(max_length=120)


class Message(models.Model):
    subject = models.CharField(max_length=200)
    body = models.TextField()
    translations = models.JSONField(default=dict)
    """A `subject` and a `body`, by the name of a language of the questionnaire."""
    site = models.CharField(max_length=300)
    """The site's address, with which each link starts."""

    class Meta:
        abstract = True

    @property
    def texts(self) -> dict[str, Any]:
        return {"subject": self.subject, "body": self.body, "translations": self.translations}


class Mailing(Message):
    wave = models.ForeignKey(Wave, models.PROTECT, related_name="mailings")
    key = models.UUIDField()
    reminder = models.BooleanField()
    scheduled = models.BooleanField(default=False)
    """Whether it is a reminder to those whose turn has come under the wave's `ReminderPlan`."""
    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wave", "key"], name="one_mailing_per_key")]

    def __str__(self) -> str:
        return "Scheduled reminder" if self.scheduled else "Reminder" if self.reminder else "Invitation"


class ReminderPlan(Message):
    wave = models.OneToOneField(Wave, models.PROTECT, primary_key=True, related_name="reminder_plan")
    after_days = models.PositiveSmallIntegerField()
    """Since the last message to a case."""
    most = models.PositiveSmallIntegerField()
    """Reminders to one case, with those that were sent by hand."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Reminders for {self.wave.name}"


class Delivery(models.Model):
    """One message. It is written before the message leaves, so that no retry sends it again."""

    class Status(models.TextChoices):
        UNCONFIRMED = "unconfirmed", "may have been sent"
        SENT = "sent", "sent"
        REFUSED = "refused", "not sent"

    mailing = models.ForeignKey(Mailing, models.PROTECT, related_name="deliveries", db_index=False)
    case = models.ForeignKey(Case, models.CASCADE, related_name="deliveries")
    status = models.CharField(max_length=20, choices=Status.choices)
    problem = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["mailing", "case"], name="one_delivery_per_case")]
