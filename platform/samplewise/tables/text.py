"""Turns a text file's bytes into UTF-8 with one kind of line end and sound quotes."""

import codecs
import re
import unicodedata

import chardet
import pyarrow as pa
import pyarrow.compute as pc

from samplestats import InputError
from samplewise.tables.notes import Notes


def to_utf8(data: bytes, given: str | None, notes: Notes) -> bytes:
    encoding = given or chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    if encoding is None:
        _refuse_nul(data)
        raise InputError("encoding", "is needed: the file has control characters, so it may not be text at all.")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("encoding", f'is "{encoding}", but line {line} is not written in it. Give another.') from None
    except (LookupError, ValueError):
        raise InputError("encoding", f'is "{encoding}", which is unknown. Try utf-8 or windows-1252.') from None
    if not text.isascii():
        # macOS stores é as e and an accent, which would make two answers of one.
        text = unicodedata.normalize("NFC", text.removeprefix("\ufeff"))
        if not given and not codecs.lookup(encoding).name.startswith("utf"):
            notes.add(f"Read the text as {encoding}. If letters look wrong, give the encoding.")
    data = data if text.isascii() and len(text) == len(data) else text.encode(errors="replace")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    _refuse_nul(data)
    return data


def _refuse_nul(data: bytes) -> None:
    if (at := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, at) + 1
        raise InputError(
            None, f"Line {line} has a NUL byte, so the file is damaged or is not a table. Save it again as CSV."
        )


def with_sound_quotes(data: bytes, separator: str, first_line: int) -> bytes:
    """Mends padded and partly quoted cells, and refuses an open quote, which would swallow the rows after it."""
    if b'"' not in data:
        return data
    ends = rf"\x{ord(separator):02x}\n"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^" {ends}][^{ends}]*)?)'
    if pc.match_substring_regex(pa.scalar(data, pa.large_binary()), rf"\A{cell}(?:[{ends}]{cell})*\z").as_py():
        return data

    def mend(match: re.Match[bytes]) -> bytes:
        if match["quoted"]:
            return match["quoted"]
        if match["partly"]:
            return b'"' + match["partly"].replace(b'"', b'""') + b'"'
        line = data.count(b"\n", 0, match.start()) + first_line
        raise InputError(None, f'Line {line} opens a quote (") that does not close at the end of a cell. Correct it.')

    opening = (
        rf'(?<![^{ends}]) *+(?:(?P<quoted>"(?:[^"]++|"")*+") *(?![^{ends}])'
        rf'|(?P<partly>"[^"{ends}]*+"[^{ends}]*+)|")'
    )
    return re.sub(opening.encode(), mend, data)


def with_single_spaces(data: bytes) -> bytes:
    """Columns that were lined up with spaces, with one space between cells."""
    pieces = re.split(rb'("[^"\n]*")', data)
    pieces[::2] = [re.sub(rb"  +", b" ", piece).replace(b" \n", b"\n").replace(b"\n ", b"\n") for piece in pieces[::2]]
    return b"".join(pieces).strip(b" ")
