"""The three kinds of process that make up a site. `serve` runs them all; a larger site runs them apart."""

import os
from importlib import import_module

import click

from samplewise.cli.main import django_loaded, start_django
from samplewise.site.folder import DEFAULT_HOST, DEFAULT_PORT

CORES = min(os.cpu_count() or 1, 4)

host_option = click.option(
    "--host",
    default=DEFAULT_HOST,
    envvar="SAMPLEWISE_HOST",
    show_default=True,
    help="Address to listen on. 0.0.0.0 opens it to the network.",
)
port_option = click.option(
    "--port", default=DEFAULT_PORT, envvar="SAMPLEWISE_PORT", show_default=True, type=click.IntRange(1, 65535)
)


def use_one_blas_thread() -> None:
    """Processes share the cores already. NumPy reads this when it loads."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[name] = "1"


@click.command()
@host_option
@port_option
def web(host: str, port: int) -> None:
    """Run the web server alone."""
    import socket

    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels
    from granian.server.mp import WorkerProcess

    from samplewise.site.chart_script import build_chart_script

    use_one_blas_thread()
    os.environ["SAMPLEWISE_HOST"] = host
    build_chart_script()
    start_django()
    from django.db import connection

    # Forked, the server's processes share this copy of the site. Left to itself, granian has each import its own.
    WorkerProcess._spawn_method = "fork"
    import_module("samplewise.site.urls")
    connection.close()
    Granian(
        "samplewise.site.wsgi:application",
        address=str(socket.getaddrinfo(host, port)[0][4][0]),
        port=port,
        interface=Interfaces.WSGI,
        workers=CORES,
        blocking_threads=4,
        respawn_failed_workers=True,
        workers_kill_timeout=2,
        log_level=LogLevels.error,
    ).serve()


@click.command()
@click.option("--queue", type=click.Choice(["short", "long"]), help="The queue to serve.  [default: both]")
@click.option("--concurrency", default=1, show_default=True, type=click.IntRange(1), help="Jobs at one time.")
def worker(queue: str | None, concurrency: int) -> None:
    """Run a Celery worker."""
    use_one_blas_thread()
    start_django()
    from samplewise.jobs.worker import work

    work(queues=[queue] if queue else ["short", "long"], concurrency=concurrency)


@click.command()
def sweeper() -> None:
    """Resend lost jobs, retry crashed ones, end overdue ones and start scheduled ones."""
    start_django()
    from samplewise.jobs.sweeper import keep_sweeping

    keep_sweeping()


@click.command()
def alive() -> None:
    """Fail unless a worker or sweeper on this host is running. For health checks."""
    with django_loaded():
        from samplewise.jobs import presence

        if not presence.alive(here=True):
            raise click.ClickException("No worker or sweeper on this host has reported in the last 40 seconds.")
