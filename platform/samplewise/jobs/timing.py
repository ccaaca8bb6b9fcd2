"""How long the site waits before it takes a worker or a message for lost."""

from datetime import timedelta

from django.conf import settings

SILENCE = timedelta(seconds=settings.JOB_SILENCE_SECONDS)
"""A claim without a heartbeat for this long is dead."""
FIRST_RESEND = SILENCE / 2
