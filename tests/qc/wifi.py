"""A relay to the test site that can be cut. An emulated offline mode can let requests through after a reload."""

import select
import socket
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread


class _Relay(BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.site_port)) as site:
            across = {self.request: site, site: self.request}
            while True:
                for end in select.select(list(across), [], [])[0]:
                    if not (data := end.recv(65536)) or not self.server.connected:
                        return
                    across[end].sendall(data)


@contextmanager
def wifi_to(site):
    """Browse its `url`, and set `connected`."""
    with ThreadingTCPServer(("127.0.0.1", 0), _Relay) as relay:
        relay.site_port, relay.connected, relay.daemon_threads = site.port, True, True
        relay.url = f"http://127.0.0.1:{relay.server_address[1]}"
        Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
