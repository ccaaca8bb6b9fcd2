"""Taking changed verdicts into scorecards, charts and alerts. It is a job, so that no inspector waits for it."""

from django.db.models import QuerySet

from qc.lots.models import Lot
from qc.trends.alerts import mailing, raising
from qc.trends.models import Change
from qc.trends.scorecards.recording import record_scores
from qc.trends.scorecards.scoring import scores_of
from qc.trends.studies.services import refresh_studies
from samplestats.core.progress import report
from samplewise.accounts.models import Team
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import Job, Queue, Status
from samplewise.jobs.services import enqueue

BATCH = 500


def note_changes(*, team_id: int, lots: QuerySet[Lot], **signal: object) -> None:
    changes = Change.objects.bulk_create(Change(team_id=team_id, lot_id=pk) for pk in lots.values_list("pk", flat=True))
    # The lock keeps a waiting job from starting before these changes can be seen.
    waiting = Job.objects.filter(kind=update_job.name, team=team_id, status=Status.QUEUED).select_for_update()
    if changes and not waiting.first():
        queue = Queue.SHORT if len(changes) <= BATCH else Queue.LONG
        by = changes[0].lot.opened_by
        enqueue(update_job, team_id, by=by, team=team_id, title="Update scorecards", page="/scorecards/", queue=queue)


@job_kind("trends.update")
def update_job(claim: Claim) -> None:
    team_id = claim.job.team_id
    pending = Change.objects.filter(team=team_id)
    total = pending.count()
    while changes := dict(pending.order_by("id").values_list("id", "lot")[:BATCH]):
        report(max(1 - pending.count() / max(total, 1), 0), "Scoring lots")
        lots = Lot.objects.filter(pk__in=set(changes.values()))
        scores = scores_of(lots)
        with claim.writing():
            Team.objects.select_for_update(no_key=True).get(pk=team_id)
            # Another job took some of these meanwhile, and what it stored may be newer than what was read here.
            if (taken := pending.filter(pk__in=changes)).count() < len(changes):
                continue
            taken.delete()
            streams = record_scores(lots, scores)
            raising.review_lots(lots)
            for stream in streams:
                raising.review_stream(stream)
            refresh_studies(lots)
    with claim.finishing():
        mailing.queue_mail(claim.job)
        # There is one for every verdict, which would bury the jobs that people started.
        Job.objects.filter(kind=claim.job.kind, team=team_id, status=Status.DONE).delete()
