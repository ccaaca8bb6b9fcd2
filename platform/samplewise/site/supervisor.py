"""Keeps the site's processes running, and ends them all together."""

import logging
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import Self

from samplewise.site import keeper

log = logging.getLogger(__name__)

GRACE_SECONDS = 4


class Supervisor:
    """Runs `samplewise` commands in one process group, led by a keeper that outlives a killed supervisor."""

    def __enter__(self) -> Self:
        self._keeper = subprocess.Popen([sys.executable, "-I", keeper.__file__], stdin=subprocess.PIPE, process_group=0)
        self._children: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        return self

    def start(self, *command: str) -> None:
        # -P keeps the working folder off the path, where a folder named `surveys` would hide ours.
        self._children[command] = subprocess.Popen(
            [sys.executable, "-P", "-m", "samplewise", *command],
            stdin=subprocess.DEVNULL,
            process_group=self._keeper.pid,
        )

    def stopped(self) -> list[tuple[str, ...]]:
        return [command for command, child in self._children.items() if child.poll() is not None]

    def keep_running(self) -> None:
        """Restart whatever stops, until interrupted."""
        while True:
            time.sleep(1)
            for command in self.stopped():
                log.warning("`%s` stopped. Starting it again.", " ".join(command))
                self.start(*command)

    def __exit__(self, *exception: object) -> None:
        """Only the web server gets time to finish: a job that is cut off runs again at the next start."""
        try:
            for command, child in self._children.items():
                if command[0] == "web":
                    child.terminate()
                    with suppress(subprocess.TimeoutExpired):
                        child.wait(GRACE_SECONDS)
        finally:
            os.killpg(self._keeper.pid, signal.SIGKILL)
            for child in (self._keeper, *self._children.values()):
                child.wait()
