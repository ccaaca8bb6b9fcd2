"""No one user may fill the queues, which all teams share."""

from samplewise.accounts.models import User
from samplewise.errors import Throttled
from samplewise.jobs.models import Job, Status

MOST_WAITING = 1_000


def refuse_if_crowding(by: User) -> None:
    """For work that a user asks for. Work that follows from an entry or an erasure is never refused."""
    if Job.objects.filter(status=Status.QUEUED, by=by).count() >= MOST_WAITING:
        raise Throttled(f"You have {MOST_WAITING:,} jobs waiting. Let some finish, or cancel them under Jobs.", 30)
