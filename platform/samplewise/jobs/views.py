from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS
from samplewise.errors import Conflict
from samplewise.jobs.services import cancel_job, job_to_follow, jobs_of
from samplewise.ui.paging import page_of


def job_list(request: PageRequest) -> HttpResponse:
    jobs = jobs_of(request.user, current_team(request, EDITORS).pk)
    return render(request, "jobs/list.html", {"page": page_of(request, jobs)})


def progress(request: PageRequest, job_id: int) -> HttpResponse:
    """Polled by the page that waits for the job, which reloads when the job ends."""
    job = job_to_follow(request.user, job_id)
    return render(request, "jobs/progress.html", {"job": job}) if job.active else HttpResponseClientRefresh()


@require_POST
def cancel(request: PageRequest, job_id: int) -> HttpResponse:
    job = job_to_follow(request.user, job_id)
    try:
        cancel_job(job_id=job_id, by=request.user)
    except Conflict as conflict:
        messages.info(request, str(conflict))
    return redirect(job.page)


app_name = "jobs"
urlpatterns = [
    path("", job_list, name="list"),
    path("<int:job_id>/progress/", progress, name="progress"),
    path("<int:job_id>/cancel/", cancel, name="cancel"),
]
