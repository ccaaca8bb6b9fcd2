"""The compose file's own commands, as processes that share no folder, behind a TLS proxy and on an S3 store."""

import os
import re
import secrets
import signal
import ssl
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import boto3
import httpx
import pytest
import yaml
from moto.server import ThreadedMotoServer

from tests.live import finished, link_in, new_database
from tests.programs import eventually, free_port, program

ROOT = Path(__file__).parents[1]
OURS = ("web", "short-worker", "worker", "sweeper")
NGINX = """daemon off; pid nginx.pid; master_process off; events {{}}
http {{
  access_log off;
  client_body_temp_path b; proxy_temp_path p; fastcgi_temp_path f; uwsgi_temp_path u; scgi_temp_path s;
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location / {{ proxy_pass http://127.0.0.1:{web}; proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for; }}
  }}
}}
"""


def compose_config(**variables):
    command = [program("docker-compose"), "--file", ROOT / "docker-compose.yml", "config"]
    return subprocess.run(command, env={"PATH": os.environ["PATH"], **variables}, capture_output=True, text=True)


@contextmanager
def running(command, **options):
    process = subprocess.Popen(command, process_group=0, **options)
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def bucket():
    """Its `S3_URL`, and a function that lists it."""
    port = free_port()
    server = ThreadedMotoServer("127.0.0.1", port, verbose=False)
    server.start()
    keys = {"aws_access_key_id": "key", "aws_secret_access_key": "se/cret", "region_name": "us-east-1"}
    store = boto3.client("s3", endpoint_url=f"http://127.0.0.1:{port}", **keys)
    store.create_bucket(Bucket="polls")
    yield f"http://key:se%2Fcret@127.0.0.1:{port}/polls/site", lambda: store.list_objects_v2(Bucket="polls")["Contents"]
    server.stop()


@contextmanager
def tls_proxy(folder, port, web):
    """A client that trusts its certificate."""
    certificate = (
        "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    )
    command = [program("openssl"), "req", *certificate.split(), "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(NGINX.format(port=port, web=web))
    nginx = program("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    with running([nginx, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]):
        trusting = ssl.create_default_context(cafile=folder / "cert.pem")
        yield httpx.Client(base_url=f"https://localhost:{port}", verify=trusting, trust_env=False, timeout=60)


@pytest.mark.parametrize("left_out", ["POSTGRES_PASSWORD", "REDIS_PASSWORD"])
def test_there_is_no_default_password(left_out):
    given = {"SAMPLEWISE_URL": "https://example.org", "POSTGRES_PASSWORD": "a", "REDIS_PASSWORD": "b", left_out: ""}

    assert f"Set {left_out}" in compose_config(**given).stderr


@pytest.mark.database
@pytest.mark.skipif(not os.environ.get("TEST_DATABASE_URL"), reason="It runs with the tests on PostgreSQL.")
def test_the_services_become_healthy_and_carry_an_analysis(tmp_path, bucket):
    (s3_url, stored), proxy, web, redis = bucket, free_port(), free_port(), str(free_port())
    public, passwords = (
        f"https://localhost:{proxy}",
        {f"{name}_PASSWORD": secrets.token_hex() for name in ("POSTGRES", "REDIS")},
    )
    services = yaml.safe_load(compose_config(SAMPLEWISE_URL=public, S3_URL=s3_url, **passwords).stdout)["services"]
    database, log = new_database(), (tmp_path / "log").open("w")

    def options(name):
        """Only the addresses differ from the file's."""
        given = dict(services[name]["environment"])
        given["REDIS_URL"] = given.get("REDIS_URL", "").replace("@redis/", f"@127.0.0.1:{redis}/")
        given |= {"DATABASE_URL": database, "SAMPLEWISE_PORT": str(web), "SAMPLEWISE_DATA_DIR": str(tmp_path / name)}
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        return {"env": {"PATH": path, "AWS_EC2_METADATA_DISABLED": "true", **given}, "cwd": tmp_path}

    def healthy(name):
        program, *arguments = services[name]["healthcheck"]["test"][1:]
        port = ["-p", redis] if name == "redis" else []
        return not subprocess.run([program, *port, *arguments], capture_output=True, **options(name)).returncode

    def samplewise(*arguments):
        return subprocess.check_output(["samplewise", *arguments], text=True, **options("web")).strip()

    with ExitStack() as stack:
        link = link_in(samplewise("user", "add", "ada", "--team", "Polls", "--role", "admin"))
        assert [healthy(name) for name in ("redis", "web", "worker")] == [False] * 3
        program("redis-server")
        on_loopback = [*services["redis"]["command"], "--bind", "127.0.0.1", "--port", redis]
        stack.enter_context(running(on_loopback, stdout=subprocess.DEVNULL, **options("redis")))
        for name in OURS:
            stack.enter_context(running(services[name]["command"], stderr=log, **options(name)))
        client = stack.enter_context(tls_proxy(tmp_path, proxy, web))
        for name in ("redis", "web", "worker"):
            eventually(lambda name=name: healthy(name), seconds=240)

        signed_in = client.get(link)
        assert "Secure" in signed_in.headers["Set-Cookie"]
        assert signed_in.headers["Strict-Transport-Security"] == "max-age=31536000"
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', client.get("/members/").text)[1]
        form = {"csrfmiddlewaretoken": token, "role": "viewer"}
        invited = client.post("/members/", data=form, headers={"Origin": public}, follow_redirects=True)
        assert f"{public}/join/" in invited.text

        client.base_url, client.headers["Authorization"] = f"{public}/api/v1/", f"Bearer {samplewise('token', 'ada')}"
        upload = client.post("datasets/", files={"file": ("waits.csv", b"minutes\n3\n5\n10\n")})
        assert finished(client, upload)["status"] == "done"
        asked = {"method": "describe", "params": {"column": "minutes"}, "dataset": upload.json()["id"]}
        analysis = client.post("analyses/", json=asked)
        assert finished(client, analysis)["status"] == "done"
        assert client.get(f"analyses/{analysis.json()['id']}/").json()["result"]["values"]["mean"] == 6
        assert "3 files" in samplewise("backup", "site.zip")

    logged = (tmp_path / "log").read_text()
    assert '"route": "sign-in/link/"' in logged
    assert not [
        secret for secret in (link.rpartition("=")[2], "sw_", "Traceback", *passwords.values()) if secret in logged
    ]
    assert [each["Key"][:5] for each in stored()] == ["site/"] * 3
    assert not [file for file in tmp_path.glob("*/files/**/*") if file.is_file()]
