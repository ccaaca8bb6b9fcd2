"""Moving a site from SQLite to the PostgreSQL database that this process is connected to."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from samplewise.backups.manifest import Manifest
from samplewise.backups.restoring import holds_a_site, restore_backup
from samplewise.errors import Conflict
from samplewise.site import folder


def move_site(url: str) -> Manifest:
    """The SQLite file is set aside, where no start can serve it by mistake and the next erasure deletes it."""
    if holds_a_site():
        raise Conflict("That database holds a site already, and nothing was changed. Give an empty one.")
    require_unused(present := folder.sqlite_file())
    with tempfile.TemporaryDirectory(dir=folder.data_dir(), prefix="moving-") as scratch:
        backup = Path(scratch, "site.zip")
        # A process has one database, so another reads the old one.
        command = [sys.executable, "-P", "-m", "samplewise", "backup", str(backup)]
        making = subprocess.run(command, env=os.environ | {"DATABASE_URL": ""}, capture_output=True, text=True)
        if not backup.exists():
            raise Conflict(making.stderr.strip().removeprefix("Error: "))
        require_unused(present)
        moved = restore_backup(backup, overwrite=False, keep_access=True)
    folder.remember_database(url)
    present.replace(folder.upgrade_copy())
    return moved.manifest


def require_unused(database: Path) -> None:
    """Leaving WAL mode needs the only connection, and puts all that was written into the one file."""
    try:
        with closing(sqlite3.connect(database, timeout=0)) as alone:
            alone.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.OperationalError:
        raise Conflict("The site's database is in use. Stop its web server and workers, and try again.") from None
