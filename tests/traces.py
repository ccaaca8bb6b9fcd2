"""Looking in every table and stored file for a marker that a test has planted in a respondent's data."""

import io
import zipfile

import pyarrow.parquet as pq
import pytest
from django.db import connection

MARKER = "zq7marker"


def unpacked(content):
    if content.startswith(b"PAR1"):
        table = pq.read_table(io.BytesIO(content))
        return repr((table.to_pydict(), table.schema.metadata)).encode()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return b"".join(unpacked(archive.read(name)) for name in archive.namelist())
    return content


@pytest.fixture
def places(committing_db, settings, tmp_path, monkeypatch):
    """Gives the tables, and the folders of the stored files, that hold the marker."""
    settings.MEDIA_ROOT = tmp_path

    def search():
        found = set()
        with connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
                cells = (
                    bytes(cell) if isinstance(cell, memoryview) else cell for row in cursor.fetchall() for cell in row
                )
                if any(MARKER in str(cell).lower() for cell in cells):
                    found.add(table)
        files = [path for path in tmp_path.rglob("*") if path.is_file()]
        holding = [path for path in files if MARKER.encode() in unpacked(path.read_bytes()).lower()]
        return found | {
            "/".join(p for p in path.relative_to(tmp_path).parent.parts if not p.isdecimal()) for path in holding
        }

    return search
