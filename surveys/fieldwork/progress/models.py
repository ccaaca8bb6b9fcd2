from django.db import models

from surveys.waves.models import Wave


class Target(models.Model):
    wave = models.OneToOneField(Wave, models.PROTECT, primary_key=True, related_name="target")
    completes = models.PositiveIntegerField()
    due_on = models.DateField(null=True)
