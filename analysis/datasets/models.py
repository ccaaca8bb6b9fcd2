from django.conf import settings
from django.db import models
from django.urls import reverse


class Dataset(models.Model):
    team = models.ForeignKey("accounts.Team", models.PROTECT, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    name = models.CharField(max_length=200)
    upload = models.OneToOneField("uploads.Upload", models.PROTECT, related_name="+")
    example = models.CharField(max_length=200, blank=True)
    """For simulated data: the method whose example they are, and the library's version."""

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("datasets:dataset", args=[self.pk])

    @property
    def job_id(self) -> int | None:
        job_id: int | None = self.upload.job_id
        return job_id
