"""`samplewise serve`: the whole site in one command."""

import os
import signal
import socket
import time
from contextlib import suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address

import click
import psutil
from filelock import FileLock, Timeout

from samplewise.cli.main import main, start_django
from samplewise.cli.processes import CORES, host_option, port_option, use_one_blas_thread
from samplewise.site import folder
from samplewise.site.address import absolute
from samplewise.site.chart_script import build_chart_script
from samplewise.site.supervisor import STOPS, Supervisor

_WEB, _CHARTS = "web server", "chart script"
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@click.command()
@click.option("--demo", is_flag=True, help="Fill a team named Demo with simulated data, once.")
@host_option
@port_option
def serve(demo: bool, host: str, port: int) -> None:
    """Start the site, its workers and the sweeper."""
    for stop in STOPS:
        if stop is not signal.SIGHUP or signal.getsignal(stop) is not signal.SIG_IGN:  # Honour nohup.
            signal.signal(stop, signal.default_int_handler)
    local = _EVERY_ADDRESS.get(host, host)
    shown = _network_address() or local if host in _EVERY_ADDRESS else host
    use_one_blas_thread()

    with suppress(KeyboardInterrupt), lock_data_folder(), Supervisor() as processes:
        _check_port_is_free(host, port)
        folder.remember_address(f"http://{f'[{shown}]' if ':' in shown else shown}:{port}")
        os.environ["SAMPLEWISE_HOST"] = host
        processes.start(_CHARTS, build_chart_script)
        start_django()  # Once, for every process that is forked from here on.
        link = _prepare(processes, demo=demo)
        processes.finish(_CHARTS)
        processes.start(_WEB, partial(main, ["web", "--host", host, "--port", str(port)]))
        while not _is_ready(local, port):
            if processes.stopped():
                raise click.ClickException("The web server did not start. Its own message is above.")
            time.sleep(0.05)
        address = absolute("")
        click.echo(f"\nSamplewise is running at {click.style(address, bold=True)}\n")
        if link:
            click.echo(f"  Sign in (the link works once): {address}{link}")
        click.echo(f"  Data folder: {folder.data_dir()}\n  Press Ctrl-C to stop.\n")
        try:
            _start_workers(processes)
            processes.keep_running()
        finally:
            processes.stop(_WEB)  # It alone gets time to finish: a job that is cut off runs again at the next start.


def lock_data_folder() -> FileLock:
    lock = FileLock(folder.data_dir() / "serve.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise click.ClickException(
            f"Samplewise is already serving {folder.data_dir()} at {folder.last_address()}. "
            "Stop it, or set SAMPLEWISE_DATA_DIR to another folder."
        ) from None
    return lock


def _network_address() -> str | None:
    """Where tablets on the same network find this machine."""
    states = psutil.net_if_stats()
    for name, addresses in psutil.net_if_addrs().items():
        if name in states and states[name].isup and not name.startswith(("docker", "br-", "veth", "virbr")):
            for each in addresses:
                if each.family == socket.AF_INET and not ip_address(each.address).is_loopback:
                    return each.address
    return None


def _check_port_is_free(host: str, port: int) -> None:
    """The web server would share a taken port without a word."""
    try:
        family, _, _, _, where = socket.getaddrinfo(host, port)[0]
        socket.create_server(where, family=family).close()
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port or --host."
        ) from None


def _prepare(processes: Supervisor, *, demo: bool) -> str | None:
    """Set up the first administrator and the demo. Returns the path that signs them in."""
    from django.core.management import call_command
    from django.db import connection

    from samplewise.accounts.teams import ensure_a_team, first_admin
    from samplewise.accounts.users import sign_in_path
    from samplewise.jobs import presence

    admin = first_admin()
    if demo:
        connection.close()
        processes.start("demo", partial(call_command, "fill_demo", admin.username))  # Apart, since it starts threads.
        if not processes.finish("demo"):
            raise click.ClickException("The demo could not be filled. Its own message is above.")
    ensure_a_team(admin)
    presence.report(presence.STARTING)
    connection.close()
    return sign_in_path(admin) if admin.is_active else None


def _start_workers(processes: Supervisor) -> None:
    from samplewise.jobs.worker import load_libraries

    load_libraries()
    processes.start("worker for quick jobs", partial(main, ["worker", "--queue", "short"]))
    processes.start("worker for long jobs", partial(main, ["worker", "--queue", "long", "--concurrency", str(CORES)]))
    processes.start("sweeper", partial(main, ["sweeper"]))


def _is_ready(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=5)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
