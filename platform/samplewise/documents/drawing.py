"""Charts as SVG or PNG, for jobs. Browsers draw their own.

vl-convert runs in a process of its own. It reserves over 500 MB of a worker's memory cap and never gives that back,
it aborts the whole process when it cannot have it, and a process that has run it hangs when it forks.
"""

import json
import logging
import re
import subprocess
import sys
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from samplewise.errors import Conflict

log = logging.getLogger(__name__)

_SECONDS = 300
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def draw_charts(specs: Sequence[Mapping[str, Any]], kind: Literal["svg", "png"]) -> list[bytes]:
    if not specs:
        return []
    command = [sys.executable, "-P", "-m", __name__, kind]
    done = subprocess.run(command, input=json.dumps(specs).encode(), capture_output=True, timeout=_SECONDS)
    if done.returncode:
        log.error("Charts could not be drawn: %s", done.stderr.decode(errors="replace")[:2000])
        raise Conflict("The charts could not be drawn. A job needs 600 MB for that. The server's log has the cause.")
    return [b64decode(line) for line in done.stdout.splitlines()]


def _printable(value: Any) -> Any:
    """SVG cannot hold control characters, and vl-convert fails on a label with one."""
    if isinstance(value, dict):
        return {key: _printable(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_printable(each) for each in value]
    return _NOT_IN_XML.sub(" ", value) if isinstance(value, str) else value


def _draw(spec: dict[str, Any], kind: str) -> bytes:
    import vl_convert

    svg = vl_convert.vegalite_to_svg(_printable(spec), allowed_base_urls=[])
    return vl_convert.svg_to_png(svg, scale=2) if kind == "png" else svg.encode()


if __name__ == "__main__":
    for each in json.load(sys.stdin):
        print(b64encode(_draw(each, sys.argv[1])).decode())
