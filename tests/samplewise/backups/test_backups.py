"""Backups through the commands."""

import json
import os
import sqlite3
import subprocess
import threading
from contextlib import closing, contextmanager, suppress
from uuid import uuid4
from zipfile import ZipFile

import httpx
import psycopg
import pytest

from samplewise.backups.moving import require_unused
from samplewise.errors import Conflict
from tests.live import Site
from tests.programs import eventually
from tests.released.record import HERE, admins_api

RELEASED = sorted(HERE.glob("*.zip"))


@pytest.fixture
def site_at_rest(tmp_path):
    with Site(tmp_path, TZ="UTC") as site:
        yield site


def sql(site, statement):
    url = site.environment["DATABASE_URL"]
    connection = psycopg.connect(url) if url else sqlite3.connect(site.folder / "data/samplewise.sqlite3")
    with closing(connection), connection:
        cursor = connection.execute(statement)
        return cursor.description and cursor.fetchall()


def assert_says_at_least(now, then, where):
    if isinstance(then, dict):
        for name in then:
            assert_says_at_least(now[name], then[name], f"{where} {name}")
    elif isinstance(then, list):
        for place, pair in enumerate(zip(now, then, strict=True)):
            assert_says_at_least(*pair, f"{where} {place}")
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), where


@contextmanager
def web_server(site):
    """Nothing here needs a worker."""
    with subprocess.Popen([site.command, "web", "--port", str(site.port)], env=site.environment) as process:
        try:
            api = admins_api(site)
            eventually(lambda: answers(api), seconds=240)
            yield api
        finally:
            process.terminate()


def answers(api):
    with suppress(httpx.TransportError):
        return api.get("teams/").is_success


def back_up_while_items_arrive(site, api, backup):
    """How many lots had their item acknowledged when the backup began."""
    done, statuses = threading.Event(), []

    def inspect():
        while not done.wait(0.05):
            new = {"code": f"Busy {len(statuses)}", "part": "Pin", "supplier": "Nordic", "size": 1000, "plan": 1}
            lot = api.post("lots/", json=new).json()["id"]
            statuses.append(api.post(f"lots/{lot}/items/", json={"key": str(uuid4()), "defects": 0}).status_code)

    inspector = threading.Thread(target=inspect)
    inspector.start()
    try:
        before = eventually(lambda: len(statuses))
        assert "Saved" in site.ask("backup", str(backup))
    finally:
        done.set()
        inspector.join()
    assert (set(statuses), len(statuses) > before) == ({201}, True)
    return before


@pytest.mark.database
@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.stem)
def test_a_released_backup_opens_whole_and_a_busy_site_is_backed_up_at_one_moment(released, site_at_rest, tmp_path):
    site, backup, damaged = site_at_rest, tmp_path / "new.zip", tmp_path / "damaged.zip"
    assert "as they were then" in site.ask("restore", str(released))
    live = "SELECT count(*) FROM accounts_apitoken WHERE revoked_at IS NULL"
    assert sql(site, live) == [(1,)]
    # Viewers are kept from results that were stored with their least and greatest values unmarked.
    assert set(sql(site, "SELECT method FROM runs_run WHERE for_editors_alone")) >= {("fit",)}
    assert sql(site, "SELECT DISTINCT method FROM qc_trends_study WHERE exact_edges") == [("capability",)]
    with web_server(site) as api:
        for path, then in json.loads(released.with_suffix(".json").read_text()).items():
            assert_says_at_least(api.get(path).json(), then, path)
        acknowledged = back_up_while_items_arrive(site, api, backup)
        api.post("suppliers/", json={"name": "After the backup"}).raise_for_status()
        api.delete("tokens/1/").raise_for_status()

    content = bytearray(backup.read_bytes())
    content[len(content) // 2] ^= 0xFF
    damaged.write_bytes(content)
    assert "add --overwrite" in site.ask("restore", str(backup))
    assert "damaged" in site.ask("restore", str(damaged), "--overwrite")
    later = "SELECT count(*) FROM catalog_supplier WHERE name = 'After the backup'"
    assert sql(site, later) == [(1,)]

    assert "tokens and links: 1)" in site.ask("restore", str(backup), "--overwrite")
    assert sql(site, live) == [(1,)]
    busy = "lot_id IN (SELECT id FROM lots_lot WHERE code LIKE 'Busy %')"
    [(counted,)] = sql(site, f"SELECT sum(n) FROM lots_inspection WHERE {busy}")
    assert sql(site, f"SELECT count(*) FROM lots_item WHERE {busy}") == [(counted,)]
    assert (counted >= acknowledged, sql(site, later)) == (True, [(0,)])
    with pytest.raises((sqlite3.IntegrityError, psycopg.IntegrityError), match="append-only"):
        sql(site, "DELETE FROM audit_entry")
    with ZipFile(backup) as archive:
        manifest, files = json.loads(archive.read("manifest.json")), tmp_path / "data/files"
        assert all((files / name).read_bytes() == archive.read(f"files/{name}") for name in manifest["files"])
    assert (tmp_path / "data/secret").read_text() == manifest["secret_key"]
    assert backup.stat().st_mode & 0o777 == 0o600

    for option, tokens in [("--end-access", 0), ("--keep-access", 2)]:
        site.ask("restore", str(backup), "--overwrite", option)
        assert sql(site, live) == [(tokens,)]


@pytest.mark.skipif(bool(os.environ.get("TEST_DATABASE_URL")), reason="Only SQLite is copied.")
def test_sqlite_is_copied_before_it_is_migrated_and_refused_if_from_a_newer_release(site, site_at_rest, tmp_path):
    old = site_at_rest
    (tmp_path / "data").mkdir()
    sql(site, f"VACUUM INTO '{tmp_path}/data/samplewise.sqlite3'")
    sql(old, "DROP TABLE django_session")
    sql(old, "DELETE FROM django_migrations WHERE app = 'sessions'")

    old.ask("token", "admin")

    sessions = "SELECT count(*) FROM sqlite_master WHERE name = 'django_session'"
    with closing(sqlite3.connect(tmp_path / "data/before-upgrade.sqlite3")) as copy:
        assert (copy.execute(sessions).fetchall(), sql(old, sessions)) == ([(0,)], [(1,)])
        assert copy.execute("SELECT 1 FROM accounts_user WHERE username = 'admin'").fetchall() == [(1,)]

    sql(old, "INSERT INTO django_migrations VALUES (9999, 'lots', '9999_to_come', '2099-01-01')")
    assert "newer release" in old.ask("token", "admin")


def test_a_database_that_another_process_has_open_is_not_moved(tmp_path):
    with closing(sqlite3.connect(database := tmp_path / "site.sqlite3")) as web_server:
        web_server.executescript("PRAGMA journal_mode=WAL; CREATE TABLE answers (text)")
        with pytest.raises(Conflict, match="in use"):
            require_unused(database)
    require_unused(database)
