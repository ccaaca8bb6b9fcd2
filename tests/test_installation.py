"""The product as users get it: installed away from the checkout, without the development tools."""

import json
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.live import Site, link_in
from tests.programs import program

ROOT = Path(__file__).parents[1]


def uv(*arguments, cwd):
    local = ROOT / ".uv/bin/uv"
    command = [local if local.exists() else program("uv"), "--quiet", *arguments]
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def install(source, folder):
    uv("pip", "install", "--python", "env", "-c", "pins.txt", "--reinstall-package", "samplewise", source, cwd=folder)


def installed_files(folder):
    [record] = folder.glob("env/lib/*/site-packages/samplewise-*.dist-info/RECORD")
    return {line.split(",")[0] for line in record.read_text().splitlines() if ".dist-info/" not in line}


def serves_the_demo(site):
    site.start("--demo")
    web = httpx.Client(base_url=site.url, follow_redirects=True, trust_env=False, timeout=60)
    assert "Demo" in web.get(link_in(site.output)).text
    assert {web.get(f"/static/{name}").status_code for name in ("vega.js", "samplewise/theme.css")} == {200}
    site.stop()


def test_a_copy_from_a_wheel_or_from_git_serves_the_demo_and_analyses_a_file(tmp_path):
    pins = uv("export", "--frozen", "--no-hashes", "--no-emit-project", "--no-dev", cwd=ROOT)
    (tmp_path / "pins.txt").write_text(pins)
    (tmp_path / "waits.csv").write_text("minutes\n3\n5\n10\n")
    uv("venv", "--no-project", "env", cwd=tmp_path)
    uv("build", "--wheel", "--out-dir", tmp_path, cwd=ROOT)
    install(next(tmp_path.glob("*.whl")), tmp_path)

    with Site(tmp_path, command=tmp_path / "env/bin/samplewise") as site:
        described = site.run("analyze", "describe", "waits.csv", "--column", "minutes", "--json")
        assert json.loads(described.stdout)["values"]["mean"] == 6
        assert not (tmp_path / "data").exists()
        serves_the_demo(site)

        if not (ROOT / ".git").exists():
            pytest.skip("this copy is not a git checkout")
        commit = subprocess.check_output([program("git"), "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
        from_the_wheel = installed_files(tmp_path)
        install(f"git+{ROOT.as_uri()}@{commit}", tmp_path)
        assert installed_files(tmp_path) == from_the_wheel
        assert site.run("token", "admin").stdout.startswith("sw_")
