import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse


def new_secret() -> str:
    """144 random bits."""
    return secrets.token_urlsafe(18)


class Link(models.Model):
    wave = models.ForeignKey("waves.Wave", models.PROTECT, related_name="+")
    name = models.CharField(max_length=100)
    secret = models.CharField(max_length=50, unique=True, default=new_secret)
    """Kept as it is, since a link is printed again and again. It opens no one's answers."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("surveys:welcome", args=[self.secret])


class Arrival(models.Model):
    """The link through which a response came."""

    response = models.OneToOneField("interviews.Response", models.CASCADE, primary_key=True, related_name="+")
    link = models.ForeignKey(Link, models.PROTECT, related_name="arrivals")
