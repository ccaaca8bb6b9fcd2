"""Links that open something to anyone who has them."""

import secrets

from django.conf import settings
from django.db import models


def new_secret() -> str:
    """192 random bits, as text that fits in an address."""
    return secrets.token_urlsafe(24)


class PublicLink(models.Model):
    name = models.CharField(max_length=100)
    secret = models.CharField(max_length=50, unique=True, default=new_secret)
    """Kept as it is, since a link is passed on again and again. So it must open no one's record."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name
