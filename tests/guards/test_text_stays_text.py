"""The world's names, labels, answers, notes and file names, wherever they come out again."""

import csv
import io
import json
import re
import subprocess
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest

from tests.guards.calls import CALLS, send, undone
from tests.guards.world import LINE, MARK, TEXT
from tests.programs import program

POLICY = {"default-src 'self'", "object-src 'none'", "base-uri 'none'", "frame-ancestors 'none'", "form-action 'self'"}
POLICY |= {"img-src 'self' data: blob:"}
_EXPRESSIONS = re.compile(r"calculate|filter|test|signal|.*[eE]xpr")
_STRINGS = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")


def expressions_in(spec, key=""):
    if isinstance(spec, dict):
        return [each for name, value in spec.items() for each in expressions_in(value, name)]
    if isinstance(spec, list):
        return [each for value in spec for each in expressions_in(value, key)]
    return [spec] if isinstance(spec, str) and _EXPRESSIONS.fullmatch(key) else []


def check_page(text):
    assert not re.search(r'<script>zq|<zq|" zq="|zq7zq', text)
    for attributes, content in re.findall(r"<script([^>]*)>(.*?)</script>", text, re.DOTALL):
        assert not content.strip() or 'type="application/json"' in attributes
        for expression in expressions_in(json.loads(content.strip() or "null")):
            assert "zq" not in _STRINGS.sub("", expression)
    return text


def cells_of(name, content):
    if name.endswith(".csv"):
        cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
        assert [cell for cell in cells if re.match(r"\s*[=@]|[+-][^\d]", cell)] == []
        return cells
    cells = [cell for sheet in openpyxl.load_workbook(io.BytesIO(content)) for row in sheet for cell in row]
    assert "f" not in {cell.data_type for cell in cells}
    return [cell.value for cell in cells]


def check_file(name, content):
    """Gives the text that a reader would see."""
    if name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return " ".join(check_file(each, archive.read(each)) for each in archive.namelist())
    if name.endswith(".pdf"):
        return subprocess.run([program("pdftotext"), "-", "-"], input=content, capture_output=True).stdout.decode()
    if name.endswith(".svg"):
        drawing = ElementTree.fromstring(content)
        assert not any(each.tag.endswith("script") or "zq" in each.attrib for each in drawing.iter())
        return " ".join(drawing.itertext())
    return " ".join(map(repr, cells_of(name, content))) if name.endswith((".csv", ".xlsx")) else ""


def check_reply(reply):
    assert not re.search(r"[\r\n]", "".join(reply.headers.values()))
    assert reply["X-Content-Type-Options"] == "nosniff"
    if reply.get("Content-Disposition", "").startswith("attachment"):
        return check_file(getattr(reply, "filename", ""), reply.body)
    policy = set(reply["Content-Security-Policy"].split("; "))
    if reply.get("Content-Type", "").startswith("text/html"):
        assert policy == POLICY
        return check_page(reply.body.decode())
    assert not re.match(r"image/svg|.*script", reply.get("Content-Type", "")) or b"zq<" not in reply.body
    return ""


def test_pages_headers_and_downloads(world, subtests):
    """Each address of the table, and each form again with such text in every field."""
    showing = set()
    for call in CALLS:
        path = call.path(world.ids)
        if call.method == "GET" and "/schema/" not in path:
            caller = world.callers["visitor" if "_secret" in call.address else "admin"]
            with subtests.test(str(call)):
                reply = send(caller, "GET", path, {})
                if MARK in check_reply(reply):
                    showing.add(call.address)
                if b'method="post"' in reply.body and (names := re.findall(r'\sname="(\w+)"', reply.body.decode())):
                    check_reply(send(caller, "POST", path, dict.fromkeys(names, TEXT)))

    assert len(showing) > 140
    assert {"/lots/$lot/record/", "/surveys/waves/$poll_wave/tables.xlsx?by=sex", "/s/$link_secret/"} <= showing


@pytest.mark.parametrize(
    ("path", "body", "number"),
    [
        ("surveys/{survey}/exports/", {"format": "csv", "labels": True, "contacts": True}, "'-5'"),
        ("surveys/{survey}/exports/", {"format": "xlsx", "labels": True, "contacts": True}, " -5 "),
        ("lots/exports/", {"format": "csv"}, ""),
        ("lots/exports/", {"format": "xlsx"}, ""),
        ("reports/", {"kind": "dashboard", "format": "pdf"}, ""),
        ("reports/", {"kind": "dashboard", "format": "xlsx"}, ""),
        ("reports/", {"kind": "pin", "format": "svg"}, ""),
    ],
)
def test_files_that_jobs_make(world, path, body, number):
    with undone():
        made = world.call(path, **body, **({"id": world.ids[body["kind"]]} if "kind" in body else {}))
        world.run_jobs()
        text = check_reply(send(world.callers["admin"], "GET", f"/exports/{made['id']}/file/", {}))

    assert "<script>zq" in text
    assert number in text


def test_mail(world):
    messages = [each.message() for each in world.mail]

    assert {each.to[0] for each in world.mail} == {"p@example.org", "admin@example.org", "editor@example.org"}
    assert all(LINE in each.subject and MARK in each.body for each in world.mail)
    assert {(each.get_content_type(), each["X-Zq"], len(each.get_all("To"))) for each in messages} == {
        ("text/plain", None, 1)
    }
