"""Backups through the commands. On PostgreSQL these move a site that began on SQLite."""

import json
import os
import sqlite3
import threading
from contextlib import closing
from uuid import uuid4
from zipfile import ZipFile

import psycopg
import pytest

from tests.live import Site, finished
from tests.programs import eventually
from tests.released.record import HERE, admins_api

RELEASED = sorted(HERE.glob("*.zip"))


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


def back_up_while_items_arrive(site, api, backup):
    """The lot, and how many of its items had been acknowledged when the backup began."""
    plan = {"name": "Long", "method": "single_plan", "params": {"p1": 0.01, "p2": 0.013, "alpha": 0.05, "beta": 0.1}}
    queued = api.post("plans/", json=plan)
    finished(api, queued)
    new = {"code": "Busy", "part": "Pin", "supplier": "Nordic", "size": 100_000, "plan": queued.json()["id"]}
    lot, done, statuses = api.post("lots/", json=new).json()["id"], threading.Event(), []

    def inspect():
        while not done.wait(0.02):
            statuses.append(api.post(f"lots/{lot}/items/", json={"key": str(uuid4()), "defects": 0}).status_code)

    inspector = threading.Thread(target=inspect)
    inspector.start()
    try:
        before = eventually(lambda: len(statuses))
        site.run("backup", backup)
    finally:
        done.set()
        inspector.join()
    assert (set(statuses), len(statuses) > before) == ({201}, True)
    return lot, before


@pytest.mark.database
@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.stem)
def test_a_released_backup_opens_whole_and_a_busy_site_is_backed_up_at_one_moment(released, tmp_path):
    backup, damaged = tmp_path / "new.zip", tmp_path / "damaged.zip"
    with Site(tmp_path, TZ="UTC") as site:
        site.run("restore", released)
        api = admins_api(site.start())
        for path, then in json.loads(released.with_suffix(".json").read_text()).items():
            assert_says_at_least(api.get(path).json(), then, path)

        lot, acknowledged = back_up_while_items_arrive(site, api, backup)
        assert api.get("status/").json()["last_backup"]
        assert "already serving" in site.run("restore", backup, "--overwrite", check=False).stderr
        api.post("suppliers/", json={"name": "After the backup"}).raise_for_status()
        site.stop()

    content = bytearray(backup.read_bytes())
    content[len(content) // 2] ^= 0xFF
    damaged.write_bytes(content)
    assert "add --overwrite" in site.run("restore", backup, check=False).stderr
    assert "damaged" in site.run("restore", damaged, "--overwrite", check=False).stderr
    later = "SELECT count(*) FROM catalog_supplier WHERE name = 'After the backup'"
    assert sql(site, later) == [(1,)]

    site.run("restore", backup, "--overwrite")
    [(counted,)] = sql(site, f"SELECT n FROM lots_inspection WHERE lot_id = {lot}")
    assert sql(site, f"SELECT count(*) FROM lots_item WHERE lot_id = {lot}") == [(counted,)]
    assert (counted >= acknowledged, sql(site, later)) == (True, [(0,)])
    with pytest.raises((sqlite3.IntegrityError, psycopg.IntegrityError), match="append-only"):
        sql(site, "DELETE FROM audit_entry")
    with ZipFile(backup) as archive:
        manifest, files = json.loads(archive.read("manifest.json")), tmp_path / "data/files"
        assert all((files / name).read_bytes() == archive.read(f"files/{name}") for name in manifest["files"])
    assert (tmp_path / "data/secret").read_text() == manifest["secret_key"]
    assert backup.stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(bool(os.environ.get("TEST_DATABASE_URL")), reason="Only SQLite is copied.")
def test_sqlite_is_copied_before_it_is_migrated_and_refused_if_from_a_newer_release(site, tmp_path):
    old = Site(tmp_path)
    (tmp_path / "data").mkdir()
    sql(site, f"VACUUM INTO '{tmp_path}/data/samplewise.sqlite3'")
    sql(old, "DROP TABLE django_session")
    sql(old, "DELETE FROM django_migrations WHERE app = 'sessions'")

    old.run("token", "admin")

    sessions = "SELECT count(*) FROM sqlite_master WHERE name = 'django_session'"
    with closing(sqlite3.connect(tmp_path / "data/before-upgrade.sqlite3")) as copy:
        assert (copy.execute(sessions).fetchall(), sql(old, sessions)) == ([(0,)], [(1,)])
        assert copy.execute("SELECT 1 FROM accounts_user WHERE username = 'admin'").fetchall() == [(1,)]

    sql(old, "INSERT INTO django_migrations VALUES (9999, 'lots', '9999_to_come', '2099-01-01')")
    assert "newer release" in old.run("serve", "--port", old.port, check=False).stderr
