"""Bringing a data folder up to date before anything uses it."""

import gzip
import multiprocessing
from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from samplewise.site import folder


def migrate() -> None:
    with FileLock(folder.data_dir() / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


def build_chart_script() -> None:
    """Write the Vega bundle that browsers load, which matches the version that draws charts on the server."""
    script = folder.chart_script_dir() / "vega.js"
    if not script.exists():
        # In a process of its own: one that has run vl-convert hangs when it forks.
        builder = multiprocessing.get_context("spawn").Process(target=_write_bundle, args=(script,))
        builder.start()
        builder.join()


def _write_bundle(script: Path) -> None:
    import vl_convert

    bundle = vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]  # Its stub omits the default.
    script.with_suffix(".js.gz").write_bytes(gzip.compress(bundle))
    draft = script.with_suffix(".draft")
    draft.write_bytes(bundle)
    draft.replace(script)
