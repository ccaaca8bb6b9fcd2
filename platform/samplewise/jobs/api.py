from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, lists
from samplewise.jobs.models import Job
from samplewise.jobs.services import cancel_job, job_to_follow, jobs_of


class JobSerializer(serializers.ModelSerializer[Job]):
    progress = serializers.FloatField(help_text="From 0 to 1.")
    error = serializers.CharField(allow_null=True, help_text="Why it failed.")

    class Meta:
        model = Job
        fields = ["id", "title", "status", "progress", "doing", "error", "created_at", "finished_at"]


class Jobs(Api):
    @lists(JobSerializer)
    def get(self, request: Request) -> Response:
        """A team's jobs."""
        return self.listed(jobs_of(self.user, self.team(EDITORS).pk), JobSerializer)


class OneJob(Api):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        """How a job stands."""
        return Response(JobSerializer(job_to_follow(self.user, job_id)).data)


class Cancel(Api):
    @extend_schema(request=None, responses=JobSerializer)
    def post(self, request: Request, job_id: int) -> Response:
        """Cancel a job that is queued or running."""
        return Response(JobSerializer(cancel_job(job_id=job_id, by=self.user)).data)


urlpatterns = [
    path("jobs/", Jobs.as_view()),
    path("jobs/<int:job_id>/", OneJob.as_view()),
    path("jobs/<int:job_id>/cancel/", Cancel.as_view()),
]
