"""The data folder, which holds everything that an installation stores."""

import os
import secrets
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000
SQLITE = "samplewise.sqlite3"


def data_dir() -> Path:
    folder = Path(os.environ.get("SAMPLEWISE_DATA_DIR") or user_data_path("samplewise")).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def subfolder(name: str) -> Path:
    folder = data_dir() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(name: str) -> Path:
    """A file that only its owner can read, even in a data folder that was made for others to list."""
    path = data_dir() / name
    if not path.exists():
        path.touch(mode=0o600)
    return path


def secret_key() -> str:
    """The key that signs cookies and links, made on first use."""
    if given := os.environ.get("SAMPLEWISE_SECRET_KEY"):
        return given
    with FileLock(data_dir() / "secret.lock"):
        path = private_file("secret")
        if not path.stat().st_size:
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def sqlite_file() -> Path:
    return private_file(SQLITE)


def database_url() -> str:
    """The one that is given, or else the one that the site was moved to. Blank means SQLite."""
    moved_to = data_dir() / "database-url"
    return os.environ.get("DATABASE_URL") or (moved_to.read_text().strip() if moved_to.exists() else "")


def remember_database(url: str) -> None:
    private_file("database-url").write_text(url)


def upgrade_copy() -> Path:
    """The SQLite database as it was before it was last migrated, or moved to PostgreSQL."""
    return data_dir() / "before-upgrade.sqlite3"


def chart_script_dir() -> Path:
    return subfolder(f"cache/vega-{version('vl-convert-python')}")


def remember_address(address: str) -> None:
    (data_dir() / "address").write_text(address)


def last_address() -> str:
    """Where the site was last served."""
    path = data_dir() / "address"
    return path.read_text() if path.exists() else f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"
