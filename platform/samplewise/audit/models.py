from django.conf import settings
from django.db import models
from django.urls import reverse


class Entry(models.Model):
    """One change. It refers to what changed and holds no answers or contact details, unless in a typed title."""

    at = models.DateTimeField(auto_now_add=True)
    team = models.ForeignKey("accounts.Team", models.PROTECT, null=True, related_name="+")
    """None for a change to a user's own account."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    """None for whoever runs the server, and for respondents."""
    action = models.CharField(max_length=60)
    subject_type = models.CharField(max_length=100)
    subject_id = models.BigIntegerField()
    subject = models.CharField(max_length=200)
    """What the subject was called at the time."""
    reason = models.TextField(blank=True)
    details = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["subject_type", "subject_id"], name="entries_by_subject")]

    def __str__(self) -> str:
        return f"{self.what}, {self.at:%Y-%m-%d %H:%M} UTC"

    def get_absolute_url(self) -> str:
        return reverse("audit:trail")

    @property
    def what(self) -> str:
        return self.action.replace(".", " ").replace("_", " ").capitalize()

    @property
    def details_in_words(self) -> str:
        given = [(name, value) for name, value in sorted(self.details.items()) if value not in (None, "")]
        return " · ".join(f"{name.replace('_', ' ').capitalize()}: {value}" for name, value in given)
