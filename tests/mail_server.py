"""An SMTP server on loopback that keeps what it is sent. It refuses any address that starts with `refused`."""

import email
import email.policy
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from tests.programs import free_port


class _Keeper:
    def __init__(self):
        self.messages = []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("refused"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        message["Delivered-To"] = ", ".join(envelope.rcpt_tos)
        self.messages.append(message)
        return "250 OK"


@contextmanager
def mail_server():
    keeper, port = _Keeper(), free_port()
    server = Controller(keeper, hostname="127.0.0.1", port=port, server_hostname="localhost", ready_timeout=60)
    server.start()
    try:
        yield port, keeper.messages
    finally:
        server.stop()
