from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from analysis.demo import team
from samplewise.accounts.models import User


class Command(BaseCommand):
    help = "Fill a team named Demo with simulated data, unless there is such a team."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("admin")

    def handle(self, *, admin: str, **options: Any) -> None:
        if not team.is_filled():
            self.stdout.write("Filling the Demo team with simulated data…")
            self.stdout.flush()
            team.fill(User.objects.get(username=admin))
