"""`samplewise serve` as a process."""

import signal
import socket
import stat

import httpx
import psutil

from tests.live import Site, link_in
from tests.programs import all_gone, eventually


def family_of(site):
    """Its processes, once the keeper, the web server, both workers and the sweeper are up."""
    parent = psutil.Process(site.process.pid)
    eventually(lambda: sum(bool(child.children()) for child in parent.children()) == 3, seconds=120)
    return parent.children(recursive=True)


def test_the_site_is_closed_by_default(site):
    web = httpx.Client(base_url=site.url, trust_env=False)
    sockets = [each for process in family_of(site) for each in process.net_connections()]
    missing = web.get("/no-such-page")

    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    assert web.get("/healthz").status_code == 200
    assert web.get("/healthz", headers={"Host": "elsewhere.example"}).status_code == 400
    assert (missing.status_code, "URLconf" in missing.text) == (404, False)
    assert "default-src 'self'" in missing.headers["Content-Security-Policy"]
    assert stat.S_IMODE((site.folder / "data/secret").stat().st_mode) == 0o600


def test_a_second_serve_on_the_same_folder_is_refused(site):
    assert "already serving" in site.run("serve", check=False).stderr


def test_a_taken_port_is_refused(tmp_path):
    site = Site(tmp_path)
    with socket.create_server(("127.0.0.1", site.port), reuse_port=True):
        refusal = site.run("serve", "--port", site.port, check=False)

    assert (refusal.returncode, "Choose another --port" in refusal.stderr) == (1, True)


def test_token_prints_the_token_and_nothing_else(site):
    printed = site.run("token", site.member().name.upper())

    assert (printed.stdout.count("\n"), printed.stdout[:3], printed.stderr) == (1, "sw_", "")
    assert "no user" in site.run("token", "nobody", check=False).stderr


def test_no_process_outlives_it_and_a_restart_keeps_people_signed_in(tmp_path):
    with Site(tmp_path).start() as site:
        web = httpx.Client(base_url=site.url, follow_redirects=True, trust_env=False, timeout=60)
        assert "My team" in web.get(link_in(site.output)).text
        processes = family_of(site)
        site.stop(signal.SIGINT)
        assert site.process.returncode == 0
        assert eventually(lambda: all_gone(processes), seconds=5)

        site.start()
        assert "My team" in web.get("/").text
        processes = family_of(site)
        site.stop(signal.SIGKILL)
        assert eventually(lambda: all_gone(processes), seconds=15)
