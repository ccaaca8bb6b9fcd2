"""Runs pytest against a PostgreSQL server of its own: `python -m tests.postgres [PYTEST ARGUMENTS]`."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.programs import free_port, program


@contextmanager
def postgres_server(*, fsync=False):
    """The URL of a new server on loopback."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    programs = Path(program("initdb", path=os.pathsep.join([*debian, os.environ["PATH"]]))).resolve().parent
    owner = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    port, password = free_port(), secrets.token_hex()

    with tempfile.TemporaryDirectory(prefix="samplewise-postgres-") as folder:

        def run(name, *arguments):
            command = [programs / name, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

        if owner:
            shutil.chown(folder, owner)
        Path(folder, "password").write_text(password)
        run("initdb", "-U", "tests", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k '' -c fsync={'on' if fsync else 'off'}"
        run("pg_ctl", "start", "--wait", "-l", "log", "-o", options)
        try:
            yield f"postgresql://tests:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


if __name__ == "__main__":
    try:
        with postgres_server() as url:
            environment = os.environ | {"TEST_DATABASE_URL": url}
            sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=environment))
    except pytest.skip.Exception as skipped:
        print(f"Skipped the tests on PostgreSQL: {skipped}")
