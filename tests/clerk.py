"""Runs `samplewise` commands, one to a line of input, in a process that loads Django only once."""

import json
import sys

from click.testing import CliRunner

from samplewise.cli.main import main

if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(CliRunner().invoke(main, json.loads(line), catch_exceptions=False).output), flush=True)
