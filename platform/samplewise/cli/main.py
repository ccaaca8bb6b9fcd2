"""The `samplewise` command, whose subcommands load only when they are called."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name

import click

COMMANDS = {
    "serve": "samplewise.cli.serve:serve",
    "analyze": "samplewise.cli.analyze.command:analyze",
    "user": "samplewise.cli.accounts:user",
    "token": "samplewise.cli.accounts:token",
    "backup": "samplewise.cli.backups:backup",
    "restore": "samplewise.cli.backups:restore",
    "move": "samplewise.cli.backups:move",
    "web": "samplewise.cli.processes:web",
    "worker": "samplewise.cli.processes:worker",
    "sweeper": "samplewise.cli.processes:sweeper",
    "alive": "samplewise.cli.processes:alive",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="samplewise")
def main() -> None:
    """Surveys, lot inspection and statistical analysis for people who decide from samples."""


def choose_settings() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "samplewise.site.settings"


@contextmanager
def django_loaded() -> Iterator[None]:
    """Load the site. What is wrong with the installation is then said in a line."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    from samplewise.errors import Conflict

    choose_settings()
    try:
        django.setup()
        yield
    except (Conflict, ImproperlyConfigured) as error:
        raise click.ClickException(str(error)) from error
    except DatabaseError as error:
        raise click.ClickException(f"The database cannot be used: {error}") from error
    except OSError as error:
        raise click.ClickException(f"A file or folder cannot be used: {error}") from error


def start_django() -> None:
    """Load the site and bring its database up to date."""
    with django_loaded():
        from samplewise.site.schema import migrate

        migrate()
