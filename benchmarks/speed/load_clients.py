"""Clients for the load benchmark. They speak HTTP themselves, since a library would take the server's cores."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    seconds: float = 0

    @property
    def rate(self) -> float:
        return len(self.waits) / self.seconds

    @property
    def p99(self) -> float:
        return float(np.quantile(self.waits, 0.99))


@dataclass
class Client:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    token: str
    tally: Tally

    async def api(self, path: str, body: dict) -> None:
        headers = f"Authorization: Bearer {self.token}\r\nContent-Type: application/json\r\n"
        await self._ask(f"POST /api/v1/{path}", headers, json.dumps(body), expect=201)

    async def submit(self, path: str, form: dict) -> str:
        """Post a form and load the page that follows, as a browser does. Gives that page's address."""
        kind = "Content-Type: application/x-www-form-urlencoded\r\n"
        following = (await self._ask(f"POST {path}", kind, urlencode(form), expect=302))["location"]
        await self._ask(f"GET {following}", "", "", expect=200)
        return following

    async def _ask(self, line: str, headers: str, body: str, *, expect: int) -> dict[str, str]:
        began = time.perf_counter()
        request = f"{line} HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {len(body)}\r\n\r\n{body}"
        self.writer.write(request.encode())
        status, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        replied = {name.lower(): value for name, _, value in (each.partition(": ") for each in lines)}
        content = await self.reader.readexactly(int(replied["content-length"]))
        self.tally.waits.append(time.perf_counter() - began)
        assert status.split()[1] == str(expect), (line, status, content[:300])
        return replied


Task = Callable[[Client], Awaitable[None]]


def under_load(port: int, token: str, tasks: list[Task], seconds: float) -> Tally:
    """Each task has a connection of its own, and is repeated without a pause until the time is up."""
    tally, began = Tally(), time.perf_counter()

    async def repeat(task: Task) -> None:
        client = Client(*await asyncio.open_connection("127.0.0.1", port), token, tally)
        while time.perf_counter() < began + seconds:
            await task(client)
        client.writer.close()

    async def everyone() -> None:
        await asyncio.gather(*map(repeat, tasks))

    asyncio.run(everyone())
    tally.seconds = time.perf_counter() - began
    return tally
