"""Turns a text file's bytes into UTF-8 with one kind of line end and sound quotes."""

import io
import re
from itertools import filterfalse

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samplestats import InputError
from samplewise.tables.notes import Notes

# What programs write tables in. Among all that chardet knows, one ’ or € in a file of numbers matches an exotic one.
_ENCODINGS = [
    *["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
    *[f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)],
    *["mac-roman", "iso8859-2", "koi8-r", "gb18030", "big5", "euc-jp"],
]
# A £, ¥ or µ beside no word, or the ’ of it’s, in Windows-1252. Elsewhere these bytes are letters, such as Ł.
_WESTERN_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\xa3\xa5\xb5](?![A-Za-z]{2}|[.\x80-\xff])|[A-Za-z]\x92[st]\b")
_NEAR_TIE = 0.02


def to_utf8(data: bytes, given: str | None, notes: Notes) -> bytes:
    if given or not data.isascii() or b"\0" in data:
        data = _decoded(data, given, notes)
    if b"\r" in data:
        characters = np.frombuffer(data + b"\n", np.uint8)
        always_paired = (characters[np.flatnonzero(characters == ord("\r")) + 1] == ord("\n")).all()
        data = data.translate(None, b"\r") if always_paired else re.sub(rb"\r\n?", b"\n", data)
    _refuse_nul(data)
    return data


def _decoded(data: bytes, given: str | None, notes: Notes) -> bytes:
    encoding = given or _guessed(data if b"\0" in data else _lines_beyond_ascii(data))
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
    if not given and not encoding.lower().startswith("utf"):
        notes.add(f"Read the text as {encoding}. If letters look wrong, give the encoding.")
    return text.removeprefix("\ufeff").encode(errors="replace")


def _guessed(sample: bytes) -> str | None:
    """chardet weighs letters, so where a sign is all there is to go by, its ranking is as good as a draw."""
    import chardet

    ranked = chardet.detect_all(sample, ignore_threshold=True, max_bytes=len(sample), include_encodings=_ENCODINGS)
    close = [each["encoding"] for each in ranked if each["confidence"] > ranked[0]["confidence"] - _NEAR_TIE]
    return "Windows-1252" if "Windows-1252" in close and _WESTERN_SIGN.search(sample) else ranked[0]["encoding"]


def _lines_beyond_ascii(data: bytes) -> bytes:
    """Such lines from all over the file. chardet weighs only the start of what it gets, which may be all digits."""
    file, lines = io.BytesIO(data), []
    while piece := file.read(len(data) // 2000) + file.readline():
        if not piece.isascii():
            lines.append(next(filterfalse(bytes.isascii, io.BytesIO(piece))))
    return b"".join(lines)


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
