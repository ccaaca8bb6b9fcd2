"""`samplewise backup` and `samplewise restore`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from samplewise.cli.main import django_loaded
from samplewise.cli.serve import lock_data_folder

if TYPE_CHECKING:
    from samplewise.backups.manifest import Manifest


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
def restore(file: Path, overwrite: bool) -> None:
    """Bring a backup back, into SQLite or PostgreSQL."""
    with lock_data_folder(), django_loaded():
        from samplewise.backups.restoring import restore_backup

        contents = restore_backup(file, overwrite=overwrite)
    click.echo(f"Restored {_size(contents)}, as they were at {contents.made_at:%Y-%m-%d %H:%M} UTC.")
    if os.environ.get("SAMPLEWISE_SECRET_KEY", "") not in ("", contents.secret_key):
        click.echo("SAMPLEWISE_SECRET_KEY is not the backup's key, so sessions and links to unfinished interviews end.")


def _size(contents: "Manifest") -> str:
    return f"{sum(table.rows for table in contents.tables.values()):,} rows and {len(contents.files):,} files"
