"""`samplewise backup`, `restore` and `move`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from samplewise.cli.main import django_loaded
from samplewise.cli.serve import lock_data_folder
from samplewise.site import folder

if TYPE_CHECKING:
    from samplewise.backups.manifest import Manifest
    from samplewise.backups.restoring import Restored


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, overwrite: bool) -> None:
    """Copy the database and files into one file, while the site runs."""
    if file.exists() and not overwrite:
        raise click.ClickException(f"{file} exists. Choose another name, or add --overwrite.")
    if not file.parent.is_dir():
        raise click.ClickException(f"There is no folder {file.parent}.")
    with django_loaded():
        from samplewise.backups.making import make_backup

        made = make_backup(file)
    click.echo(f"Saved {_size(made.manifest)} in {file}. It holds all your data unencrypted: keep it safe.")
    if made.lost:
        raise click.ClickException(f"The file store lacks {len(made.lost):,} of its files, such as {min(made.lost)}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace the site that is here. Its data are lost.")
@click.option("--keep-access", is_flag=True, help="Let in whom the backup let in, even those shut out since.")
@click.option("--end-access", is_flag=True, help="After a theft: end every password, API token and link.")
def restore(file: Path, overwrite: bool, keep_access: bool, end_access: bool) -> None:
    """Bring a backup back, into SQLite or PostgreSQL.

    Over the site that it came from, passwords, roles and revoked tokens and links stay as they are now. Anywhere else
    they are as in the backup.
    """
    if keep_access and end_access:
        raise click.UsageError("Give --keep-access or --end-access, not both.")
    with lock_data_folder(), django_loaded():
        from samplewise.accounts.models import Team
        from samplewise.backups.restoring import restore_backup

        restored = restore_backup(file, overwrite=overwrite, keep_access=keep_access, end_access=end_access)
        without_admin = list(Team.objects.exclude(memberships__role="admin"))
    contents = restored.manifest
    click.echo(f"Restored {_size(contents)}, as they were at {contents.made_at:%Y-%m-%d %H:%M} UTC.")
    click.echo(_on_access(restored))
    for team in without_admin:
        click.echo(f'{team} has no admin. Name one: samplewise user add NAME --team "{team}" --role admin')
    if os.environ.get("SAMPLEWISE_SECRET_KEY", "") not in ("", contents.secret_key):
        click.echo("SAMPLEWISE_SECRET_KEY is not the backup's key, so sessions and links to unfinished interviews end.")
    _tell_of_erasures(restored)


def _on_access(restored: "Restored") -> str:
    if (ended := restored.ended) is not None:
        return (
            f"Every way in is ended (passwords: {ended['passwords']:,}; tokens and links: {ended['passes']:,}). "
            "Sign in by `samplewise user link NAME`, check Members, and make each a password link there."
        )
    if (carried := restored.carried) is not None:
        return (
            f"Changes of access since then still hold (passwords: {carried['passwords']:,}; "
            f"members: {carried['members']:,}; tokens and links: {carried['passes']:,}). Everyone signs in again."
        )
    return (
        "Passwords, members, tokens and links are as they were then, so whoever was shut out since is let in again. "
        "Shut them out again or, after a theft, restore with --overwrite --end-access."
    )


def _tell_of_erasures(restored: "Restored") -> None:
    if count := restored.erased_again:
        click.echo(f"Repeated {count} erasure{'s' * (count > 1)} made since, so those people stay erased.")
    if not restored.knew_erasures:
        click.echo(
            "Erase again anyone erased since whom neither this data folder nor a newer backup beside it records."
        )
    if restored.not_erased:
        click.echo("These erasures came after the backup and could not be repeated. Erase those people again:")
        for entry in restored.not_erased:
            named = filter(None, [entry.subject, entry.team, entry.by, f"{entry.at:%Y-%m-%d %H:%M} UTC"])
            click.echo(f"  {', '.join(map(str, named))}")


@click.command()
@click.argument("url")
def move(url: str) -> None:
    """Move the site from SQLite to an empty PostgreSQL database.

    URL is like postgresql://user:password@host/name. It is kept in the data folder, so nothing needs to be set.
    """
    if not url.startswith(("postgresql://", "postgres://")):
        raise click.ClickException("Give the database like postgresql://user:password@host/name.")
    if folder.database_url():
        raise click.ClickException("This site is not on SQLite, or DATABASE_URL is set. Use backup and restore.")
    os.environ["DATABASE_URL"] = url
    with lock_data_folder(), django_loaded():
        from samplewise.backups.moving import move_site

        rows = sum(table.rows for table in move_site(url).tables.values())
    click.echo(f"Moved {rows:,} rows to PostgreSQL. Start the site as before: passwords, tokens and links still work.")


def _size(contents: "Manifest") -> str:
    return f"{sum(table.rows for table in contents.tables.values()):,} rows and {len(contents.files):,} files"
