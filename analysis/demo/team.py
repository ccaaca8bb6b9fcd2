"""The Demo team, filled once and all at once."""

from collections.abc import Callable

from django.db import transaction

from analysis.demo import (
    analyses,
    collecting,
    comparisons,
    dashboards,
    datasets,
    fieldwork,
    lots,
    models,
    outcomes,
    patterns,
    polls,
    suppliers,
)
from samplewise.accounts.models import Team, User
from samplewise.accounts.teams import found_team

NAME = "Demo"

PARTS: list[Callable[[User, Team], None]] = [
    # Surveys
    polls.fill,
    collecting.fill,
    fieldwork.fill,
    # Inspection
    lots.fill,
    suppliers.fill,
    # Analysis
    datasets.fill,
    analyses.fill,
    models.fill,
    comparisons.fill,
    outcomes.fill,
    patterns.fill,
    # Last, as it pins what the others made
    dashboards.fill,
]


def is_filled() -> bool:
    return Team.objects.filter(name__iexact=NAME).exists()


@transaction.atomic
def fill(admin: User) -> Team:
    """One transaction, so that a start that is interrupted leaves no half-filled team behind."""
    team = found_team(name=NAME, admin=admin)
    for part in PARTS:
        part(admin, team)
    return team
