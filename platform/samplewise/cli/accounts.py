"""Commands for whoever runs the server: users, sign-in links and API tokens."""

from typing import TYPE_CHECKING

import click

from samplewise.accounts.roles import Role
from samplewise.cli.main import start_django
from samplewise.site.address import absolute

if TYPE_CHECKING:
    from samplewise.accounts.models import User


@click.group()
def user() -> None:
    """Add users, and let them in."""


@user.command()
@click.argument("name")
@click.option("--team", required=True, help="Created if it is new.")
@click.option("--role", required=True, type=click.Choice(Role.values, case_sensitive=False))
def add(name: str, team: str, role: str) -> None:
    """Give a new or existing user a role in a team."""
    start_django()
    from samplestats import InputError
    from samplewise.accounts.teams import add_member
    from samplewise.errors import Conflict

    try:
        member = add_member(username=name, team_name=team, role=Role(role))
    except (InputError, Conflict) as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"{member.user.username} is now {member.role} in {member.team.name}.")
    _print_link(member.user)


@user.command()
@click.argument("name")
def link(name: str) -> None:
    """Print a one-time sign-in link, such as for a forgotten password."""
    _print_link(_existing(name))


@click.command()
@click.argument("name")
def token(name: str) -> None:
    """Print a new API token for a user."""
    owner = _existing(name)
    from samplewise.accounts.tokens import create_token

    click.echo(create_token(by=owner, name="Command line")[1])


def _existing(name: str) -> "User":
    start_django()
    from samplewise.accounts.models import User

    if found := User.objects.filter(username=User.normalize_username(name), is_active=True).first():
        return found
    raise click.ClickException(f'There is no user "{name}". Add one with `samplewise user add`.')


def _print_link(member: "User") -> None:
    from samplewise.accounts.users import sign_in_path

    click.echo(f"Sign in (the link works once, for a day): {absolute(sign_in_path(member))}")
