"""Keeps the site's processes running, and ends them all together."""

import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import Self

from samplewise.site import keeper

log = logging.getLogger(__name__)

GRACE_SECONDS = 4
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Supervisor:
    """Forks processes into one group, led by a keeper that outlives a killed supervisor.

    They share whatever the supervisor has loaded, so it must hold no thread and no open database when it forks.
    """

    def __enter__(self) -> Self:
        self._keeper = subprocess.Popen([sys.executable, "-I", keeper.__file__], stdin=subprocess.PIPE, process_group=0)
        self._children: dict[str, tuple[Callable[[], object], BaseProcess]] = {}
        return self

    def start(self, name: str, work: Callable[[], object]) -> None:
        child = multiprocessing.get_context("fork").Process(target=self._as_child, args=(work,))
        self._children[name] = work, child
        child.start()

    def _as_child(self, work: Callable[[], object]) -> None:
        os.setpgid(0, self._keeper.pid)
        assert self._keeper.stdin
        self._keeper.stdin.close()  # The keeper waits for the last copy to close.
        for stop in STOPS:
            signal.signal(stop, signal.SIG_DFL)
        work()

    def finish(self, name: str) -> bool:
        """Wait for a process that is not to run again. Says whether it ended well."""
        (child := self._children[name][1]).join()
        del self._children[name]
        return child.exitcode == 0

    def stopped(self) -> list[str]:
        return [name for name, (_, child) in self._children.items() if not child.is_alive()]

    def keep_running(self) -> None:
        """Restart whatever stops, until interrupted."""
        while True:
            time.sleep(1)
            for name in self.stopped():
                log.warning("The %s stopped. Starting it again.", name)
                self.start(name, self._children[name][0])

    def stop(self, name: str) -> None:
        """Ask a process to end, and give it a few seconds."""
        (child := self._children[name][1]).terminate()
        child.join(GRACE_SECONDS)

    def __exit__(self, *exception: object) -> None:
        os.killpg(self._keeper.pid, signal.SIGKILL)
        self._keeper.wait()
        for _, child in self._children.values():
            child.kill()  # It may not have joined the group yet.
            child.join()
