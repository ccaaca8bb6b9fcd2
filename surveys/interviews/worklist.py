from typing import Any
from uuid import uuid4

from django.db.models import Count

from samplewise.accounts.models import Team, User
from surveys.interviews.access import unfinished_by
from surveys.interviews.models import Response
from surveys.waves.access import open_waves


def work_of(user: User, team: Team) -> dict[str, Any]:
    """What a collector can start or take up again."""
    waves = list(open_waves(user, team.pk)[:50])
    own = Response.objects.filter(wave__in=waves, by=user).counting().values_list("wave").annotate(Count("pk"))
    done = dict(own)
    return {
        # The key is made when the page is drawn, so a double tap sends the same one twice.
        "open_waves": [{"wave": wave, "done": done.get(wave.pk, 0), "key": uuid4()} for wave in waves],
        "unfinished": unfinished_by(user, team.pk)[:50],
    }
