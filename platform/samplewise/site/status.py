"""How the site is running, for admins. The queues serve every team, so of other teams only counts are shown."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import connection
from django.db.models import Count, Min, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise import mail
from samplewise.accounts.access import team_for
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.models import User
from samplewise.accounts.roles import ADMINS
from samplewise.api.views import Api
from samplewise.backups.making import last_backup_at
from samplewise.jobs import broker, presence
from samplewise.jobs.api import JobSerializer
from samplewise.jobs.models import ACTIVE, Job, Queue, Status

LONG_WAIT, OLD_BACKUP = timedelta(minutes=10), timedelta(days=7)


@dataclass(frozen=True)
class QueueStatus:
    name: str
    workers: int
    running: int
    waiting: int
    waiting_since: datetime | None


@dataclass(frozen=True)
class SiteStatus:
    faults: list[str]
    queues: list[QueueStatus]
    sweepers: int
    failed: list[Job]
    last_backup: datetime | None
    sends_mail: bool
    database: str


def status_for(by: User, team_id: int) -> SiteStatus:
    team, alive, now = team_for(by, team_id, ADMINS), presence.alive(), timezone.now()
    queues = [_queue(name, alive[name]) for name in Queue.values]
    last_backup = last_backup_at()

    faults = [] if broker.is_reachable() else ["Redis does not answer. Entry goes on, and jobs wait until it is back."]
    if starting := alive[presence.STARTING] and not all(alive[each] for each in (*Queue.values, presence.SWEEPER)):
        faults.append("The site has just started, and its workers are starting. Reload in a moment.")
    for queue in queues:
        if not (queue.workers or starting):
            faults.append(f"No worker serves the {queue.name} queue, so its jobs wait.")
        elif queue.waiting_since and now - queue.waiting_since > LONG_WAIT:
            faults.append(f"Jobs have waited over ten minutes on the {queue.name} queue. Add workers.")
    if not (alive[presence.SWEEPER] or starting):
        faults.append("No sweeper is running, so a lost or crashed job is not started again.")
    if not last_backup or now - last_backup > OLD_BACKUP:
        faults.append("No backup was made in the last seven days. Make one with “samplewise backup FILE”.")

    failed = Job.objects.filter(team=team, status=Status.FAILED, finished_at__gt=now - timedelta(days=7))
    latest = list(failed.select_related("by").order_by("-id")[:20])
    return SiteStatus(
        faults, queues, alive[presence.SWEEPER], latest, last_backup, mail.is_configured(), connection.display_name
    )


def _queue(name: str, workers: int) -> QueueStatus:
    waiting = Q(status=Status.QUEUED)
    counts = Job.objects.filter(queue=name, status__in=ACTIVE).aggregate(
        running=Count("id", filter=~waiting),
        waiting=Count("id", filter=waiting),
        waiting_since=Min("created_at", filter=waiting),
    )
    return QueueStatus(name, workers, **counts)


def status_page(request: PageRequest) -> HttpResponse:
    return render(request, "site/status.html", {"site": status_for(request.user, current_team(request, ADMINS).pk)})


class QueueStatusSerializer(serializers.Serializer[QueueStatus]):
    name = serializers.CharField()
    workers = serializers.IntegerField(help_text="How many of its jobs can run at one time.")
    running = serializers.IntegerField()
    waiting = serializers.IntegerField()
    waiting_since = serializers.DateTimeField(allow_null=True)


class SiteStatusSerializer(serializers.Serializer[SiteStatus]):
    faults = serializers.ListField(child=serializers.CharField(), help_text="What needs attention.")
    queues = QueueStatusSerializer(many=True)
    sweepers = serializers.IntegerField()
    failed = JobSerializer(many=True, help_text="The team's latest failed jobs of the past week.")
    last_backup = serializers.DateTimeField(allow_null=True)
    sends_mail = serializers.BooleanField()
    database = serializers.CharField(help_text="SQLite or PostgreSQL.")


class StatusApi(Api):
    @extend_schema(responses=SiteStatusSerializer)
    def get(self, request: Request) -> Response:
        """How the queues, workers and backups stand."""
        return Response(SiteStatusSerializer(status_for(self.user, self.team(ADMINS).pk)).data)
