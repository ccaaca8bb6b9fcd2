from django.db import models
from django.urls import reverse

from samplewise.links import PublicLink


class Link(PublicLink):
    """Lets anyone who has it answer a wave."""

    wave = models.ForeignKey("waves.Wave", models.PROTECT, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("surveys:welcome", args=[self.secret])


class Arrival(models.Model):
    """The link through which a response came."""

    response = models.OneToOneField("interviews.Response", models.CASCADE, primary_key=True, related_name="+")
    link = models.ForeignKey(Link, models.PROTECT, related_name="arrivals")
